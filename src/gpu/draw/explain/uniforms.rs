//! Looking through the uniform values of a logged draw.

use glam::Mat4;

use super::log::LoggedDraw;
use crate::glsl::{Scalar, Type};
use crate::gpu::resource::ProgramEntry;

/// A float uniform that a program reads, with its value at some draw.
pub struct FloatUniform<'a> {
    /// Its index in `Uniforms::list`.
    pub index: usize,
    pub name: &'a str,
    pub columns: u8,
    pub values: &'a [f32],
}

impl FloatUniform<'_> {
    pub fn as_mat4(&self) -> Option<Mat4> {
        (self.columns == 4 && self.values.len() == 16).then(|| Mat4::from_cols_slice(self.values))
    }
}

pub fn float_uniforms<'a>(
    draw: &'a LoggedDraw,
    program: &'a ProgramEntry,
) -> impl Iterator<Item = FloatUniform<'a>> {
    let values = draw.queue.values(program, &draw.command().snapshot);
    let active = program.uniforms.list.iter().enumerate().filter(|(_, uniform)| uniform.bit != 0);
    active.filter_map(move |(index, uniform)| match uniform.ty {
        Type::Data { scalar: Scalar::Float, columns, .. } => {
            let values = bytemuck::cast_slice(values.get(uniform.range.clone()));
            Some(FloatUniform { index, name: &uniform.name, columns, values })
        }
        _ => None,
    })
}

/// A sentence that names a uniform with a NaN or an infinity in it.
pub fn name_not_finite(draw: &LoggedDraw, program: &ProgramEntry) -> Option<String> {
    float_uniforms(draw, program).find_map(|uniform| {
        let value = uniform.values.iter().find(|value| !value.is_finite())?;
        Some(format!("The uniform `{}` holds {value}.", uniform.name))
    })
}

/// A sentence that names a matrix that is all zeros.
pub fn name_zero_matrix(draw: &LoggedDraw, program: &ProgramEntry) -> Option<String> {
    let mut uniforms = float_uniforms(draw, program);
    let zero = uniforms.find(|it| it.columns > 1 && it.values.iter().all(|&value| value == 0.0))?;
    Some(format!("The matrix `{}` is all zeros.", zero.name))
}

/// Says which shader a program is.
pub fn name_shader(program: &ProgramEntry) -> String {
    match (program.origin, program.source.file_names()) {
        (Some(origin), _) => format!("Its shader was made at {}:{}.", origin.file(), origin.line()),
        (None, [vertex, fragment]) => format!("Its shader is {vertex} with {fragment}."),
    }
}
