//! Declarations of variables, structs and functions.

use std::rc::Rc;

use super::Rewriter;
use super::scope::Meaning;
use super::shape::{Element, Len, Shape, Struct};
use crate::glsl::constant::Value;
use crate::glsl::fault::{Parsed, reject};
use crate::glsl::lexer::{Kind, Token};
use crate::glsl::preprocess::Version;
use crate::glsl::template::Role;
use crate::glsl::{Stage, Type, limits, names};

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
    pub location: Option<u32>,
}

impl<'a> Rewriter<'a, '_> {
    pub(super) fn starts_declaration(&self) -> bool {
        let (first, second) = (self.peek(), self.ahead(1));
        let is_type = || match self.scopes.get(first.text) {
            Some(meaning) => matches!(meaning, Meaning::Struct(_)),
            None => Type::parse(first.text).is_some() || first.text == "struct",
        };
        // Two words in a row can be nothing else, once statements' keywords are ruled out.
        first.kind == Kind::Word
            && ((second.kind == Kind::Word && second.place == first.place)
                || matches!(first.text, "const" | "lowp" | "mediump" | "highp" | "precision")
                || (second.text != "(" && is_type()))
    }

    pub(super) fn declaration(&mut self, position: Position) -> Parsed {
        let first = self.peek();
        // Everything is `highp`, and only `gl_Position` is invariant: GLSL 3.30 wants both stages
        // to agree on a varying's invariance, and GLSL ES 3.00 forbids them to.
        if first.text == "precision"
            || (first.text == "invariant" && matches!(self.ahead(2).text, ";" | ","))
        {
            return self.drop_statement(position);
        }
        let start = self.out.len();
        let qualifiers = self.qualifiers()?;
        let storage = qualifiers.storage;
        if !matches!(storage, Storage::Plain | Storage::Const) {
            if position != Position::Global {
                reject!(
                    first.place,
                    "`{}` belongs outside any function; is a `}}` missing above?",
                    first.text
                );
            }
            if self.version == Version::Es100
                && matches!(first.text, "in" | "out" | "layout" | "flat")
            {
                reject!(
                    first.place,
                    "`{}` needs `#version 300 es` as the shader's first line",
                    first.text
                );
            }
            if self.accept(";") {
                return Ok(());
            }
            let is_block = self.ahead(1).text == "{" && self.peek().text != "struct";
            match storage {
                Storage::Uniform if is_block => return self.uniform_block(),
                Storage::Uniform => {}
                _ if is_block => return self.varying_block(start, storage),
                _ => return self.inputs_or_outputs(start, qualifiers, None).map(drop),
            }
        }
        let base = self.type_specifier()?;
        if position == Position::Global && self.ahead(1).text == "(" {
            return self.function();
        }
        self.variables(&base, storage, position)
    }

    fn drop_statement(&mut self, position: Position) -> Parsed {
        let is_precision = self.take().text == "precision";
        if is_precision
            && !["lowp", "mediump", "highp"].iter().any(|precision| self.skip(precision))
        {
            return Err(self.expected("`lowp`, `mediump` or `highp`"));
        }
        while self.peek().kind == Kind::Word && self.take().kind == Kind::Word && self.skip(",") {}
        self.expect(";")?;
        if position == Position::Global {
            self.out.pop();
        }
        Ok(())
    }

    pub(super) fn qualifiers(&mut self) -> Parsed<Qualifiers> {
        let mut qualifiers = Qualifiers::default();
        loop {
            let (storage, spelling) = match (self.keyword(), self.stage) {
                ("lowp" | "mediump" | "highp" | "invariant", _) => {
                    self.take();
                    continue;
                }
                ("flat" | "smooth" | "noperspective" | "centroid", _) => {
                    self.copy();
                    continue;
                }
                ("layout", _) => {
                    qualifiers.location = self.layout()?.or(qualifiers.location);
                    continue;
                }
                ("attribute", Stage::Fragment) => {
                    reject!(
                        self.peek().place,
                        "a fragment shader has no attributes; are the two shaders swapped?"
                    )
                }
                ("const", _) => (Storage::Const, "const"),
                ("uniform", _) => (Storage::Uniform, "uniform"),
                ("in" | "attribute", _) | ("varying", Stage::Fragment) => (Storage::In, "in"),
                ("out" | "varying", _) => (Storage::Out, "out"),
                ("inout", _) => (Storage::InOut, "inout"),
                _ => return Ok(qualifiers),
            };
            self.take();
            self.write(spelling);
            qualifiers.storage = storage;
        }
    }

    /// Returns the location, if the layout gives one.
    fn layout(&mut self) -> Parsed<Option<u32>> {
        self.copy();
        self.expect("(")?;
        let mut location = None;
        loop {
            let key = self.take();
            self.write(if matches!(key.text, "shared" | "packed") { "std140" } else { key.text });
            if key.text == "binding" {
                reject!(
                    key.place,
                    "WebGL2 has no `binding`; remove it, and set the uniform by its name"
                );
            }
            if self.accept("=") {
                let Some(value @ 0..=255) = self.integer()? else {
                    reject!(key.place, "`{}` must be a constant from 0 to 255", key.text);
                };
                if key.text == "location" {
                    location = Some(value as u32);
                }
            }
            if !self.accept(",") {
                return self.expect(")").map(|()| location);
            }
        }
    }

    pub(super) fn type_specifier(&mut self) -> Parsed<Shape<'a>> {
        let Token { text: name, place, kind, .. } = self.take();
        let element = if name == "struct" {
            self.write(name);
            self.struct_definition()?
        } else if let Some(Meaning::Struct(shape)) = self.scopes.get(name) {
            let element = shape.element.clone();
            self.write_as(name, Role::Name);
            element
        } else if let Some(ty) = Type::parse(name) {
            if ty.is_sampler() && !self.samplers.contains(&ty) {
                self.samplers.push(ty);
            }
            self.write(name);
            Element::Basic(ty)
        } else if name == "void" {
            self.write(name);
            Element::Void
        } else if kind == Kind::Word {
            reject!(place, "`{name}` is not a struct of this shader or a type that WebGL2 has");
        } else if kind == Kind::End {
            return Err(self.expected("a type"));
        } else {
            reject!(place, "expected a type, found `{name}`");
        };
        self.array_suffix(&Shape::single(element))
    }

    fn struct_definition(&mut self) -> Parsed<Element<'a>> {
        let name = if self.peek().text == "{" { None } else { Some(self.declared_name()?) };
        let defined = Struct::new(self.members()?);
        self.within(defined.depth, limits::STRUCT_DEPTH, "structs within each other")?;
        let element = Element::Struct(Rc::new(defined));
        if let Some(name) = name {
            self.scopes.declare(name.text, Meaning::Struct(Shape::single(element.clone())));
        }
        Ok(element)
    }

    /// The braces of a struct or a uniform block.
    pub(super) fn members(&mut self) -> Parsed<Vec<(&'a str, Shape<'a>)>> {
        self.expect("{")?;
        self.descend()?;
        let mut members = Vec::new();
        while members.is_empty() || !self.accept("}") {
            self.qualifiers()?;
            let base = self.type_specifier()?;
            loop {
                members.push((self.declared_name()?.text, self.array_suffix(&base)?));
                self.within(members.len(), limits::MEMBERS, "members in a struct or block")?;
                if !self.accept(",") {
                    break self.expect(";")?;
                }
            }
        }
        self.depth -= 1;
        Ok(members)
    }

    /// Takes and writes a name that is being declared.
    pub(super) fn declared_name(&mut self) -> Parsed<Token<'a>> {
        let name = self.new_name()?;
        self.write_as(name.text, Role::Name);
        Ok(name)
    }

    /// `base`, made an array if brackets follow.
    pub(super) fn array_suffix(&mut self, base: &Shape<'a>) -> Parsed<Shape<'a>> {
        let mut shape = base.clone();
        while self.accept("[") {
            let place = self.previous().place;
            if shape.len != Len::Single {
                reject!(place, "WebGL2 has no arrays of arrays");
            }
            let len = if self.peek().text == "]" { None } else { self.integer()? };
            self.expect("]")?;
            shape.len = match len {
                Some(..=0) => reject!(place, "an array's size must be at least 1"),
                Some(len) => {
                    self.within(len as usize, limits::ELEMENTS, "elements in an array")?;
                    Len::Array(len as usize)
                }
                None => Len::Unknown,
            };
        }
        Ok(shape)
    }

    /// The names after a type, up to the semicolon.
    fn variables(&mut self, base: &Shape<'a>, storage: Storage, position: Position) -> Parsed {
        // WebGL zeroes every variable. Structs and arrays take statements to do so.
        let mut zeroing = String::new();
        let mut more =
            self.peek().text != ";" && !(self.previous().text == "}" && self.starts_declaration());
        while more {
            let name = self.declared_name()?;
            let mut shape = self.array_suffix(base)?;
            let has_initializer = self.accept("=");
            let mut value = None;
            if has_initializer {
                value = self.initializer(name, &mut shape, storage, position)?;
            } else if storage == Storage::Plain {
                match shape.basic() {
                    Some(ty) if !ty.is_sampler() => {
                        self.generate(format!("= {ty}(0)"), Role::Code)?
                    }
                    _ if position == Position::Global => {
                        self.zero_before_main(name.text, &shape)?
                    }
                    _ => shape.write_zeroing(&names::gl_name(name.text), &mut zeroing),
                }
            }
            let meaning = match storage {
                Storage::Const => Meaning::Constant(shape, value),
                Storage::Uniform => self.add_uniform(name, shape, has_initializer)?,
                _ => Meaning::Variable(shape),
            };
            self.scopes.declare(name.text, meaning);
            more = self.accept(",");
        }
        self.expect(";")?;
        self.spend(zeroing.len())?;
        if position == Position::Block && !zeroing.is_empty() {
            self.write(self.texts.keep(zeroing));
        }
        Ok(())
    }

    /// What follows the `=`. Returns a constant's value, and gives `float a[] = …` its length.
    fn initializer(
        &mut self,
        name: Token<'a>,
        shape: &mut Shape<'a>,
        storage: Storage,
        position: Position,
    ) -> Parsed<Option<Value>> {
        let (first, start, reads) = (self.next, self.out.len(), self.variable_reads);
        self.in_constant = storage != Storage::Plain;
        self.operands()?;
        self.in_constant = false;
        if shape.len == Len::Unknown {
            shape.len = constructed_len(&self.tokens[first..self.next]);
        } else if position == Position::Global
            && storage == Storage::Plain
            && self.variable_reads > reads
        {
            // Browsers let a global of GLSL ES 1.00 start from a uniform or a call.
            let assignment = self.out.split_off(start - 1);
            self.assign_before_main(name, &assignment);
        }
        Ok(shape
            .basic()
            .filter(|_| storage == Storage::Const)
            .and_then(|ty| self.value_since(first)?.cast(ty)))
    }
}

/// The number of arguments in an array's constructor, such as `float[](1.0, 2.0)`.
fn constructed_len(tokens: &[Token]) -> Len {
    if tokens.get(1).is_none_or(|token| token.text != "[") || tokens[tokens.len() - 1].text != ")" {
        return Len::Unknown;
    }
    let (mut depth, mut len) = (0, 1);
    for token in tokens {
        match token.text {
            "(" => depth += 1,
            ")" => depth -= 1,
            "," if depth == 1 => len += 1,
            _ => {}
        }
    }
    Len::Array(len)
}
