//! MikkTSpace tangents, which glTF prescribes and most tools bake their normal maps for.
//!
//! The corners that have the same position, normal, uv and handedness share a tangent. It is the
//! mean of the directions in which u grows on their triangles, weighted by angle. The reference
//! code also separates such corners if no edge joins their triangles. That case is rare and takes
//! most of its time, so it is left out here.

use glam::{DVec3, Vec3A, Vec4};
use rustc_hash::FxHashMap;

use super::data::Geometry;
use super::weld::hashable;
use crate::error::{Result, fail};

/// Whether a triangle shows its texture as it is (right-handed) or mirrored (left-handed).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Handedness {
    Right,
    Left,
}

impl Handedness {
    /// The `w` of a tangent.
    fn sign(self) -> f32 {
        if self == Self::Right { 1.0 } else { -1.0 }
    }
}

impl Geometry {
    /// Computes MikkTSpace [`tangents`](Self::tangents) from the normals and texture coordinates.
    /// A vertex where a mirrored texture meets an unmirrored one is split in two.
    ///
    /// The geometry becomes an indexed list of triangles. Fails if it has no normals or no uvs, and
    /// for points, lines or an [invalid](Geometry#validity) geometry.
    #[doc(alias("computeTangents", "mikktspace"))]
    pub fn generate_tangents(&mut self) -> Result<()> {
        self.generate_tangents_mapped()?;
        Ok(())
    }

    /// Like [`Self::generate_tangents`]. For each vertex that was appended by splitting, it returns
    /// the vertex that it is a copy of.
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
        // For each welded vertex, the sum of its corners' tangents for each handedness.
        let mut sums = vec![[Vec3A::ZERO; 2]; self.positions.len()];
        let mut triangle_handedness = Vec::with_capacity(self.indices.len() / 3);
        for &vertices in self.indices.as_chunks::<3>().0 {
            let Some((handedness, tangents)) = self.corner_tangents(vertices) else {
                triangle_handedness.push(None);
                continue;
            };
            triangle_handedness.push(Some(handedness));
            for (vertex, tangent) in vertices.into_iter().zip(tangents) {
                sums[welded[vertex as usize] as usize][handedness as usize] += tangent;
            }
        }

        let split = self.split_vertices(|corner| triangle_handedness[corner / 3]);
        let originals = (0..welded.len()).chain(split.originals.iter().copied());
        let tangent = |(original, handedness): (usize, Option<Handedness>)| {
            let handedness = handedness.unwrap_or(Handedness::Right);
            let sum = sums[welded[original] as usize][handedness as usize];
            let direction = sum.try_normalize().unwrap_or_else(|| self.any_tangent(original));
            Vec4::from((direction, handedness.sign()))
        };
        self.tangents = originals.zip(split.keys).map(tangent).collect();
        Ok(split.originals)
    }

    /// For each vertex, the first one with the same position, normal and uv.
    fn weld_by_attributes(&self) -> Vec<u32> {
        let attributes = |vertex: u32| {
            let (normal, uv) = (self.normals[vertex as usize], self.uvs[vertex as usize]);
            [normal.x, normal.y, normal.z, uv.x, uv.y].map(hashable)
        };
        let mut welded = self.weld_by_position();
        // Only a vertex that differs from the first at its position has to be looked up again.
        let mut on_seams = FxHashMap::default();
        for (vertex, first) in (0..).zip(&mut welded) {
            if *first != vertex && attributes(vertex) != attributes(*first) {
                *first = *on_seams.entry((*first, attributes(vertex))).or_insert(vertex);
            }
        }
        welded
    }

    /// A triangle's handedness, and its tangent at each corner. A tangent is perpendicular to the
    /// corner's normal, and its length is the corner's angle. A triangle with no area in the
    /// texture, or with an edge of no length, has none.
    #[inline]
    fn corner_tangents(&self, vertices: [u32; 3]) -> Option<(Handedness, [Vec3A; 3])> {
        let [a, b, c] = vertices.map(|vertex| Vec3A::from(self.positions[vertex as usize]));
        let [uv_a, uv_b, uv_c] = vertices.map(|vertex| self.uvs[vertex as usize]);
        let normals = vertices.map(|vertex| Vec3A::from(self.normals[vertex as usize]));
        // The edges are scaled, so that the products below are in range for a model of any size.
        let size = (b - a).abs().max((c - a).abs()).max_element();
        let edges @ [ab, _, ca] = [b - a, c - b, a - c].map(|edge| edge / size);
        let (uv_ab, uv_ac) = (uv_b - uv_a, uv_c - uv_a);
        let uv_area = uv_ab.perp_dot(uv_ac);
        // This is the derivative of the position by u, times a positive factor.
        let along_u = (ab * uv_ac.y + ca * uv_ab.y) * uv_area.signum();
        if uv_area == 0.0 || !along_u.is_finite() || edges.contains(&Vec3A::ZERO) {
            return None;
        }
        // Lighting takes the front of a triangle from its normals, not from its winding.
        let is_clockwise = ca.cross(ab).dot(normals[0] + normals[1] + normals[2]) < 0.0;
        let is_uv_clockwise = uv_area < 0.0;
        let handedness =
            if is_clockwise == is_uv_clockwise { Handedness::Right } else { Handedness::Left };

        let tangents = [0, 1, 2].map(|corner| {
            let normal = normals[corner];
            let inverse_square = normal.length_squared().max(f32::MIN_POSITIVE).recip();
            // This projects a vector onto the corner's tangent plane.
            let project = |vector: Vec3A| vector - normal * (normal.dot(vector) * inverse_square);
            let (outgoing, incoming) = (edges[corner], edges[(corner + 2) % 3]);
            let angle = project(outgoing).angle_between(-project(incoming));
            let tangent = project(along_u).normalize_or_zero() * angle;
            if tangent.is_finite() { tangent } else { Vec3A::ZERO }
        });
        Some((handedness, tangents))
    }

    /// A tangent for a vertex whose texture coordinates give no direction.
    fn any_tangent(&self, vertex: usize) -> Vec3A {
        let normal = self.normals[vertex].as_dvec3().normalize_or(DVec3::Y);
        normal.any_orthonormal_vector().as_vec3a()
    }
}
