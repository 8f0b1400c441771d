//! What each name means at the current point.

use super::shape::Shape;
use crate::glsl::interner::{Atom, AtomMap};

#[derive(Clone, Copy)]
pub enum Meaning {
    Variable,
    /// With the place of its value in the stage's constants, if that could be worked out.
    Constant(Option<usize>),
    Uniform,
    Struct,
    /// With its index among the stage's functions.
    Function(usize),
    /// The instance of the `in` or `out` block with this name.
    VaryingBlock(Atom),
    /// An input or an output, with the name that it has in both stages.
    Varying(Atom),
    /// A fragment input that the vertex stage does not have, or has with another type.
    Unconnected,
}

#[derive(Clone, Copy)]
pub struct Declared {
    pub meaning: Meaning,
    pub shape: Shape,
    name: Atom,
    /// The declaration of the same name that this one hides.
    hidden: Option<usize>,
}

/// One overload of a function that the shader declares.
#[derive(PartialEq)]
pub struct Overload {
    pub result: Shape,
    pub parameters: Vec<Parameter>,
}

#[derive(PartialEq)]
pub struct Parameter {
    pub shape: Shape,
    /// It is `out` or `inout`, so its argument cannot be converted.
    pub is_written: bool,
}

#[derive(Default)]
pub struct Scopes {
    /// The innermost declaration of each name, as an index into `declared`.
    visible: AtomMap,
    declared: Vec<Declared>,
}

impl Scopes {
    #[inline(never)]
    pub fn get(&self, name: Atom) -> Option<&Declared> {
        self.declared.get(self.visible.get(name)?)
    }

    pub fn declare(&mut self, name: Atom, meaning: Meaning, shape: Shape) {
        let hidden = self.visible.replace(name, Some(self.declared.len()));
        self.declared.push(Declared { meaning, shape, name, hidden });
    }

    /// Starts a scope, and returns what [`Self::close`] needs to end it.
    pub fn open(&self) -> usize {
        self.declared.len()
    }

    pub fn close(&mut self, opened: usize) {
        while self.declared.len() > opened
            && let Some(Declared { name, hidden, .. }) = self.declared.pop()
        {
            self.visible.replace(name, hidden);
        }
    }
}
