//! Fetching a file, or reading one that was dropped on the page.

mod progress;

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortController, File, ReadableStream, ReadableStreamDefaultReader, ReadableStreamReadResult,
    RequestInit, Response,
};

use super::dom::{dom_error, page, thrown_text};
use crate::error::{Error, Result};
use crate::platform::assets::{Assets, reserve};
use progress::{Length, Meter};

impl Assets {
    /// Starts fetching `path`.
    pub(in crate::platform) fn read(
        path: PathBuf,
        limit: u64,
    ) -> impl Future<Output = Result<Vec<u8>>> {
        read_with(path, limit, None)
    }

    pub(in crate::platform) fn read_watched(
        path: PathBuf,
        watch: Rc<dyn Fn(f32)>,
    ) -> impl Future<Output = Result<Vec<u8>>> {
        read_with(path, Self::MAX_FILE_BYTES, Some(progress::meter(watch)))
    }
}

fn read_with(
    path: PathBuf,
    limit: u64,
    meter: Option<Box<dyn Meter>>,
) -> impl Future<Output = Result<Vec<u8>>> {
    let text = path.to_string_lossy();
    let source = match super::dropped::find(&text) {
        Some(Some(file)) => Ok(Source::Dropped(file)),
        Some(None) => Err(missing(&path, "drop this file too".into())),
        None if Assets::is_url(&path) => fetch(&text),
        None => fetch(&url(&text)),
    };
    async move {
        match source? {
            Source::Dropped(file) => {
                let length = Length { stated: file.size() as u64, is_compressed: false };
                read_stream(&file.stream(), length, &path, limit, meter).await
            }
            Source::Fetched(response, _request) => {
                let response = response.await.map_err(|thrown| failed(&path, &thrown))?;
                read_response(response.unchecked_into(), &path, limit, meter).await
            }
        }
    }
}

enum Source {
    Dropped(File),
    Fetched(JsFuture, Request),
}

/// Ends a download when it is dropped.
struct Request(AbortController);

impl Drop for Request {
    fn drop(&mut self) {
        self.0.abort();
    }
}

fn fetch(url: &str) -> Result<Source> {
    let controller = AbortController::new().map_err(dom_error)?;
    let options = RequestInit::new();
    options.set_signal(Some(&controller.signal()));
    // Handling the promise now keeps an early failure from being reported as unhandled.
    let response = JsFuture::from(page()?.0.fetch_with_str_and_init(url, &options));
    Ok(Source::Fetched(response, Request(controller)))
}

/// The URL of `path` on the page's own site, whatever characters it holds.
fn url(path: &str) -> String {
    let mut url = String::from(if path.starts_with('/') { "" } else { "." });
    for name in path.split('/').filter(|name| !name.is_empty()) {
        url.push('/');
        url.push_str(&String::from(js_sys::encode_uri_component(name)));
    }
    url
}

async fn read_response(
    response: Response,
    path: &Path,
    limit: u64,
    meter: Option<Box<dyn Meter>>,
) -> Result<Vec<u8>> {
    let url = PathBuf::from(response.url());
    let header = |name| response.headers().get(name).ok().flatten();
    if !response.ok() {
        let (status, text) = (response.status(), response.status_text());
        let kind = match status {
            404 | 410 => ErrorKind::NotFound,
            401 | 403 => ErrorKind::PermissionDenied,
            _ => ErrorKind::Other,
        };
        let source = io::Error::new(kind, format!("the server answered {status} {text}"));
        return Err(Error::File { path: url, source });
    }
    // Development servers, trunk's among them, answer every unknown path with the index page.
    let wants_page = matches!(path.extension(), Some(end) if end == "html" || end == "htm");
    if !wants_page && header("content-type").is_some_and(|kind| kind.starts_with("text/html")) {
        let cause = "not found: the server sent a web page in its place";
        return Err(missing(&url, cause.into()));
    }
    let length = Length {
        stated: header("content-length").and_then(|length| length.parse().ok()).unwrap_or(0),
        is_compressed: header("content-encoding").is_some_and(|coding| coding != "identity"),
    };
    match response.body() {
        Some(body) => read_stream(&body, length, &url, limit, meter).await,
        None => Ok(Vec::new()),
    }
}

/// Copies chunk by chunk, so that the file is in memory once and an endless one meets the limit.
async fn read_stream(
    stream: &ReadableStream,
    length: Length,
    path: &Path,
    limit: u64,
    mut meter: Option<Box<dyn Meter>>,
) -> Result<Vec<u8>> {
    let reader: ReadableStreamDefaultReader = stream.get_reader().unchecked_into();
    let read = async {
        let mut bytes = Vec::new();
        reserve(&mut bytes, length.stated, limit, path)?;
        loop {
            let next: ReadableStreamReadResult = settle(reader.read(), path).await?;
            if next.get_done() == Some(true) {
                return Ok(bytes);
            }
            let chunk: Uint8Array = next.get_value().unchecked_into();
            let start = bytes.len();
            reserve(&mut bytes, chunk.length().into(), limit, path)?;
            bytes.resize(start + chunk.length() as usize, 0);
            chunk.copy_to(&mut bytes[start..]);
            if let Some(meter) = &mut meter {
                meter.add(&bytes, length).await;
            }
        }
    };
    let outcome = read.await;
    if outcome.is_err() {
        _ = JsFuture::from(reader.cancel()).await;
    }
    outcome
}

async fn settle<T: JsCast>(promise: Promise, path: &Path) -> Result<T> {
    match JsFuture::from(promise).await {
        Ok(value) => Ok(value.unchecked_into()),
        Err(thrown) => Err(failed(path, &thrown)),
    }
}

fn missing(path: &Path, cause: String) -> Error {
    Error::File { path: path.into(), source: io::Error::new(ErrorKind::NotFound, cause) }
}

fn failed(path: &Path, thrown: &JsValue) -> Error {
    Error::File { path: path.into(), source: io::Error::other(thrown_text(thrown)) }
}
