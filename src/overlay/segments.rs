//! Line segments: recorded as plain data, and drawn as anti-aliased capsules.
//!
//! A point is a segment of no length. Smooth edges need blending, which cannot write depth, so the
//! opaque cores of thick lines are drawn first in a pass that does.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::quads::{Quads, quad_shader};
use super::style::{Stroke, pack_color};
use super::view::View;
use crate::{Context, RenderState, Result, Shader};

// The flags of a segment. `overlay_line.vert` has the same numbers.
const JOINED: u32 = 1;
const LEFT_BARB: u32 = 2;
const RIGHT_BARB: u32 = 4;
const ALL_FLAGS: u32 = JOINED | LEFT_BARB | RIGHT_BARB;

/// A wider stroke would cover any screen, and overflow in the shader.
const WIDEST: f32 = 1e5;
/// A line has an opaque core from this many physical pixels on.
const CORE_WIDTH: f32 = 2.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Segment {
    start: Vec3,
    color: u32,
    end: Vec3,
    /// The bits of an `f32`, whose lowest three are replaced by the flags.
    width_and_flags: u32,
}

/// The segments of one layer.
#[derive(Default)]
pub(super) struct Segments {
    list: Vec<Segment>,
    widest_opaque: f32,
}

impl Segments {
    pub fn clear(&mut self) {
        self.list.clear();
        self.widest_opaque = 0.0;
    }

    #[inline]
    pub fn line(&mut self, start: Vec3, end: Vec3, stroke: Stroke) {
        let style = self.style(stroke);
        self.push(Segment { start, end, ..style });
    }

    pub fn arrow(&mut self, start: Vec3, end: Vec3, stroke: Stroke) {
        let style = self.style(stroke);
        for part in [0, LEFT_BARB, RIGHT_BARB] {
            let width_and_flags = style.width_and_flags | part;
            self.push(Segment { start, end, width_and_flags, ..style });
        }
    }

    pub fn polyline(&mut self, mut points: impl Iterator<Item = Vec3>, stroke: Stroke) {
        let style = self.style(stroke);
        let Some(mut start) = points.next() else { return };
        let mut joined = false;
        for end in points {
            let width_and_flags = style.width_and_flags | if joined { JOINED } else { 0 };
            joined = self.push(Segment { start, end, width_and_flags, ..style });
            start = end;
        }
    }

    pub fn polygon(&mut self, corners: &[Vec3], stroke: Stroke) {
        let (Some(&first), Some(&last)) = (corners.first(), corners.last()) else { return };
        // An invisible segment from the last corner comes first, for the first side to join.
        let before = self.list.len();
        self.polyline([last].into_iter().chain(corners.iter().copied()).chain([first]), stroke);
        if first.is_finite() && last.is_finite() {
            // Its other end tells the shader how large the loop is.
            let distance = |corner: &Vec3| corner.distance_squared(first);
            let finite = corners.iter().copied().filter(|corner| corner.is_finite());
            let farthest = finite.max_by(|a, b| distance(a).total_cmp(&distance(b)));
            self.list[before].end = farthest.unwrap_or(first);
            self.list[before].color = 0;
        }
    }

    /// A segment with this stroke's colour and width.
    #[inline]
    fn style(&mut self, stroke: Stroke) -> Segment {
        let width = if stroke.width > 0.0 { stroke.width.min(WIDEST) } else { 0.0 };
        let color = pack_color(stroke.color);
        if color >> 24 == 255 && width > self.widest_opaque {
            self.widest_opaque = width;
        }
        Segment { color, width_and_flags: width.to_bits() & !ALL_FLAGS, ..Segment::zeroed() }
    }

    /// Adds a segment unless an end is not finite, and says whether it did.
    #[inline]
    fn push(&mut self, segment: Segment) -> bool {
        let finite = segment.start.is_finite() && segment.end.is_finite();
        if finite {
            self.list.push(segment);
        }
        finite
    }

    pub fn draw(&self, gl: &Context, view: &View) -> Result<()> {
        if self.list.is_empty() {
            return Ok(());
        }
        let painter = gl.shared(LinePainter::new)?;
        let LinePainter { quads, core_shader, edge_shader } = &mut *painter.borrow_mut();
        quads.upload(gl, &self.list)?;

        let depth_test = view.state.depth_test.is_some();
        let lift = if depth_test { view.depth_per_pixel() } else { 0.0 };
        let draw_pass = |shader: &mut Shader, state: RenderState| {
            shader.set_uniform("u_matrix", view.matrix)?;
            shader.set_uniform("u_half_size", view.size / 2.0)?;
            shader.set_uniform("u_scale", view.scale)?;
            shader.set_uniform("u_depth_per_pixel", lift)?;
            gl.set_state(state);
            quads.draw(shader)
        };
        if depth_test && self.widest_opaque * view.scale >= CORE_WIDTH {
            draw_pass(core_shader, RenderState { depth_write: true, blend: None, ..view.state })?;
        }
        draw_pass(edge_shader, view.state)
    }
}

/// What a context needs to draw segments.
struct LinePainter {
    quads: Quads,
    core_shader: Shader,
    edge_shader: Shader,
}

impl LinePainter {
    fn new(gl: &Context) -> Result<Self> {
        let vertex = include_str!("../../shaders_glsl/overlay_line.vert");
        let fragment = include_str!("../../shaders_glsl/overlay_line.frag");
        Ok(Self {
            quads: Quads::new(gl)?,
            core_shader: quad_shader(gl, "#define CORE", vertex, fragment)?,
            edge_shader: quad_shader(gl, "", vertex, fragment)?,
        })
    }
}
