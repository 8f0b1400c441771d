//! The Rust types that a uniform can be set from.

use std::ops::Range;

use glam::{
    BVec2, BVec3, BVec4, IVec2, IVec3, IVec4, Mat2, Mat3, Mat4, Quat, UVec2, UVec3, UVec4, Vec2,
    Vec3, Vec4,
};

use crate::glsl::{Scalar, Type};
use crate::gpu::api::buffer::{Buffer, BufferRange};
use crate::gpu::api::texture::Texture;

/// What [`Shader::set_uniform`](crate::Shader::set_uniform) takes.
///
/// | GLSL | Rust |
/// |---|---|
/// | `float`, `int`, `uint`, `bool` | `f32`, `i32`, `u32`, `bool` |
/// | `vec3`, `ivec3`, `uvec3`, `bvec3`, `mat4` | `Vec3`, `IVec3`, `UVec3`, `BVec3`, `Mat4` |
/// | any vector or matrix, `mat2x3` too | flat numbers, column after column |
/// | any sampler | `&Texture` |
/// | a uniform block | `&Buffer`, or a `BufferRange` |
/// | an array | an array, slice or `Vec` of the above |
pub trait UniformValue: Collect {}

impl<T: Collect + ?Sized> UniformValue for T {}

/// Public in name only: nothing outside the crate can reach it, which seals `UniformValue`.
#[allow(private_interfaces)]
pub trait Collect {
    #[doc(hidden)]
    const KIND: Kind;
    #[doc(hidden)]
    fn collect(&self, into: &mut Collected);
    /// What `collect` would give, if that can be had without a copy.
    #[doc(hidden)]
    fn words(&self) -> Option<&[u32]> {
        None
    }
    /// Likewise, if it is a single texture.
    #[doc(hidden)]
    fn texture(&self) -> Option<&Texture> {
        None
    }
}

/// What one element of a value is.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Data(Type),
    Texture,
    Buffer,
}

/// A value taken apart. Each shader reuses one, so that setting a uniform allocates nothing.
#[derive(Debug, Default)]
pub(super) struct Collected {
    pub words: Vec<u32>,
    pub textures: Vec<Texture>,
    pub buffers: Vec<(Buffer, Option<Range<usize>>)>,
}

impl Collected {
    /// Takes `value` apart for the length of `work`, and keeps no texture or buffer alive after.
    #[inline]
    pub fn with<R>(&mut self, value: impl Collect, work: impl FnOnce(&Self) -> R) -> R {
        value.collect(self);
        let result = work(self);
        self.words.clear();
        self.textures.clear();
        self.buffers.clear();
        result
    }
}

macro_rules! collect {
    ($([$($generics:tt)*] $ty:ty, $kind:expr, |$value:ident, $into:ident| $body:expr $(, $words:expr)?;)+) => {$(
        #[allow(private_interfaces)]
        impl<$($generics)*> Collect for $ty {
            const KIND: Kind = $kind;

            #[inline]
            fn collect(&self, $into: &mut Collected) {
                let $value = self;
                $body
            }

            $(#[inline]
            fn words(&self) -> Option<&[u32]> {
                let $value = self;
                $words
            })?
        }
    )+};
}

const fn data(scalar: Scalar, columns: u8, rows: u8) -> Kind {
    Kind::Data(Type::Data { scalar, columns, rows })
}

fn bits_of<T: bytemuck::Pod>(value: &T) -> &[u32] {
    bytemuck::cast_slice(std::slice::from_ref(value))
}

macro_rules! numbers {
    ($($ty:ty: $scalar:ident $columns:literal $rows:literal),+) => {$(collect! {
        [] $ty, data(Scalar::$scalar, $columns, $rows),
            |value, into| into.words.extend_from_slice(bits_of(value)), Some(bits_of(value));
    })+};
}

numbers!(f32: Float 1 1, Vec2: Float 1 2, Vec3: Float 1 3, Vec4: Float 1 4, Quat: Float 1 4);
numbers!(Mat2: Float 2 2, Mat3: Float 3 3, Mat4: Float 4 4);
numbers!(i32: Int 1 1, IVec2: Int 1 2, IVec3: Int 1 3, IVec4: Int 1 4);
numbers!(u32: Uint 1 1, UVec2: Uint 1 2, UVec3: Uint 1 3, UVec4: Uint 1 4);

collect! {
    [] bool, data(Scalar::Bool, 1, 1), |value, into| into.words.push((*value).into());
    [] BVec2, data(Scalar::Bool, 1, 2), |value, into| <[bool; 2]>::from(*value).collect(into);
    [] BVec3, data(Scalar::Bool, 1, 3), |value, into| <[bool; 3]>::from(*value).collect(into);
    [] BVec4, data(Scalar::Bool, 1, 4), |value, into| <[bool; 4]>::from(*value).collect(into);
    [] Buffer, Kind::Buffer, |value, into| into.buffers.push((value.clone(), None));
    [] BufferRange, Kind::Buffer,
        |value, into| into.buffers.push((value.buffer.clone(), Some(value.bytes.clone())));
    [T: Collect] [T], T::KIND, |values, into| values.iter().for_each(|it| it.collect(into));
    [T: Collect, const N: usize] [T; N], T::KIND, |values, into| values[..].collect(into);
    [T: Collect] Vec<T>, T::KIND, |values, into| values[..].collect(into);
}

#[allow(private_interfaces)]
impl Collect for Texture {
    const KIND: Kind = Kind::Texture;

    fn collect(&self, into: &mut Collected) {
        into.textures.push(self.clone());
    }

    #[inline]
    fn texture(&self) -> Option<&Texture> {
        Some(self)
    }
}

#[allow(private_interfaces)]
impl<T: Collect + ?Sized> Collect for &T {
    const KIND: Kind = T::KIND;

    #[inline]
    fn collect(&self, into: &mut Collected) {
        T::collect(self, into);
    }

    #[inline]
    fn words(&self) -> Option<&[u32]> {
        T::words(self)
    }

    #[inline]
    fn texture(&self) -> Option<&Texture> {
        T::texture(self)
    }
}
