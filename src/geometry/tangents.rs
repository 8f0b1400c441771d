//! Tangents for normal maps.

use glam::DVec3;

use super::Geometry;
use crate::error::{Result, fail};

impl Geometry {
    /// Computes [`tangents`](Self::tangents) from the normals and texture coordinates.
    /// A vertex on the fold of a mirrored texture is split in two.
    pub fn generate_tangents(&mut self) -> Result<()> {
        if !self.positions.is_empty() && (self.normals.is_empty() || self.uvs.is_empty()) {
            let missing = if self.uvs.is_empty() {
                "`uvs`"
            } else {
                "`normals`; call `generate_normals` first"
            };
            fail!(Mesh, "Cannot generate tangents for a geometry with no {missing}");
        }
        self.make_triangle_list("generate tangents")?;

        let frames: Vec<_> = self.triangle_indices().map(|corners| self.frame(corners)).collect();
        let mirrored = self.split_vertices(frames.iter().flat_map(|frame| [frame.1.into(); 3]));
        let mut sums = vec![DVec3::ZERO; self.positions.len()];
        for (corners, (tangent, _)) in self.triangle_indices().zip(frames) {
            corners.iter().for_each(|&vertex| sums[vertex as usize] += tangent);
        }
        self.tangents = (sums.iter().zip(&self.normals).zip(mirrored))
            .map(|((sum, normal), mirrored)| {
                let normal = normal.as_dvec3().normalize_or(DVec3::Y);
                let tangent = (sum - normal * sum.dot(normal))
                    .try_normalize()
                    .unwrap_or_else(|| normal.any_orthonormal_vector());
                tangent.as_vec3().extend(if mirrored == Some(1) { -1.0 } else { 1.0 })
            })
            .collect();
        Ok(())
    }

    /// The direction in which u grows across a triangle, and whether its texture is mirrored.
    fn frame(&self, corners: [u32; 3]) -> (DVec3, bool) {
        let [a, b, c] = corners.map(|vertex| self.positions[vertex as usize].as_dvec3());
        let [s, t, u] = corners.map(|vertex| self.uvs[vertex as usize].as_dvec2());
        let (first, second) = (t - s, u - s);
        let area = first.perp_dot(second);
        let tangent = ((b - a) * second.y - (c - a) * first.y) / area;
        let normal: DVec3 =
            corners.iter().map(|&vertex| self.normals[vertex as usize].as_dvec3()).sum();
        (tangent.normalize_or_zero(), area * (b - a).cross(c - a).dot(normal) < 0.0)
    }
}
