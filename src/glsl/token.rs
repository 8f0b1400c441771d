//! The tokens that the compiler reads, and those that it emits.

use super::diagnostic::Line;
use super::interner::Symbol;

/// A token of the source.
#[derive(Clone, Copy)]
pub struct Token {
    pub symbol: Symbol,
    pub line: Line,
    /// Whether it names a macro and was found within that macro's own expansion. As in C, where it
    /// is said to be "painted blue", such a token is never expanded.
    pub is_unexpandable: bool,
}

impl Token {
    pub fn new(symbol: Symbol, line: Line) -> Self {
        Self { symbol, line, is_unexpandable: false }
    }
}

/// A token of the translation. A whole stretch of generated code can be one token.
#[derive(Clone, Copy)]
pub struct OutputToken {
    pub symbol: Symbol,
    pub role: Role,
    /// The source line that it was made from.
    pub line: Line,
}

/// What an output token is, which decides how it is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Keywords, punctuators, numbers, built-in names and generated code, all written as they are.
    Verbatim,
    /// A preprocessor directive, which needs a line to itself.
    Directive,
    /// A name that the shader declares. It is written with a prefix.
    Name,
    /// The same for a uniform that is being read. Its members and indices follow as further tokens.
    UniformRead,
    /// The name of a function that GLSL 3.30 lacks. In that dialect it is written with a prefix.
    Polyfill,
}

impl OutputToken {
    /// Whether this is `symbol` itself, and not a name of the shader's with the same spelling.
    pub fn is_verbatim(&self, symbol: Symbol) -> bool {
        self.symbol == symbol && self.role == Role::Verbatim
    }
}

/// The tokens on each line of the translation after its `#version`. The tokens on one line all come
/// from one source line, which is how a driver's error is traced back.
pub fn lines(tokens: &[OutputToken]) -> impl Iterator<Item = &[OutputToken]> {
    tokens.chunk_by(|a, b| a.line == b.line && a.role != Role::Directive)
}

/// The index of the `closer` that matches the opening bracket at `open`, or else of the last token.
pub fn closing_bracket(tokens: &[OutputToken], open: usize, closer: Symbol) -> usize {
    let opener = tokens[open].symbol;
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().skip(open) {
        if token.symbol == opener {
            depth += 1;
        } else if token.symbol == closer {
            depth -= 1;
            if depth == 0 {
                return index;
            }
        }
    }
    tokens.len() - 1
}
