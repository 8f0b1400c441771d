//! The type of a declared name, with structs and arrays.

use crate::glsl::interner::Atom;
use crate::glsl::{Scalar, Type};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Shape {
    pub element: Element,
    pub len: Len,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Element {
    #[default]
    Void,
    Basic(Type),
    /// An index into the stage's structs.
    Struct(usize),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Len {
    #[default]
    Single,
    Array(usize),
    /// An array whose size only the driver can work out.
    Unknown,
}

#[derive(Default)]
pub struct Struct {
    pub name: Option<Atom>,
    pub members: Vec<Member>,
    /// 0 if no member is a struct.
    pub depth: usize,
    pub leaves: usize,
    pub components: usize,
    pub has_sampler: bool,
}

#[derive(Clone, Copy)]
pub struct Member {
    pub name: Atom,
    pub shape: Shape,
    pub components_before: usize,
}

impl Shape {
    /// For names that have no type of their own.
    pub const VOID: Self = Self::single(Element::Void);

    pub const fn single(element: Element) -> Self {
        Self { element, len: Len::Single }
    }

    pub const fn of(ty: Type) -> Self {
        Self::single(Element::Basic(ty))
    }

    /// A vector, or a scalar if `rows` is 1.
    pub const fn vector(scalar: Scalar, rows: u8) -> Self {
        Self::of(Type::vector(scalar, rows))
    }

    /// What the components of a scalar, a vector or a matrix are.
    #[inline(never)]
    pub fn scalar(self) -> Option<Scalar> {
        self.basic().filter(|ty| !ty.is_sampler()).map(Type::scalar)
    }

    /// The columns and rows of a scalar, a vector or a matrix. Other shapes have none.
    #[inline(never)]
    pub fn size(self) -> (u8, u8) {
        self.basic().map_or((0, 0), Type::size)
    }

    /// The type, unless this is a struct or an array.
    pub fn basic(self) -> Option<Type> {
        match (self.element, self.len) {
            (Element::Basic(ty), Len::Single) => Some(ty),
            _ => None,
        }
    }
}
