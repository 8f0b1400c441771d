//! How a texture is sampled. These types are here because model files choose them too.

/// How texels are blended when sampled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// Linear for the formats that every device can filter, and nearest for the rest.
    #[default]
    Auto,
    /// The closest texel, as `gl.NEAREST`.
    Nearest,
    /// A blend of the four closest texels, as `gl.LINEAR`.
    Linear,
}

/// Whether a texture has mipmaps, and how they are sampled.
///
/// Mipmaps are smaller copies for distant surfaces. They are updated when the texture changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias = "generateMipmap")]
pub enum Mipmaps {
    /// `Linear` for 8-bit colour, unless `min_filter` is `Nearest`; otherwise `Off`.
    #[default]
    Auto,
    /// Only the full size is sampled.
    Off,
    /// The closest level is sampled.
    Nearest,
    /// The two closest levels are blended.
    Linear,
}

/// What is sampled where a texture coordinate is outside the range from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// The texture repeats, as `gl.REPEAT`.
    Repeat,
    /// The texture repeats, and every other copy is mirrored, as `gl.MIRRORED_REPEAT`.
    Mirror,
    /// The texel at the edge is used, as `gl.CLAMP_TO_EDGE`.
    Clamp,
}
