//! Every piece of GL state that the library can change, as the host had it.

use glow::HasContext;

use super::bindings::{self, Object};
use super::slot::Slot;
use crate::gpu::backend::gl::{Gl, PIXEL_STORE};
use crate::gpu::state::Rect;
use crate::platform::Backend;

const SLOTS: [(Slot, u32); 10] = [
    (Slot::Program, glow::CURRENT_PROGRAM),
    (Slot::VertexArray, glow::VERTEX_ARRAY_BINDING),
    (Slot::Renderbuffer, glow::RENDERBUFFER_BINDING),
    (Slot::Framebuffer(glow::DRAW_FRAMEBUFFER), glow::DRAW_FRAMEBUFFER_BINDING),
    (Slot::Framebuffer(glow::READ_FRAMEBUFFER), glow::READ_FRAMEBUFFER_BINDING),
    (Slot::Buffer(glow::ARRAY_BUFFER), glow::ARRAY_BUFFER_BINDING),
    (Slot::Buffer(glow::UNIFORM_BUFFER), glow::UNIFORM_BUFFER_BINDING),
    (Slot::Buffer(glow::TRANSFORM_FEEDBACK_BUFFER), glow::TRANSFORM_FEEDBACK_BUFFER_BINDING),
    (Slot::Buffer(glow::PIXEL_PACK_BUFFER), glow::PIXEL_PACK_BUFFER_BINDING),
    (Slot::Buffer(glow::PIXEL_UNPACK_BUFFER), glow::PIXEL_UNPACK_BUFFER_BINDING),
];

const TEXTURES: [(u32, u32); 4] = [
    (glow::TEXTURE_2D, glow::TEXTURE_BINDING_2D),
    (glow::TEXTURE_CUBE_MAP, glow::TEXTURE_BINDING_CUBE_MAP),
    (glow::TEXTURE_3D, glow::TEXTURE_BINDING_3D),
    (glow::TEXTURE_2D_ARRAY, glow::TEXTURE_BINDING_2D_ARRAY),
];

const SWITCHES: [u32; 9] = [
    glow::BLEND,
    glow::CULL_FACE,
    glow::DEPTH_TEST,
    glow::POLYGON_OFFSET_FILL,
    glow::RASTERIZER_DISCARD,
    glow::SAMPLE_ALPHA_TO_COVERAGE,
    glow::SAMPLE_COVERAGE,
    glow::SCISSOR_TEST,
    glow::STENCIL_TEST,
];

type Undo = Box<dyn Fn(&Gl)>;

/// A list of calls that put things back, so that each query stands next to its call.
pub struct HostState {
    undo: Vec<Undo>,
    framebuffer: Object,
    viewport: Rect,
    scissor: Option<Rect>,
}

/// Records a call to be made later, with arguments that are read now.
macro_rules! undo {
    ($state:ident, $call:ident($($argument:expr),+)) => {
        undo!($state, $call [] $($argument,)+)
    };
    // Each step reads one more argument into a variable of its own.
    ($state:ident, $call:ident [$($read:ident)*] $next:expr, $($rest:expr,)*) => {{
        let value = $next;
        undo!($state, $call [$($read)* value] $($rest,)*)
    }};
    ($state:ident, $call:ident [$($read:ident)*]) => {
        $state.undo.push(Box::new(move |gl| gl.$call($($read),*)))
    };
}

impl HostState {
    pub fn save(gl: &Gl) -> Self {
        let rect = |name| {
            let mut rect = [0; 4];
            // SAFETY: the host's context is current, and both rectangles have four numbers.
            unsafe { gl.get_parameter_i32_slice(name, &mut rect) };
            Rect::new(rect[0], rect[1], rect[2] as u32, rect[3] as u32)
        };
        let viewport = rect(glow::VIEWPORT);
        let scissor = rect(glow::SCISSOR_BOX);
        let mut state = Self {
            undo: Vec::new(),
            framebuffer: bindings::get(gl, glow::DRAW_FRAMEBUFFER_BINDING),
            viewport,
            // SAFETY: the host's context is current.
            scissor: unsafe { gl.is_enabled(glow::SCISSOR_TEST) }.then_some(scissor),
        };
        if !gl.is_lost() {
            state.save_objects(gl);
            state.save_settings(gl, scissor);
        }
        state
    }

    fn save_slot(&mut self, slot: Slot, object: Object) {
        self.undo.push(Box::new(move |gl| bindings::bind(gl, slot, &object)));
    }

    fn save_objects(&mut self, gl: &Gl) {
        let uniform =
            [glow::UNIFORM_BUFFER_BINDING, glow::UNIFORM_BUFFER_START, glow::UNIFORM_BUFFER_SIZE];
        let capture = [
            glow::TRANSFORM_FEEDBACK_BUFFER_BINDING,
            glow::TRANSFORM_FEEDBACK_BUFFER_START,
            glow::TRANSFORM_FEEDBACK_BUFFER_SIZE,
        ];
        let blocks =
            (0..gl.caps().max_uniform_blocks).map(|index| (glow::UNIFORM_BUFFER, index, uniform));
        // SAFETY: the host's context is current, and each index is within its limit.
        unsafe {
            // These go first, because binding one also changes its target's plain binding.
            for (target, index, [name, start, size]) in
                blocks.chain([(glow::TRANSFORM_FEEDBACK_BUFFER, 0, capture)])
            {
                let [start, size] =
                    [start, size].map(|it| gl.get_parameter_indexed_i64(it, index) as i32);
                let slot = Slot::Indexed { target, index, start, size };
                self.save_slot(slot, bindings::get_indexed(gl, name, index));
            }
            for (slot, name) in SLOTS {
                self.save_slot(slot, bindings::get(gl, name));
            }
            let active = gl.get_parameter_i32(glow::ACTIVE_TEXTURE) as u32;
            for unit in 0..gl.caps().max_samplers {
                gl.active_texture(glow::TEXTURE0 + unit);
                undo!(self, active_texture(glow::TEXTURE0 + unit));
                self.save_slot(Slot::Sampler(unit), bindings::get(gl, glow::SAMPLER_BINDING));
                for (target, name) in TEXTURES {
                    self.save_slot(Slot::Texture(target), bindings::get(gl, name));
                }
            }
            undo!(self, active_texture(active));
        }
    }

    fn save_settings(&mut self, gl: &Gl, scissor: Rect) {
        use glow::*;
        // SAFETY: the host's context is current, both now and when the recorded calls are made,
        // and each call gets back the values that GL gave for it.
        unsafe {
            let int = |name| gl.get_parameter_i32(name);
            let word = |name| gl.get_parameter_i64(name) as u32;
            let float = |name| gl.get_parameter_f32(name);
            let floats = |name, len| {
                let mut values = [0.0; 4];
                gl.get_parameter_f32_slice(name, &mut values[..len]);
                values
            };

            for name in SWITCHES.into_iter().chain(gl.fixed_switches().iter().map(|it| it.0)) {
                undo!(self, switch(name, gl.is_enabled(name)));
            }
            for (name, _) in PIXEL_STORE {
                undo!(self, pixel_store_i32(name, int(name)));
            }
            for &(name, _) in gl.pixel_store_extras() {
                undo!(self, pixel_store_i32(name, gl.get_parameter_bool(name).into()));
            }
            for at in 0..gl.caps().max_attributes {
                let [x, y, z, w] = bindings::constant_attribute(gl, at);
                undo!(self, vertex_attrib_4_f32(at, x, y, z, w));
            }
            let [x, y, width, height] = self.viewport.to_gl();
            undo!(self, viewport(x, y, width, height));
            let [x, y, width, height] = scissor.to_gl();
            undo!(self, scissor(x, y, width, height));
            undo!(self, cull_face(word(CULL_FACE_MODE)));
            undo!(self, front_face(word(FRONT_FACE)));
            undo!(self, depth_func(word(DEPTH_FUNC)));
            undo!(self, depth_mask(gl.get_parameter_bool(DEPTH_WRITEMASK)));
            undo!(self, polygon_offset(float(POLYGON_OFFSET_FACTOR), float(POLYGON_OFFSET_UNITS)));
            let [near, far, ..] = floats(DEPTH_RANGE, 2);
            undo!(self, set_depth_range(near, far));

            let [src_rgb, dst_rgb, src_alpha, dst_alpha] =
                [BLEND_SRC_RGB, BLEND_DST_RGB, BLEND_SRC_ALPHA, BLEND_DST_ALPHA].map(word);
            undo!(self, blend_func_separate(src_rgb, dst_rgb, src_alpha, dst_alpha));
            undo!(
                self,
                blend_equation_separate(word(BLEND_EQUATION_RGB), word(BLEND_EQUATION_ALPHA))
            );
            let [r, g, b, a] = floats(BLEND_COLOR, 4);
            undo!(self, blend_color(r, g, b, a));
            let [r, g, b, a] = gl.get_parameter_bool_array(COLOR_WRITEMASK);
            undo!(self, color_mask(r, g, b, a));

            let [r, g, b, a] = floats(COLOR_CLEAR_VALUE, 4);
            undo!(self, clear_color(r, g, b, a));
            undo!(self, clear_depth(float(DEPTH_CLEAR_VALUE).into()));
            undo!(self, clear_stencil(int(STENCIL_CLEAR_VALUE)));

            let front = (
                [STENCIL_FUNC, STENCIL_REF, STENCIL_VALUE_MASK, STENCIL_WRITEMASK],
                [STENCIL_FAIL, STENCIL_PASS_DEPTH_FAIL, STENCIL_PASS_DEPTH_PASS],
            );
            let back = (
                [
                    STENCIL_BACK_FUNC,
                    STENCIL_BACK_REF,
                    STENCIL_BACK_VALUE_MASK,
                    STENCIL_BACK_WRITEMASK,
                ],
                [STENCIL_BACK_FAIL, STENCIL_BACK_PASS_DEPTH_FAIL, STENCIL_BACK_PASS_DEPTH_PASS],
            );
            for (face, (test, ops)) in [(FRONT, front), (BACK, back)] {
                let [compare, reference, read_mask, write_mask] = test.map(word);
                undo!(self, stencil_func_separate(face, compare, reference as i32, read_mask));
                undo!(self, stencil_mask_separate(face, write_mask));
                let [fail, depth_fail, pass] = ops.map(word);
                undo!(self, stencil_op_separate(face, fail, depth_fail, pass));
            }

            if gl.backend() == Backend::Gl {
                // Some drivers give the front's and the back's, and some only one.
                let mode = floats(POLYGON_MODE, 2)[0] as u32;
                undo!(self, polygon_mode(FRONT_AND_BACK, mode));
                undo!(self, set_restart_index(word(PRIMITIVE_RESTART_INDEX)));
            }
        }
    }

    pub fn restore(&self, gl: &Gl) {
        self.undo.iter().for_each(|undo| undo(gl));
    }

    pub fn bind_framebuffer(&self, gl: &Gl) {
        bindings::bind(gl, Slot::Framebuffer(glow::DRAW_FRAMEBUFFER), &self.framebuffer);
    }

    pub fn viewport(&self) -> Rect {
        self.viewport
    }

    pub fn scissor(&self) -> Option<Rect> {
        self.scissor
    }
}
