//! How a texture is sampled, which model files say too.

/// How texels are blended when sampled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// Linear for the formats that every device can filter, and nearest for the rest.
    #[default]
    Auto,
    /// The closest texel.
    Nearest,
    /// A blend of the texels around.
    Linear,
}

/// Whether a texture has mipmaps, and how they are blended. They follow its contents by themselves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias = "generateMipmap")]
pub enum Mipmaps {
    /// `Linear` for 8-bit colour, unless `min_filter` is `Nearest`; otherwise `Off`.
    #[default]
    Auto,
    /// Only the full size is sampled.
    Off,
    /// The closest level.
    Nearest,
    /// A blend of the two closest levels.
    Linear,
}

/// What is sampled outside 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// The texture again, as `gl.REPEAT`.
    Repeat,
    /// Its mirror image, as `gl.MIRRORED_REPEAT`.
    Mirror,
    /// The texel at the edge, as `gl.CLAMP_TO_EDGE`.
    Clamp,
}
