//! Clearing a target.

use glam::Vec4;

use super::context::{Context, report};
use crate::gpu::device::Current;
use crate::gpu::draw::Event;
use crate::gpu::resource::ClearOptions;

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
        let cleared = self.with_gl(|Current { mut gl, resources, target, state, .. }| {
            let ClearOptions { color, attachment, depth, stencil } = options;
            let all_buffers =
                color.is_some() && attachment.is_none() && depth.is_some() && stencil.is_some();
            if all_buffers && state.scissor.is_none() {
                // This makes the automatic clear at the start of a frame needless.
                resources.framebuffers[target].needs_clear = false;
            }
            resources.bind_for_writing(&mut gl, target, u8::MAX)?;
            gl.set_plain_state(state.scissor);
            resources.framebuffers[target].clear(&gl, options);
            Ok(())
        });
        if cleared.is_ok() && self.state().scissor.is_none() {
            self.device().notify(Event::Cleared(options));
        }
        report(cleared);
    }
}
