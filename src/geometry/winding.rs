//! Giving all triangles one winding, by a flood fill, and making it face outwards.

use glam::{DVec3, Vec3};

use super::data::Geometry;
use crate::error::Result;

impl Geometry {
    /// Flips triangles until neighbours agree and each connected piece is counter-clockwise
    /// from outside, then flips the normals that point into the surface.
    ///
    /// A flat piece has no outside, and keeps the side that most of its area faces.
    #[doc(alias = "recalculate_normals")]
    pub fn orient_outwards(&mut self) -> Result<()> {
        self.make_triangle_list("fix the winding")?;
        let neighbours = self.neighbours();
        let mut is_visited = vec![false; neighbours.len() / 3];
        // The triangles of one connected piece, each with whether it must be flipped to agree with
        // the first.
        let mut piece = Vec::new();
        for seed in 0..is_visited.len() {
            if is_visited[seed] {
                continue;
            }
            is_visited[seed] = true;
            piece.clear();
            piece.push((seed, false));
            let mut done = 0;
            while let Some(&(triangle, flip)) = piece.get(done) {
                done += 1;
                for &(neighbour, disagrees) in neighbours[3 * triangle..][..3].iter().flatten() {
                    let neighbour = neighbour as usize;
                    if !is_visited[neighbour] {
                        is_visited[neighbour] = true;
                        piece.push((neighbour, flip != disagrees));
                    }
                }
            }
            let is_inside_out = self.is_inside_out(&piece);
            for &(triangle, flip) in &piece {
                if flip != is_inside_out {
                    self.indices.swap(3 * triangle + 1, 3 * triangle + 2);
                }
            }
        }
        self.align_normals();
        Ok(())
    }

    /// For the edge that leaves each corner: the one other triangle on it, and whether that is
    /// wound the other way.
    fn neighbours(&self) -> Vec<Option<(u32, bool)>> {
        let welded = self.weld_by_position();
        let mut edges = Vec::with_capacity(self.indices.len());
        for (first, triangle) in (0u32..).step_by(3).zip(self.triangle_indices()) {
            let [a, b, c] = triangle.map(|vertex| welded[vertex as usize]);
            if a != b && b != c && c != a {
                for (corner, (from, to)) in (first..).zip([(a, b), (b, c), (c, a)]) {
                    let edge = u64::from(from.min(to)) << 32 | u64::from(from.max(to));
                    edges.push((edge, corner, from < to));
                }
            }
        }
        edges.sort_unstable_by_key(|edge| edge.0);
        let mut neighbours = vec![None; self.indices.len()];
        for shared in edges.chunk_by(|a, b| a.0 == b.0) {
            // Where three or more triangles meet, none says which way another should face.
            if let [(_, a, a_rises), (_, b, b_rises)] = *shared {
                neighbours[a as usize] = Some((b / 3, a_rises == b_rises));
                neighbours[b as usize] = Some((a / 3, a_rises == b_rises));
            }
        }
        neighbours
    }

    /// Whether a piece, once the marked triangles are flipped, encloses a negative volume.
    fn is_inside_out(&self, piece: &[(usize, bool)]) -> bool {
        let faces = piece.iter().filter_map(|&(triangle, flip)| {
            let [a, b, c] = [0, 1, 2].map(|corner| {
                self.positions[self.indices[3 * triangle + corner] as usize].as_dvec3()
            });
            let sign = if flip { -1.0 } else { 1.0 };
            let normal = (b - a).cross(c - a) * sign;
            normal.is_finite().then(|| ((a + b + c) / 3.0, normal, sign))
        });
        let (mut area, mut kept_area, mut moment) = (0.0, 0.0, DVec3::ZERO);
        for (middle, normal, sign) in faces.clone() {
            area += normal.length();
            kept_area += normal.length() * sign;
            moment += middle * normal.length();
        }
        // Measured from the piece's own centre, the volume has a meaning for open shells too.
        let volume: f64 = faces.map(|(middle, normal, _)| normal.dot(middle - moment / area)).sum();
        if volume.abs() > 1e-4 * area.powf(1.5) { volume < 0.0 } else { kept_area < 0.0 }
    }

    /// Flips the normals that oppose the triangles around their vertex.
    fn align_normals(&mut self) {
        let mut sums = vec![Vec3::ZERO; self.normals.len()];
        for (corners, [a, b, c]) in self.triangle_indices().zip(self.triangles()) {
            let normal = (b - a).as_dvec3().cross((c - a).as_dvec3()).normalize_or_zero();
            for vertex in corners {
                if let Some(sum) = sums.get_mut(vertex as usize) {
                    *sum += normal.as_vec3();
                }
            }
        }
        for (vertex, (normal, sum)) in self.normals.iter_mut().zip(sums).enumerate() {
            if normal.dot(sum) < 0.0 {
                *normal = -*normal;
                if let Some(tangent) = self.tangents.get_mut(vertex) {
                    tangent.w = -tangent.w;
                }
            }
        }
    }
}
