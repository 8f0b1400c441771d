//! The preprocessor's state and its main loop.

use super::version::Version;
use crate::glsl::diagnostic::{Line, ParseResult, bail};
use crate::glsl::interner::{Interner, Symbol, SymbolMap, TokenKind, sym};
use crate::glsl::limits;
use crate::glsl::source::Source;
use crate::glsl::token::Token;

/// A stage with nothing left to expand.
pub struct Preprocessed {
    pub version: Version,
    /// They end with [`Symbol::END`].
    pub tokens: Vec<Token>,
    /// The `#extension` lines that the driver has to see, each as one token.
    pub extensions: Vec<Token>,
}

impl Preprocessed {
    /// Whether the code has this name followed by a `(`.
    pub fn has_function(&self, name: Symbol) -> bool {
        self.tokens.windows(2).any(|pair| pair[0].symbol == name && pair[1].symbol == sym!("("))
    }
}

pub struct Preprocessor<'a> {
    pub source: &'a Source,
    pub interner: &'a mut Interner,
    /// The stack of tokens that are left to read. The next one is last.
    pub input: Vec<Token>,
    pub output: Preprocessed,
    pub is_shadertoy: bool,

    /// The open conditionals, with the innermost last.
    pub conditionals: Vec<Conditional>,
    /// Whether the condition of an `#if` is being expanded. Only there is `defined` an operator.
    pub in_condition: bool,

    /// The `#include` lines that are being read, one for each `@file-end` in `input`.
    pub include_stack: Vec<Line>,
    /// For each file, whether it has said `#pragma once`.
    pub has_pragma_once: [bool; limits::INCLUDES + 1],

    /// Every macro that was ever defined.
    pub macros: Vec<Macro>,
    /// For each name that is defined now, its index in `macros`.
    pub defined: SymbolMap,
    /// The macros that are being expanded, one for each `@macro-end` in `input`.
    pub macro_stack: Vec<usize>,
    /// How many macro arguments and conditions are being expanded within each other.
    pub expansion_depth: usize,
    pub expanded_bytes: usize,
}

/// An `#if` whose `#endif` is still to come.
pub struct Conditional {
    pub line: Line,
    /// Whether the current branch is taken.
    pub is_active: bool,
    /// Whether a later branch may still be taken.
    pub is_undecided: bool,
    pub has_else: bool,
}

pub struct Macro {
    /// The number of parameters of a function-like macro, or `None` for an object-like one.
    pub arity: Option<usize>,
    pub body: Vec<MacroPart>,
    /// A macro is not expanded within its own replacement.
    pub is_expanding: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MacroPart {
    Token(Symbol),
    Parameter(usize),
}

impl<'a> Preprocessor<'a> {
    pub fn new(source: &'a Source, interner: &'a mut Interner) -> Self {
        let output =
            Preprocessed { version: Version::ES_100, tokens: Vec::new(), extensions: Vec::new() };
        Self {
            source,
            interner,
            input: Vec::new(),
            output,
            is_shadertoy: false,
            conditionals: Vec::new(),
            in_condition: false,
            include_stack: Vec::new(),
            has_pragma_once: [false; limits::INCLUDES + 1],
            macros: Vec::new(),
            defined: SymbolMap::default(),
            macro_stack: Vec::new(),
            expansion_depth: 0,
            expanded_bytes: 0,
        }
    }

    /// Preprocesses the stage's own file, and then whatever was in `input` already.
    pub fn run(&mut self) -> ParseResult {
        self.push_file(0)?;
        loop {
            let token = self.next_expanded()?;
            self.output.tokens.push(token);
            if token.symbol == Symbol::END {
                break;
            }
            self.validate(token)?;
        }
        match self.conditionals.last() {
            Some(open) => bail!(open.line, "this condition has no `#endif`"),
            None => Ok(()),
        }
    }

    /// The next token that no conditional leaves out. Directives before it are carried out.
    pub fn next_unexpanded(&mut self) -> ParseResult<Token> {
        while let Some(token) = self.input.pop() {
            match token.symbol {
                sym!("@directive") => self.directive(token.line)?,
                sym!("@file-end") => self.end_include(),
                sym!("@macro-end") => self.end_macro(),
                _ if self.is_active() => return Ok(token),
                _ => {}
            }
        }
        Ok(Token::new(Symbol::END, Line::NONE))
    }

    /// Whether the code at this point is kept.
    pub fn is_active(&self) -> bool {
        self.conditionals.last().is_none_or(|conditional| conditional.is_active)
    }

    /// Fails if a token is too long, or has characters that WebGL allows only in comments.
    pub fn validate(&self, token: Token) -> ParseResult {
        let line = token.line;
        let text = self.interner.text(token.symbol);
        match self.interner.kind(token.symbol) {
            TokenKind::Word => {
                line.check_limit(text.len(), limits::NAME_LENGTH, "characters in a name")
            }
            TokenKind::Number | TokenKind::Punctuator => Ok(()),
            TokenKind::Invalid => match text.chars().next().unwrap_or_default() {
                '\0' | char::REPLACEMENT_CHARACTER => {
                    bail!(line, "this is not UTF-8 text; save the file as UTF-8")
                }
                '#' => bail!(line, "a directive must start its line"),
                '\\' => bail!(line, "a `\\` must end its line, with not even a space after it"),
                c if c.is_control() => {
                    bail!(line, "U+{:04X} is allowed only in comments", c as u32)
                }
                c => bail!(line, "`{c}` (U+{:04X}) is allowed only in comments", c as u32),
            },
        }
    }

    /// Counts what includes and macros add against its limit, since it can grow exponentially.
    #[inline(never)]
    pub fn count_expansion(&mut self, line: Line, bytes: usize) -> ParseResult {
        self.expanded_bytes += bytes;
        let what = "bytes from macros and includes";
        line.check_limit(self.expanded_bytes, limits::EXPANDED_BYTES, what)
    }
}
