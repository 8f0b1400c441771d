//! A texture's shape and size.

use glow::HasContext;

use super::format::{Class, TextureFormat};
use crate::error::{Result, fail};
use crate::glsl::SamplerShape;
use crate::gpu::backend::{Capabilities, Gl, MAX_BYTES};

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

    /// What GL calls a layer of a 2D texture or a cube map.
    pub(super) fn image_target(self, layer: u32) -> u32 {
        match self {
            Self::Cube { .. } => glow::TEXTURE_CUBE_MAP_POSITIVE_X + layer,
            _ => self.gl_target(),
        }
    }

    /// Attaches a layer and level of a texture of this kind to the framebuffer that is bound to `target`.
    pub(in crate::gpu) fn attach(
        self,
        gl: &Gl,
        target: u32,
        point: u32,
        texture: Option<glow::Texture>,
        layer: u32,
        level: u32,
    ) {
        let level = level as i32;
        // SAFETY: the context is current, and GL checks the layer and the level.
        unsafe {
            if let Self::D2 { .. } | Self::Cube { .. } = self {
                gl.framebuffer_texture_2d(target, point, self.image_target(layer), texture, level);
            } else {
                gl.framebuffer_texture_layer(target, point, texture, level, layer as i32);
            }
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

    pub(in crate::gpu) fn levels(self) -> u32 {
        let [width, height, layers] = self.extent(0);
        let depth = if matches!(self, Self::D3 { .. }) { layers } else { 1 };
        width.max(height).max(depth).ilog2() + 1
    }

    /// Refuses compressed levels that some device would.
    pub(super) fn check_compressed(
        self,
        format: TextureFormat,
        levels: &[&[u8]],
        caps: &Capabilities,
    ) -> Result<()> {
        if format.compression().is_none() {
            fail!(Texture, "{format:?} is not compressed; use `Texture::from_pixels`.");
        }
        if !format.is_supported(caps) {
            fail!(
                Unsupported,
                "This device lacks {format:?}; choose a format with `TextureFormat::is_supported`."
            );
        }
        let [width, height, _] = self.extent(0);
        if matches!(self, Self::D3 { .. }) || width % 4 != 0 || height % 4 != 0 {
            fail!(
                Texture,
                "A compressed texture is not 3D, and its sides are multiples of 4, unlike {self:?}."
            );
        }
        if levels.is_empty() || levels.len() > self.levels() as usize {
            fail!(Texture, "A {self:?} has 1 to {} levels, not {}.", self.levels(), levels.len());
        }
        for (level, bytes) in (0..).zip(levels) {
            let wanted = format.bytes_of(self.extent(level));
            if bytes.len() as u64 != wanted {
                fail!(
                    Texture,
                    "Level {level} of {format:?} takes {wanted} bytes, but has {}.",
                    bytes.len()
                );
            }
        }
        Ok(())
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
        let bytes = format.bytes_of(extent);
        if bytes > MAX_BYTES as u64 {
            fail!(Limit, "A texture of {} MiB is past the limit of 2 GiB.", bytes >> 20);
        }
        if format.class() == Class::Depth && matches!(self, Self::D3 { .. }) {
            fail!(Texture, "A 3D texture cannot hold depth; use `TextureKind::Array`.");
        }
        Ok(())
    }
}
