//! Reading a file from disk.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{self, Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::threads::run_in_background;
use crate::error::{Error, Result};
use crate::platform::file_checks::{check_length, is_url, reserve};

/// A read can be cancelled after each chunk of this many bytes.
const CHUNK_BYTES: u64 = 16 << 20;

/// Starts reading a file of at most `limit` bytes on another thread.
pub(in crate::platform) fn read_file(
    path: PathBuf,
    limit: u64,
) -> impl Future<Output = Result<Vec<u8>>> {
    // With an absolute path, an error says exactly where the file was looked for.
    let path = if is_url(&path) { path } else { path::absolute(&path).unwrap_or(path) };
    // The future owns this token, so the thread can tell when the future has been dropped.
    let token = Arc::new(());
    let weak_token = Arc::downgrade(&token);
    let is_wanted = move || weak_token.strong_count() > 0;
    let reading = run_in_background(move || read_file_blocking(&path, limit, &is_wanted));
    async move {
        let _token = token;
        reading.await
    }
}

/// A disk is fast, so this reports no progress.
pub(in crate::platform) fn read_file_with_progress(
    path: PathBuf,
    limit: u64,
    _on_progress: Rc<dyn Fn(f32)>,
) -> impl Future<Output = Result<Vec<u8>>> {
    read_file(path, limit)
}

/// Opens a regular file of at most `limit` bytes, and returns it with its length.
pub(crate) fn open_file(path: &Path, limit: u64) -> Result<(File, u64)> {
    let error = |source| Error::File { path: path.into(), source };
    let invalid = |cause| error(io::Error::new(ErrorKind::InvalidInput, cause));
    if is_url(path) {
        return Err(invalid("only a browser loads a URL; download the file and give its path"));
    }
    // This is checked before opening, because opening a pipe waits for a writer.
    let metadata = fs::metadata(path).map_err(error)?;
    if !metadata.is_file() {
        return Err(invalid("this is a folder, pipe or device, not a file"));
    }
    check_length(path, metadata.len(), limit)?;
    Ok((File::open(path).map_err(error)?, metadata.len()))
}

/// Reads a whole file on this thread. It gives up as soon as `is_wanted` returns false.
pub(crate) fn read_file_blocking(
    path: &Path,
    limit: u64,
    is_wanted: &dyn Fn() -> bool,
) -> Result<Vec<u8>> {
    let error = |source| Error::File { path: path.into(), source };
    let (file, length) = open_file(path, limit)?;
    let mut bytes = Vec::new();
    reserve(&mut bytes, length, limit, path)?;
    for start in (0..length).step_by(CHUNK_BYTES as usize) {
        if !is_wanted() {
            return Err(error(ErrorKind::Interrupted.into()));
        }
        let chunk_length = CHUNK_BYTES.min(length - start);
        (&file).take(chunk_length).read_to_end(&mut bytes).map_err(error)?;
    }
    Ok(bytes)
}
