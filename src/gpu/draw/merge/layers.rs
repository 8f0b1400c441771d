//! Copies of textures of one size and format, as the layers of one array texture.
//!
//! A variant samples them without a branch. Some drivers run both sides of every branch that samples.

use glow::HasContext;

use crate::asset::Mipmaps;
use crate::error::Result;
use crate::gpu::backend::Gl;
use crate::gpu::draw::queue::TextureBinding;
use crate::gpu::resource::{
    Class, Resource, Resources, TextureEntry, TextureFormat, TextureId, TextureKind, TextureOptions,
};

/// A row's header has one byte for the layer, and every device allows this many.
const MAX_LAYERS: usize = 256;

/// The array starts with this many, and doubles when it is full.
const FIRST_LAYERS: usize = 4;

/// Level 0 of one layer, and of all, takes at most this much.
const MAX_LAYER_BYTES: usize = 1 << 20;
const MAX_BYTES: usize = 16 << 20;

/// What textures must have in common to share an array.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LayerFormat {
    size: (u32, u32),
    format: TextureFormat,
    options: TextureOptions,
}

impl LayerFormat {
    /// `None` for a texture that is large, cannot be copied, or can change unseen.
    pub fn of(binding: TextureBinding, resources: &Resources) -> Option<Self> {
        let (texture, sampler) = binding?;
        let entry = &resources.textures[texture];
        let TextureKind::D2 { width, height } = entry.kind else {
            return None;
        };
        let format = entry.format;
        let can_be_copied = format.class() == Class::Normalized && format.compression().is_none();
        let options = resources.options_of(texture, sampler).for_sampling();
        (can_be_copied && entry.is_tracked && entry.level_bytes(0) <= MAX_LAYER_BYTES)
            .then_some(Self { size: (width, height), format, options })
    }
}

pub struct Layers {
    layer_format: LayerFormat,
    array: TextureEntry,
    /// The texture in each layer, with the version that was copied.
    contents: Vec<(TextureId, u64)>,
}

impl Layers {
    pub fn new(gl: &mut Gl, layer_format: LayerFormat) -> Result<Self> {
        Self::with_capacity(gl, layer_format, FIRST_LAYERS)
    }

    fn with_capacity(gl: &mut Gl, layer_format: LayerFormat, layers: usize) -> Result<Self> {
        let LayerFormat { size: (width, height), format, options } = layer_format;
        let layers = layers as u32;
        // The size, the format and the options are those of a texture that exists.
        let kind = TextureKind::Array { width, height, layers };
        let mut array = TextureEntry::unchecked(kind, format, options);
        let has_mipmaps = options.mipmaps != Mipmaps::Off;
        let created =
            array.create(gl, &()).and_then(|()| array.prepare_level(gl, has_mipmaps.into()));
        if created.is_err() {
            array.delete(gl);
        }
        created.map(|()| Self { layer_format, array, contents: Vec::new() })
    }

    pub fn object(&self) -> Option<glow::Texture> {
        self.array.object
    }

    /// The layer that holds a texture, which is copied if need be. `None` if it is unlike the
    /// others, or there is no room.
    pub fn layer_of(
        &mut self,
        gl: &mut Gl,
        binding: TextureBinding,
        resources: &mut Resources,
    ) -> Result<Option<u8>> {
        let Some((id, _)) =
            binding.filter(|_| LayerFormat::of(binding, resources) == Some(self.layer_format))
        else {
            return Ok(None);
        };
        let [.., capacity] = self.array.kind.extent(0);
        let known = self.contents.iter().position(|&(held, _)| held == id);
        let unused =
            || self.contents.iter().position(|&(held, _)| !resources.textures.contains_key(held));
        let layer = known.or_else(unused).unwrap_or(self.contents.len());
        if layer == capacity as usize && !self.grow(gl, resources)? {
            return Ok(None);
        }
        let texture = &mut resources.textures[id];
        let content = (id, texture.version);
        if self.contents.get(layer) != Some(&content) {
            self.copy(gl, texture, layer as i32)?;
            self.contents.resize(self.contents.len().max(layer + 1), content);
            self.contents[layer] = content;
        }
        Ok(Some(layer as u8))
    }

    /// Doubles an array that is full of living textures, unless it is at its limit.
    fn grow(&mut self, gl: &mut Gl, resources: &mut Resources) -> Result<bool> {
        let layers = 2 * self.contents.len();
        let (width, height) = self.layer_format.size;
        if layers > MAX_LAYERS || layers * 4 * width as usize * height as usize > MAX_BYTES {
            return Ok(false);
        }
        let larger = Self::with_capacity(gl, self.layer_format, layers)?;
        let Self { mut array, contents, .. } = std::mem::replace(self, larger);
        array.delete(gl);
        gl.forget_objects();
        // Commands may already have been given these layers.
        for (layer, (id, _)) in (0..).zip(contents) {
            self.copy(gl, &mut resources.textures[id], layer)?;
            self.contents.push((id, resources.textures[id].version));
        }
        Ok(true)
    }

    fn copy(&self, gl: &mut Gl, texture: &mut TextureEntry, layer: i32) -> Result<()> {
        let mut levels = 1;
        if self.layer_format.options.mipmaps != Mipmaps::Off {
            texture.update_mipmaps(gl)?;
            levels = texture.kind.levels();
        }
        let framebuffer = glow::READ_FRAMEBUFFER;
        let point = glow::COLOR_ATTACHMENT0;
        let target = glow::TEXTURE_2D_ARRAY;
        gl.set_spare_framebuffers()?;
        gl.edit_texture(target, self.array.object);
        gl.set_srgb_encoding(false);
        for level in 0..levels {
            let [width, height, _] = texture.kind.extent(level).map(|side| side as i32);
            texture.kind.attach(gl, framebuffer, point, texture.object, 0, level);
            // SAFETY: the context is current, and both textures have this level at this size.
            unsafe {
                gl.copy_tex_sub_image_3d(target, level as i32, 0, 0, layer, 0, 0, width, height)
            };
        }
        gl.set_srgb_encoding(true);
        // An attached texture could not be freed.
        texture.kind.attach(gl, framebuffer, point, None, 0, 0);
        Ok(())
    }

    pub fn delete(mut self, gl: &Gl) {
        self.array.delete(gl);
    }
}
