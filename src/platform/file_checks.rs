//! The checks of a file's path and length that the desktop and the browser share.

use std::path::Path;

use crate::error::{Error, Result, fail};

const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

/// Whether `path` starts with a scheme that a browser can fetch.
pub(crate) fn is_url(path: &Path) -> bool {
    let text = path.as_os_str().as_encoded_bytes();
    let starts_with = |scheme: &str| match text.get(..scheme.len()) {
        Some(start) => start.eq_ignore_ascii_case(scheme.as_bytes()),
        None => false,
    };
    ["https://", "http://", "blob:", "data:"].into_iter().any(starts_with)
}

/// Fails if the `length` of the file at `path` is above `limit`. Both are in bytes.
pub(crate) fn check_length(path: &Path, length: u64, limit: u64) -> Result<()> {
    if length <= limit {
        return Ok(());
    }
    let (count, unit) = if limit.is_multiple_of(GIB) {
        (limit / GIB, "GiB")
    } else if limit.is_multiple_of(MIB) {
        (limit / MIB, "MiB")
    } else {
        (limit, "bytes")
    };
    fail!(Limit, "{} is larger than the limit of {count} {unit}", path.display());
}

/// Makes room for `more` bytes of the file at `path`. Fails past `limit`, or if memory runs out.
pub(super) fn reserve(bytes: &mut Vec<u8>, more: u64, limit: u64, path: &Path) -> Result<()> {
    check_length(path, more.saturating_add(bytes.len() as u64), limit)?;
    bytes
        .try_reserve(more as usize)
        .map_err(|error| Error::File { path: path.into(), source: error.into() })
}
