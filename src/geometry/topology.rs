//! How the vertices of a geometry join up.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::data::{Geometry, Primitive};
use crate::error::{Result, fail};

/// The index that starts a new strip or fan.
const RESTART: u32 = u32::MAX;

impl Geometry {
    /// The corners of each triangle, from strips and fans too.
    /// Points, lines and triangles with an index out of range give none.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> + '_ {
        let position = |index: u32| self.positions.get(index as usize).copied();
        self.triangle_indices()
            .filter_map(move |[a, b, c]| Some([position(a)?, position(b)?, position(c)?]))
    }

    /// The edges of the triangles as [`Primitive::Lines`] over the same vertices. Each edge comes
    /// once, even where a seam gives its ends several vertices. Points and lines stay as they are.
    #[doc(alias = "edges")]
    pub fn wireframe(&self) -> Result<Self> {
        self.check()?;
        let mut lines = self.clone();
        if self.is_surface() {
            let welded = self.weld_by_position();
            let mut edges: Vec<u64> = (self.triangle_indices())
                .map(|corners| corners.map(|index| u64::from(welded[index as usize])))
                .flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)])
                .filter_map(|(from, to)| (from != to).then_some(from.min(to) << 32 | from.max(to)))
                .collect();
            edges.sort_unstable();
            edges.dedup();
            let ends = edges.iter().flat_map(|&edge| [(edge >> 32) as u32, edge as u32]);
            lines.set_list(Primitive::Lines, ends.collect());
        }
        Ok(lines)
    }

    pub(crate) fn is_surface(&self) -> bool {
        use Primitive::*;
        matches!(self.primitive, Triangles | TriangleStrip | TriangleFan)
    }

    /// The three vertices of each triangle, whatever the primitive, with or without indices.
    pub(crate) fn triangle_indices(&self) -> impl Iterator<Item = [u32; 3]> + '_ {
        let primitive = self.primitive;
        let unindexed = if self.indices.is_empty() { self.positions.len() } else { 0 };
        let in_order = triangles_of_run(primitive, unindexed, |corner| corner as u32);
        let runs = self.indices.split(|&index| index == RESTART);
        in_order.chain(
            runs.flat_map(move |run| triangles_of_run(primitive, run.len(), |corner| run[corner])),
        )
    }

    /// Makes this a list of `primitive` with these indices. If there are none, the vertices go
    /// too, because they would otherwise be drawn in their own order.
    pub(super) fn set_list(&mut self, primitive: Primitive, indices: Vec<u32>) {
        if indices.is_empty() {
            *self = Self::default();
        }
        self.primitive = primitive;
        self.indices = indices;
    }

    /// Checks the geometry and converts it to an indexed list, for what works on triangles.
    pub(super) fn make_triangle_list(&mut self, action: &str) -> Result<()> {
        self.check()?;
        if !self.is_surface() {
            fail!(Mesh, "Cannot {action} for {:?}: that needs triangles", self.primitive);
        }
        self.set_list(Primitive::Triangles, self.triangle_indices().flatten().collect());
        Ok(())
    }

    fn check(&self) -> Result<()> {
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
        let is_bad = |&index: &u32| index != RESTART && index as usize >= count;
        if let Some(at) = self.indices.iter().position(is_bad) {
            let index = self.indices[at];
            fail!(Mesh, "Geometry has {count} positions, but `indices[{at}]` is {index}");
        }
        Ok(())
    }

    /// For each vertex, the first one at the same position. This joins faces across seams.
    pub(super) fn weld_by_position(&self) -> Vec<u32> {
        let mut welder = Welder::default();
        (0..)
            .zip(&self.positions)
            .map(|(vertex, &position)| welder.weld(position, vertex))
            .collect()
    }

    /// Gives each corner the vertex for its pair of old vertex and key, copying a vertex whose
    /// corners have different keys. Returns each vertex's key, or `None` where no corner uses it.
    pub(super) fn split_vertices(
        &mut self,
        keys: impl IntoIterator<Item = u32>,
    ) -> Vec<Option<u32>> {
        let mut owners = vec![None; self.positions.len()];
        let mut copies = FxHashMap::default();
        let mut sources = Vec::new();
        for (index, key) in self.indices.iter_mut().zip(keys) {
            if *owners[*index as usize].get_or_insert(key) != key {
                *index = *copies.entry((*index, key)).or_insert_with(|| {
                    sources.push(*index as usize);
                    owners.push(Some(key));
                    owners.len() as u32 - 1
                });
            }
        }
        self.copy_vertices(&sources);
        owners
    }

    /// Adds a copy of each of the vertices `sources`.
    pub(super) fn copy_vertices(&mut self, sources: &[usize]) {
        fn append<T: Copy>(values: &mut Vec<T>, sources: &[usize]) {
            if !values.is_empty() {
                values.reserve_exact(sources.len());
                for &source in sources {
                    values.push(values[source]);
                }
            }
        }
        append(&mut self.positions, sources);
        append(&mut self.normals, sources);
        append(&mut self.tangents, sources);
        append(&mut self.colors, sources);
        append(&mut self.uvs, sources);
    }
}

/// The triangles of one unbroken list, strip or fan of `len` corners.
fn triangles_of_run(
    primitive: Primitive,
    len: usize,
    vertex_of_corner: impl Fn(usize) -> u32,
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
        corners.map(&vertex_of_corner)
    })
}

/// The first vertex that was seen at each position.
#[derive(Default)]
pub(super) struct Welder(FxHashMap<[u32; 3], u32>);

impl Welder {
    /// The first vertex at `position`, which is `vertex` if there was none before.
    pub fn weld(&mut self, position: Vec3, vertex: u32) -> u32 {
        // Adding zero turns -0 into 0.
        *self.0.entry((position + 0.0).to_array().map(f32::to_bits)).or_insert(vertex)
    }
}
