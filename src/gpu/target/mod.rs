//! Where draws go: the screen and render targets, and clearing, copying and reading them.

mod blit;
mod clear;
mod entry;
mod read;
mod screen;

pub use blit::BlitOptions;
pub use clear::ClearOptions;
pub(super) use entry::TargetEntry;
#[allow(unused_imports)]
pub(crate) use read::unpremultiply;
pub(super) use screen::Screen;

use super::handle::{Handle, TargetId};
use super::{Context, Mipmaps, Texture, TextureFormat, TextureOptions, Wrap};
use crate::error::Result;

/// Textures to draw into instead of the screen. Clones share them.
///
/// A target keeps GL's orientation: the bottom row drawn is at v = 0, so shaders need no flip.
///
/// ```
/// use mini3d::prelude::*;
///
/// let gl = Context::headless(64, 64)?;
/// let target = RenderTarget::new(&gl, (16, 16), TextureFormat::Rgba8, Default::default())?;
/// gl.set_target(Some(&target))?;
/// gl.clear(Vec4::ONE);
/// assert_eq!(gl.read_pixels()?.dimensions(), (16, 16));
/// gl.set_target(None)?; // now a shader can sample `target.texture()`
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "createFramebuffer", alias = "WebGLFramebuffer", alias = "RenderTexture")]
pub struct RenderTarget {
    pub(super) handle: Handle<TargetId>,
    first: Texture,
    size: (u32, u32),
}

/// What a render target has beside its textures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "renderbufferStorage", alias = "renderbufferStorageMultisample")]
pub struct TargetOptions {
    /// Adds a depth and stencil buffer unless a depth texture is given. On by default.
    pub depth_buffer: bool,
    /// Samples per pixel. Above 1, the textures get the smoothed picture when the target is left.
    pub samples: u32,
}

impl Default for TargetOptions {
    fn default() -> Self {
        Self { depth_buffer: true, samples: 1 }
    }
}

/// The part of a texture that a target draws to. A plain `&Texture` converts to its first layer.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "framebufferTexture2D", alias = "framebufferTextureLayer")]
pub struct Attachment<'a> {
    /// The texture.
    pub texture: &'a Texture,
    /// The cube face, array layer or 3D slice.
    pub layer: u32,
    /// The mipmap level.
    pub level: u32,
}

impl<'a> From<&'a Texture> for Attachment<'a> {
    fn from(texture: &'a Texture) -> Self {
        texture.layer(0)
    }
}

impl Texture {
    /// One cube face, array layer or 3D slice, to give to [`RenderTarget::from_textures`].
    pub fn layer(&self, layer: u32) -> Attachment<'_> {
        Attachment { texture: self, layer, level: 0 }
    }
}

/// For a texture that is a picture of a scene: sampled smoothly, clamped, without mipmaps.
fn picture_options() -> TextureOptions {
    TextureOptions { mipmaps: Mipmaps::Off, wrap: [Wrap::Clamp; 3], ..Default::default() }
}

impl RenderTarget {
    /// A target with one new texture, which is clamped and has no mipmaps.
    pub fn new(
        gl: &Context,
        size: (u32, u32),
        format: TextureFormat,
        options: TargetOptions,
    ) -> Result<Self> {
        Self::from_textures(gl, [&Texture::empty(gl, size, format, picture_options())?], options)
    }

    /// A target that draws to the given textures, which must be of one size.
    ///
    /// Colour textures take the fragment shader's outputs 0, 1, 2 and so on, in order. One with a
    /// depth format, anywhere in the list, is the depth buffer.
    #[doc(alias = "drawBuffers")]
    pub fn from_textures<'a>(
        gl: &Context,
        textures: impl IntoIterator<Item = impl Into<Attachment<'a>>>,
        options: TargetOptions,
    ) -> Result<Self> {
        let attachments: Vec<Attachment> = textures.into_iter().map(Into::into).collect();
        let mut images = Vec::new();
        for &Attachment { texture, layer, level } in &attachments {
            let (format, texture) = (texture.format(), texture.handle.within(gl, "texture")?);
            images.push(entry::Image { texture: texture.clone(), format, layer, level });
        }
        let owned = gl.enter()?.add_target(images, options)?;
        let size = gl.device().targets[owned.id].size;
        Ok(Self { handle: Handle::new(gl, owned), first: attachments[0].texture.clone(), size })
    }

    /// The first of the target's textures.
    pub fn texture(&self) -> &Texture {
        &self.first
    }

    /// The width and height in pixels.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }
}
