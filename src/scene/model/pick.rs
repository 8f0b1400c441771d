//! Finding where a ray hits a model.

use glam::{Mat4, Vec3};

use super::bvh::{Bvh, enters_box};
use super::instance::{ModelInstance, PlacedBatch};
use super::model::Model;
use crate::geometry::transform::normal_matrix;
use crate::{GeometryHit, Ray};

/// Where a ray hits a model.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModelHit {
    /// How far along the ray it is.
    pub distance: f32,
    /// The point, in the world.
    pub point: Vec3,
    /// The unit normal of the triangle's front, in the world.
    pub normal: Vec3,
    /// An index into [`ModelData::nodes`](crate::ModelData::nodes).
    pub node: usize,
    /// An index into [`Model::parts`].
    pub part: usize,
    /// The number of the triangle within the part, counted from 0.
    pub triangle: usize,
    /// The triangle's vertices, as indices into the part's attributes.
    pub vertices: [u32; 3],
    /// The point's barycentric coordinates: the weight of each of `vertices`.
    pub weights: Vec3,
}

impl Model {
    /// Where `ray` first hits either side of a triangle of the model at `transform`.
    #[doc(alias("pick", "raycast", "intersectObject"))]
    pub fn hit(&self, ray: Ray, transform: impl Into<Mat4>) -> Option<ModelHit> {
        self.at(transform).hit(ray)
    }
}

impl ModelInstance<'_> {
    /// Where `ray` first hits either side of a triangle, in this pose.
    pub fn hit(&self, ray: Ray) -> Option<ModelHit> {
        self.hit_within(ray, f32::INFINITY)
    }

    /// The first hit that is nearer than `limit`.
    pub(super) fn hit_within(&self, ray: Ray, mut limit: f32) -> Option<ModelHit> {
        let mut nearest = None;
        self.for_each_batch(|placed| {
            let batch = placed.batch;
            if !batch.key.is_surface || !enters_box(placed.bounds(batch.bounds), ray, limit) {
                return;
            }
            let local_ray = ray.transformed(placed.matrix.as_dmat4().inverse().as_mat4());
            for member in batch.shown_members() {
                let bounds = batch.deform_bounds.bounds(member.bounds, placed.deformation);
                if enters_box(bounds, local_ray, limit)
                    && let Some(hit) = self.hit_part(&placed, member.part, local_ray, limit)
                {
                    limit = hit.distance;
                    nearest = Some(in_world(hit, &placed, member.part));
                }
            }
        });
        nearest
    }

    fn hit_part(
        &self,
        placed: &PlacedBatch,
        index: usize,
        ray: Ray,
        limit: f32,
    ) -> Option<GeometryHit> {
        let part = &self.model.data.parts[index];
        // A BVH holds for one shape only, so a deformed part is searched in full.
        if placed.deformation.changes(part) {
            return placed.deformation.apply(part).hit(ray).filter(|hit| hit.distance < limit);
        }
        let bvh = self.model.bvhs[index].get_or_init(|| Bvh::new(&part.geometry));
        bvh.hit(&part.geometry, ray, limit)
    }
}

fn in_world(hit: GeometryHit, placed: &PlacedBatch, part: usize) -> ModelHit {
    ModelHit {
        distance: hit.distance,
        point: placed.matrix.transform_point3(hit.point),
        normal: (normal_matrix(placed.matrix) * hit.normal).normalize_or_zero(),
        node: placed.node_batch.node,
        part,
        triangle: hit.triangle,
        vertices: hit.vertices,
        weights: hit.weights,
    }
}
