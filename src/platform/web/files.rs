//! Fetching a file, or reading one that was dropped on the page.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use js_sys::Uint8Array;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortController, File, ReadableStream, ReadableStreamDefaultReader, ReadableStreamReadResult,
    RequestInit, Response,
};

use super::dom::{dom_error, page, thrown_text};
use super::dropped;
use super::progress::{self, ContentLength, ProgressReporter};
use crate::error::{Error, Result};
use crate::platform::file_checks::{is_url, reserve};

/// Starts reading a file of at most `limit` bytes.
pub(in crate::platform) fn read_file(
    path: PathBuf,
    limit: u64,
) -> impl Future<Output = Result<Vec<u8>>> {
    read(path, limit, None)
}

/// Like `read_file`, and calls `on_progress` with the fraction that has arrived.
pub(in crate::platform) fn read_file_with_progress(
    path: PathBuf,
    limit: u64,
    on_progress: Rc<dyn Fn(f32)>,
) -> impl Future<Output = Result<Vec<u8>>> {
    read(path, limit, Some(progress::reporter(on_progress)))
}

fn read(
    path: PathBuf,
    limit: u64,
    reporter: Option<Box<dyn ProgressReporter>>,
) -> impl Future<Output = Result<Vec<u8>>> {
    // This is outside the future, so that a download starts before it is awaited.
    let source = open(&path);
    async move {
        match source? {
            Source::Dropped(file) => {
                let length = ContentLength { bytes: file.size() as u64, is_compressed: false };
                read_stream(&file.stream(), length, &path, limit, reporter).await
            }
            Source::Fetched(response, _abort_on_drop) => {
                let response = response.await.map_err(|thrown| read_error(&path, &thrown))?;
                read_response(response.unchecked_into(), &path, limit, reporter).await
            }
        }
    }
}

enum Source {
    Dropped(File),
    /// The future gives a `Response`.
    Fetched(JsFuture, AbortOnDrop),
}

/// Ends a download when it is dropped.
struct AbortOnDrop(AbortController);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

fn open(path: &Path) -> Result<Source> {
    let text = path.to_string_lossy();
    if dropped::is_dropped_path(&text) {
        let file = dropped::find(&text).ok_or_else(|| not_found(path, "drop this file too"))?;
        Ok(Source::Dropped(file))
    } else if is_url(path) {
        fetch(&text)
    } else {
        fetch(&path_to_url(&text))
    }
}

fn fetch(url: &str) -> Result<Source> {
    let controller = AbortController::new().map_err(dom_error)?;
    let options = RequestInit::new();
    options.set_signal(Some(&controller.signal()));
    let (window, _) = page()?;
    // Handling the promise now keeps an early failure from being reported as unhandled.
    let response = JsFuture::from(window.fetch_with_str_and_init(url, &options));
    Ok(Source::Fetched(response, AbortOnDrop(controller)))
}

/// The URL of `path` on the page's own site, with its special characters escaped.
fn path_to_url(path: &str) -> String {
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
    reporter: Option<Box<dyn ProgressReporter>>,
) -> Result<Vec<u8>> {
    let url = PathBuf::from(response.url());
    let header = |name| response.headers().get(name).ok().flatten();
    if !response.ok() {
        return Err(status_error(&response, url));
    }
    // Development servers, trunk's among them, answer every unknown path with the index page.
    let wants_page = matches!(path.extension(), Some(end) if end == "html" || end == "htm");
    if !wants_page && header("content-type").is_some_and(|kind| kind.starts_with("text/html")) {
        return Err(not_found(&url, "not found: the server sent a web page in its place"));
    }
    let length = ContentLength {
        bytes: header("content-length").and_then(|length| length.parse().ok()).unwrap_or(0),
        is_compressed: header("content-encoding").is_some_and(|coding| coding != "identity"),
    };
    match response.body() {
        Some(body) => read_stream(&body, length, &url, limit, reporter).await,
        None => Ok(Vec::new()),
    }
}

async fn read_stream(
    stream: &ReadableStream,
    length: ContentLength,
    path: &Path,
    limit: u64,
    reporter: Option<Box<dyn ProgressReporter>>,
) -> Result<Vec<u8>> {
    let reader: ReadableStreamDefaultReader = stream.get_reader().unchecked_into();
    let outcome = read_chunks(&reader, length, path, limit, reporter).await;
    if outcome.is_err() {
        _ = JsFuture::from(reader.cancel()).await;
    }
    outcome
}

/// Copying chunk by chunk keeps the file in memory only once, and stops an endless one at `limit`.
async fn read_chunks(
    reader: &ReadableStreamDefaultReader,
    length: ContentLength,
    path: &Path,
    limit: u64,
    mut reporter: Option<Box<dyn ProgressReporter>>,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reserve(&mut bytes, length.bytes, limit, path)?;
    loop {
        let next = JsFuture::from(reader.read()).await;
        let next = next.map_err(|thrown| read_error(path, &thrown))?;
        let next: ReadableStreamReadResult = next.unchecked_into();
        if next.get_done() == Some(true) {
            return Ok(bytes);
        }
        let chunk: Uint8Array = next.get_value().unchecked_into();
        let start = bytes.len();
        reserve(&mut bytes, chunk.length().into(), limit, path)?;
        bytes.resize(start + chunk.length() as usize, 0);
        chunk.copy_to(&mut bytes[start..]);
        if let Some(reporter) = &mut reporter {
            reporter.report(&bytes, length).await;
        }
    }
}

fn status_error(response: &Response, url: PathBuf) -> Error {
    let status = response.status();
    let kind = match status {
        404 | 410 => ErrorKind::NotFound,
        401 | 403 => ErrorKind::PermissionDenied,
        _ => ErrorKind::Other,
    };
    let cause = format!("the server answered {status} {}", response.status_text());
    Error::File { path: url, source: io::Error::new(kind, cause) }
}

fn not_found(path: &Path, cause: &str) -> Error {
    Error::File { path: path.into(), source: io::Error::new(ErrorKind::NotFound, cause.to_owned()) }
}

fn read_error(path: &Path, thrown: &JsValue) -> Error {
    Error::File { path: path.into(), source: io::Error::other(thrown_text(thrown)) }
}
