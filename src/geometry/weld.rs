//! Welding vertices that share a position, and its opposite: splitting a vertex into copies.

use std::hash::Hash;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::data::Geometry;

/// Remembers the first vertex that was seen at each position. Positions must be exactly equal.
#[derive(Default)]
pub(super) struct Welder(FxHashMap<[u32; 3], u32>);

impl Welder {
    /// The first vertex at `position`, which is `vertex` if there was none before.
    pub fn weld(&mut self, position: Vec3, vertex: u32) -> u32 {
        *self.0.entry(position.to_array().map(hashable)).or_insert(vertex)
    }
}

/// A number's bits, such that equal numbers have equal bits.
pub(super) fn hashable(number: f32) -> u32 {
    // Adding zero turns -0 into 0.
    (number + 0.0).to_bits()
}

/// The result of [`Geometry::split_vertices`].
pub(super) struct Split<K> {
    /// The key of each vertex, including the copies. A vertex with no keyed corner has none.
    pub keys: Vec<Option<K>>,
    /// For each copy that was appended, the vertex that it was copied from.
    pub originals: Vec<usize>,
}

impl Geometry {
    /// For each vertex, the first one at the same position. This joins triangles across seams.
    pub(super) fn weld_by_position(&self) -> Vec<u32> {
        let mut welder = Welder::default();
        let mut welded = Vec::with_capacity(self.positions.len());
        for (vertex, &position) in self.positions.iter().enumerate() {
            welded.push(welder.weld(position, vertex as u32));
        }
        welded
    }

    /// Copies vertices until all the corners of a vertex have the same key. A corner with no key
    /// keeps its vertex.
    pub(super) fn split_vertices<K: Copy + Eq + Hash>(
        &mut self,
        key_of_corner: impl Fn(usize) -> Option<K>,
    ) -> Split<K> {
        let mut keys = vec![None; self.positions.len()];
        let mut originals = Vec::new();
        let mut copies = FxHashMap::default();
        for (corner, vertex) in self.indices.iter_mut().enumerate() {
            let Some(key) = key_of_corner(corner) else { continue };
            // The first key that comes keeps the original vertex.
            let first_key = *keys[*vertex as usize].get_or_insert(key);
            if key == first_key {
                continue;
            }
            let next_vertex = keys.len() as u32;
            let copy = *copies.entry((*vertex, key)).or_insert(next_vertex);
            if copy == next_vertex {
                keys.push(Some(key));
                originals.push(*vertex as usize);
            }
            *vertex = copy;
        }
        self.copy_vertices(&originals);
        Split { keys, originals }
    }

    /// Appends a copy of each of the vertices `originals`.
    pub(super) fn copy_vertices(&mut self, originals: &[usize]) {
        fn append<T: Copy>(attribute: &mut Vec<T>, originals: &[usize]) {
            if !attribute.is_empty() {
                attribute.reserve_exact(originals.len());
                for &original in originals {
                    attribute.push(attribute[original]);
                }
            }
        }
        append(&mut self.positions, originals);
        append(&mut self.normals, originals);
        append(&mut self.tangents, originals);
        append(&mut self.colors, originals);
        append(&mut self.uvs, originals);
    }
}
