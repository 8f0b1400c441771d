//! Turning elements into the indices of triangles, lines and points.

use super::pool::Pool;
use super::weld::Key;
use crate::asset::obj::parse::Element;
use crate::asset::polygon::{Triangulator, needs_other_diagonal};
use crate::geometry::Primitive;

/// Makes the indices of any element. It reuses its memory from one to the next.
#[derive(Default)]
pub struct Indexer {
    triangulator: Triangulator,
}

impl Indexer {
    /// Adds the indices of `elements`, whose corners are `keys`. `vertex` returns a key's index.
    #[inline(always)]
    pub fn add(
        &mut self,
        pool: &Pool,
        elements: &[Element],
        mut keys: &[Key],
        indices: &mut Vec<u32>,
        mut vertex: impl FnMut(Key) -> u32,
    ) {
        for element in elements {
            let (corners, rest) = keys.split_at(element.corner_count as usize);
            keys = rest;
            match (element.primitive, corners) {
                (Primitive::Triangles, &[a, b, c]) => {
                    indices.extend_from_slice(&[vertex(a), vertex(b), vertex(c)])
                }
                (Primitive::Triangles, [a, b, c, d]) => {
                    let points = [pool.exact(a), pool.exact(b), pool.exact(c), pool.exact(d)];
                    // Rotating the corners chooses the other diagonal.
                    let (a, b, c, d) =
                        if needs_other_diagonal(points) { (b, c, d, a) } else { (a, b, c, d) };
                    let [a, b, c, d] = [vertex(*a), vertex(*b), vertex(*c), vertex(*d)];
                    indices.extend_from_slice(&[a, b, c, a, c, d]);
                }
                (Primitive::Triangles, _) => {
                    let points = corners.iter().map(|key| pool.exact(key));
                    let triangles = self.triangulator.triangulate(points);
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
}
