//! Cutting elements into triangles, lines and points.

use glam::{DVec2, DVec3};

use super::chunk::Element;
use super::ears::Ears;
use super::pool::Pool;
use super::weld::Key;
use crate::geometry::Primitive;

/// The most corners of one face.
pub(super) const MAX_CORNERS: usize = 100_000;

/// Cuts up any element, keeping its memory for the next.
#[derive(Default)]
pub(super) struct Cutter {
    ears: Ears,
}

impl Cutter {
    /// Adds the indices of `elements`, whose corners are `keys`. `vertex` gives the index of a key.
    #[inline(always)]
    pub fn cut(
        &mut self,
        pool: &Pool,
        elements: &[Element],
        mut keys: &[Key],
        indices: &mut Vec<u32>,
        mut vertex: impl FnMut(Key) -> u32,
    ) {
        for element in elements {
            let corners;
            (corners, keys) = keys.split_at(element.corners as usize);
            match (element.primitive, corners) {
                (Primitive::Triangles, &[a, b, c]) => {
                    indices.extend_from_slice(&[vertex(a), vertex(b), vertex(c)])
                }
                (Primitive::Triangles, [a, b, c, d]) => {
                    let points =
                        [pool.exact(a[0]), pool.exact(b[0]), pool.exact(c[0]), pool.exact(d[0])];
                    let (a, b, c, d) = if is_dented(points) { (b, c, d, a) } else { (a, b, c, d) };
                    let [a, b, c, d] = [vertex(*a), vertex(*b), vertex(*c), vertex(*d)];
                    indices.extend_from_slice(&[a, b, c, a, c, d]);
                }
                (Primitive::Triangles, _) => {
                    let triangles = self.cut_polygon(corners.iter().map(|key| pool.exact(key[0])));
                    indices
                        .extend(triangles.iter().map(|&corner| vertex(corners[corner as usize])));
                }
                (Primitive::Lines, _) => {
                    indices.extend(corners.windows(2).flatten().map(|&key| vertex(key)))
                }
                _ => indices.extend(corners.iter().map(|&key| vertex(key))),
            }
        }
    }

    /// Triangles that cover a polygon and face its way, as indices of `points`.
    /// OBJ writes a hole as part of the outline, with an edge there and back.
    fn cut_polygon(&mut self, points: impl ExactSizeIterator<Item = DVec3> + Clone) -> &[u32] {
        // Dropping an axis is exact, so corners that are in line stay in line.
        let normal = normal(points.clone());
        let axis = normal.abs().max_position();
        let (x, y) = ((axis + 1) % 3, (axis + 2) % 3);
        let (x, y) = if normal[axis] < 0.0 { (y, x) } else { (x, y) };
        self.ears.cut(points.map(|point| DVec2::new(point[x], point[y])))
    }
}

/// Whether a quad is concave at its second or fourth corner, and has to be cut there.
#[inline(always)]
fn is_dented([a, b, c, d]: [DVec3; 4]) -> bool {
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
