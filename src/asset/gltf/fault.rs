//! Errors that name their place in the file, such as "mesh 2: primitive 0: accessor 7: …".

use crate::error::{Error, Result};

/// Returns early with an error. The callers add its place, and finally the file's name.
macro_rules! invalid {
    ($($cause:tt)+) => {
        return Err($crate::asset::gltf::fault::fault(format!($($cause)+)))
    };
}
pub(super) use invalid;

/// An error that has no place or file name yet.
pub fn fault(cause: String) -> Error {
    Error::Parse { file: String::new(), line: 0, cause }
}

pub trait Within {
    /// Puts the kind and the index of what was being read in front of an error.
    fn within(self, kind: &str, index: usize) -> Self;
}

impl<T> Within for Result<T> {
    fn within(mut self, kind: &str, index: usize) -> Self {
        if let Err(Error::Parse { cause, .. } | Error::Limit(cause)) = &mut self {
            *cause = format!("{kind} {index}: {cause}");
        }
        self
    }
}

/// Adds the file's name to an error.
pub fn in_file(error: Error, file: &str) -> Error {
    match error {
        Error::Parse { line, cause, .. } => Error::Parse { file: file.into(), line, cause },
        Error::Limit(cause) => Error::Limit(format!("{file}: {cause}")),
        Error::Unsupported(cause) => Error::Unsupported(format!("{file}: {cause}")),
        other => other,
    }
}

/// Looks up an index from the file. `kind` names the list's items in the error.
pub fn item<'a, T>(list: &'a [T], kind: &str, index: usize) -> Result<&'a T> {
    let missing = || fault(format!("there is no {kind} {index}: the file has only {}", list.len()));
    list.get(index).ok_or_else(missing)
}
