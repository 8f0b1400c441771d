//! Draws that show, but almost certainly wrongly.

use glam::{Mat4, Vec3};

use super::explanation::{Explanation, explanation};
use super::log::LoggedDraw;
use super::probe::Probe;
use super::uniforms::float_uniforms;
use crate::error::Result;
use crate::geometry::Primitive;
use crate::glsl::Stage;
use crate::gpu::draw::command::Call;
use crate::gpu::draw::observer::Replay;
use crate::gpu::resource::ProgramEntry;

pub fn triangle_count(call: &Call) -> Option<Explanation> {
    let left_over = call.count % 3;
    (call.primitive == Primitive::Triangles && left_over != 0).then(|| {
        explanation!(
            "triangle-count",
            "A draw has {} vertices as `Triangles`, which leaves {left_over} over. If they are a strip \
             or a fan, say so with `set_primitive`; otherwise check the data and its components.",
            call.count
        )
    })
}

/// Whether a matrix has the zeros of a perspective projection, and its -1 or 1 that makes w.
fn is_perspective(matrix: Mat4) -> bool {
    let Mat4 { x_axis: x, y_axis: y, z_axis: z, w_axis: w } = matrix;
    let zeros = [x.y, x.z, x.w, y.x, y.z, y.w, w.x, w.y, w.w];
    zeros == [0.0; 9] && x.x != 0.0 && y.y != 0.0 && z.w.abs() == 1.0
}

pub fn transposed_projection(draw: &LoggedDraw, program: &ProgramEntry) -> Option<Explanation> {
    let is_transposed =
        |matrix: Mat4| is_perspective(matrix.transpose()) && !is_perspective(matrix);
    // A shader that multiplies row vectors has the matrix on the right, and wants it transposed.
    let is_left_factor = |uniform: usize| {
        let mut families = program.usage.families.iter();
        let family = families.position(|family| family.members.contains(&uniform));
        family.is_some_and(|family| program.source.is_left_factor(&program.usage, family))
    };
    let uniform = float_uniforms(draw, program).find(|uniform| {
        uniform.as_mat4().is_some_and(is_transposed) && is_left_factor(uniform.index)
    })?;
    (!program.source.mentions(Stage::Vertex, "transpose")).then(|| {
        explanation!(
            "transposed",
            "The uniform `{}` of {draw} is a perspective projection with its rows and columns swapped. \
             GLSL and glam both list a matrix column by column, so do not transpose it.",
            uniform.name
        )
    })
}

/// Whether a draw is opaque triangles under a perspective matrix, with no hidden faces removed.
pub fn may_lack_depth_test(draw: &LoggedDraw, program: &ProgramEntry) -> bool {
    let state = draw.pass().state;
    let call = draw.command().call;
    let makes_w = |matrix: Mat4| matrix.row(3).truncate() != Vec3::ZERO;
    let is_plain = state.depth_test.is_none()
        && state.cull.is_none()
        && state.blend.is_none()
        && state.stencil.is_none()
        && state.color_write[..3] != [false; 3]
        && !state.rasterizer_discard;
    is_plain
        && matches!(call.primitive, Primitive::Triangles | Primitive::TriangleStrip)
        && (12..1 << 18).contains(&call.vertices())
        && float_uniforms(draw, program).any(|uniform| uniform.as_mat4().is_some_and(makes_w))
}

/// Measures a draw for which `may_lack_depth_test` holds.
pub fn no_depth_test(replay: &mut Replay, draw: &LoggedDraw) -> Result<Option<Explanation>> {
    let Some(positions) = Probe::new(replay, draw).positions()? else {
        return Ok(None);
    };
    let distances = positions.range(|position| position.w);
    // From inside, as of a sky, no face hides another.
    let is_in_front = *distances.start() > 0.0 && distances.start() < distances.end();
    let is_wrong = is_in_front
        && positions.any_in_view()
        && positions.is_closed(draw.command().call.primitive);
    Ok(is_wrong.then(|| {
        explanation!(
            "no-depth-test",
            "The mesh of {draw} is closed and seen in perspective, with neither a depth test nor culling, \
             so its far faces are painted over its near ones. Set `RenderState::depth_test` to \
             `Some(Compare::Less)`."
        )
    }))
}
