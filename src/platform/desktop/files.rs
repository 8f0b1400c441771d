//! Reading a file from disk.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};

use crate::error::{Error, Result};
use crate::platform::assets::reserve;

/// Starts reading `path` on another thread.
pub(in crate::platform) fn read(path: PathBuf) -> impl Future<Output = Result<Vec<u8>>> {
    // An error then names the place that was tried, whatever the working directory.
    let path = path::absolute(&path).unwrap_or(path);
    super::background(move || read_regular_file(&path))
}

fn read_regular_file(path: &Path) -> Result<Vec<u8>> {
    let error = |source| Error::File {
        path: path.into(),
        source,
    };
    // Asked before opening, because opening a pipe waits for a writer.
    let metadata = fs::metadata(path).map_err(error)?;
    if !metadata.is_file() {
        return Err(error(io::Error::new(
            io::ErrorKind::InvalidInput,
            "this is a folder, pipe or device, not a file",
        )));
    }
    let mut bytes = Vec::new();
    reserve(&mut bytes, metadata.len(), path)?;
    File::open(path)
        .and_then(|file| file.take(metadata.len()).read_to_end(&mut bytes))
        .map_err(error)?;
    Ok(bytes)
}
