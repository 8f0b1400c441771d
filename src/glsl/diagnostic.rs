//! Errors in a shader, and the source lines that they point at.

use std::fmt;

use super::limits;

/// A line in one of a [`Source`](super::Source)'s files. Every token has one, so the file's index
/// and the line's number are packed into 32 bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Line(u32);

const NUMBER_BITS: u32 = 21;
// A file can have a line for each of its bytes, and the lexer adds two.
const _: () = assert!(limits::SOURCE_BYTES + 2 < 1 << NUMBER_BITS);
const _: () = assert!(limits::INCLUDES < 1 << (32 - NUMBER_BITS));

/// An error in a shader. [`Source::error`](super::Source::error) adds the file's name and quotes
/// the line.
pub struct Diagnostic {
    pub line: Line,
    pub message: String,
    /// Whether the shader is too large, as opposed to invalid.
    pub is_over_limit: bool,
}

/// The diagnostic is boxed so that a successful result stays small.
pub type ParseResult<T = ()> = Result<T, Box<Diagnostic>>;

impl Line {
    /// The line of generated code, and of errors in the shader as a whole.
    pub const NONE: Self = Self(0);

    pub fn first_of(file: usize) -> Self {
        Self((file as u32) << NUMBER_BITS | 1)
    }

    pub fn advance(&mut self) {
        self.0 += 1;
    }

    /// The index of its file in the source.
    pub fn file(self) -> usize {
        (self.0 >> NUMBER_BITS) as usize
    }

    /// Its number in that file, counted from 1.
    pub fn number(self) -> usize {
        self.0 as usize % (1 << NUMBER_BITS)
    }

    #[cold]
    #[inline(never)]
    pub fn error(self, message: fmt::Arguments) -> Box<Diagnostic> {
        Box::new(Diagnostic { line: self, message: fmt::format(message), is_over_limit: false })
    }

    /// Fails if `count` is over `limit`. `what` names the things that were counted.
    #[inline(never)]
    pub fn check_limit(self, count: usize, limit: usize, what: &str) -> ParseResult {
        if count <= limit {
            return Ok(());
        }
        let mut error = self.error(format_args!("past the limit of {limit} {what}"));
        error.is_over_limit = true;
        Err(error)
    }
}

/// Returns early with a [`Diagnostic`] at a [`Line`].
macro_rules! bail {
    ($line:expr, $($message:tt)+) => {
        return Err($line.error(format_args!($($message)+)))
    };
}
pub(super) use bail;
