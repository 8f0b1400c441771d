//! Line segments: recorded as plain data, and drawn as anti-aliased capsules.
//!
//! A point is a segment of no length. Smooth edges are blended, and blended pixels must not write
//! depth. So a first pass draws the opaque cores of thick lines with depth, and a second blends.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::quads::{Quads, quad_shader};
use super::stroke::{Stroke, pack_color};
use super::view::View;
use crate::{Context, RenderState, Result, Shader};

// The flags of a segment. `overlay_line.vert` has the same numbers.

/// The segment continues the one before it in the list.
const JOINED: u32 = 1;
/// The segment stands for one half of the head of an arrow from its start to its end.
const LEFT_BARB: u32 = 2;
const RIGHT_BARB: u32 = 4;
const ALL_FLAGS: u32 = JOINED | LEFT_BARB | RIGHT_BARB;

/// A wider stroke would cover any screen, and overflow in the shader.
const MAX_WIDTH: f32 = 1e5;
/// A line that is at least this many physical pixels wide has an opaque core.
const MIN_CORE_WIDTH: f32 = 2.0;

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
    /// Tells whether the pass for the cores is needed. It is in logical pixels.
    widest_opaque: f32,
}

impl Segments {
    pub fn clear(&mut self) {
        self.list.clear();
        self.widest_opaque = 0.0;
    }

    #[inline]
    pub fn line(&mut self, start: Vec3, end: Vec3, stroke: Stroke) {
        let template = self.template(stroke);
        self.push(Segment { start, end, ..template });
    }

    pub fn arrow(&mut self, start: Vec3, end: Vec3, stroke: Stroke) {
        let template = self.template(stroke);
        for part in [0, LEFT_BARB, RIGHT_BARB] {
            let width_and_flags = template.width_and_flags | part;
            self.push(Segment { start, end, width_and_flags, ..template });
        }
    }

    pub fn polyline(&mut self, mut points: impl Iterator<Item = Vec3>, stroke: Stroke) {
        let template = self.template(stroke);
        let Some(mut start) = points.next() else { return };
        let mut flags = 0;
        for end in points {
            let width_and_flags = template.width_and_flags | flags;
            let was_added = self.push(Segment { start, end, width_and_flags, ..template });
            flags = if was_added { JOINED } else { 0 };
            start = end;
        }
    }

    pub fn polygon(&mut self, corners: &[Vec3], stroke: Stroke) {
        let (Some(&first), Some(&last)) = (corners.first(), corners.last()) else { return };
        // The first side needs a segment before it to join. So the path starts with one more from
        // the last corner, which is then made invisible.
        let lead_in = self.list.len();
        self.polyline([last].into_iter().chain(corners.iter().copied()).chain([first]), stroke);
        if first.is_finite() && last.is_finite() {
            // The join needs only its start, so its end can tell the shader how large the loop is.
            let distance = |corner: &Vec3| corner.distance_squared(first);
            let finite = corners.iter().copied().filter(|corner| corner.is_finite());
            let farthest = finite.max_by(|a, b| distance(a).total_cmp(&distance(b)));
            self.list[lead_in].end = farthest.unwrap_or(first);
            self.list[lead_in].color = 0;
        }
    }

    /// A segment with this stroke's colour and width, and no ends yet. It updates `widest_opaque`.
    #[inline]
    fn template(&mut self, stroke: Stroke) -> Segment {
        let width = if stroke.width > 0.0 { stroke.width.min(MAX_WIDTH) } else { 0.0 };
        let color = pack_color(stroke.color);
        let is_opaque = color >> 24 == 255;
        if is_opaque && width > self.widest_opaque {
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
        let depth_per_pixel = if depth_test { view.depth_per_pixel() } else { 0.0 };
        let draw_pass = |shader: &mut Shader, state: RenderState| {
            shader.set_uniform("u_matrix", view.matrix)?;
            shader.set_uniform("u_half_size", view.size / 2.0)?;
            shader.set_uniform("u_scale", view.scale)?;
            shader.set_uniform("u_depth_per_pixel", depth_per_pixel)?;
            gl.set_state(state);
            quads.draw(shader)
        };
        if depth_test && self.widest_opaque * view.scale >= MIN_CORE_WIDTH {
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
