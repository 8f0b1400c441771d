//! What a render target is made with, and cleared with.

use glam::Vec4;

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

/// Which buffers a clear touches, and what it leaves in them. The default touches none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(alias = "clearBufferfv", alias = "clearDepth", alias = "clearStencil")]
pub struct ClearOptions {
    /// For every colour texture. Integer formats take it rounded towards zero.
    pub color: Option<Vec4>,
    /// Limits `color` to the colour texture with this index.
    pub attachment: Option<usize>,
    /// From 0, the near plane, to 1, the far one.
    pub depth: Option<f32>,
    /// For the stencil buffer.
    pub stencil: Option<u8>,
}

impl ClearOptions {
    pub(in crate::gpu) fn all(color: Vec4) -> Self {
        Self { color: Some(color), attachment: None, depth: Some(1.0), stencil: Some(0) }
    }
}
