//! Reading and restoring a host's bound objects, which on the desktop are plain numbers.

use std::ffi::{CStr, c_char, c_void};
use std::num::NonZeroU32;

use glow::HasContext;

use super::slot::Slot;
use crate::error::{Result, fail};
use crate::gpu::backend::gl::Gl;
use crate::platform::Backend;

pub(super) type Object = Option<NonZeroU32>;

/// Which kind of GL the current context is.
///
/// # Safety
/// `loader` must give the current context's functions.
pub unsafe fn identify(loader: &mut impl FnMut(&CStr) -> *const c_void) -> Result<Backend> {
    type GetString = unsafe extern "system" fn(u32) -> *const c_char;
    // SAFETY: the caller vouches for the loader, and GL's strings end in a zero.
    let version = unsafe {
        let get_string: Option<GetString> = std::mem::transmute(loader(c"glGetString"));
        match get_string.map(|get_string| get_string(glow::VERSION)) {
            Some(version) if !version.is_null() => CStr::from_ptr(version).to_string_lossy(),
            _ => fail!(Context, "There is no current GL context to adopt."),
        }
    };
    // Versions have one digit on each side of the point, so they compare as text.
    match version.strip_prefix("OpenGL ES") {
        Some(number) if number.starts_with(' ') && number >= " 3.0" => Ok(Backend::Gles),
        None if &*version >= "3.3" => Ok(Backend::Gl),
        _ => fail!(Unsupported, "The host's context is {version}; ask it for GL 3.3 or ES 3.0."),
    }
}

pub(super) fn get(gl: &Gl, name: u32) -> Object {
    // SAFETY: the context is current.
    NonZeroU32::new(unsafe { gl.get_parameter_i32(name) } as u32)
}

pub(super) fn get_indexed(gl: &Gl, name: u32, index: u32) -> Object {
    // SAFETY: the context is current.
    NonZeroU32::new(unsafe { gl.get_parameter_indexed_i32(name, index) } as u32)
}

pub(super) fn bind(gl: &Gl, slot: Slot, object: &Object) {
    let buffer = object.map(glow::NativeBuffer);
    // SAFETY: the context is current, and the object is the one that was bound there.
    unsafe {
        match slot {
            Slot::Program => gl.use_program(object.map(glow::NativeProgram)),
            Slot::VertexArray => gl.bind_vertex_array(object.map(glow::NativeVertexArray)),
            Slot::Renderbuffer => {
                gl.bind_renderbuffer(glow::RENDERBUFFER, object.map(glow::NativeRenderbuffer))
            }
            Slot::Framebuffer(target) => {
                gl.bind_framebuffer(target, object.map(glow::NativeFramebuffer))
            }
            Slot::Buffer(target) => gl.bind_buffer(target, buffer),
            Slot::Indexed { target, index, size: 0, .. } => {
                gl.bind_buffer_base(target, index, buffer)
            }
            Slot::Indexed { target, index, start, size } => {
                gl.bind_buffer_range(target, index, buffer, start, size)
            }
            Slot::Texture(target) => gl.bind_texture(target, object.map(glow::NativeTexture)),
            Slot::Sampler(unit) => gl.bind_sampler(unit, object.map(glow::NativeSampler)),
        }
    }
}

/// The value of an attribute whose array is disabled.
pub(super) fn constant_attribute(gl: &Gl, location: u32) -> [f32; 4] {
    let mut value = [0.0, 0.0, 0.0, 1.0];
    // A compatibility context has no such value for attribute 0, and reports an error if asked.
    // SAFETY: the context is current, and the value has four numbers.
    unsafe {
        let core = || {
            gl.get_parameter_i32(glow::CONTEXT_PROFILE_MASK) as u32
                == glow::CONTEXT_CORE_PROFILE_BIT
        };
        if location > 0 || gl.backend() != Backend::Gl || core() {
            gl.get_vertex_attrib_parameter_f32_slice(
                location,
                glow::CURRENT_VERTEX_ATTRIB,
                &mut value,
            );
        }
    }
    value
}
