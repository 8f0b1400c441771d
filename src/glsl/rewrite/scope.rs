//! What each name means at the current point.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::shape::Shape;
use crate::glsl::constant::Value;

#[derive(Clone)]
pub enum Meaning<'a> {
    Variable(Shape<'a>),
    /// With its value, if that could be worked out.
    Constant(Shape<'a>, Option<Value>),
    /// With the stretch of the program's uniforms that it was flattened into.
    Uniform(Shape<'a>, Range<usize>),
    Struct(Shape<'a>),
    Function,
    /// The instance of the `in` or `out` block with this name.
    VaryingBlock(&'a str),
    /// A member of such a block that has no instance, with its full name.
    VaryingMember(&'a str),
    /// A fragment input that the vertex stage does not have.
    Unconnected,
}

#[derive(Default)]
pub struct Scopes<'a> {
    /// The innermost declaration of each name, as an index into `declared`.
    visible: FxHashMap<&'a str, usize>,
    /// Each name in scope, with its meaning and the declaration that it hides.
    declared: Vec<(&'a str, Meaning<'a>, Option<usize>)>,
}

impl<'a> Scopes<'a> {
    pub fn get(&self, name: &str) -> Option<&Meaning<'a>> {
        self.visible.get(name).map(|&index| &self.declared[index].1)
    }

    pub fn declare(&mut self, name: &'a str, meaning: Meaning<'a>) {
        let hidden = self.visible.insert(name, self.declared.len());
        self.declared.push((name, meaning, hidden));
    }

    /// Starts a scope, and returns what [`Self::close`] needs to end it.
    pub fn open(&self) -> usize {
        self.declared.len()
    }

    pub fn close(&mut self, opened: usize) {
        for (name, _, hidden) in self.declared.drain(opened..).rev() {
            match hidden {
                Some(index) => self.visible.insert(name, index),
                None => self.visible.remove(name),
            };
        }
    }
}
