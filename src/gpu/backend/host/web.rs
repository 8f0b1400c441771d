//! Reading and restoring a host's bound objects. `glow` knows only its own, so this goes round it.

use glow::HasContext;
use wasm_bindgen::{JsCast, JsValue};

use super::slot::Slot;
use crate::gpu::backend::gl::Gl;

pub(super) type Object = JsValue;

pub(super) fn get(gl: &Gl, name: u32) -> Object {
    gl.0.driver.webgl().get_parameter(name).unwrap_or(JsValue::NULL)
}

pub(super) fn get_indexed(gl: &Gl, name: u32, index: u32) -> Object {
    gl.0.driver.webgl().get_indexed_parameter(name, index).unwrap_or(JsValue::NULL)
}

pub(super) fn bind(gl: &Gl, slot: Slot, object: &Object) {
    fn cast<T: JsCast>(object: &Object) -> Option<&T> {
        object.is_object().then(|| object.unchecked_ref())
    }
    let gl = gl.0.driver.webgl();
    match slot {
        Slot::Program => gl.use_program(cast(object)),
        Slot::VertexArray => gl.bind_vertex_array(cast(object)),
        Slot::Renderbuffer => gl.bind_renderbuffer(glow::RENDERBUFFER, cast(object)),
        Slot::Framebuffer(target) => gl.bind_framebuffer(target, cast(object)),
        Slot::Buffer(target) => gl.bind_buffer(target, cast(object)),
        Slot::Indexed { target, index, size: 0, .. } => {
            gl.bind_buffer_base(target, index, cast(object))
        }
        Slot::Indexed { target, index, start, size } => {
            gl.bind_buffer_range_with_i32_and_i32(target, index, cast(object), start, size)
        }
        Slot::Texture(target) => gl.bind_texture(target, cast(object)),
        Slot::Sampler(unit) => gl.bind_sampler(unit, cast(object)),
    }
}

/// The value of an attribute whose array is disabled.
pub(super) fn constant_attribute(gl: &Gl, location: u32) -> [f32; 4] {
    let mut value = [0.0, 0.0, 0.0, 1.0];
    // SAFETY: a WebGL context is always current.
    unsafe {
        gl.get_vertex_attrib_parameter_f32_slice(location, glow::CURRENT_VERTEX_ATTRIB, &mut value)
    };
    value
}
