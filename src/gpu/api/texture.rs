//! Textures of every kind and format.

use super::context::Context;
use super::handle::Handle;
use crate::asset::Mipmaps;
use crate::error::{Result, fail};
use crate::geometry::Element;
use crate::gpu::backend::Gl;
use crate::gpu::device::Current;
use crate::gpu::resource::{
    Owned, SamplerId, TextureEntry, TextureFormat, TextureId, TextureKind, TextureOptions, unpack,
};
use crate::gpu::state::Rect;

/// Pixels that a shader can sample. Clones share them.
///
/// The first row of pixels is at v = 0, as in WebGL; [`TextureOptions::flip_y`] reverses the rows.
///
/// ```
/// use mini3d::prelude::*;
///
/// let gl = Context::headless(64, 64)?;
/// let options = TextureOptions { mag_filter: Filter::Nearest, ..Default::default() };
/// let checker = [255u8, 0, 0, 255];
/// let texture = Texture::from_pixels(&gl, (2, 2), TextureFormat::Luminance, &checker, options)?;
/// texture.write(Rect::new(1, 0, 1, 1), 0, &[128u8])?;
/// assert_eq!(texture.size(), (2, 2));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "createTexture", alias = "Texture2D")]
pub struct Texture {
    pub(super) handle: Handle<TextureId>,
    /// The sampler object that overrides the texture's own options.
    pub(super) sampler: Option<SamplerId>,
    kind: TextureKind,
    format: TextureFormat,
}

impl Texture {
    /// A texture from tightly packed pixels: row after row, then layer after layer.
    #[doc(alias = "texImage2D", alias = "texImage3D")]
    pub fn from_pixels<T: Element>(
        gl: &Context,
        kind: impl Into<TextureKind>,
        format: TextureFormat,
        pixels: &[T],
        options: TextureOptions,
    ) -> Result<Self> {
        let entry = TextureEntry::new(kind.into(), format, options, &gl.device().connection.caps)?;
        let pixels = unpack(pixels, entry.kind.extent(0), format, &entry.options)?;
        Self::from_entry(gl, entry, Some(bytemuck::cast_slice(&pixels)))
    }

    /// A texture to draw or write to. Colour starts at zero, and depth at the far plane.
    #[doc(alias = "texStorage2D", alias = "texStorage3D")]
    pub fn empty(
        gl: &Context,
        kind: impl Into<TextureKind>,
        format: TextureFormat,
        options: TextureOptions,
    ) -> Result<Self> {
        if format.compression().is_some() {
            fail!(
                Texture,
                "{format:?} is compressed; give all its levels to `Texture::from_compressed`."
            );
        }
        let entry = TextureEntry::new(kind.into(), format, options, &gl.device().connection.caps)?;
        Self::from_entry(gl, entry, None)
    }

    /// A texture from blocks that are already compressed, as KTX and DDS files hold them.
    ///
    /// `levels` are the mipmaps from the largest on, as many as there are, each with its layers
    /// one after another. [`TextureFormat::is_supported`] tells which formats a device has.
    #[doc(alias = "compressedTexImage2D", alias = "compressedTexImage3D")]
    pub fn from_compressed(
        gl: &Context,
        kind: impl Into<TextureKind>,
        format: TextureFormat,
        levels: &[&[u8]],
        options: TextureOptions,
    ) -> Result<Self> {
        let entry = TextureEntry::compressed(
            kind.into(),
            format,
            levels,
            options,
            &gl.device().connection.caps,
        )?;
        Self::from_entry(gl, entry, None)
    }

    fn from_entry(gl: &Context, entry: TextureEntry, pixels: Option<&[u8]>) -> Result<Self> {
        let owned = gl.beside_queue(|Current { mut gl, resources, .. }| {
            resources.add_texture(&mut gl, entry, pixels)
        })?;
        Ok(Self::from_owned(gl, owned))
    }

    pub(super) fn from_owned(gl: &Context, owned: Owned<TextureId>) -> Self {
        let TextureEntry { kind, format, .. } = gl.device().resources.textures[owned.id];
        Self { handle: Handle::new(gl, owned), sampler: None, kind, format }
    }

    /// Overwrites a rectangle of one layer, which is 0 in a 2D texture.
    ///
    /// The pixels of an `RgbaImage` are `image.as_raw()`.
    #[doc(alias = "texSubImage2D", alias = "texSubImage3D")]
    pub fn write<T: Element>(&self, rect: Rect, layer: u32, pixels: &[T]) -> Result<()> {
        let [width, height, layers] = self.kind.extent(0);
        if !rect.fits((width, height)) || layer >= layers {
            fail!(Texture, "{rect:?} of layer {layer} is outside the texture, a {:?}.", self.kind);
        }
        self.with_entry(|entry, gl| {
            let extent = [rect.width, rect.height, 1];
            let pixels = unpack(pixels, extent, self.format, &entry.options)?;
            entry.write(gl, rect, layer, bytemuck::cast_slice(&pixels))
        })
    }

    /// Overwrites all of one mipmap level; level 0 is the full size.
    ///
    /// Once a smaller level has been written, the mipmaps no longer follow level 0.
    pub fn write_level<T: Element>(&self, level: u32, pixels: &[T]) -> Result<()> {
        self.with_entry(|entry, gl| {
            entry.check_level(level)?;
            let extent = self.kind.extent(level);
            let pixels = unpack(pixels, extent, self.format, &entry.options)?;
            entry.write_level(gl, level, bytemuck::cast_slice(&pixels))
        })
    }

    /// Changes how the texture is sampled, and how later writes are unpacked.
    pub fn set_options(&self, options: TextureOptions) -> Result<()> {
        self.with_entry(|entry, gl| {
            entry.options = options.resolve(self.format, gl.caps())?;
            entry.send_options(gl);
            Ok(())
        })
    }

    /// A second handle to the same pixels, with other options. This texture's own options stay as they are.
    ///
    /// Only the options for sampling count: filters, mipmaps, wrapping, anisotropy and `compare`.
    #[doc(alias = "createSampler", alias = "bindSampler", alias = "samplerParameteri")]
    pub fn sampled_with(&self, options: TextureOptions) -> Result<Self> {
        let options = options.for_sampling();
        let sampler =
            self.handle.context().beside_queue(|Current { mut gl, resources, .. }| {
                let options = options.resolve(self.format, gl.caps())?;
                resources.sampler(&mut gl, options)
            })?;
        Ok(Self { sampler: Some(sampler), ..self.clone() })
    }

    /// The shape and size.
    pub fn kind(&self) -> TextureKind {
        self.kind
    }

    /// How the texels are stored.
    pub fn format(&self) -> TextureFormat {
        self.format
    }

    /// The width and height of one layer.
    pub fn size(&self) -> (u32, u32) {
        let [width, height, _] = self.kind.extent(0);
        (width, height)
    }

    /// The GL object, for [`Context::with_raw`]. It changes when a lost context comes back.
    pub fn raw(&self) -> Option<glow::Texture> {
        let object = self.with_entry(|entry, gl| {
            if entry.options.mipmaps != Mipmaps::Off {
                entry.update_mipmaps(gl)?;
            }
            entry.is_tracked = false;
            Ok(entry.object)
        });
        object.ok()?
    }

    fn with_entry<T>(
        &self,
        work: impl FnOnce(&mut TextureEntry, &mut Gl) -> Result<T>,
    ) -> Result<T> {
        let id = self.handle.id();
        self.handle
            .context()
            .with_gl(|Current { mut gl, resources, .. }| work(&mut resources.textures[id], &mut gl))
    }
}
