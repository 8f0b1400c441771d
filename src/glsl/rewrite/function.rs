//! Functions and their prototypes.

use std::fmt::Write;

use super::qualifier::Storage;
use super::rewriter::Rewriter;
use super::scope::{Meaning, Overload, Parameter};
use super::shape::Shape;
use crate::glsl::fault::Parsed;
use crate::glsl::interner::{Atom, t};
use crate::glsl::{builtins, limits};

impl Rewriter<'_> {
    /// What follows the return type.
    pub(super) fn function(&mut self, result: Shape) -> Parsed {
        let name = self.declared_name()?;
        let function = self.declare_function(name);
        let (scope, waiting) = (self.seen.scopes.open(), self.seen.setup.len());
        let mut signature = format!("{}(", self.text(name));
        let overload = Overload { result, parameters: self.parameters(&mut signature)? };
        let overloads = &mut self.seen.functions[function];
        if !overloads.contains(&overload) {
            overloads.push(overload);
        }
        self.place.within(overloads.len(), limits::MEMBERS, "overloads of a function")?;
        self.seen.result = result;
        if builtins::signatures(self.text(name)).is_some() {
            self.seen.overloads.replace(self.interner.intern(&signature), Some(0));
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

    /// Returns the function's index, which its overloads share.
    fn declare_function(&mut self, name: Atom) -> usize {
        if let Some(Meaning::Function(index)) = self.seen.scopes.get(name).map(|it| it.meaning) {
            return index;
        }
        let index = self.seen.functions.len();
        self.seen.functions.push(Vec::new());
        self.seen.scopes.declare(name, Meaning::Function(index), Shape::VOID);
        index
    }

    /// Declares the parameters, lists their types, and leaves the zeroing of outputs in `setup`.
    fn parameters(&mut self, types: &mut String) -> Parsed<Vec<Parameter>> {
        self.expect(t!("("))?;
        let mut parameters = Vec::new();
        let mut more = self.peek() != t!(")");
        while more {
            let storage = self.qualifiers()?.storage;
            let mut shape = self.type_specifier()?;
            if shape == Shape::VOID {
                break;
            }
            if self.at_word() {
                let name = self.declared_name()?;
                shape = self.array_suffix(shape)?;
                if storage == Storage::Out {
                    self.zero_in_setup(name, shape)?;
                }
                self.seen.scopes.declare(name, Meaning::Variable, shape);
            } else {
                // GLSL lets a parameter go unnamed, and Mesa does not.
                self.generate(format_args!("m3dUnnamed{}", parameters.len()))?;
            }
            if let Some(ty) = shape.basic() {
                let _ = write!(types, "{ty}");
            }
            types.push(',');
            let is_written = matches!(storage, Storage::Out | Storage::InOut);
            parameters.push(Parameter { shape, is_written });
            self.place.within(parameters.len(), limits::MEMBERS, "parameters of a function")?;
            more = self.accept(t!(","));
        }
        self.expect(t!(")"))?;
        Ok(parameters)
    }
}
