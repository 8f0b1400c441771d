//! The structs that a stage defines, and the layout of a value of any type.

use super::full_type::{ArraySize, ElementType, FullType};
use crate::glsl::interner::Symbol;
use crate::glsl::types::Type;

/// A struct, or the members of a uniform block. Its totals are kept up to date as members are
/// added, because walking nested structs for them could take exponential time.
#[derive(Default)]
pub struct Struct {
    pub name: Option<Symbol>,
    pub members: Vec<Member>,
    /// How deeply structs are nested in it: 0 if no member is a struct.
    pub depth: usize,
    leaves: usize,
    components: usize,
    has_sampler: bool,
}

#[derive(Clone, Copy)]
pub struct Member {
    pub name: Symbol,
    pub part: Part,
}

/// A member, an element, a column or a component of a larger value.
#[derive(Clone, Copy)]
pub struct Part {
    pub ty: FullType,
    /// How many of the larger value's components come before it.
    pub offset: usize,
}

#[derive(Default)]
pub struct Structs(Vec<Struct>);

impl Structs {
    pub fn add(&mut self, definition: Struct) -> ElementType {
        self.0.push(definition);
        ElementType::Struct(self.0.len() - 1)
    }

    /// The definition of a struct type, or of the elements of an array of structs.
    #[inline(never)]
    pub fn get(&self, ty: FullType) -> Option<&Struct> {
        match ty.element {
            ElementType::Struct(index) => self.0.get(index),
            _ => None,
        }
    }

    /// The members of a struct type. Other types have none.
    pub fn members(&self, ty: FullType) -> &[Member] {
        self.get(ty).map_or(&[], |definition| &definition.members)
    }

    /// Appends a member to a struct that is being defined.
    pub fn add_member(&self, to: &mut Struct, name: Symbol, ty: FullType) {
        to.members.push(Member { name, part: Part { ty, offset: to.components } });
        to.components = to.components.saturating_add(self.components(ty));
        to.leaves = to.leaves.saturating_add(self.leaves(ty));
        to.has_sampler |= self.has_sampler(ty);
        if let Some(inner) = self.get(ty) {
            to.depth = to.depth.max(inner.depth + 1);
        }
    }

    pub fn has_sampler(&self, ty: FullType) -> bool {
        match ty.element {
            ElementType::Basic(basic) => basic.is_sampler(),
            _ => self.get(ty).is_some_and(|definition| definition.has_sampler),
        }
    }

    /// How many numbers a value holds, or 0 if that is unknown.
    #[inline(never)]
    pub fn components(&self, ty: FullType) -> usize {
        let (columns, rows) = ty.without_array().size();
        let per_element = match self.get(ty) {
            Some(definition) => definition.components,
            None => usize::from(columns * rows),
        };
        match ty.array {
            ArraySize::NotArray => per_element,
            ArraySize::Known(len) => per_element.saturating_mul(len),
            ArraySize::Unknown => 0,
        }
    }

    /// How many variables GL lists for a value. A leaf is a basic type, or an array of one.
    pub fn leaves(&self, ty: FullType) -> usize {
        match (self.get(ty), ty.array) {
            (Some(definition), ArraySize::Known(len)) => definition.leaves.saturating_mul(len),
            (Some(definition), _) => definition.leaves,
            (None, _) => 1,
        }
    }

    /// Part number `index` of an array, a struct, a matrix or a vector.
    pub fn part(&self, whole: FullType, index: usize) -> Part {
        let ty = match whole.element {
            _ if whole.is_array() => whole.without_array(),
            ElementType::Struct(_) => match self.members(whole).get(index) {
                Some(member) => return member.part,
                None => FullType::VOID,
            },
            ElementType::Basic(Type::Data { scalar, columns, rows }) => {
                FullType::vector(scalar, if columns > 1 { rows } else { 1 })
            }
            _ => FullType::VOID,
        };
        Part { ty, offset: self.components(ty).saturating_mul(index) }
    }
}
