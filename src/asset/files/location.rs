//! Where a named file is, or may be, and reading it from there.

use std::fmt;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures_util::{StreamExt, stream};
use rustc_hash::FxHashMap;

use super::folder;
use super::names::not_found;
use crate::asset::job::Job;
use crate::error::{Error, Result};
use crate::platform::{self, Assets};

/// How many files a browser fetches at a time.
const CONCURRENT_FETCHES: usize = 8;

/// One place to look.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    /// The name, relative to the model's folder.
    pub name: String,
    pub path: PathBuf,
}

/// A file that has been read.
#[derive(Clone, PartialEq)]
pub struct Contents {
    pub place: Place,
    pub bytes: Arc<Vec<u8>>,
}

/// What is known of a named file before it is read.
#[derive(Clone, Debug, PartialEq)]
pub enum Location {
    /// The places to try, likeliest first. On disk there is one.
    Places {
        places: Vec<Place>,
        /// Why the name as it was written is not allowed, if only its suffixes are tried.
        refusal: Option<String>,
    },
    /// The caller's `read_file` returned it.
    Given(Contents),
    /// The caller's `read_file` did not have it, and nowhere else is tried.
    NotGiven(PathBuf),
}

impl Location {
    pub fn at(path: PathBuf) -> Self {
        Self::Places { places: vec![Place { path, ..Default::default() }], refusal: None }
    }

    /// The likeliest path.
    pub fn path(&self) -> &Path {
        match self {
            Self::Places { places, .. } => {
                places.first().map_or(Path::new(""), |place| &place.path)
            }
            Self::Given(contents) => &contents.place.path,
            Self::NotGiven(path) => path,
        }
    }

    /// Reads from the first place that has the file, or returns the first place's error.
    pub(in crate::asset) async fn read(&self, limit: u64, job: &Job) -> Result<Contents> {
        let (places, refusal) = match self {
            Self::Places { places, refusal } => (places, refusal),
            Self::Given(contents) => {
                platform::check_length(self.path(), contents.bytes.len() as u64, limit)?;
                return Ok(contents.clone());
            }
            Self::NotGiven(path) => return Err(not_found(path)),
        };
        let mut first_error = None;
        for place in places {
            match folder::read(&place.path, limit, job).await {
                Ok(bytes) => return Ok(Contents { place: place.clone(), bytes: Arc::new(bytes) }),
                Err(error) => _ = first_error.get_or_insert(error),
            }
        }
        if let Some(cause) = refusal {
            let source = io::Error::new(ErrorKind::PermissionDenied, cause.clone());
            return Err(Error::File { path: self.path().into(), source });
        }
        Err(first_error.unwrap_or_else(|| not_found(self.path())))
    }
}

/// Reads each of `locations` once, however often it is listed. Returns the distinct files, and for
/// each location the index of its file.
pub(in crate::asset) async fn read_all(
    locations: &[Location],
    job: &Job,
) -> (Vec<Result<Contents>>, Vec<usize>) {
    let mut distinct = Vec::new();
    let mut known = FxHashMap::default();
    let mut indices = Vec::new();
    for location in locations {
        let index = *known.entry(location.path()).or_insert(distinct.len());
        if index == distinct.len() {
            distinct.push(location);
        }
        indices.push(index);
    }
    let reads = stream::iter(&distinct).map(|location| location.read(Assets::MAX_FILE_BYTES, job));
    let mut reads = reads.buffered(CONCURRENT_FETCHES);
    let mut files = Vec::new();
    while let Some(file) = reads.next().await {
        files.push(file);
        job.options.progress.set(files.len() as f32 / distinct.len() as f32);
    }
    (files, indices)
}

impl Default for Location {
    fn default() -> Self {
        Self::Places { places: Vec::new(), refusal: None }
    }
}

impl fmt::Debug for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} ({} bytes)", self.place.path, self.bytes.len())
    }
}
