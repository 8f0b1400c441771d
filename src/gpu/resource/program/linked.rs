//! A linked GL program, and sending uniform values to it.

use std::ops::Range;

use glow::HasContext;

use super::uniform::{OVERFLOW_BIT, UniformSet};
use super::uniforms::{Uniforms, Values};
use crate::glsl::{self, Scalar, Type};
use crate::gpu::backend::Gl;

/// A GL program: a shader as the user wrote it, or its variant for merged draws.
pub struct Linked {
    pub object: glow::Program,
    /// The uniforms whose values GL may hold wrongly.
    pub stale: UniformSet,
    locations: Vec<Location>,
}

/// A data uniform that the program reads.
struct Location {
    location: glow::UniformLocation,
    bit: UniformSet,
    range: Range<usize>,
    scalar: Scalar,
    shape: (u8, u8),
    /// What GL holds, where several uniforms share the bit and so it cannot tell which changed.
    sent: Option<Vec<u32>>,
}

/// The driver's location for each declared uniform that a program reads.
pub fn locate(
    gl: &Gl,
    object: glow::Program,
    source: &glsl::Program,
) -> Vec<Option<glow::UniformLocation>> {
    // SAFETY: the context is current, and the program is linked.
    let locate = |it: &glsl::Uniform| unsafe { gl.get_uniform_location(object, &it.gl_name) };
    source.uniforms().iter().map(locate).collect()
}

impl Linked {
    pub(super) fn new(
        object: glow::Program,
        found: Vec<Option<glow::UniformLocation>>,
        uniforms: &Uniforms,
    ) -> Self {
        let mut locations = Vec::new();
        for (location, uniform) in found.into_iter().zip(&uniforms.list) {
            if let (Some(location), Type::Data { scalar, columns, rows }) = (location, uniform.ty) {
                let shares_bit = uniform.bit == OVERFLOW_BIT || uniform.name.contains('[');
                locations.push(Location {
                    location,
                    bit: uniform.bit,
                    range: uniform.range.clone(),
                    scalar,
                    shape: (columns, rows),
                    // GL starts every uniform at zero.
                    sent: shares_bit.then(|| vec![0; uniform.range.len()]),
                });
            }
        }
        Self { object, stale: UniformSet::MAX, locations }
    }

    /// Sends the values that are stale. The program must be in use.
    #[inline]
    pub fn send(&mut self, gl: &Gl, values: Values) {
        let stale = std::mem::take(&mut self.stale);
        for uniform in self.locations.iter_mut().filter(|uniform| uniform.bit & stale != 0) {
            let value = values.get(uniform.range.clone());
            match &mut uniform.sent {
                Some(sent) if sent == value => continue,
                Some(sent) => sent.copy_from_slice(value),
                None => {}
            }
            send_value(gl, Some(&uniform.location), uniform.scalar, uniform.shape, value);
        }
    }

    pub fn delete(self, gl: &Gl) {
        // SAFETY: the context is current, and the object is its own.
        unsafe { gl.delete_program(self.object) }
    }
}

#[inline]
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
