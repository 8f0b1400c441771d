//! The triangles and edges of a geometry, whatever its primitive.

use glam::Vec3;

use super::data::{Geometry, Primitive};
use crate::error::{Result, fail};

/// The primitive restart index, which ends a strip or a fan and starts the next.
const RESTART: u32 = u32::MAX;

impl Geometry {
    /// The three positions of each triangle, from strips and fans too. Points and lines give none,
    /// and a triangle with an index out of range is skipped.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> + '_ {
        let position = |index: u32| self.positions.get(index as usize).copied();
        self.triangle_indices()
            .filter_map(move |[a, b, c]| Some([position(a)?, position(b)?, position(c)?]))
    }

    /// A copy that draws the edges of the triangles, as [`Primitive::Lines`] over the same
    /// vertices. Each edge comes once, even along a seam where several vertices share a position.
    /// Points and lines are copied as they are.
    ///
    /// Fails if the geometry is [invalid](Geometry#validity).
    #[doc(alias = "edges")]
    pub fn wireframe(&self) -> Result<Self> {
        self.validate()?;
        let mut lines = self.clone();
        if !self.is_surface() {
            return Ok(lines);
        }
        let welded = self.weld_by_position();
        let mut edges = Vec::new();
        for vertices in self.triangle_indices() {
            let [a, b, c] = vertices.map(|vertex| welded[vertex as usize]);
            for (from, to) in [(a, b), (b, c), (c, a)] {
                if from != to {
                    edges.push(edge_key(from, to));
                }
            }
        }
        edges.sort_unstable();
        edges.dedup();
        lines.set_indices(Primitive::Lines, edges.into_iter().flat_map(edge_vertices).collect());
        Ok(lines)
    }

    /// Whether it is made of triangles.
    pub(crate) fn is_surface(&self) -> bool {
        use Primitive::*;
        matches!(self.primitive, Triangles | TriangleStrip | TriangleFan)
    }

    /// The three vertices of each triangle, whatever the primitive, with or without indices.
    pub(crate) fn triangle_indices(&self) -> impl Iterator<Item = [u32; 3]> + '_ {
        let primitive = self.primitive;
        // One of these two is empty.
        let unindexed_len = if self.indices.is_empty() { self.positions.len() } else { 0 };
        let unindexed = triangles_of_run(primitive, unindexed_len, |i| i as u32);
        let runs = self.indices.split(|&index| index == RESTART);
        let indexed = runs.flat_map(move |run| triangles_of_run(primitive, run.len(), |i| run[i]));
        unindexed.chain(indexed)
    }

    /// Replaces the primitive and the indices. If there are no indices, the vertices are removed
    /// too, because they would otherwise be drawn in their own order.
    pub(super) fn set_indices(&mut self, primitive: Primitive, indices: Vec<u32>) {
        if indices.is_empty() {
            *self = Self::default();
        }
        self.primitive = primitive;
        self.indices = indices;
    }

    /// Validates the geometry and converts it to an indexed list of triangles. `action` is what
    /// the caller was about to do, for the error message.
    pub(super) fn make_triangle_list(&mut self, action: &str) -> Result<()> {
        self.validate()?;
        if !self.is_surface() {
            fail!(Mesh, "Cannot {action} for {:?}: that needs triangles", self.primitive);
        }
        self.set_indices(Primitive::Triangles, self.triangle_indices().flatten().collect());
        Ok(())
    }

    /// Fails if an attribute has the wrong length, or an index is out of range.
    fn validate(&self) -> Result<()> {
        let count = self.positions.len();
        for (name, length) in [
            ("normals", self.normals.len()),
            ("tangents", self.tangents.len()),
            ("colors", self.colors.len()),
            ("uvs", self.uvs.len()),
        ] {
            if length != 0 && length != count {
                fail!(
                    Mesh,
                    "Geometry has {count} positions but {length} {name}; give one per position, or none"
                );
            }
        }
        let is_out_of_range = |&index: &u32| index != RESTART && index as usize >= count;
        if let Some(corner) = self.indices.iter().position(is_out_of_range) {
            let index = self.indices[corner];
            fail!(Mesh, "Geometry has {count} positions, but `indices[{corner}]` is {index}");
        }
        Ok(())
    }
}

/// An undirected edge as one number, which is quick to sort.
pub(super) fn edge_key(a: u32, b: u32) -> u64 {
    u64::from(a.min(b)) << 32 | u64::from(a.max(b))
}

fn edge_vertices(key: u64) -> [u32; 2] {
    [(key >> 32) as u32, key as u32]
}

/// The triangles of one list, strip or fan that has `len` indices and no restart.
fn triangles_of_run(
    primitive: Primitive,
    len: usize,
    vertex_at: impl Fn(usize) -> u32,
) -> impl Iterator<Item = [u32; 3]> {
    let count = match primitive {
        Primitive::Triangles => len / 3,
        Primitive::TriangleStrip | Primitive::TriangleFan => len.saturating_sub(2),
        _ => 0,
    };
    (0..count).map(move |n| {
        let corners = match primitive {
            // Every other triangle of a strip swaps two corners, to keep the winding.
            Primitive::TriangleStrip => [n + n % 2, n + 1 - n % 2, n + 2],
            Primitive::TriangleFan => [0, n + 1, n + 2],
            _ => [3 * n, 3 * n + 1, 3 * n + 2],
        };
        corners.map(&vertex_at)
    })
}
