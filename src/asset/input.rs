//! The file that a load starts from: on disk, in an assets folder, or in memory.

use std::borrow::Cow;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use futures_util::future::LocalBoxFuture;

use super::files::{Files, ReadFile};
use super::job::Job;
use super::options::LoadOptions;
use crate::error::Result;
use crate::platform::{self, Assets};

/// A file's format is detected from this many bytes at its start.
pub(super) const PEEK_BYTES: usize = 4096;

/// A model's main file.
pub(super) struct Input<'a> {
    pub path: PathBuf,
    pub length: u64,
    /// The whole file, or at least its first `PEEK_BYTES`.
    pub start: Cow<'a, [u8]>,
    /// The open file, if `start` is not all of it.
    #[cfg(not(target_arch = "wasm32"))]
    rest: Option<std::fs::File>,
}

impl<'a> Input<'a> {
    fn whole(path: PathBuf, bytes: Cow<'a, [u8]>) -> Self {
        Self {
            path,
            length: bytes.len() as u64,
            start: bytes,
            #[cfg(not(target_arch = "wasm32"))]
            rest: None,
        }
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl<'a> Input<'a> {
    async fn open(path: PathBuf, job: Job) -> Result<(Self, Job)> {
        let (mut file, length) = platform::open_file(&path, Assets::MAX_FILE_BYTES)?;
        let mut start = vec![0; length.min(PEEK_BYTES as u64) as usize];
        if let Err(source) = file.read_exact(&mut start) {
            return Err(crate::Error::File { path, source });
        }
        let rest = (length > PEEK_BYTES as u64).then_some(file);
        Ok((Self { length, rest, ..Self::whole(path, start.into()) }, job))
    }

    /// The whole file as a stream, for a format that is read piece by piece.
    pub fn into_reader(self) -> Box<dyn Read + Send + 'a> {
        match self.rest {
            Some(rest) => Box::new(Cursor::new(self.start).chain(rest)),
            None => Box::new(Cursor::new(self.start)),
        }
    }

    pub fn into_bytes(self, job: &Job) -> Result<Cow<'a, [u8]>> {
        if self.rest.is_none() {
            return Ok(self.start);
        }
        let bytes =
            platform::read_file_blocking(&self.path, Assets::MAX_FILE_BYTES, &|| job.is_wanted())?;
        Ok(bytes.into())
    }
}

#[cfg(target_arch = "wasm32")]
impl<'a> Input<'a> {
    /// The download is the first half of the job's progress. The second half is returned.
    async fn open(path: PathBuf, job: Job) -> Result<(Self, Job)> {
        let [download, rest] = job.split(0.5);
        let watch = move |share| download.options.progress.set(share);
        let bytes = Assets::default().load_watched(&path, watch).await?;
        Ok((Self::whole(path, bytes.into()), rest))
    }

    pub fn into_reader(self) -> impl Read + Send + 'a {
        Cursor::new(self.start)
    }

    pub fn into_bytes(self, _: &Job) -> Result<Cow<'a, [u8]>> {
        Ok(self.start)
    }
}

/// Runs `read` on a file, and blocks until it is done.
#[cfg(not(target_arch = "wasm32"))]
pub(super) fn from_disk<T>(
    path: &Path,
    options: LoadOptions,
    read: impl AsyncFnOnce(Input<'_>, &Files<'_>, Job) -> Result<T>,
) -> Result<T> {
    Job::run(options, async |job| {
        let (input, job) = Input::open(path.into(), job).await?;
        read(input, &Files::beside(path, None), job).await
    })
}

/// Runs `read` on a file while frames go on.
pub(super) fn from_assets<T: Send + 'static>(
    assets: &Assets,
    path: &Path,
    options: LoadOptions,
    read: impl AsyncFnOnce(Input<'_>, &Files<'_>, Job) -> Result<T> + Send + 'static,
) -> LocalBoxFuture<'static, Result<T>> {
    let path = assets.resolve(path);
    let assets = assets.clone();
    Job::spawn(options, async move |job| {
        let (input, job) = Input::open(path.clone(), job).await?;
        read(input, &Files::beside(&path, Some(assets.folder())), job).await
    })
}

/// Runs `read` on bytes in memory. `name` is what messages call the file.
pub(super) fn from_bytes<T>(
    name: &str,
    bytes: &[u8],
    options: LoadOptions,
    read_file: ReadFile<'_>,
    read: impl AsyncFnOnce(Input<'_>, &Files<'_>, Job) -> Result<T>,
) -> Result<T> {
    platform::check_length(name.as_ref(), bytes.len() as u64, Assets::MAX_FILE_BYTES)?;
    let input = Input::whole(name.into(), bytes.into());
    Job::run(options, async |job| read(input, &Files::from_caller(read_file), job).await)
}
