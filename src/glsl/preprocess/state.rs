//! What the preprocessor knows at each point of a source.

use crate::glsl::fault::{Parsed, Place, reject};
use crate::glsl::interner::{Atom, AtomMap, Interner, Kind, t};
use crate::glsl::lexer::Token;
use crate::glsl::limits;
use crate::glsl::source::Source;

/// The language that a source is written in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Es100,
    Es300,
    Desktop,
}

/// A stage with nothing left to expand.
pub struct Preprocessed {
    pub version: Version,
    /// Its `#version` is later than 3.30 or ES 3.00.
    pub is_newer: bool,
    /// The last one is the only empty one.
    pub tokens: Vec<Token>,
    /// The `#extension` lines that the driver has to see, each as one token.
    pub extensions: Vec<Token>,
}

/// An `#if` whose `#endif` is still to come.
pub struct Condition {
    pub place: Place,
    pub active: bool,
    /// No later branch can be taken.
    pub settled: bool,
    pub in_else: bool,
}

pub struct Preprocessor<'a> {
    pub source: &'a Source,
    pub interner: &'a mut Interner,
    /// What is left to read, the next token last. Includes and macros push their tokens on.
    pub input: Vec<Token>,
    pub output: Preprocessed,
    pub version_number: Atom,
    pub conditions: Vec<Condition>,
    /// One `#include` line for each `@file-end` in `input`.
    pub includers: Vec<Place>,
    /// The files that have said `#pragma once`.
    pub once: [bool; limits::INCLUDES + 1],
    /// Indices into `macros`.
    pub defined: AtomMap,
    pub macros: Vec<Macro>,
    /// One index into `macros` for each `@macro-end` in `input`.
    pub expanding: Vec<usize>,
    pub is_shadertoy: bool,
    pub in_condition: bool,
    pub depth: usize,
    pub expanded_bytes: usize,
}

pub struct Macro {
    /// How many arguments it takes, if it is called with brackets.
    pub arity: Option<usize>,
    pub body: Vec<Part>,
    /// A macro is not expanded within its own replacement.
    pub expanding: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Text(Atom),
    Parameter(usize),
}

/// WebGL1's extensions that every target has built in.
pub fn is_core_extension(name: Atom) -> bool {
    matches!(
        name,
        t!("GL_OES_standard_derivatives" | "GL_EXT_shader_texture_lod")
            | t!("GL_EXT_draw_buffers" | "GL_EXT_frag_depth")
    )
}

impl<'a> Preprocessor<'a> {
    pub fn new(source: &'a Source, interner: &'a mut Interner, is_shadertoy: bool) -> Self {
        let (version, version_number) =
            if is_shadertoy { (Version::Es300, t!("300")) } else { (Version::Es100, t!("100")) };
        Self {
            source,
            interner,
            input: Vec::new(),
            output: Preprocessed {
                version,
                is_newer: false,
                tokens: Vec::new(),
                extensions: Vec::new(),
            },
            version_number,
            conditions: Vec::new(),
            includers: Vec::new(),
            once: [false; limits::INCLUDES + 1],
            defined: AtomMap::default(),
            macros: Vec::new(),
            expanding: Vec::new(),
            is_shadertoy,
            in_condition: false,
            depth: 0,
            expanded_bytes: 0,
        }
    }

    /// Whether the output has this name before a bracket.
    pub fn wrote_function(&self, name: Atom) -> bool {
        self.output.tokens.windows(2).any(|pair| pair[0].atom == name && pair[1].atom == t!("("))
    }

    /// The name that a directive's arguments start with.
    pub fn name(&self, place: Place, arguments: &[Token]) -> Parsed<Atom> {
        match arguments.first() {
            Some(name) if self.interner.kind(name.atom) == Kind::Word => Ok(name.atom),
            _ => reject!(place, "expected a name after the directive"),
        }
    }

    /// Counts what includes and macros add, which can grow exponentially.
    pub fn spend(&mut self, place: Place, bytes: usize) -> Parsed {
        self.expanded_bytes += bytes;
        place.within(self.expanded_bytes, limits::EXPANDED_BYTES, "bytes from macros and includes")
    }
}
