//! What a program declares to the outside.

use super::interner::{Atom, AtomMap};
use super::types::Type;

/// A uniform outside any block. Structs are flattened as GL names them: `lights[1].color`.
pub(crate) struct Uniform {
    /// The user's name. An array of a basic type is one uniform, named without brackets.
    pub name: String,
    /// The driver's name.
    pub gl_name: String,
    pub ty: Type,
    pub array_len: Option<usize>,
    /// The words of its initialiser's value, tightly packed. Bools are 0 or 1.
    pub initial: Option<Vec<u32>>,
}

/// An input or an output of a stage.
pub(crate) struct Variable {
    /// The user's name.
    pub name: String,
    /// The driver's name.
    pub gl_name: String,
    pub ty: Type,
    pub array_len: Option<usize>,
    pub location: Option<u32>,
}

/// A uniform block, or one element of an array of them: `Lights[0]`.
pub(crate) struct Block {
    /// The user's name.
    pub name: String,
    /// The driver's name.
    pub gl_name: String,
}

/// Filled by the vertex stage, then by the fragment stage.
#[derive(Default)]
pub(super) struct Interface {
    pub uniforms: Vec<Uniform>,
    /// The first of the `uniforms` that each declared name was flattened into.
    pub declared: AtomMap,
    pub blocks: Vec<Block>,
    pub attributes: Vec<Variable>,
    pub varyings: Vec<Variable>,
    /// The locations that vertex outputs declare, each with the output's name.
    pub varying_locations: Vec<(u16, Atom)>,
    pub outputs: Vec<Variable>,
}
