//! How a texture is uploaded and sampled.

use super::format::{Class, TextureFormat};
use crate::asset::{Filter, Mipmaps, Wrap};
use crate::error::{Result, fail};
use crate::gpu::backend::Capabilities;
use crate::gpu::state::Compare;

/// How a texture is uploaded and sampled. The defaults work for every format and size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "texParameteri", alias = "pixelStorei")]
pub struct TextureOptions {
    /// Uploads the last row first, so that v = 0 is the bottom of an image.
    pub flip_y: bool,
    /// Multiplies 8-bit colours by their alpha as they are uploaded.
    pub premultiply_alpha: bool,
    /// Stores an image as [`TextureFormat::Srgba8`], so that shaders read linear light.
    pub srgb: bool,
    /// The filter for where the texture is drawn smaller than it is.
    pub min_filter: Filter,
    /// The filter for where the texture is drawn larger than it is.
    pub mag_filter: Filter,
    /// Whether distant surfaces are sampled from smaller copies of the texture.
    pub mipmaps: Mipmaps,
    /// What coordinates outside 0 to 1 sample, along u, v and w. By default the texture repeats.
    pub wrap: [Wrap; 3],
    /// Sharpens slanted surfaces, from 1 (off) up to what the device has.
    pub anisotropy: u32,
    /// Lets a shadow sampler read a depth texture. It gets the result of this comparison.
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
    pub(in crate::gpu) fn resolve(
        mut self,
        format: TextureFormat,
        caps: &Capabilities,
    ) -> Result<Self> {
        let class = format.class();
        if format.compression().is_some() && (self.flip_y || self.premultiply_alpha) {
            fail!(Texture, "{format:?} is compressed, so it cannot be flipped or premultiplied.");
        }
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
        let filters_here =
            filters_everywhere || (class == Class::Float32 && caps.float32_filtering);
        for filter in [&mut self.min_filter, &mut self.mag_filter] {
            if *filter == Filter::Auto {
                *filter = if filters_everywhere { Filter::Linear } else { Filter::Nearest };
            }
            if *filter == Filter::Linear && !filters_here {
                let alternative = match class {
                    Class::Float32 => " on this device; use a 16-bit float format, or",
                    Class::Depth => " without `compare`; set that, or",
                    _ => ";",
                };
                fail!(Texture, "{format:?} cannot be filtered{alternative} use `Filter::Nearest`.");
            }
        }
        let makes_mipmaps = class == Class::Normalized
            || (class != Class::Depth && filters_here && format.not_drawable(caps).is_none());
        if self.mipmaps != Mipmaps::Off && !makes_mipmaps {
            fail!(Texture, "This device cannot make mipmaps of {format:?}; use `Mipmaps::Off`.");
        }
        self.anisotropy = self.anisotropy.clamp(1, caps.max_anisotropy);
        Ok(self)
    }

    /// The same, without the options that concern only uploads.
    pub(in crate::gpu) fn for_sampling(self) -> Self {
        Self { flip_y: false, premultiply_alpha: false, srgb: false, ..self }
    }

    /// Gives the name and value of each of GL's sampling parameters, once resolved.
    pub(in crate::gpu) fn for_each_parameter(&self, caps: &Capabilities, set: impl Fn(u32, i32)) {
        let set = |name, value: u32| set(name, value as i32);
        let [min, mag] = self.gl_filters();
        set(glow::TEXTURE_MIN_FILTER, min);
        set(glow::TEXTURE_MAG_FILTER, mag);
        let axes = [glow::TEXTURE_WRAP_S, glow::TEXTURE_WRAP_T, glow::TEXTURE_WRAP_R];
        for (axis, wrap) in axes.into_iter().zip(self.wrap) {
            let mode = match wrap {
                Wrap::Repeat => glow::REPEAT,
                Wrap::Mirror => glow::MIRRORED_REPEAT,
                Wrap::Clamp => glow::CLAMP_TO_EDGE,
            };
            set(axis, mode);
        }
        match self.compare {
            Some(compare) => {
                set(glow::TEXTURE_COMPARE_MODE, glow::COMPARE_REF_TO_TEXTURE);
                set(glow::TEXTURE_COMPARE_FUNC, compare as u32);
            }
            None => set(glow::TEXTURE_COMPARE_MODE, glow::NONE),
        }
        if caps.max_anisotropy > 1 {
            set(glow::TEXTURE_MAX_ANISOTROPY, self.anisotropy);
        }
    }

    /// GL's minifying and magnifying filters.
    fn gl_filters(&self) -> [u32; 2] {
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
