//! The number types that vertices and pixels are made of.

use bytemuck::Pod;
use glam::{IVec2, IVec3, IVec4, Mat2, Mat3, Mat4, Quat, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};

/// How one component of a vertex attribute is stored.
///
/// An integer type reaches an `int` or `uint` attribute unchanged, and a `float` attribute as the
/// same number. The `Norm` types are normalised: their whole range is mapped to floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AttribType {
    /// An `f32`.
    F32,
    /// A half float, given as its bits in a `u16`.
    F16,
    /// An `i8`.
    I8,
    /// A `u8`.
    U8,
    /// An `i16`.
    I16,
    /// A `u16`.
    U16,
    /// An `i32`.
    I32,
    /// A `u32`.
    U32,
    /// An `i8` that the shader reads as a float from -1 to 1.
    I8Norm,
    /// A `u8` that the shader reads as a float from 0 to 1.
    U8Norm,
    /// An `i16` that the shader reads as a float from -1 to 1.
    I16Norm,
    /// A `u16` that the shader reads as a float from 0 to 1.
    U16Norm,
}

impl AttribType {
    /// The variant for the Rust type in which data of this type is given.
    pub(crate) fn stored(self) -> Self {
        match self {
            Self::I8Norm => Self::I8,
            Self::U8Norm => Self::U8,
            Self::I16Norm => Self::I16,
            Self::U16Norm | Self::F16 => Self::U16,
            plain => plain,
        }
    }

    /// The name of that Rust type.
    pub(crate) fn rust_name(self) -> &'static str {
        match self {
            Self::F32 => "f32",
            Self::I8 | Self::I8Norm => "i8",
            Self::U8 | Self::U8Norm => "u8",
            Self::I16 | Self::I16Norm => "i16",
            Self::U16 | Self::U16Norm | Self::F16 => "u16",
            Self::I32 => "i32",
            Self::U32 => "u32",
        }
    }

    pub(crate) fn bytes(self) -> usize {
        match self.stored() {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            _ => 4,
        }
    }
}

/// A number, or an array, vector or matrix of numbers. Vertex and pixel data are given as slices of
/// these. The trait is sealed, so other crates cannot implement it.
pub trait Element: Pod + sealed::Sealed {
    /// The type of one component.
    type Scalar: Pod;
    #[doc(hidden)]
    const TYPE: AttribType;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! elements {
    ($($scalar:ty as $ty:ident: $($element:ty),+;)+) => {$($(
        impl sealed::Sealed for $element {}
        impl Element for $element {
            type Scalar = $scalar;
            const TYPE: AttribType = AttribType::$ty;
        }
    )+)+};
}

elements! {
    f32 as F32: f32, Vec2, Vec3, Vec4, Quat, Mat2, Mat3, Mat4;
    i32 as I32: i32, IVec2, IVec3, IVec4;
    u32 as U32: u32, UVec2, UVec3, UVec4;
    i16 as I16: i16;
    u16 as U16: u16;
    i8 as I8: i8;
    u8 as U8: u8;
}

impl<T: Element, const N: usize> sealed::Sealed for [T; N] {}
impl<T: Element, const N: usize> Element for [T; N] {
    type Scalar = T::Scalar;
    const TYPE: AttribType = T::TYPE;
}
