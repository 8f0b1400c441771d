//! Cutting polygons into triangles.

mod ear_clip;

use glam::{DVec2, DVec3};

use ear_clip::EarClipper;

/// The most corners of one face.
pub(super) const MAX_CORNERS: usize = 100_000;

/// Keeps its memory for the next polygon.
#[derive(Default)]
pub(super) struct Triangulator {
    ear_clipper: EarClipper,
}

impl Triangulator {
    /// Triangles that cover a polygon of three or more corners and face as it does, as indices of `points`.
    /// A hole is part of the outline, with an edge there and back.
    pub fn triangulate(&mut self, points: impl ExactSizeIterator<Item = DVec3> + Clone) -> &[u32] {
        if points.len() == 4 {
            let mut corners = points.clone();
            let quad = std::array::from_fn(|_| corners.next().unwrap_or_default());
            return if is_concave(quad) { &[1, 2, 3, 1, 3, 0] } else { &[0, 1, 2, 0, 2, 3] };
        }
        // Dropping an axis is exact, so corners that are in line stay in line.
        let normal = normal(points.clone());
        let axis = normal.abs().max_position();
        let (x, y) = ((axis + 1) % 3, (axis + 2) % 3);
        let (x, y) = if normal[axis] < 0.0 { (y, x) } else { (x, y) };
        self.ear_clipper.cut(points.map(|point| DVec2::new(point[x], point[y])))
    }
}

/// Whether a quad is concave at its second or fourth corner, and has to be cut there.
#[inline(always)]
pub(super) fn is_concave([a, b, c, d]: [DVec3; 4]) -> bool {
    let usual = agreement(b - a, c - a, d - a);
    usual <= 0.0 && usual < agreement(c - b, d - b, a - b)
}

/// Positive if the triangles on the two sides of a diagonal face the same way.
#[inline(always)]
fn agreement(left: DVec3, diagonal: DVec3, right: DVec3) -> f64 {
    left.cross(diagonal).dot(diagonal.cross(right))
}

/// The direction that a polygon faces, as long as twice its area.
#[inline]
pub(super) fn normal(points: impl IntoIterator<Item = DVec3>) -> DVec3 {
    let mut points = points.into_iter();
    let first = points.next().unwrap_or_default();
    let (mut sum, mut previous) = (DVec3::ZERO, DVec3::ZERO);
    for spoke in points.map(|point| point - first) {
        sum += previous.cross(spoke);
        previous = spoke;
    }
    sum
}
