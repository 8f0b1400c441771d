//! The files of a shader that follows their edits.

use std::path::PathBuf;
use std::time::SystemTime;

use crate::error::Result;
use crate::glsl::{self, Source};
use crate::platform::{Assets, block_on};

pub struct Watch {
    assets: Assets,
    stages: [String; 2],
    /// Every file that the last load asked for, even if it was missing.
    files: Vec<WatchedFile>,
}

/// A file as it stood at one moment.
#[derive(PartialEq)]
struct WatchedFile {
    path: PathBuf,
    modified: Option<SystemTime>,
    /// Two quick saves can share a time, but seldom a length too.
    len: Option<u64>,
}

impl WatchedFile {
    fn now(path: PathBuf) -> Self {
        let metadata = path.metadata().ok();
        let modified = metadata.as_ref().and_then(|metadata| metadata.modified().ok());
        Self { path, modified, len: metadata.map(|metadata| metadata.len()) }
    }
}

impl Watch {
    pub fn new(assets: &Assets, stages: [&str; 2], sources: &[Source; 2]) -> Self {
        let files = sources.iter().flat_map(Source::files);
        Self {
            assets: assets.clone(),
            stages: stages.map(String::from),
            files: files.map(|path| WatchedFile::now(assets.resolve(path))).collect(),
        }
    }

    pub fn changed(&self) -> bool {
        self.files.iter().any(|file| WatchedFile::now(file.path.clone()) != *file)
    }

    pub fn load(&mut self) -> Result<glsl::Program> {
        self.files =
            self.stages.iter().map(|path| WatchedFile::now(self.assets.resolve(path))).collect();
        let [vertex, fragment] = self.stages.each_ref().map(|stage| {
            block_on(Source::load(stage, async |path: &str| {
                self.files.push(WatchedFile::now(self.assets.resolve(path)));
                self.assets.load_at_most(path, Source::MAX_FILE_BYTES).await
            }))
        });
        glsl::Program::new(&vertex?, &fragment?)
    }
}
