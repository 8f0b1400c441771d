//! One cause of a missing or wrong picture.

use std::fmt;

/// Why a draw does not show, or probably shows wrongly.
///
/// `Display` gives the code in brackets, the evidence, the likely remedy, and which draw it was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    code: &'static str,
    message: String,
}

impl Explanation {
    pub(super) fn new(code: &'static str, message: String) -> Self {
        Self { code, message }
    }

    /// The stable name of the cause, such as `"behind-camera"`. The manual lists them all.
    pub fn code(&self) -> &'static str {
        self.code
    }

    /// Adds a sentence.
    pub(super) fn and(mut self, sentence: &str) -> Self {
        self.message.extend([" ", sentence]);
        self
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}] {}", self.code, self.message)
    }
}

/// An explanation from a code and a format string.
macro_rules! explanation {
    ($code:literal, $($message:tt)+) => {
        $crate::gpu::draw::explain::explanation::Explanation::new($code, format!($($message)+))
    };
}
pub(super) use explanation;
