//! What a render target is made with, and cleared with.

use glam::Vec4;

/// What a render target has beside its textures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "renderbufferStorage", alias = "renderbufferStorageMultisample")]
pub struct TargetOptions {
    /// Adds a depth and stencil buffer unless a depth texture is given. On by default.
    pub depth_buffer: bool,
    /// Samples per pixel, 1 by default. With more, edges are smoothed, and the textures get the
    /// picture when another target is set.
    pub samples: u32,
}

impl Default for TargetOptions {
    fn default() -> Self {
        Self { depth_buffer: true, samples: 1 }
    }
}

/// Which buffers a clear touches, and what it leaves in them. The default touches none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(alias = "clearBufferfv", alias = "clearDepth", alias = "clearStencil")]
pub struct ClearOptions {
    /// The colour for every colour texture. Integer formats take it rounded towards zero.
    pub color: Option<Vec4>,
    /// Limits `color` to the colour texture with this index.
    pub attachment: Option<usize>,
    /// The value for the depth buffer, from 0 at the near plane to 1 at the far one.
    pub depth: Option<f32>,
    /// The value for the stencil buffer.
    pub stencil: Option<u8>,
}

impl ClearOptions {
    pub(in crate::gpu) fn all(color: Vec4) -> Self {
        Self { color: Some(color), attachment: None, depth: Some(1.0), stencil: Some(0) }
    }
}
