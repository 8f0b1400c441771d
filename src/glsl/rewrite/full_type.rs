//! The type of any name or expression, including structs and arrays.

use crate::glsl::types::{Scalar, Type};

/// GLSL ES 3.00 has no arrays of arrays, so a type has at most one array size.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FullType {
    pub element: ElementType,
    pub array: ArraySize,
}

/// A type that is not an array.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ElementType {
    Void,
    Basic(Type),
    /// An index into the stage's structs.
    Struct(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ArraySize {
    NotArray,
    Known(usize),
    /// The size was left out, or only the driver can evaluate it.
    Unknown,
}

impl FullType {
    /// `void`, which also stands for a type that the parser does not know.
    pub const VOID: Self = Self::single(ElementType::Void);

    pub const fn single(element: ElementType) -> Self {
        Self { element, array: ArraySize::NotArray }
    }

    pub const fn of(basic: Type) -> Self {
        Self::single(ElementType::Basic(basic))
    }

    /// A vector, or a scalar if `rows` is 1.
    pub const fn vector(scalar: Scalar, rows: u8) -> Self {
        Self::of(Type::vector(scalar, rows))
    }

    /// The type of an array's elements. Any other type is returned as it is.
    pub fn without_array(self) -> Self {
        Self::single(self.element)
    }

    pub fn is_array(self) -> bool {
        self.array != ArraySize::NotArray
    }

    /// The basic type, unless this is `void`, a struct or an array.
    pub fn basic(self) -> Option<Type> {
        match (self.element, self.array) {
            (ElementType::Basic(basic), ArraySize::NotArray) => Some(basic),
            _ => None,
        }
    }

    /// The type of the components, if this is a scalar, a vector or a matrix.
    #[inline(never)]
    pub fn scalar(self) -> Option<Scalar> {
        self.basic().filter(|basic| !basic.is_sampler()).map(Type::scalar)
    }

    /// The columns and rows of a scalar, a vector or a matrix. Other types have none.
    #[inline(never)]
    pub fn size(self) -> (u8, u8) {
        self.basic().map_or((0, 0), Type::size)
    }
}
