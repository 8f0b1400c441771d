//! MikkTSpace tangents, which glTF prescribes and most tools bake their normal maps for.
//!
//! The corners that have the same position, normal, uv and handedness share a tangent: the mean of
//! their triangles' directions of +u, weighted by angle. The reference code also parts such corners
//! where no edge joins their triangles, which is rare and takes most of its time.

use glam::{DVec3, Vec3A, Vec4};
use rustc_hash::FxHashMap;

use super::data::Geometry;
use crate::error::{Result, fail};

/// Whether a triangle shows its texture as it is, or mirrored.
#[derive(Clone, Copy, PartialEq)]
enum Handedness {
    Right,
    Left,
}

impl Geometry {
    /// Computes MikkTSpace [`tangents`](Self::tangents) from the normals and texture coordinates.
    /// A vertex on the fold of a mirrored texture is split in two.
    #[doc(alias("computeTangents", "mikktspace"))]
    pub fn generate_tangents(&mut self) -> Result<()> {
        self.generate_tangents_mapped().map(drop)
    }

    /// Also returns, for each vertex that splitting appended, the one that it is a copy of.
    pub(crate) fn generate_tangents_mapped(&mut self) -> Result<Vec<usize>> {
        if !self.positions.is_empty() && (self.normals.is_empty() || self.uvs.is_empty()) {
            let missing = if self.uvs.is_empty() {
                "`uvs`"
            } else {
                "`normals`; call `generate_normals` first"
            };
            fail!(Mesh, "Cannot generate tangents for a geometry with no {missing}");
        }
        self.make_triangle_list("generate tangents")?;

        let welded = self.weld_by_attributes();
        // For each welded vertex, the sum for each handedness.
        let mut sums = vec![[Vec3A::ZERO; 2]; self.positions.len()];
        let mut triangles = Vec::with_capacity(self.indices.len() / 3);
        for &vertices in self.indices.as_chunks::<3>().0 {
            let found = self.corner_tangents(vertices);
            if let Some((handedness, tangents)) = found {
                for (vertex, tangent) in vertices.into_iter().zip(tangents) {
                    sums[welded[vertex as usize] as usize][handedness as usize] += tangent;
                }
            }
            triangles.push(found.map(|(handedness, _)| handedness));
        }

        let (owners, sources) = self.split_by_handedness(&triangles);
        let originals = (0..welded.len()).chain(sources.iter().copied());
        let tangent = |(vertex, owner): (usize, Option<Handedness>)| {
            let handedness = owner.unwrap_or(Handedness::Right);
            let sum = sums[welded[vertex] as usize][handedness as usize];
            let direction = sum.try_normalize().unwrap_or_else(|| self.any_tangent(vertex));
            Vec4::from((direction, if handedness == Handedness::Right { 1.0 } else { -1.0 }))
        };
        self.tangents = originals.zip(owners).map(tangent).collect();
        Ok(sources)
    }

    /// For each vertex, the first one with the same position, normal and uv.
    fn weld_by_attributes(&self) -> Vec<u32> {
        let same_position = self.weld_by_position();
        // Only the vertices on seams need their other attributes compared.
        let mut seams = FxHashMap::default();
        let attributes = |vertex: u32| {
            let (normal, uv) = (self.normals[vertex as usize], self.uvs[vertex as usize]);
            // Adding zero turns -0 into 0.
            [normal.x, normal.y, normal.z, uv.x, uv.y].map(|value| (value + 0.0).to_bits())
        };
        let weld = |(vertex, first): (u32, u32)| {
            if vertex == first || attributes(vertex) == attributes(first) {
                return first;
            }
            *seams.entry((first, attributes(vertex))).or_insert(vertex)
        };
        (0..).zip(same_position).map(weld).collect()
    }

    /// A triangle's direction of +u at each corner: at right angles to the normal there, and as
    /// long as the corner's angle. A triangle with no area, in space or in the texture, has none.
    #[inline]
    fn corner_tangents(&self, vertices: [u32; 3]) -> Option<(Handedness, [Vec3A; 3])> {
        let [a, b, c] = vertices.map(|vertex| Vec3A::from(self.positions[vertex as usize]));
        let [uv_a, uv_b, uv_c] = vertices.map(|vertex| self.uvs[vertex as usize]);
        let normals = vertices.map(|vertex| Vec3A::from(self.normals[vertex as usize]));
        // Scaled, so that the products below are in range for a model of any size.
        let size = (b - a).abs().max((c - a).abs()).max_element();
        let edges = [b - a, c - b, a - c].map(|edge| edge / size);
        let (to_b, to_c) = (uv_b - uv_a, uv_c - uv_a);
        let uv_area = to_b.perp_dot(to_c);
        let along_u = (edges[0] * to_c.y + edges[2] * to_b.y) * uv_area.signum();
        if uv_area == 0.0 || !along_u.is_finite() || edges.contains(&Vec3A::ZERO) {
            return None;
        }
        // Lighting takes the front of a triangle from its normals, not from its winding.
        let is_reversed = edges[2].cross(edges[0]).dot(normals[0] + normals[1] + normals[2]) < 0.0;
        let handedness =
            if (uv_area > 0.0) != is_reversed { Handedness::Right } else { Handedness::Left };

        let tangents = [0, 1, 2].map(|corner| {
            let normal = normals[corner];
            let inverse_square = normal.length_squared().max(f32::MIN_POSITIVE).recip();
            let flatten = |vector: Vec3A| vector - normal * (normal.dot(vector) * inverse_square);
            let angle = flatten(edges[corner]).angle_between(-flatten(edges[(corner + 2) % 3]));
            let tangent = flatten(along_u).normalize_or_zero() * angle;
            if tangent.is_finite() { tangent } else { Vec3A::ZERO }
        });
        Some((handedness, tangents))
    }

    /// Copies each vertex that triangles of both kinds use. Returns the handedness of every vertex,
    /// and the source of each copy.
    fn split_by_handedness(
        &mut self,
        triangles: &[Option<Handedness>],
    ) -> (Vec<Option<Handedness>>, Vec<usize>) {
        let mut owners = vec![None; self.positions.len()];
        let mut copies = FxHashMap::default();
        let mut sources = Vec::new();
        for (vertices, &handedness) in self.indices.chunks_mut(3).zip(triangles) {
            let Some(handedness) = handedness else { continue };
            for vertex in vertices {
                if *owners[*vertex as usize].get_or_insert(handedness) != handedness {
                    *vertex = *copies.entry(*vertex).or_insert_with(|| {
                        sources.push(*vertex as usize);
                        owners.push(Some(handedness));
                        owners.len() as u32 - 1
                    });
                }
            }
        }
        self.copy_vertices(&sources);
        (owners, sources)
    }

    /// For a vertex where the texture coordinates give no direction.
    fn any_tangent(&self, vertex: usize) -> Vec3A {
        let normal = self.normals[vertex].as_dvec3().normalize_or(DVec3::Y);
        normal.any_orthonormal_vector().as_vec3a()
    }
}
