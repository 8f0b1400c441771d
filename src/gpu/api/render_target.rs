//! Textures to draw into.

use super::context::Context;
use super::handle::Handle;
use super::texture::Texture;
use crate::asset::{Mipmaps, Wrap};
use crate::error::Result;
use crate::gpu::device::Current;
use crate::gpu::resource::{
    AttachedImage, FramebufferEntry, FramebufferId, Owned, TargetOptions, TextureFormat,
    TextureOptions,
};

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
    pub(super) handle: Handle<FramebufferId>,
    first: Texture,
    size: (u32, u32),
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
pub(super) fn picture_options() -> TextureOptions {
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
        let mut images = Vec::new();
        for Attachment { texture, layer, level } in textures.into_iter().map(Into::into) {
            let format = texture.format();
            let texture = texture.handle.within(gl, "texture")?.clone();
            images.push(AttachedImage { texture, format, layer, level });
        }
        let owned = gl.with_gl(|Current { mut gl, resources, .. }| {
            let framebuffer =
                FramebufferEntry::new(images, options, &resources.textures, gl.caps())?;
            resources.add_framebuffer(&mut gl, framebuffer)
        })?;
        Ok(Self::from_owned(gl, owned))
    }

    fn from_owned(gl: &Context, owned: Owned<FramebufferId>) -> Self {
        let (first, size) = {
            let framebuffer = &gl.device().resources.framebuffers[owned.id];
            (framebuffer.first.clone(), framebuffer.size)
        };
        Self { handle: Handle::new(gl, owned), first: Texture::from_owned(gl, first), size }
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

impl Context {
    /// The render target that draws go to, or `None` for the screen.
    pub fn target(&self) -> Option<RenderTarget> {
        let owned = self.device().target.clone()?;
        Some(RenderTarget::from_owned(self, owned))
    }

    /// Sends the draws, clears and reads that follow to a target, or with `None` to the screen.
    #[doc(alias = "bindFramebuffer")]
    pub fn set_target(&self, target: Option<&RenderTarget>) -> Result<()> {
        let target =
            target.map(|target| target.handle.within(self, "render target")).transpose()?;
        let mut device = self.device();
        device.connection.check_access()?;
        device.target = target.cloned();
        device.pass_changed = true;
        Ok(())
    }
}
