//! The number types that vertices and pixels are made of.

use bytemuck::Pod;
use glam::{IVec2, IVec3, IVec4, Mat2, Mat3, Mat4, Quat, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};

/// How one component of a vertex attribute is stored.
///
/// Plain integers feed `int` and `uint` attributes as they are, and `float` ones by conversion.
/// The `Norm` types reach the shader as floats from 0 (or −1) to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum AttribType {
    F32,
    /// Half floats, given as their `u16` bits.
    F16,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I8Norm,
    U8Norm,
    I16Norm,
    U16Norm,
}

impl AttribType {
    /// The plain Rust type that holds this one.
    pub(crate) fn stored(self) -> Self {
        match self {
            Self::I8Norm => Self::I8,
            Self::U8Norm => Self::U8,
            Self::I16Norm => Self::I16,
            Self::U16Norm | Self::F16 => Self::U16,
            plain => plain,
        }
    }

    pub(crate) fn rust_name(self) -> String {
        format!("{:?}", self.stored()).to_ascii_lowercase()
    }

    pub(crate) fn bytes(self) -> usize {
        match self.stored() {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            _ => 4,
        }
    }
}

/// A number, or an array, vector or matrix of numbers. Slices of these are vertex and pixel data.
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
