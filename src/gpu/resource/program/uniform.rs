//! One uniform, and the checks on what it is set to.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::glsl::{Scalar, Type};
use crate::gpu::resource::texture::TextureEntry;

/// A set of a program's inputs: one bit for each family of uniforms that it reads.
pub type UniformSet = u64;

/// Stands for all families that come after the bits have run out.
pub const OVERFLOW_BIT: UniformSet = 1 << 62;

/// Stands for the uniform blocks and the constant attributes.
pub const BINDINGS_BIT: UniformSet = 1 << 63;

pub struct Uniform {
    pub name: Box<str>,
    pub ty: Type,
    /// Its place among the program's words, or for a sampler among its textures.
    pub range: Range<usize>,
    /// Its family's bit, or zero if the linked program does not read it.
    pub bit: UniformSet,
    /// Whether the user or an initialiser has given it a value.
    pub is_set: bool,
}

impl Uniform {
    /// The words or textures in one element.
    #[inline]
    pub fn width(&self) -> usize {
        self.ty.words()
    }

    /// The type as it was declared.
    pub fn declared(&self) -> String {
        match self.range.len() / self.width() {
            1 => self.ty.to_string(),
            len => format!("{}[{len}]", self.ty),
        }
    }

    /// Refuses a value of another type. Flat numbers fit any shape that they fill.
    #[inline]
    pub fn check_type(&self, given: Type, words: usize) -> Result<()> {
        if given == self.ty { Ok(()) } else { self.check_conversion(given, words) }
    }

    fn check_conversion(&self, given: Type, words: usize) -> Result<()> {
        let advice = match (self.ty, given) {
            (
                Type::Data { scalar, columns, rows },
                Type::Data { scalar: given_scalar, columns: given_columns, rows: given_rows },
            ) => {
                if converts(given_scalar, scalar) {
                    let has_same_shape = given_columns == columns && given_rows == rows;
                    let is_flat = given_columns == 1 && given_rows == 1;
                    if has_same_shape || (is_flat && words.is_multiple_of(self.width())) {
                        return Ok(());
                    }
                    ""
                } else {
                    match scalar {
                        Scalar::Float => "; use `f32` numbers, such as 1.0",
                        Scalar::Uint => "; use `u32` numbers",
                        Scalar::Int => "; use `i32` numbers",
                        Scalar::Bool => "",
                    }
                }
            }
            _ => "; pass the `&Texture` itself, and the library picks the unit",
        };
        let given = match given {
            Type::Data { columns: 1, rows: 1, .. } if words > 1 => format!("{given}[{words}]"),
            _ => given.to_string(),
        };
        Err(self.mistyped(&format!("{given}{advice}")))
    }

    /// Refuses a texture that this sampler would read as black.
    #[inline]
    pub fn check_texture(&self, texture: &TextureEntry) -> Result<()> {
        let Type::Sampler { shape, scalar, .. } = self.ty else {
            return Err(self.mistyped("a texture"));
        };
        let TextureEntry { kind, format, .. } = texture;
        if (shape, scalar) != (kind.shape(), format.shader_scalar()) {
            let needed = Type::Sampler {
                shape: kind.shape(),
                scalar: format.shader_scalar(),
                shadow: false,
            };
            return Err(self.mistyped(&format!("a {kind:?} of {format:?}, which needs a {needed}")));
        }
        Ok(())
    }

    /// A shadow sampler needs a texture that compares, and any other sampler one that does not.
    /// A texture's options can change until it is drawn with, so this is checked only then.
    pub fn check_comparison(&self, compares: bool) -> Result<()> {
        match (matches!(self.ty, Type::Sampler { shadow: true, .. }), compares) {
            (true, false) => Err(self.mistyped(
                "a texture that does not compare; use a depth format and set `TextureOptions::compare`",
            )),
            (false, true) => Err(self.mistyped(
                "a texture that compares; use a shadow sampler, or unset `TextureOptions::compare`",
            )),
            _ => Ok(()),
        }
    }

    #[cold]
    pub fn mistyped(&self, given: &str) -> Error {
        Error::UniformType(format!(
            "Uniform `{}` is {}, but was given {given}.",
            self.name,
            self.declared()
        ))
    }

    /// Where `count` words or textures go, from element `first` on.
    #[inline]
    pub fn place(&self, first: usize, count: usize) -> Result<Range<usize>> {
        let start = first.saturating_mul(self.width()).saturating_add(self.range.start);
        if start >= self.range.end || count > self.range.end - start {
            return Err(self.overrun(first, count));
        }
        Ok(start..start + count)
    }

    #[cold]
    fn overrun(&self, first: usize, count: usize) -> Error {
        self.mistyped(&format!("{} of them, starting at index {first}", count / self.width()))
    }
}

/// Whether numbers of one type can set a uniform of another.
fn converts(given: Scalar, declared: Scalar) -> bool {
    match (given, declared) {
        // WebGL code sets a bool from an integer, and an integer from a bool.
        (Scalar::Int | Scalar::Uint, Scalar::Bool) | (Scalar::Bool, Scalar::Int | Scalar::Uint) => {
            true
        }
        _ => given == declared,
    }
}
