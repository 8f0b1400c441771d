//! What went wrong in a file, and where.

use std::fmt;

use crate::error::Error;

/// A file with more kinds of fault than this is not helped by a longer list.
const MAX_WARNINGS: usize = 100;

/// A fault in a file that was repaired or passed over. It prints as `file:line: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The name of the file.
    pub file: String,
    /// The first line with this fault, counted from 1. It is 0 where no line applies.
    pub line: u64,
    /// What is wrong, and what was done about it.
    pub message: String,
    /// How often the file has this fault.
    pub count: u64,
}

impl Warning {
    /// A warning about a whole file.
    pub fn new(file: impl Into<String>, message: impl Into<String>) -> Self {
        Self { file: file.into(), line: 0, message: message.into(), count: 1 }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            _ if self.file.is_empty() => write!(f, "{}", self.message)?,
            0 => write!(f, "{}: {}", self.file, self.message)?,
            line => write!(f, "{}:{line}: {}", self.file, self.message)?,
        }
        if self.count > 1 {
            write!(f, " ({} times)", self.count)?;
        }
        Ok(())
    }
}

/// Warnings with their repeats folded together.
#[derive(Default)]
pub(crate) struct Warnings(pub Vec<Warning>);

impl Warnings {
    #[cold]
    pub fn add(&mut self, file: &str, line: u64, message: &str, count: u64) {
        let same = |warning: &&mut Warning| warning.message == message && warning.file == file;
        if let Some(warning) = self.0.iter_mut().find(same) {
            warning.count += count;
        } else if self.0.len() < MAX_WARNINGS {
            self.0.push(Warning { file: file.into(), line, message: message.into(), count });
        }
    }
}

/// The errors and warnings of one file.
pub(crate) struct Report {
    pub file: String,
    pub warnings: Warnings,
}

impl Report {
    pub fn new(file: String) -> Self {
        Self { file, warnings: Warnings::default() }
    }

    pub fn warn(&mut self, line: u64, message: &str) {
        self.warnings.add(&self.file, line, message, 1);
    }

    pub fn error(&self, line: u64, cause: impl Into<String>) -> Error {
        Error::Parse { file: self.file.clone(), line, cause: cause.into() }
    }
}

/// What went wrong with a file, to go into a message that names the file itself.
pub(super) fn cause(error: &Error) -> String {
    match error {
        Error::File { source, .. } => source.to_string(),
        other => other.to_string().trim_end_matches('.').into(),
    }
}
