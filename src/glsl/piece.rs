//! The pieces that a translated stage is made of.

use super::fault::Place;
use super::interner::Atom;

/// A word of the translation, or a stretch of generated code.
#[derive(Clone, Copy)]
pub struct Piece {
    pub atom: Atom,
    pub role: Role,
    pub place: Place,
}

/// How a piece is spelled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Code,
    /// Code that needs a line to itself.
    Directive,
    /// A name that the shader declares.
    Name,
    /// The name of a function that GLSL 3.30 lacks.
    StandIn,
    /// A uniform's name where it is read. Its members and indices follow as pieces of their own.
    Uniform,
}

/// The pieces on each line after the `#version`. They all come from one line of the source.
pub fn lines(pieces: &[Piece]) -> impl Iterator<Item = &[Piece]> {
    pieces.chunk_by(|a, b| a.place == b.place && a.role != Role::Directive)
}
