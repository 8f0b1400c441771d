//! Functions and their prototypes.

use std::fmt::Write;

use super::Rewriter;
use super::declaration::Storage;
use super::scope::Meaning;
use super::shape::Shape;
use crate::glsl::atoms::t;
use crate::glsl::builtins;
use crate::glsl::fault::Parsed;

impl Rewriter<'_> {
    /// What follows the return type.
    pub(super) fn function(&mut self) -> Parsed {
        let name = self.declared_name()?;
        self.seen.scopes.declare(name, Meaning::Function, Shape::VOID);
        let (scope, waiting) = (self.seen.scopes.open(), self.seen.setup.len());
        let mut signature = format!("{}(", self.text(name));
        self.parameters(&mut signature)?;
        if builtins::signatures(self.text(name)).is_some() {
            self.seen.overloads.replace(self.atoms.intern(&signature), Some(0));
            if self.seen.overloads.replace(name, Some(0)).is_none() {
                self.seen.overloaded.push(name);
            }
        }
        if !self.accept(t!(";")) {
            self.seen.has_main |= name == t!("main");
            self.expect(t!("{"))?;
            self.out.extend_from_slice(&self.seen.setup[waiting..]);
            // In GLSL ES 1.00 the body is a scope of its own, and may hide a parameter.
            self.write(t!("{"));
            self.block()?;
            self.write(t!("}"));
        }
        self.seen.setup.truncate(waiting);
        self.seen.scopes.close(scope);
        Ok(())
    }

    /// Declares the parameters, lists their types, and leaves the zeroing of outputs in `setup`.
    fn parameters(&mut self, types: &mut String) -> Parsed {
        self.expect(t!("("))?;
        let mut more = self.peek() != t!(")");
        while more {
            let storage = self.qualifiers()?.storage;
            let mut shape = self.type_specifier()?;
            if self.at_word() {
                let name = self.declared_name()?;
                shape = self.array_suffix(shape)?;
                if storage == Storage::Out {
                    self.zero_in_setup(name, shape)?;
                }
                self.seen.scopes.declare(name, Meaning::Variable, shape);
            }
            if let Some(ty) = shape.basic() {
                let _ = write!(types, "{ty}");
            }
            types.push(',');
            more = self.accept(t!(","));
        }
        self.expect(t!(")"))
    }
}
