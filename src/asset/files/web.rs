//! A model's folder on a server, where the only way to find a file is to ask for it.

use std::path::{Path, PathBuf};

use super::names::{levels_up, outside};
use crate::asset::job::Job;
use crate::error::Result;
use crate::platform::{self, Assets};

pub struct Folder {
    /// The model's path or URL, up to and including its last slash.
    prefix: String,
    is_url: bool,
    /// How many levels below the page's folder the model is, if it is inside that folder.
    depth: Option<usize>,
}

impl Folder {
    /// Whether a path from `locate` is known to exist.
    pub const IS_SEARCHABLE: bool = false;

    /// In a browser, the assets folder is always the page's.
    pub fn new(model: &Path, _assets: Option<&Path>) -> Self {
        let is_url = platform::is_url(model);
        let text = model.to_string_lossy();
        let path = if is_url { text.split(['?', '#']).next().unwrap_or_default() } else { &text };
        let prefix = path.trim_end_matches(|character| character != '/');
        let parts = || prefix.split('/').filter(|part| !matches!(*part, "" | "."));
        let is_inside = !is_url && !prefix.starts_with('/') && parts().all(|part| part != "..");
        Self { prefix: prefix.into(), is_url, depth: is_inside.then(|| parts().count()) }
    }

    pub fn locate(&self, name: &str) -> Result<PathBuf> {
        if levels_up(name) > self.depth.unwrap_or(1) {
            return Err(outside(name, self.depth.is_some()));
        }
        if self.is_url {
            let encode = |part| String::from(js_sys::encode_uri_component(part));
            let parts: Vec<String> = name.split('/').map(encode).collect();
            return Ok(format!("{}{}", self.prefix, parts.join("/")).into());
        }
        let path = PathBuf::from(format!("{}{name}", self.prefix));
        // A file's name such as `data:x` must not be mistaken for a URL.
        Ok(if platform::is_url(&path) { Path::new(".").join(path) } else { path })
    }
}

pub async fn read(path: &Path, limit: u64, _: &Job) -> Result<Vec<u8>> {
    Assets::default().load_at_most(path, limit).await
}
