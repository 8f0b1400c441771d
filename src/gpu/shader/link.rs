//! Compiling and linking, and sending uniform values to the result.

use glow::HasContext;

use super::{Uniform, Uniforms};
use crate::error::Result;
use crate::glsl::{self, Dialect, Scalar, Stage, Type};
use crate::gpu::gl::Gl;
use crate::platform::Backend;

/// What is settled before a program is linked.
#[derive(Default)]
pub(super) struct LinkOptions<'a> {
    /// Attributes, by the driver's name for them, that must have these locations.
    pub locations: &'a [(&'a str, u32)],
    /// The varyings that transform feedback writes.
    pub captured: &'a [&'a str],
}

/// A GL program for the source, or `None` while the context is lost.
pub(super) fn link(
    gl: &Gl,
    source: &glsl::Program,
    options: &LinkOptions,
) -> Result<Option<glow::Program>> {
    let dialect = if gl.caps.backend == Backend::Gl { Dialect::Gl330 } else { Dialect::Es300 };
    let stages = [(Stage::Vertex, glow::VERTEX_SHADER), (Stage::Fragment, glow::FRAGMENT_SHADER)];
    // SAFETY: the context is current, and every object is one that it has just made.
    unsafe {
        let Some(program) = gl.created(gl.create_program())? else {
            return Ok(None);
        };
        let mut shaders = Vec::new();
        for (stage, kind) in stages {
            if let Ok(shader) = gl.create_shader(kind) {
                gl.shader_source(shader, &source.translate(stage, dialect, &glsl::Edits { setup: if stage == Stage::Vertex { "gl_PointSize = 1.0;".into() } else { String::new() }, ..Default::default() }));
                gl.compile_shader(shader);
                gl.attach_shader(program, shader);
                shaders.push((stage, shader));
            }
        }
        for &(name, location) in options.locations {
            gl.bind_attrib_location(program, location, name);
        }
        if !options.captured.is_empty() {
            gl.transform_feedback_varyings(program, options.captured, glow::INTERLEAVED_ATTRIBS);
        }
        gl.link_program(program);

        // Each question waits for the driver, so the stages are asked only after a failure.
        let result = match gl.get_program_link_status(program) {
            true => Ok(Some(program)),
            false if gl.driver.is_lost() => Ok(None),
            false => Err(match shaders.iter().find(|it| !gl.get_shader_compile_status(it.1)) {
                Some(&(stage, shader)) => {
                    source.compile_error(stage, dialect, &gl.get_shader_info_log(shader))
                }
                None => source.link_error(&gl.get_program_info_log(program)),
            }),
        };
        // They go when the program does.
        shaders.iter().for_each(|&(_, shader)| gl.delete_shader(shader));
        if !matches!(result, Ok(Some(_))) {
            gl.delete_program(program);
        }
        result
    }
}

/// A GL program, and the uniform values that it holds.
pub(in crate::gpu) struct Linked {
    pub object: glow::Program,
    /// The uniforms that it reads, by their index in `Uniforms::list`.
    pub locations: Vec<(usize, glow::UniformLocation)>,
    /// Laid out as `Uniforms::words`. GL too starts every uniform at zero.
    sent: Vec<u32>,
}

impl Linked {
    pub fn new(
        gl: &Gl,
        object: glow::Program,
        source: &glsl::Program,
        uniforms: &Uniforms,
    ) -> Self {
        // SAFETY: the context is current, and the program is linked.
        let locate = |it: &glsl::Uniform| unsafe { gl.get_uniform_location(object, &it.gl_name) };
        let located = source.uniforms().iter().enumerate();
        let locations = located.filter_map(|(index, it)| Some((index, locate(it)?))).collect();
        Self { object, locations, sent: vec![0; uniforms.words.len()] }
    }

    /// Sends the values that differ from those that the program holds. It must be in use.
    #[inline]
    pub fn send<'a>(
        &mut self,
        gl: &Gl,
        uniforms: &Uniforms,
        mut value_of: impl FnMut(&Uniform) -> &'a [u32],
    ) {
        for (index, location) in &self.locations {
            let uniform = &uniforms.list[*index];
            let Type::Data { scalar, columns, rows } = uniform.ty else {
                continue;
            };
            let (sent, value) = (&mut self.sent[uniform.range.clone()], value_of(uniform));
            // What an initialiser left in GL is unknown here, so there is nothing to compare with.
            if if uniform.has_initializer { uniform.set } else { sent != value } {
                sent.copy_from_slice(value);
                send_value(gl, Some(location), scalar, (columns, rows), value);
            }
        }
    }

    pub fn delete(&self, gl: &Gl) {
        // SAFETY: the context is current, and the object is its own.
        unsafe { gl.delete_program(self.object) }
    }
}

fn send_value(
    gl: &Gl,
    at: Option<&glow::UniformLocation>,
    scalar: Scalar,
    shape: (u8, u8),
    words: &[u32],
) {
    let (floats, ints) = (bytemuck::cast_slice(words), bytemuck::cast_slice(words));
    // SAFETY: the context is current, the program is in use, and the slice holds whole elements.
    unsafe {
        match (scalar, shape) {
            (Scalar::Float, (1, 1)) => gl.uniform_1_f32_slice(at, floats),
            (Scalar::Float, (1, 2)) => gl.uniform_2_f32_slice(at, floats),
            (Scalar::Float, (1, 3)) => gl.uniform_3_f32_slice(at, floats),
            (Scalar::Float, (1, _)) => gl.uniform_4_f32_slice(at, floats),
            (Scalar::Float, (2, 2)) => gl.uniform_matrix_2_f32_slice(at, false, floats),
            (Scalar::Float, (2, 3)) => gl.uniform_matrix_2x3_f32_slice(at, false, floats),
            (Scalar::Float, (2, _)) => gl.uniform_matrix_2x4_f32_slice(at, false, floats),
            (Scalar::Float, (3, 2)) => gl.uniform_matrix_3x2_f32_slice(at, false, floats),
            (Scalar::Float, (3, 3)) => gl.uniform_matrix_3_f32_slice(at, false, floats),
            (Scalar::Float, (3, _)) => gl.uniform_matrix_3x4_f32_slice(at, false, floats),
            (Scalar::Float, (_, 2)) => gl.uniform_matrix_4x2_f32_slice(at, false, floats),
            (Scalar::Float, (_, 3)) => gl.uniform_matrix_4x3_f32_slice(at, false, floats),
            (Scalar::Float, _) => gl.uniform_matrix_4_f32_slice(at, false, floats),
            (Scalar::Uint, (_, 1)) => gl.uniform_1_u32_slice(at, words),
            (Scalar::Uint, (_, 2)) => gl.uniform_2_u32_slice(at, words),
            (Scalar::Uint, (_, 3)) => gl.uniform_3_u32_slice(at, words),
            (Scalar::Uint, _) => gl.uniform_4_u32_slice(at, words),
            (Scalar::Int | Scalar::Bool, (_, 1)) => gl.uniform_1_i32_slice(at, ints),
            (Scalar::Int | Scalar::Bool, (_, 2)) => gl.uniform_2_i32_slice(at, ints),
            (Scalar::Int | Scalar::Bool, (_, 3)) => gl.uniform_3_i32_slice(at, ints),
            (Scalar::Int | Scalar::Bool, _) => gl.uniform_4_i32_slice(at, ints),
        }
    }
}
