//! Declarations of variables and structs, and the qualifiers and types that start them all.

use super::Rewriter;
use super::scope::Meaning;
use super::shape::{Element, Len, Shape, Struct};
use crate::glsl::atoms::{Atom, Kind, t};
use crate::glsl::constant::Value;
use crate::glsl::fault::{Parsed, reject};
use crate::glsl::lexer::Token;
use crate::glsl::output::Role;
use crate::glsl::preprocess::Version;
use crate::glsl::{Stage, limits};

/// Where a declaration stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Position {
    Global,
    /// In braces, where more statements can follow it.
    Block,
    /// At the start of a `for`, or as the whole body of an `if` or a loop.
    Alone,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Storage {
    #[default]
    Plain,
    Const,
    Uniform,
    In,
    Out,
    InOut,
}

#[derive(Clone, Copy, Default)]
pub struct Qualifiers {
    pub storage: Storage,
    pub location: Option<u8>,
}

impl Rewriter<'_> {
    pub(super) fn starts_declaration(&self) -> bool {
        let (first, second) = (self.ahead(0), self.ahead(1));
        let is_type = match self.seen.scopes.get(first.atom) {
            Some(declared) => matches!(declared.meaning, Meaning::Struct),
            None => self.atoms.ty(first.atom).is_some(),
        };
        // Two words in a row can be nothing else, once statements' keywords are ruled out.
        let two_words = self.at_word() && self.atoms.kind(second.atom) == Kind::Word;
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
        let base = self.type_specifier()?;
        if position == Position::Global && self.ahead(1).atom == t!("(") {
            return self.function();
        }
        self.variables(base, storage, position)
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

    pub(super) fn qualifiers(&mut self) -> Parsed<Qualifiers> {
        let mut qualifiers = Qualifiers::default();
        while let Some(keyword) = self.keyword() {
            let (storage, spelling) = match (keyword, self.stage) {
                // `smooth` is the default, which desktop linkers want left out on both sides.
                (t!("lowp" | "mediump" | "highp" | "invariant" | "smooth"), _) => {
                    (qualifiers.storage, t!(""))
                }
                (t!("flat" | "noperspective" | "centroid"), _) => (qualifiers.storage, keyword),
                (t!("layout"), _) => {
                    self.layout(&mut qualifiers)?;
                    continue;
                }
                (t!("attribute"), Stage::Fragment) => reject!(
                    self.ahead(0).place,
                    "a fragment shader has no attributes; are the two shaders swapped?"
                ),
                (t!("const"), _) => (Storage::Const, keyword),
                (t!("uniform"), _) => (Storage::Uniform, keyword),
                (t!("in" | "attribute"), _) | (t!("varying"), Stage::Fragment) => {
                    (Storage::In, t!("in"))
                }
                (t!("out" | "varying"), _) => (Storage::Out, t!("out")),
                (t!("inout"), _) => (Storage::InOut, keyword),
                _ => break,
            };
            self.take();
            self.write(spelling);
            qualifiers.storage = storage;
        }
        Ok(qualifiers)
    }

    fn layout(&mut self, qualifiers: &mut Qualifiers) -> Parsed {
        self.copy();
        self.expect(t!("("))?;
        loop {
            let key = self.take();
            self.write(if let t!("shared" | "packed") = key { t!("std140") } else { key });
            if key == t!("binding") {
                reject!(
                    self.place,
                    "WebGL2 has no `binding`; remove it, and set the uniform by its name"
                );
            }
            if self.accept(t!("=")) {
                let Some(Ok(value)) = self.integer()?.map(u8::try_from) else {
                    reject!(self.place, "`{}` must be a constant from 0 to 255", self.text(key));
                };
                if key == t!("location") {
                    qualifiers.location = Some(value);
                }
            }
            if !self.accept(t!(",")) {
                return self.expect(t!(")"));
            }
        }
    }

    pub(super) fn type_specifier(&mut self) -> Parsed<Shape> {
        if !self.at_word() {
            return Err(self.expected("a type"));
        }
        let name = self.take();
        let element = match (self.seen.scopes.get(name), self.atoms.ty(name)) {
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
        let element = Element::Struct(self.members()?);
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

    /// The names after a type, up to the semicolon.
    fn variables(&mut self, base: Shape, storage: Storage, position: Position) -> Parsed {
        // WebGL zeroes every variable. Structs and arrays take statements to do so, which wait
        // in `setup`: a global's for `main`, and a local's for the end of this declaration.
        let waiting = self.seen.setup.len();
        let lacks_semicolon =
            self.tokens[self.next - 1].atom == t!("}") && self.starts_declaration();
        let mut more = self.peek() != t!(";") && !lacks_semicolon;
        while more {
            let name = self.declared_name()?;
            let mut shape = self.array_suffix(base)?;
            let has_initializer = self.accept(t!("="));
            let mut value = None;
            if has_initializer {
                value = self.initializer(name, &mut shape, storage, position)?;
            } else if storage == Storage::Plain {
                match shape.basic() {
                    Some(ty) if !ty.is_sampler() => self.generate(format_args!("= {ty}(0)"))?,
                    _ => self.zero_in_setup(name, shape)?,
                }
            }
            let meaning = match storage {
                Storage::Const => Meaning::Constant(value),
                Storage::Uniform => {
                    self.add_uniform(name, shape, has_initializer)?;
                    Meaning::Uniform
                }
                _ => Meaning::Variable,
            };
            self.seen.scopes.declare(name, meaning, shape);
            more = self.accept(t!(","));
        }
        self.expect(t!(";"))?;
        if position == Position::Block {
            self.out.extend_from_slice(&self.seen.setup[waiting..]);
        }
        if position != Position::Global {
            self.seen.setup.truncate(waiting);
        }
        Ok(())
    }

    /// What follows the `=`. Returns a constant's value, and gives `float a[] = …` its length.
    fn initializer(
        &mut self,
        name: Atom,
        shape: &mut Shape,
        storage: Storage,
        position: Position,
    ) -> Parsed<Option<Value>> {
        let (first, start, reads) = (self.next, self.out.len(), self.seen.variable_reads);
        self.seen.in_constant = storage != Storage::Plain;
        self.operands()?;
        self.seen.in_constant = false;
        if shape.len == Len::Unknown {
            shape.len = constructed_len(&self.tokens[first..self.next]);
        } else if (position, storage) == (Position::Global, Storage::Plain)
            && self.seen.variable_reads > reads
        {
            // Browsers let a global of GLSL ES 1.00 start from a uniform or a call.
            self.assign_in_setup(name, start - 1);
        }
        let ty = shape.basic().filter(|_| storage == Storage::Const);
        Ok(ty.and_then(|ty| self.value_since(first)?.cast(ty)))
    }
}

/// The number of arguments in an array's constructor, such as `float[](1.0, 2.0)`.
fn constructed_len(tokens: &[Token]) -> Len {
    let [_, Token { atom: t!("["), .. }, .., Token { atom: t!(")"), .. }] = tokens else {
        return Len::Unknown;
    };
    let (mut depth, mut len) = (0, 1);
    for token in tokens {
        match token.atom {
            t!("(") => depth += 1,
            t!(")") => depth -= 1,
            t!(",") if depth == 1 => len += 1,
            _ => {}
        }
    }
    Len::Array(len)
}
