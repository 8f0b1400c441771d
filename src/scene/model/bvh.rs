//! A bounding volume hierarchy (BVH) for picking. The triangles are sorted along a Morton curve,
//! which puts neighbours near each other, and each box then holds the next few of the level below.

use glam::Vec3;

use crate::{Bounds, Geometry, GeometryHit, Ray};

/// How many triangles, or boxes of the level below, one box holds.
const BRANCHING: usize = 4;

#[derive(Debug)]
pub(super) struct Bvh {
    /// The number and the vertices of each triangle, in Morton order.
    triangles: Vec<(u32, [u32; 3])>,
    /// The first level's boxes hold triangles. The last level has at most `BRANCHING` boxes.
    levels: Vec<Vec<Bounds>>,
}

impl Bvh {
    /// The indices must be in range.
    pub fn new(geometry: &Geometry) -> Self {
        let corners =
            |vertices: [u32; 3]| vertices.map(|vertex| geometry.positions[vertex as usize]);
        let bounds = geometry.bounds();
        let side = bounds.size().max_element();
        let mut triangles: Vec<_> = (0..).zip(geometry.triangle_indices()).collect();
        triangles.sort_by_cached_key(|&(_, vertices)| {
            let center = corners(vertices).into_iter().sum::<Vec3>() / 3.0;
            morton_code((center - bounds.min) / side)
        });

        let leaves = triangles.chunks(BRANCHING).map(|triangles| {
            Bounds::from_points(triangles.iter().flat_map(|&(_, vertices)| corners(vertices)))
        });
        let mut levels = Vec::new();
        let mut level: Vec<Bounds> = leaves.collect();
        while level.len() > BRANCHING {
            let around =
                |boxes: &[Bounds]| boxes.iter().copied().fold(Bounds::EMPTY, Bounds::union);
            let parents = level.chunks(BRANCHING).map(around).collect();
            levels.push(level);
            level = parents;
        }
        levels.push(level);
        Self { triangles, levels }
    }

    /// The first hit that is nearer than `limit`, in the geometry that this was made from.
    pub fn hit(&self, geometry: &Geometry, ray: Ray, limit: f32) -> Option<GeometryHit> {
        self.hit_group(geometry, ray, limit, self.levels.len(), 0)
    }

    /// Tests the children of one box. At a `height` of 0 they are triangles, and above that they
    /// are the boxes of `levels[height - 1]`.
    fn hit_group(
        &self,
        geometry: &Geometry,
        ray: Ray,
        mut limit: f32,
        height: usize,
        group: usize,
    ) -> Option<GeometryHit> {
        let mut nearest = None;
        for child in group * BRANCHING..(group + 1) * BRANCHING {
            let hit = if height == 0 {
                let Some(&(triangle, vertices)) = self.triangles.get(child) else { break };
                geometry.hit_triangle(ray, triangle as usize, vertices)
            } else {
                let Some(&bounds) = self.levels[height - 1].get(child) else { break };
                if !enters_box(bounds, ray, limit) {
                    continue;
                }
                self.hit_group(geometry, ray, limit, height - 1, child)
            };
            if let Some(hit) = hit.filter(|hit| hit.distance < limit) {
                limit = hit.distance;
                nearest = Some(hit);
            }
        }
        nearest
    }
}

/// Whether a ray enters a box before `limit`. The box is padded a little, so that rounding cannot
/// let the ray slip between two boxes that touch.
pub(super) fn enters_box(bounds: Bounds, ray: Ray, limit: f32) -> bool {
    let slack = (bounds.max.abs().max(bounds.min.abs()) + ray.origin.abs()).max_element() * 1e-6;
    let padded = Bounds { min: bounds.min - slack, max: bounds.max + slack };
    padded.hit(ray).is_some_and(|distance| distance < limit)
}

/// Interleaves 21 bits of each coordinate, which go from 0 to 1.
fn morton_code(point: Vec3) -> u64 {
    let spread = |coordinate: f32| {
        let mut bits = ((coordinate * (1 << 21) as f32) as u64).min((1 << 21) - 1);
        bits = (bits | bits << 32) & 0x001f_0000_0000_ffff;
        bits = (bits | bits << 16) & 0x001f_0000_ff00_00ff;
        bits = (bits | bits << 8) & 0x100f_00f0_0f00_f00f;
        bits = (bits | bits << 4) & 0x10c3_0c30_c30c_30c3;
        (bits | bits << 2) & 0x1249_2492_4924_9249
    };
    spread(point.x) | spread(point.y) << 1 | spread(point.z) << 2
}
