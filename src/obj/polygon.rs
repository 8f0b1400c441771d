//! Cutting polygons into triangles.

use earcut::Earcut;
use glam::DVec3;

/// The most corners of one face.
pub(super) const MAX_CORNERS: usize = 100_000;

/// The two triangles of a quad, from its points and their vertices. A concave one is cut at its dent.
#[inline(always)]
pub(super) fn cut_quad([a, b, c, d]: [DVec3; 4], [i, j, k, l]: [u32; 4]) -> [u32; 6] {
    // Positive if the triangles on the two sides of the diagonal face the same way.
    let agreement = |from: DVec3, left: DVec3, to: DVec3, right: DVec3| {
        (left - from)
            .cross(to - from)
            .dot((to - from).cross(right - from))
    };
    let usual = agreement(a, b, c, d);
    if usual > 0.0 || usual >= agreement(b, c, d, a) {
        [i, j, k, i, k, l]
    } else {
        [i, j, l, j, k, l]
    }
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

/// Cuts up any polygon, keeping its memory for the next.
#[derive(Default)]
pub(super) struct Cutter {
    earcut: Earcut<f64>,
    triangles: Vec<u32>,
}

impl Cutter {
    /// Triangles that cover the polygon and face its way, as indices of `points`.
    /// OBJ writes a hole as part of the outline, with an edge there and back.
    pub fn cut(&mut self, points: impl ExactSizeIterator<Item = DVec3> + Clone) -> &[u32] {
        let count = points.len() as u32;
        // Dropping an axis is exact, so corners that are in line stay in line.
        let normal = normal(points.clone());
        let axis = normal.abs().max_position();
        let (x, y) = ((axis + 1) % 3, (axis + 2) % 3);
        let (x, y) = if normal[axis] < 0.0 { (y, x) } else { (x, y) };
        let first = points.clone().next().unwrap_or_default();
        let flat = points.map(|point| [point[x] - first[x], point[y] - first[y]]);
        self.earcut.earcut(flat, &[], &mut self.triangles);
        if self.triangles.is_empty() {
            self.triangles
                .extend((2..count).flat_map(|corner| [0, corner - 1, corner]));
        }
        &self.triangles
    }
}
