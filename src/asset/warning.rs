//! What went wrong in a file, and where.

use std::fmt;

use crate::error::Error;

/// The most kinds of warning that are kept. A longer list would help nobody.
const MAX_WARNINGS: usize = 100;

/// A fault in a file that was repaired or skipped. It prints as `file:line: message`.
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
    /// Makes a warning about a whole file, with no line and a count of 1.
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

/// A list of warnings in which a repeated one is counted instead of listed again.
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

/// Collects the warnings of one file, and makes its errors. Line 0 means that no line applies.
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

/// An error's text without the path or the full stop, for use inside another message.
pub(super) fn cause(error: &Error) -> String {
    match error {
        Error::File { source, .. } => source.to_string(),
        other => other.to_string().trim_end_matches('.').into(),
    }
}
