//! Gives each connected component one winding by a flood fill, and then makes it face outwards by
//! the sign of its volume.

use glam::{DVec3, Vec3};

use super::data::Geometry;
use super::topology::edge_key;
use crate::error::Result;

/// A component counts as flat if its volume is less than this times its area to the power of 3/2.
/// For a sphere, that ratio is about 0.09.
const MIN_VOLUME_RATIO: f64 = 5e-5;

/// A triangle, and whether its winding is the opposite of another's.
#[derive(Clone, Copy)]
struct Oriented {
    triangle: u32,
    is_reversed: bool,
}

/// The edge that leaves a corner.
struct HalfEdge {
    /// The same for both directions.
    key: u64,
    corner: u32,
    /// Whether it runs from the lower-numbered vertex to the higher.
    is_ascending: bool,
}

impl Geometry {
    /// Reverses triangles until neighbours agree in their winding and each connected piece is
    /// counter-clockwise from outside. Then it flips the normals that point into the surface.
    ///
    /// A flat piece has no outside, so it keeps the side that most of its area faces. The geometry
    /// becomes an indexed list of triangles. Fails for points, lines or an
    /// [invalid](Geometry#validity) geometry.
    #[doc(alias = "recalculate_normals")]
    pub fn orient_outwards(&mut self) -> Result<()> {
        self.make_triangle_list("fix the winding")?;
        let neighbours = self.neighbours();
        let mut is_visited = vec![false; self.indices.len() / 3];
        let mut component = Vec::new();
        for seed in 0..is_visited.len() {
            if is_visited[seed] {
                continue;
            }
            flood_fill(seed, &neighbours, &mut is_visited, &mut component);
            let is_inside_out = self.is_inside_out(&component);
            for &Oriented { triangle, is_reversed } in &component {
                if is_reversed != is_inside_out {
                    let first_corner = 3 * triangle as usize;
                    self.indices.swap(first_corner + 1, first_corner + 2);
                }
            }
        }
        self.flip_inward_normals();
        Ok(())
    }

    /// For each corner, the triangle across the edge that leaves it, relative to its own triangle.
    fn neighbours(&self) -> Vec<Option<Oriented>> {
        let welded = self.weld_by_position();
        let mut edges = Vec::with_capacity(self.indices.len());
        for (triangle, vertices) in self.indices.as_chunks::<3>().0.iter().enumerate() {
            let [a, b, c] = vertices.map(|vertex| welded[vertex as usize]);
            let is_degenerate = a == b || b == c || c == a;
            if is_degenerate {
                continue;
            }
            for (i, (from, to)) in [(a, b), (b, c), (c, a)].into_iter().enumerate() {
                let corner = (3 * triangle + i) as u32;
                edges.push(HalfEdge { key: edge_key(from, to), corner, is_ascending: from < to });
            }
        }
        edges.sort_unstable_by_key(|edge| edge.key);

        let mut neighbours = vec![None; self.indices.len()];
        for coincident in edges.chunk_by(|a, b| a.key == b.key) {
            // An edge with three or more triangles is non-manifold, and says nothing of winding.
            let [a, b] = coincident else { continue };
            // Neighbours with the same winding run along their edge in opposite directions.
            let is_reversed = a.is_ascending == b.is_ascending;
            neighbours[a.corner as usize] = Some(Oriented { triangle: b.corner / 3, is_reversed });
            neighbours[b.corner as usize] = Some(Oriented { triangle: a.corner / 3, is_reversed });
        }
        neighbours
    }

    /// Whether a component would face inwards if all of it were wound like its seed.
    fn is_inside_out(&self, component: &[Oriented]) -> bool {
        let faces = || component.iter().filter_map(|&triangle| self.face(triangle));
        let mut area = 0.0;
        // The area that is wound like the seed, less that which is not.
        let mut net_area = 0.0;
        let mut weighted_centroids = DVec3::ZERO;
        for face in faces() {
            let face_area = face.vector_area.length();
            area += face_area;
            net_area += if face.is_reversed { -face_area } else { face_area };
            weighted_centroids += face.centroid * face_area;
        }
        // This sums the pyramids from the centroid to each face. With that apex, the signed volume
        // also means something for an open shell.
        let centroid = weighted_centroids / area;
        let volume: f64 =
            faces().map(|face| face.vector_area.dot(face.centroid - centroid) / 3.0).sum();
        let has_volume = volume.abs() > MIN_VOLUME_RATIO * area.powf(1.5);
        if has_volume { volume < 0.0 } else { net_area < 0.0 }
    }

    /// Measures a triangle as if it were wound like its seed, unless it is not finite.
    fn face(&self, Oriented { triangle, is_reversed }: Oriented) -> Option<Face> {
        let vertices = self.indices.as_chunks::<3>().0[triangle as usize];
        let [a, b, c] = vertices.map(|vertex| self.positions[vertex as usize].as_dvec3());
        let vector_area = (b - a).cross(c - a) * if is_reversed { -0.5 } else { 0.5 };
        let centroid = (a + b + c) / 3.0;
        vector_area.is_finite().then_some(Face { centroid, vector_area, is_reversed })
    }

    /// Flips the normals that oppose the triangles around their vertex.
    fn flip_inward_normals(&mut self) {
        if self.normals.is_empty() {
            return;
        }
        let mut face_normal_sums = vec![Vec3::ZERO; self.normals.len()];
        for vertices in self.indices.as_chunks::<3>().0 {
            let [a, b, c] = vertices.map(|vertex| self.positions[vertex as usize]);
            let face_normal = (b - a).as_dvec3().cross((c - a).as_dvec3()).normalize_or_zero();
            for &vertex in vertices {
                face_normal_sums[vertex as usize] += face_normal.as_vec3();
            }
        }
        for (vertex, normal) in self.normals.iter_mut().enumerate() {
            if normal.dot(face_normal_sums[vertex]) < 0.0 {
                *normal = -*normal;
                // This keeps the bitangent as it was.
                if let Some(tangent) = self.tangents.get_mut(vertex) {
                    tangent.w = -tangent.w;
                }
            }
        }
    }
}

struct Face {
    centroid: DVec3,
    /// The unit normal times the area.
    vector_area: DVec3,
    is_reversed: bool,
}

/// Replaces `component` with the triangles that are connected to `seed`, each relative to `seed`.
fn flood_fill(
    seed: usize,
    neighbours: &[Option<Oriented>],
    is_visited: &mut [bool],
    component: &mut Vec<Oriented>,
) {
    component.clear();
    component.push(Oriented { triangle: seed as u32, is_reversed: false });
    is_visited[seed] = true;
    // The search is breadth-first, and the component is its own queue.
    let mut next = 0;
    while let Some(&current) = component.get(next) {
        next += 1;
        let first_corner = 3 * current.triangle as usize;
        for neighbour in neighbours[first_corner..first_corner + 3].iter().flatten() {
            if !is_visited[neighbour.triangle as usize] {
                is_visited[neighbour.triangle as usize] = true;
                let is_reversed = current.is_reversed != neighbour.is_reversed;
                component.push(Oriented { triangle: neighbour.triangle, is_reversed });
            }
        }
    }
}
