//! A texture's shape, and how it is uploaded and sampled.

use super::format::{Class, TextureFormat};
use crate::error::{Result, fail};
use crate::glsl::SamplerShape;
use crate::gpu::gl::MAX_BYTES;
use crate::gpu::state::gl_enum;
use crate::gpu::{Capabilities, Compare};

/// A texture's shape and size. A plain `(width, height)` converts to the 2D kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum TextureKind {
    /// For `sampler2D`.
    D2 { width: u32, height: u32 },
    /// For `samplerCube`. Its layers are the faces +X, −X, +Y, −Y, +Z and −Z.
    Cube { size: u32 },
    /// For `sampler3D`. Its layers are slices of depth.
    D3 { width: u32, height: u32, depth: u32 },
    /// For `sampler2DArray`.
    Array { width: u32, height: u32, layers: u32 },
}

impl From<(u32, u32)> for TextureKind {
    fn from((width, height): (u32, u32)) -> Self {
        Self::D2 { width, height }
    }
}

impl TextureKind {
    pub(in crate::gpu) fn shape(self) -> SamplerShape {
        match self {
            Self::D2 { .. } => SamplerShape::D2,
            Self::Cube { .. } => SamplerShape::Cube,
            Self::D3 { .. } => SamplerShape::D3,
            Self::Array { .. } => SamplerShape::Array,
        }
    }

    pub(in crate::gpu) fn gl_target(self) -> u32 {
        match self {
            Self::D2 { .. } => glow::TEXTURE_2D,
            Self::Cube { .. } => glow::TEXTURE_CUBE_MAP,
            Self::D3 { .. } => glow::TEXTURE_3D,
            Self::Array { .. } => glow::TEXTURE_2D_ARRAY,
        }
    }

    /// Width, height and layers at a mipmap level.
    pub(in crate::gpu) fn extent(self, level: u32) -> [u32; 3] {
        let halve = |side: u32| side.checked_shr(level).unwrap_or(0).max(side.min(1));
        match self {
            Self::D2 { width, height } => [halve(width), halve(height), 1],
            Self::Cube { size } => [halve(size), halve(size), 6],
            Self::D3 { width, height, depth } => [width, height, depth].map(halve),
            Self::Array { width, height, layers } => [halve(width), halve(height), layers],
        }
    }

    pub(super) fn levels(self) -> u32 {
        let [width, height, layers] = self.extent(0);
        let depth = if matches!(self, Self::D3 { .. }) { layers } else { 1 };
        width.max(height).max(depth).ilog2() + 1
    }

    pub(super) fn check(self, format: TextureFormat, caps: &Capabilities) -> Result<()> {
        let (side, most_layers) = match self {
            Self::D2 { .. } => (caps.max_texture_size, 1),
            Self::Cube { .. } => (caps.max_cube_size, 6),
            Self::D3 { .. } => (caps.max_3d_size, caps.max_3d_size),
            Self::Array { .. } => (caps.max_texture_size, caps.max_array_layers),
        };
        let extent @ [width, height, layers] = self.extent(0);
        if extent.contains(&0) {
            fail!(Texture, "A texture of {self:?} has no pixels; every side must be at least 1.");
        }
        if width.max(height) > side {
            fail!(Limit, "A texture of {width} × {height} is past this device's limit of {side}.");
        }
        if layers > most_layers {
            fail!(Limit, "{layers} layers are past this device's limit of {most_layers}.");
        }
        let bytes = extent.map(u64::from).iter().product::<u64>() * format.transfer_bytes() as u64;
        if bytes > MAX_BYTES as u64 {
            fail!(Limit, "A texture of {} MiB is past the limit of 2 GiB.", bytes >> 20);
        }
        if format.class() == Class::Depth && matches!(self, Self::D3 { .. }) {
            fail!(Texture, "A 3D texture cannot hold depth; use `TextureKind::Array`.");
        }
        Ok(())
    }
}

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

gl_enum! {
    /// What is sampled outside 0 to 1.
    Wrap {
        Repeat = REPEAT,
        Mirror = MIRRORED_REPEAT,
        Clamp = CLAMP_TO_EDGE,
    }
}

/// How a texture is uploaded and sampled. With the defaults, every texture samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "texParameteri", alias = "pixelStorei")]
pub struct TextureOptions {
    /// Uploads the last row first, so that v = 0 is the bottom of an image.
    pub flip_y: bool,
    /// Multiplies 8-bit colours by their alpha as they are uploaded.
    pub premultiply_alpha: bool,
    /// Stores an image as [`TextureFormat::Srgba8`], so that shaders read linear light.
    pub srgb: bool,
    /// For a texture that is drawn smaller than it is.
    pub min_filter: Filter,
    /// For a texture that is drawn larger than it is.
    pub mag_filter: Filter,
    /// Smaller copies for distant surfaces.
    pub mipmaps: Mipmaps,
    /// Along u, v and w. Repeats by default.
    pub wrap: [Wrap; 3],
    /// Sharpens slanted surfaces, from 1 (off) up to what the device has.
    pub anisotropy: u32,
    /// Makes a depth texture one for a shadow sampler, which compares instead of reading.
    pub compare: Option<Compare>,
}

impl Default for TextureOptions {
    fn default() -> Self {
        Self {
            flip_y: false,
            premultiply_alpha: false,
            srgb: false,
            min_filter: Filter::Auto,
            mag_filter: Filter::Auto,
            mipmaps: Mipmaps::Auto,
            wrap: [Wrap::Repeat; 3],
            anisotropy: 1,
            compare: None,
        }
    }
}

impl TextureOptions {
    /// Decides each `Auto`, and refuses what would make GL sample black.
    pub(super) fn resolve(mut self, format: TextureFormat, caps: &Capabilities) -> Result<Self> {
        let class = format.class();
        if self.compare.is_some() && class != Class::Depth {
            fail!(Texture, "`compare` needs a depth format, and this texture is {format:?}.");
        }
        if self.premultiply_alpha && class != Class::Normalized {
            fail!(Texture, "`premultiply_alpha` needs 8-bit colour, not {format:?}.");
        }
        if self.mipmaps == Mipmaps::Auto {
            let wanted = class == Class::Normalized && self.min_filter != Filter::Nearest;
            self.mipmaps = if wanted { Mipmaps::Linear } else { Mipmaps::Off };
        }
        let filters_everywhere =
            matches!(class, Class::Normalized | Class::Float16) || self.compare.is_some();
        let filters_here = filters_everywhere || class == Class::Float32 && caps.float32_filtering;
        for filter in [&mut self.min_filter, &mut self.mag_filter] {
            if *filter == Filter::Auto {
                *filter = if filters_everywhere { Filter::Linear } else { Filter::Nearest };
            }
            if *filter == Filter::Linear && !filters_here {
                let other_way = match class {
                    Class::Float32 => " on this device; use a 16-bit float format, or",
                    Class::Depth => " without `compare`; set that, or",
                    _ => ";",
                };
                fail!(Texture, "{format:?} cannot be filtered{other_way} use `Filter::Nearest`.");
            }
        }
        let makes_mipmaps = class == Class::Normalized
            || class != Class::Depth && filters_here && format.not_drawable(caps).is_none();
        if self.mipmaps != Mipmaps::Off && !makes_mipmaps {
            fail!(Texture, "This device cannot make mipmaps of {format:?}; use `Mipmaps::Off`.");
        }
        self.anisotropy = self.anisotropy.clamp(1, caps.max_anisotropy);
        Ok(self)
    }

    /// GL's minifying and magnifying filters, once resolved.
    pub(super) fn gl_filters(&self) -> [u32; 2] {
        let plain = |filter| {
            if filter == Filter::Linear { glow::LINEAR } else { glow::NEAREST }
        };
        let min = match (self.min_filter, self.mipmaps) {
            (Filter::Linear, Mipmaps::Linear) => glow::LINEAR_MIPMAP_LINEAR,
            (Filter::Linear, Mipmaps::Nearest) => glow::LINEAR_MIPMAP_NEAREST,
            (_, Mipmaps::Linear) => glow::NEAREST_MIPMAP_LINEAR,
            (_, Mipmaps::Nearest) => glow::NEAREST_MIPMAP_NEAREST,
            (filter, _) => plain(filter),
        };
        [min, plain(self.mag_filter)]
    }
}
