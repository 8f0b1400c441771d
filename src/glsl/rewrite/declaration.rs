//! Declarations of variables and structs, and the types that start them all.

use super::qualifier::Storage;
use super::rewriter::Rewriter;
use super::scope::Meaning;
use super::shape::{Element, Len, Shape, Struct};
use super::value::Value;
use crate::glsl::fault::{Parsed, reject};
use crate::glsl::interner::{Kind, t};
use crate::glsl::lexer::Token;
use crate::glsl::limits;
use crate::glsl::piece::{Piece, Role};
use crate::glsl::preprocess::Version;

/// Where a declaration stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Position {
    Global,
    /// In braces, where more statements can follow it.
    Block,
    /// At the start of a `for`, or as the whole body of an `if` or a loop.
    Alone,
}

impl Rewriter<'_> {
    pub(super) fn starts_declaration(&self) -> bool {
        let (first, second) = (self.ahead(0), self.ahead(1));
        let is_type = match self.seen.scopes.get(first.atom) {
            Some(declared) => matches!(declared.meaning, Meaning::Struct),
            None => self.interner.ty(first.atom).is_some(),
        };
        // Two words in a row can be nothing else, once statements' keywords are ruled out.
        let two_words = self.at_word() && self.interner.kind(second.atom) == Kind::Word;
        (two_words && second.place == first.place)
            || matches!(
                first.atom,
                t!("const" | "lowp" | "mediump" | "highp" | "precision" | "struct")
            )
            || (is_type && second.atom != t!("("))
    }

    pub(super) fn declaration(&mut self, position: Position) -> Parsed {
        let &Token { atom: first, place, .. } = self.ahead(0);
        // Everything is `highp`, and only `gl_Position` is invariant: GLSL 3.30 wants both stages
        // to agree on a varying's invariance, and GLSL ES 3.00 forbids them to.
        if first == t!("precision")
            || (first == t!("invariant") && matches!(self.ahead(2).atom, t!(";" | ",")))
        {
            return self.drop_statement(position);
        }
        let start = self.out.len();
        let qualifiers = self.qualifiers()?;
        let storage = qualifiers.storage;
        if !matches!(storage, Storage::Plain | Storage::Const) {
            if position != Position::Global {
                reject!(place, "this belongs outside any function; is a `}}` missing above?");
            }
            if self.version == Version::Es100
                && matches!(first, t!("in" | "out" | "layout" | "flat"))
            {
                let word = self.text(first);
                reject!(place, "`{word}` needs `#version 300 es` as the shader's first line");
            }
            if self.accept(t!(";")) {
                return Ok(());
            }
            let is_block = self.ahead(1).atom == t!("{") && self.peek() != t!("struct");
            match storage {
                Storage::Uniform if is_block => return self.uniform_block(),
                Storage::Uniform => {}
                _ if is_block => return self.varying_block(start, storage),
                _ => return self.inputs_or_outputs(start, qualifiers, None),
            }
        }
        let type_start = self.out.len();
        let base = self.type_specifier()?;
        if position == Position::Global && self.ahead(1).atom == t!("(") {
            return self.function(base);
        }
        let reads_variables = self.variables(base, storage, position)?;
        if storage == Storage::Const && reads_variables {
            // From GLSL 4.20 on, `const` can also mean merely read-only.
            self.out[type_start - 1].atom = t!("");
        }
        Ok(())
    }

    fn drop_statement(&mut self, position: Position) -> Parsed {
        if self.take() == t!("precision") {
            if !matches!(self.peek(), t!("lowp" | "mediump" | "highp")) {
                return Err(self.expected("`lowp`, `mediump` or `highp`"));
            }
            self.take();
        }
        while self.at_word() {
            self.take();
            if !self.skip(t!(",")) {
                break;
            }
        }
        self.expect(t!(";"))?;
        if position == Position::Global {
            self.out.pop();
        }
        Ok(())
    }

    pub(super) fn type_specifier(&mut self) -> Parsed<Shape> {
        if !self.at_word() {
            return Err(self.expected("a type"));
        }
        let name = self.take();
        let element = match (self.seen.scopes.get(name), self.interner.ty(name)) {
            (Some(declared), _) if matches!(declared.meaning, Meaning::Struct) => {
                let element = declared.shape.element;
                self.write_as(name, Role::Name);
                element
            }
            (_, Some(ty)) => {
                if ty.is_sampler() {
                    self.write(t!("@highp"));
                }
                self.write(name);
                Element::Basic(ty)
            }
            _ => {
                self.write(name);
                match name {
                    t!("void") => Element::Void,
                    t!("struct") => self.struct_definition()?,
                    _ => reject!(
                        self.place,
                        "`{}` is not a struct of this shader or a type that WebGL2 has",
                        self.text(name)
                    ),
                }
            }
        };
        self.array_suffix(Shape::single(element))
    }

    fn struct_definition(&mut self) -> Parsed<Element> {
        let name = if self.peek() == t!("{") { None } else { Some(self.declared_name()?) };
        let index = self.members()?;
        self.seen.structs[index].name = name;
        let element = Element::Struct(index);
        if let Some(name) = name {
            self.seen.scopes.declare(name, Meaning::Struct, Shape::single(element));
        }
        Ok(element)
    }

    /// The braces of a struct or a uniform block. Returns its index among the structs.
    pub(super) fn members(&mut self) -> Parsed<usize> {
        self.expect(t!("{"))?;
        self.descend()?;
        let mut defined = Struct::default();
        while defined.members.is_empty() || !self.accept(t!("}")) {
            self.qualifiers()?;
            let base = self.type_specifier()?;
            loop {
                let (name, shape) = (self.declared_name()?, self.array_suffix(base)?);
                self.add_member(&mut defined, name, shape)?;
                if !self.accept(t!(",")) {
                    break self.expect(t!(";"))?;
                }
            }
        }
        self.seen.depth -= 1;
        self.seen.structs.push(defined);
        Ok(self.seen.structs.len() - 1)
    }

    /// `shape`, made an array if brackets follow.
    pub(super) fn array_suffix(&mut self, mut shape: Shape) -> Parsed<Shape> {
        while self.accept(t!("[")) {
            if shape.len != Len::Single {
                reject!(self.place, "WebGL2 has no arrays of arrays");
            }
            let len = if self.peek() == t!("]") { None } else { self.integer()? };
            self.expect(t!("]"))?;
            shape.len = match len {
                Some(..=0) => reject!(self.place, "an array's size must be at least 1"),
                Some(len) => {
                    self.place.within(len as usize, limits::ELEMENTS, "elements in an array")?;
                    Len::Array(len as usize)
                }
                None => Len::Unknown,
            };
        }
        Ok(shape)
    }

    /// The names after a type, up to the semicolon. Returns whether an initial value is not a
    /// constant.
    fn variables(&mut self, base: Shape, storage: Storage, position: Position) -> Parsed<bool> {
        // WebGL zeroes every variable. Structs and arrays take statements to do so, which wait
        // in `setup`: a global's for `main`, and a local's for the end of this declaration.
        let waiting = self.seen.setup.len();
        let lacks_semicolon =
            self.tokens[self.next - 1].atom == t!("}") && self.starts_declaration();
        // In `float[] a = …, b = …` the brackets move behind each name, which has its own length.
        let has_brackets = matches!(self.out[..], [.., Piece { atom: t!("["), .. }, _]);
        if has_brackets {
            self.out.truncate(self.out.len() - 2);
        }
        // The grammar lets the first name be left out, as in `struct S { … }, s;`.
        self.skip(t!(","));
        let mut reads_variables = false;
        let mut more = self.peek() != t!(";") && !lacks_semicolon;
        while more {
            reads_variables |= self.declarator(base, has_brackets, storage, position)?;
            more = self.accept(t!(","));
        }
        self.expect(t!(";"))?;
        if position == Position::Block {
            self.out.extend_from_slice(&self.seen.setup[waiting..]);
        }
        if position != Position::Global {
            self.seen.setup.truncate(waiting);
        }
        Ok(reads_variables)
    }

    /// One name with its initial value. Returns whether that value is not a constant.
    fn declarator(
        &mut self,
        base: Shape,
        has_brackets: bool,
        storage: Storage,
        position: Position,
    ) -> Parsed<bool> {
        let name = self.declared_name()?;
        let mut shape = self.array_suffix(base)?;
        if has_brackets {
            self.write(t!("["));
            self.write(t!("]"));
        }
        let (equals_sign, reads) = (self.out.len(), self.seen.variable_reads);
        let mut initial = None;
        if self.accept(t!("=")) {
            initial = Some(self.initializer(&mut shape, storage, equals_sign)?);
        } else if storage == Storage::Plain {
            match shape.basic() {
                Some(ty) if !ty.is_sampler() => self.generate(format_args!("= {ty}(0)"))?,
                _ => self.zero_in_setup(name, shape)?,
            }
        }
        let constant = initial.filter(|it| it.shape == shape).and_then(|it| it.constant);
        let reads_variables =
            self.seen.variable_reads > reads && initial.is_some() && constant.is_none();

        let meaning = match storage {
            Storage::Uniform => {
                let first = self.add_uniform(name, shape)?;
                if let Some(initial) = initial {
                    self.set_initial_value(name, first, shape, initial)?;
                }
                Meaning::Uniform
            }
            Storage::Const if !reads_variables => Meaning::Constant(constant),
            _ => Meaning::Variable,
        };
        if position == Position::Global && reads_variables && storage != Storage::Uniform {
            // Browsers let a global of GLSL ES 1.00 start from a uniform or a call.
            self.assign_in_setup(name, equals_sign);
        }
        self.seen.scopes.declare(name, meaning, shape);
        Ok(reads_variables)
    }

    /// What follows the `=`, which is the piece `equals_sign`. It gives `float a[] = …` its length.
    fn initializer(
        &mut self,
        shape: &mut Shape,
        storage: Storage,
        equals_sign: usize,
    ) -> Parsed<Value> {
        self.seen.in_constant = storage != Storage::Plain;
        let value = self.initial_value(*shape)?;
        self.seen.in_constant = false;
        if let (Len::Unknown, Len::Array(len)) = (shape.len, value.shape.len) {
            shape.len = value.shape.len;
            // The declaration may lose its initialiser, and then needs the length in its brackets.
            let bracket = equals_sign - 1;
            if self.out[bracket].atom == t!("]") && self.out[bracket - 1].atom == t!("[") {
                self.out[bracket].atom = self.interner.intern(&format!("{len}]"));
            }
        }
        if storage == Storage::Uniform {
            // The library sets the value, since GLSL ES has no initialisers for uniforms.
            self.out.truncate(equals_sign);
        }
        Ok(value)
    }
}
