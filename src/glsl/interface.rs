//! What a program declares to the outside.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Type;

/// A uniform outside any block. Structs are flattened as GL names them: `lights[1].color`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Uniform {
    /// The user's name. An array of a basic type is one uniform, named without brackets.
    pub name: String,
    /// The driver's name.
    pub gl_name: String,
    pub ty: Type,
    pub array_len: Option<usize>,
    /// Whether it can become per-instance data.
    pub mergeable: bool,
    pub has_initializer: bool,
}

/// An input or an output of a stage.
#[derive(Clone, Debug, PartialEq, Eq)]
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
#[derive(Clone, Debug, PartialEq, Eq)]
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
    /// The stretch of `uniforms` that each declared name was flattened into.
    pub declared: FxHashMap<String, Range<usize>>,
    /// Array elements in all of `uniforms`.
    pub elements: usize,
    /// For each uniform, how many from it on make up a struct that is used whole.
    pub used_whole: Vec<usize>,
    pub blocks: Vec<Block>,
    pub attributes: Vec<Variable>,
    pub varyings: Vec<Variable>,
    pub outputs: Vec<Variable>,
}

impl Interface {
    /// Bars the members of each struct that is used whole from merging.
    pub fn keep_whole_structs(&mut self) {
        let mut left = 0usize;
        for (uniform, &len) in self.uniforms.iter_mut().zip(&self.used_whole) {
            left = left.saturating_sub(1).max(len);
            uniform.mergeable &= left == 0;
        }
    }
}
