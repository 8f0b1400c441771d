//! The files of a shader that follows their edits.

use std::path::PathBuf;
use std::time::SystemTime;

use crate::error::Result;
use crate::glsl::{self, Source};
use crate::platform::{Assets, block_on};

pub struct Watch {
    assets: Assets,
    stages: [String; 2],
    /// Every file that the last load asked for, even in vain, and how it stood then.
    files: Vec<(PathBuf, Stamp)>,
}

/// The length too, since two quick saves can share a time.
type Stamp = Option<(SystemTime, u64)>;

fn stamped(path: PathBuf) -> (PathBuf, Stamp) {
    let stamp = path.metadata().ok().and_then(|it| Some((it.modified().ok()?, it.len())));
    (path, stamp)
}

impl Watch {
    pub fn new(assets: &Assets, stages: [&str; 2], sources: &[Source; 2]) -> Self {
        let files = sources.iter().flat_map(Source::files);
        Self {
            assets: assets.clone(),
            stages: stages.map(String::from),
            files: files.map(|path| stamped(assets.resolve(path))).collect(),
        }
    }

    pub fn changed(&self) -> bool {
        self.files.iter().any(|file| stamped(file.0.clone()) != *file)
    }

    pub fn load(&mut self) -> Result<glsl::Program> {
        self.files = self.stages.iter().map(|path| stamped(self.assets.resolve(path))).collect();
        let [vertex, fragment] = self.stages.each_ref().map(|stage| {
            block_on(Source::load(stage, async |path: &str| {
                self.files.push(stamped(self.assets.resolve(path)));
                self.assets.load_at_most(path, Source::MAX_FILE_BYTES).await
            }))
        });
        glsl::Program::new(&vertex?, &fragment?)
    }
}
