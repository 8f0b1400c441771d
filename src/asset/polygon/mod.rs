//! Triangulating polygons in 3D, by projecting them onto a plane and clipping ears.

mod ear_clip;

use glam::{DVec2, DVec3};

use ear_clip::EarClipper;

/// The most corners of one face.
pub(super) const MAX_CORNERS: usize = 100_000;

/// It reuses its memory from one polygon to the next.
#[derive(Default)]
pub(super) struct Triangulator {
    ear_clipper: EarClipper,
}

impl Triangulator {
    /// Triangulates a polygon of three or more corners, and returns indices into `points`.
    ///
    /// The triangles keep the polygon's winding. A hole must be part of the outline, joined to it
    /// by an edge there and back.
    pub fn triangulate(&mut self, points: impl ExactSizeIterator<Item = DVec3> + Clone) -> &[u32] {
        if points.len() == 4 {
            let mut corners = points.clone();
            let quad = std::array::from_fn(|_| corners.next().unwrap_or_default());
            return if needs_other_diagonal(quad) {
                &[1, 2, 3, 1, 3, 0]
            } else {
                &[0, 1, 2, 0, 2, 3]
            };
        }
        // Dropping an axis is exact, so collinear corners stay collinear.
        let normal = normal(points.clone());
        let axis = normal.abs().max_position();
        let (x, y) = ((axis + 1) % 3, (axis + 2) % 3);
        // Mirroring makes the projected outline counter-clockwise.
        let (x, y) = if normal[axis] < 0.0 { (y, x) } else { (x, y) };
        self.ear_clipper.triangulate(points.map(|point| DVec2::new(point[x], point[y])))
    }
}

/// Whether a quad is concave at `b` or `d`, so that it must be split from `b` to `d` instead of
/// from `a` to `c`.
#[inline(always)]
pub(super) fn needs_other_diagonal([a, b, c, d]: [DVec3; 4]) -> bool {
    let across_ac = normals_dot(b - a, c - a, d - a);
    across_ac <= 0.0 && across_ac < normals_dot(c - b, d - b, a - b)
}

/// The dot product of the normals of the triangles on the two sides of a diagonal. It is positive
/// if they face in the same direction.
#[inline(always)]
fn normals_dot(left: DVec3, diagonal: DVec3, right: DVec3) -> f64 {
    left.cross(diagonal).dot(diagonal.cross(right))
}

/// A polygon's normal, as the sum over a fan of triangles. Its length is twice the area.
#[inline]
pub(super) fn normal(points: impl IntoIterator<Item = DVec3>) -> DVec3 {
    let mut points = points.into_iter();
    let first = points.next().unwrap_or_default();
    let mut sum = DVec3::ZERO;
    let mut previous = DVec3::ZERO;
    for spoke in points.map(|point| point - first) {
        sum += previous.cross(spoke);
        previous = spoke;
    }
    sum
}
