//! Sending a [`RenderState`] through the state cache.

use glam::Vec4;
use glow::HasContext;

use super::gl::Gl;
use crate::gpu::state::{Rect, RenderState, Stencil};

impl Gl<'_> {
    /// Sends the parts of a state that differ from what GL holds.
    pub fn set_state(&mut self, new: &RenderState) {
        if self.0.bound.state.as_ref() == Some(new) {
            return;
        }
        let old = self.0.bound.state.replace(*new);
        macro_rules! differs {
            ($field:ident) => {
                old.as_ref().is_none_or(|old| old.$field != new.$field)
            };
        }
        // Switches a test on or off if it differs, and gives its settings if they must be sent.
        macro_rules! switched {
            ($field:ident, $name:ident) => {
                if differs!($field) {
                    self.switch(glow::$name, new.$field.is_some());
                    new.$field
                } else {
                    None
                }
            };
        }
        // SAFETY: the context is current, and each enum's value is a constant that its call takes.
        unsafe {
            if let Some(compare) = switched!(depth_test, DEPTH_TEST) {
                self.depth_func(compare as u32);
            }
            if differs!(depth_write) {
                self.depth_mask(new.depth_write);
            }
            if let Some(face) = switched!(cull, CULL_FACE) {
                self.cull_face(face as u32);
            }
            if differs!(front_face) {
                self.front_face(new.front_face as u32);
            }
            if let Some(blend) = switched!(blend, BLEND) {
                let (color, alpha) = (blend.color, blend.alpha);
                self.blend_func_separate(
                    color.src as u32,
                    color.dst as u32,
                    alpha.src as u32,
                    alpha.dst as u32,
                );
                self.blend_equation_separate(color.op as u32, alpha.op as u32);
                let [r, g, b, a] = blend.constant.clamp(Vec4::ZERO, Vec4::ONE).to_array();
                self.blend_color(r, g, b, a);
            }
            if differs!(color_write) {
                let [r, g, b, a] = new.color_write;
                self.color_mask(r, g, b, a);
            }
            if let Some(rect) = switched!(scissor, SCISSOR_TEST) {
                let [x, y, width, height] = rect.to_gl();
                self.scissor(x, y, width, height);
            }
            if differs!(stencil) {
                self.switch(glow::STENCIL_TEST, new.stencil.is_some());
                // Sent even with the test off, because the write mask also governs clears.
                self.send_stencil(new.stencil.unwrap_or_default());
            }
            if let Some(offset) = switched!(polygon_offset, POLYGON_OFFSET_FILL) {
                self.polygon_offset(offset.factor, offset.units);
            }
            if differs!(alpha_to_coverage) {
                self.switch(glow::SAMPLE_ALPHA_TO_COVERAGE, new.alpha_to_coverage);
            }
            if differs!(rasterizer_discard) {
                self.switch(glow::RASTERIZER_DISCARD, new.rasterizer_discard);
            }
        }
    }

    /// Sets the state for clears and blits: every test is off, apart from `scissor`.
    pub fn set_plain_state(&mut self, scissor: Option<Rect>) {
        self.set_state(&RenderState { scissor, ..RenderState::default() });
    }

    fn send_stencil(&self, stencil: Stencil) {
        let Stencil { compare, reference, read_mask, write_mask, ops, back_ops } = stencil;
        // SAFETY: the context is current, and each enum's value is a constant that its call takes.
        unsafe {
            self.stencil_func(compare as u32, reference.into(), read_mask.into());
            self.stencil_mask(write_mask.into());
            for (face, ops) in [(glow::FRONT, ops), (glow::BACK, back_ops.unwrap_or(ops))] {
                let [fail, depth_fail, pass] = [ops.fail, ops.depth_fail, ops.pass];
                self.stencil_op_separate(face, fail as u32, depth_fail as u32, pass as u32);
            }
        }
    }
}
