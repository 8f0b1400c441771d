//! Type specifiers: basic types, struct definitions and array sizes.

use super::full_type::{ArraySize, ElementType, FullType};
use super::rewriter::Rewriter;
use super::structs::Struct;
use super::symbol_table::NameKind;
use crate::glsl::diagnostic::{ParseResult, bail};
use crate::glsl::interner::{Symbol, sym};
use crate::glsl::limits;

impl Rewriter<'_> {
    pub(super) fn type_specifier(&mut self) -> ParseResult<FullType> {
        if !self.at_word() {
            return Err(self.expected("a type"));
        }
        let name = self.take();
        let element = if let Some(&declaration) = self.symbols.get(name)
            && let NameKind::Struct = declaration.kind
        {
            self.emit_name(name);
            declaration.ty.element
        } else {
            self.built_in_type(name)?
        };
        self.array_specifier(FullType::single(element))
    }

    /// The type that starts with the keyword `name`, which was just read.
    fn built_in_type(&mut self, name: Symbol) -> ParseResult<ElementType> {
        let basic = self.interner.basic_type(name);
        if basic.is_some_and(|basic| basic.is_sampler()) {
            self.emit(sym!("@highp"));
        }
        self.emit(name);
        match (basic, name) {
            (Some(basic), _) => Ok(ElementType::Basic(basic)),
            (_, sym!("void")) => Ok(ElementType::Void),
            (_, sym!("struct")) => self.struct_definition(),
            _ => {
                let text = self.text(name);
                bail!(
                    self.line,
                    "`{text}` is not a struct of this shader or a type that WebGL2 has"
                )
            }
        }
    }

    /// What follows the keyword `struct`.
    fn struct_definition(&mut self) -> ParseResult<ElementType> {
        let name = if self.peek() == sym!("{") { None } else { Some(self.copy_new_name()?) };
        let element = self.member_list(name)?;
        if let Some(name) = name {
            self.symbols.declare(name, NameKind::Struct, FullType::single(element));
        }
        Ok(element)
    }

    /// The braces of a struct or a uniform block, which are recorded as a struct called `name`.
    pub(super) fn member_list(&mut self, name: Option<Symbol>) -> ParseResult<ElementType> {
        self.copy_expected(sym!("{"))?;
        self.enter_nested()?;
        let mut definition = Struct::default();
        definition.name = name;
        loop {
            self.member_declaration(&mut definition)?;
            if self.copy_if(sym!("}")) {
                break;
            }
        }
        self.leave_nested();
        Ok(self.structs.add(definition))
    }

    /// A type and the members that have it, as in `float a, b[2];`.
    fn member_declaration(&mut self, definition: &mut Struct) -> ParseResult {
        self.qualifiers()?;
        let base_type = self.type_specifier()?;
        loop {
            let name = self.copy_new_name()?;
            let ty = self.array_specifier(base_type)?;
            self.structs.add_member(definition, name, ty);
            let (line, members) = (self.line, definition.members.len());
            line.check_limit(definition.depth, limits::STRUCT_DEPTH, "structs within each other")?;
            line.check_limit(members, limits::MEMBERS, "members in a struct or block")?;
            if !self.copy_if(sym!(",")) {
                return self.copy_expected(sym!(";"));
            }
        }
    }

    /// Makes an array of `ty` if brackets follow.
    pub(super) fn array_specifier(&mut self, mut ty: FullType) -> ParseResult<FullType> {
        while self.copy_if(sym!("[")) {
            if ty.is_array() {
                bail!(self.line, "WebGL2 has no arrays of arrays");
            }
            let len = if self.peek() == sym!("]") { None } else { self.constant_integer()? };
            self.copy_expected(sym!("]"))?;
            ty.array = match len {
                Some(..=0) => bail!(self.line, "an array's size must be at least 1"),
                Some(len) => {
                    self.line.check_limit(
                        len as usize,
                        limits::ELEMENTS,
                        "elements in an array",
                    )?;
                    ArraySize::Known(len as usize)
                }
                None => ArraySize::Unknown,
            };
        }
        Ok(ty)
    }
}
