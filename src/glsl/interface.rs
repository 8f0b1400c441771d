//! A program's interface: the uniforms, blocks, inputs and outputs that it declares.

use super::interner::{Symbol, SymbolMap};
use super::types::Type;

/// A uniform outside any block. Structs are flattened as GL names them: `lights[1].color`.
pub(crate) struct Uniform {
    /// Its name in the source. An array of a basic type is one uniform, named without brackets.
    pub name: String,
    /// Its name in the translation, by which the driver knows it.
    pub gl_name: String,
    pub ty: Type,
    pub array_len: Option<usize>,
    /// The value of its initialiser as 32-bit words, tightly packed. Bools are 0 or 1.
    pub initial: Option<Vec<u32>>,
}

/// An input or an output of a stage.
pub(crate) struct Variable {
    /// Its name in the source.
    pub name: String,
    /// Its name in the translation, by which the driver knows it.
    pub gl_name: String,
    pub ty: Type,
    pub array_len: Option<usize>,
    pub location: Option<u32>,
}

/// A uniform block, or one element of an array of them: `Lights[0]`.
pub(crate) struct Block {
    /// Its name in the source.
    pub name: String,
    /// Its name in the translation, by which the driver knows it.
    pub gl_name: String,
}

/// The vertex stage fills this in first, and the fragment stage is checked against it.
#[derive(Default)]
pub(super) struct Interface {
    pub uniforms: Vec<Uniform>,
    /// For each declared name, the index of the first uniform that it was flattened into.
    pub first_uniform: SymbolMap,
    pub blocks: Vec<Block>,
    pub attributes: Vec<Variable>,
    pub varyings: Vec<Variable>,
    /// The location and name of each vertex output that has a `layout(location = N)`.
    pub varying_locations: Vec<(u16, Symbol)>,
    pub outputs: Vec<Variable>,
}
