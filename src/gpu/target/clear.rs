//! Clearing a target.

use glam::Vec4;
use glow::HasContext;

use super::TargetEntry;
use crate::glsl::Scalar;
use crate::gpu::Context;
use crate::gpu::context::report;
use crate::gpu::device::Device;
use crate::gpu::gl::Gl;
use crate::gpu::handle::TargetId;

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
    pub(super) fn all(color: Vec4) -> Self {
        Self { color: Some(color), attachment: None, depth: Some(1.0), stencil: Some(0) }
    }
}

impl Context {
    /// Clears the current target to a colour, the far plane and stencil 0.
    ///
    /// The write masks do not apply; the scissor rectangle does.
    #[doc(alias = "clearColor")]
    pub fn clear(&self, color: Vec4) {
        self.clear_with(ClearOptions::all(color));
    }

    /// Clears chosen buffers of the current target.
    pub fn clear_with(&self, options: ClearOptions) {
        report(self.enter().map(|mut device| {
            let (id, scissor) = (device.current_target(), device.state.scissor);
            let everything = matches!(
                (options, scissor),
                (
                    ClearOptions {
                        color: Some(_),
                        attachment: None,
                        depth: Some(_),
                        stencil: Some(_)
                    },
                    None
                )
            );
            device.targets[id].expired &= !everything;
            device.bind_for_writing(id, u8::MAX);
            let Device { gl, targets, .. } = &mut *device;
            gl.set_plain_state(scissor);
            targets[id].clear(gl, options);
        }));
    }
}

impl Device {
    /// WebGL clears the canvas once it has been shown. That waits until now, so that a program's
    /// own clear can replace it, and so that a frame without draws shows the picture again.
    pub(super) fn clear_if_expired(&mut self, id: TargetId) {
        if std::mem::take(&mut self.targets[id].expired) {
            self.bind_for_writing(id, u8::MAX);
            self.gl.set_plain_state(None);
            self.targets[id].clear(&self.gl, ClearOptions::all(Vec4::ZERO));
        }
    }
}

impl TargetEntry {
    /// The target must be bound with all attachments selected, in the plain state.
    pub(super) fn clear(&self, gl: &Gl, options: ClearOptions) {
        let mut buffers = 0;
        // SAFETY: the context is current, and each attachment is cleared with its own type.
        unsafe {
            if let Some(color) = options.color {
                for (index, image) in (0..).zip(&self.colors) {
                    if options.attachment.is_some_and(|only| only != index as usize) {
                        continue;
                    }
                    match image.format.shader_scalar() {
                        Scalar::Int => {
                            gl.clear_buffer_i32_slice(glow::COLOR, index, color.as_ivec4().as_ref())
                        }
                        Scalar::Uint => {
                            gl.clear_buffer_u32_slice(glow::COLOR, index, color.as_uvec4().as_ref())
                        }
                        // One call for colour and depth together is the drivers' fast path.
                        _ if self.colors.len() == 1 => {
                            gl.clear_color(color.x, color.y, color.z, color.w);
                            buffers |= glow::COLOR_BUFFER_BIT;
                        }
                        _ => gl.clear_buffer_f32_slice(glow::COLOR, index, color.as_ref()),
                    }
                }
            }
            if let Some(depth) = options.depth {
                gl.clear_depth(depth.into());
                buffers |= glow::DEPTH_BUFFER_BIT;
            }
            if let Some(stencil) = options.stencil {
                gl.clear_stencil(stencil.into());
                buffers |= glow::STENCIL_BUFFER_BIT;
            }
            if buffers != 0 {
                gl.clear(buffers);
            }
        }
    }
}
