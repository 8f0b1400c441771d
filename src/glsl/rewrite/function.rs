//! Functions and their prototypes.

use super::Rewriter;
use super::declaration::Storage;
use super::scope::Meaning;
use crate::glsl::fault::Parsed;
use crate::glsl::lexer::Kind;
use crate::glsl::preprocess::Version;
use crate::glsl::template::Role;
use crate::glsl::{Type, builtins, names};

impl<'a> Rewriter<'a, '_> {
    /// What follows the return type.
    pub(super) fn function(&mut self) -> Parsed {
        let name = self.declared_name()?.text;
        if matches!(self.version, Version::Desktop(_)) && builtins::is_overloadable(name) {
            // Desktop GLSL adds these to the built-in's own, of which it has many more.
            self.out.pop();
            self.write(name);
        } else {
            self.scopes.declare(name, Meaning::Function);
        }
        let scope = self.scopes.open();
        let mut zeroing = String::new();
        let parameters = self.parameters(&mut zeroing)?;
        if self.version == Version::Es100 {
            self.note_overload(name, parameters);
        }
        if !self.accept(";") {
            self.has_main |= name == "main";
            self.expect("{")?;
            // In GLSL ES 1.00 the body is a scope of its own, and may hide a parameter.
            self.generate(zeroing + "{", Role::Code)?;
            self.block()?;
            self.write("}");
        }
        self.scopes.close(scope);
        Ok(())
    }

    /// Declares the parameters, and returns their types if all are basic.
    fn parameters(&mut self, zeroing: &mut String) -> Parsed<Option<Vec<Type>>> {
        self.expect("(")?;
        let mut types = Vec::new();
        let mut more = self.peek().text != ")";
        while more {
            let storage = self.qualifiers()?.storage;
            let mut shape = self.type_specifier()?;
            if self.peek().kind == Kind::Word {
                let name = self.declared_name()?.text;
                shape = self.array_suffix(&shape)?;
                if storage == Storage::Out {
                    shape.write_zeroing(&names::gl_name(name), zeroing);
                }
                self.scopes.declare(name, Meaning::Variable(shape.clone()));
            }
            types.push(shape.basic());
            more = self.accept(",");
        }
        self.expect(")")?;
        self.spend(zeroing.len())?;
        Ok(types.into_iter().collect())
    }

    fn note_overload(&mut self, name: &'a str, parameters: Option<Vec<Type>>) {
        match self.overloads.iter_mut().find(|(known, _)| *known == name) {
            Some((_, lists)) => lists.extend(parameters),
            None if builtins::is_overloadable(name) => {
                self.overloads.push((name, Vec::from_iter(parameters)))
            }
            None => {}
        }
    }
}
