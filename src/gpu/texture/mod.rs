//! Textures of every kind and format.

mod entry;
mod format;
mod images;
mod options;
mod pixels;

pub(super) use entry::TextureEntry;
pub(super) use format::Class;
pub use format::TextureFormat;
pub use images::decode_image;
pub use options::{Filter, Mipmaps, TextureKind, TextureOptions, Wrap};

use super::device::Device;
use super::gl::Gl;
use super::handle::{Handle, Owned, Resource, TextureId};
use super::{Context, Rect};
use crate::error::{Result, fail};
use crate::geometry::Element;

/// Pixels that a shader can sample. Clones share them.
///
/// The first row of pixels is at v = 0, as in WebGL; [`TextureOptions::flip_y`] turns that over.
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
        let entry = TextureEntry::new(kind.into(), format, options, &gl.device().gl.caps)?;
        let pixels = pixels::unpack(pixels, entry.kind.extent(0), format, &entry.options)?;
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
        let entry = TextureEntry::new(kind.into(), format, options, &gl.device().gl.caps)?;
        Self::from_entry(gl, entry, None)
    }

    fn from_entry(gl: &Context, entry: TextureEntry, pixels: Option<&[u8]>) -> Result<Self> {
        let (kind, format) = (entry.kind, entry.format);
        let owned = gl.enter()?.add_texture(entry, pixels)?;
        Ok(Self { handle: Handle::new(gl, owned), kind, format })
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
            let pixels = pixels::unpack(pixels, extent, self.format, &entry.options)?;
            entry.write(gl, rect, layer, bytemuck::cast_slice(&pixels));
            Ok(())
        })
    }

    /// Overwrites all of one mipmap level; level 0 is the full size.
    ///
    /// Once a smaller level has been written, the mipmaps no longer follow level 0.
    pub fn write_level<T: Element>(&self, level: u32, pixels: &[T]) -> Result<()> {
        self.with_entry(|entry, gl| {
            entry.check_level(level)?;
            let extent = self.kind.extent(level);
            let pixels = pixels::unpack(pixels, extent, self.format, &entry.options)?;
            entry.write_level(gl, level, bytemuck::cast_slice(&pixels));
            Ok(())
        })
    }

    /// Changes how the texture is sampled, and how later writes are unpacked.
    pub fn set_options(&self, options: TextureOptions) -> Result<()> {
        self.with_entry(|entry, gl| {
            entry.options = options.resolve(self.format, &gl.caps)?;
            entry.send_options(gl);
            Ok(())
        })
    }

    /// The shape and size.
    pub fn kind(&self) -> TextureKind {
        self.kind
    }

    /// What a texel is made of.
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
            entry.refresh_mipmaps(gl);
            Ok(entry.object)
        });
        object.ok()?
    }

    fn with_entry<T>(
        &self,
        work: impl FnOnce(&mut TextureEntry, &mut Gl) -> Result<T>,
    ) -> Result<T> {
        let Device { textures, gl, .. } = &mut *self.handle.context().enter()?;
        work(&mut textures[self.handle.id()], gl)
    }
}

impl Device {
    pub fn add_texture(
        &mut self,
        entry: TextureEntry,
        pixels: Option<&[u8]>,
    ) -> Result<Owned<TextureId>> {
        let owned = self.unowned.claim(self.textures.insert(entry), Resource::Texture);
        self.textures[owned.id].create(&mut self.gl, pixels)?;
        Ok(owned)
    }
}
