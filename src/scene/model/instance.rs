//! One copy of a model: where it stands, its pose and its tint.

use std::f32::consts::PI;

use glam::{Mat4, Vec3, Vec4};

use super::batch::Batch;
use super::deform::Deformation;
use super::model::{Model, Placement};
use super::pose::Pose;
use crate::{Bounds, Camera, Lamp, LampKind, NodeLens, NodeLightKind};

/// A small file can draw one mesh in so many places that its vertices would not fit in memory.
const MAX_POSITIONS: usize = 1 << 22;

/// One copy of a model, to draw or to pick. [`Model::at`] makes one.
#[derive(Clone, Copy, Debug)]
#[must_use = "draw it with `render`, or add it to a `DrawList`"]
pub struct ModelInstance<'a> {
    pub(super) model: &'a Model,
    pub(super) transform: Mat4,
    pub(super) pose: &'a Pose,
    pub(super) tint: Vec4,
    pub(super) casts_shadow: bool,
}

/// A batch of an instance, at one place.
pub(super) struct Placed<'a, 'joints> {
    pub placement: &'a Placement,
    pub batch: &'a Batch,
    /// From the deformed vertices to the world.
    pub matrix: Mat4,
    /// Whether the triangles wind the other way.
    pub is_mirrored: bool,
    pub deformation: Deformation<'joints>,
}

impl Model {
    /// A copy of the model at a [`Transform`](crate::Transform) or a `Mat4`.
    pub fn at(&self, transform: impl Into<Mat4>) -> ModelInstance<'_> {
        let (transform, pose) = (transform.into(), &self.rest_pose);
        ModelInstance { model: self, transform, pose, tint: Vec4::ONE, casts_shadow: true }
    }
}

impl<'a> ModelInstance<'a> {
    /// Gives it a pose, which must come from this model or from one with the same nodes.
    pub fn pose(self, pose: &'a Pose) -> Self {
        Self { pose, ..self }
    }

    /// Multiplies its base colours by a linear colour. An alpha under 1 makes it transparent.
    pub fn tint(self, tint: Vec4) -> Self {
        Self { tint, ..self }
    }

    /// Chooses whether it casts a shadow, which it does by default.
    pub fn casts_shadow(self, casts_shadow: bool) -> Self {
        Self { casts_shadow, ..self }
    }

    /// A box around it in the world. It may be larger than it need be.
    pub fn bounds(&self) -> Bounds {
        let mut bounds = Bounds::EMPTY;
        self.for_each_batch(|placed| bounds = bounds.union(placed.bounds(placed.batch.bounds)));
        bounds
    }

    /// Its vertices in the world, as [`OrbitControls::close_in`](crate::OrbitControls::close_in)
    /// takes them. After the first few million, the corners of a box stand for each mesh.
    pub fn positions(&self) -> Vec<Vec3> {
        let mut positions = Vec::new();
        self.for_each_batch(|placed| {
            let Placed { batch, matrix, deformation, .. } = placed;
            if positions.len() > MAX_POSITIONS {
                let Bounds { min, max } = placed.bounds(batch.bounds);
                let corner =
                    |bits: u8| Vec3::select([1, 2, 4].map(|bit| bits & bit != 0).into(), max, min);
                return positions.extend((0..8).map(corner).filter(|corner| corner.is_finite()));
            }
            for member in batch.shown.iter().flat_map(|run| &batch.members[run.clone()]) {
                let geometry = deformation.apply(&self.model.data.parts[member.part]);
                positions.extend(geometry.positions.iter().map(|&it| matrix.transform_point3(it)));
            }
        });
        positions
    }

    /// The matrix from a node's coordinates to the world's, to attach something to it.
    pub fn node_matrix(&self, node: usize) -> Option<Mat4> {
        Some(self.transform * *self.pose.matrices().get(node)?)
    }

    /// One of the cameras in the model's file, where it now stands.
    pub fn camera(&self, index: usize) -> Option<Camera> {
        let own = self.model.data.cameras.get(index)?;
        let (_, rotation, position) = self.node_matrix(own.node)?.to_scale_rotation_translation();
        let (camera, aspect) = match own.lens {
            NodeLens::Perspective { fov_y, aspect } => {
                (Camera::perspective(fov_y, own.near, own.far), aspect.unwrap_or(1.0))
            }
            NodeLens::Orthographic { width, height } => {
                (Camera::orthographic(height, own.near, own.far), width / height)
            }
        };
        Some(Camera { position, rotation: rotation.normalize(), aspect, ..camera })
    }

    /// The lights of the model's file that shine, where they now stand.
    pub(super) fn lamps(&self) -> impl Iterator<Item = Lamp> {
        let lights = self.model.data.lights.iter().filter(|_| self.model.own_lights);
        lights.filter_map(|light| {
            let matrix = self.node_matrix(light.node)?;
            let kind = match light.kind {
                NodeLightKind::Directional => LampKind::Directional,
                NodeLightKind::Point => LampKind::Point,
                NodeLightKind::Spot { inner_angle, outer_angle } => {
                    LampKind::Spot { inner_angle, outer_angle }
                }
            };
            Some(Lamp {
                kind,
                position: matrix.w_axis.truncate(),
                direction: -matrix.z_axis.truncate(),
                // A white surface under π lux shows white.
                color: light.color * light.intensity / PI,
                range: light.range,
            })
        })
    }

    /// Visits every batch at every place. With a pose that does not fit, there are none.
    pub(super) fn for_each_batch(&self, mut visit: impl FnMut(Placed<'a, '_>)) {
        if !self.pose.fits(&self.model.rest_pose) {
            return;
        }
        let (data, matrices) = (&self.model.data, self.pose.matrices());
        // Nodes with one skin mostly come in a row.
        let (mut last_skin, mut joints) = (None, Vec::new());
        for placement in &self.model.placements {
            let (node, batch) = (&data.nodes[placement.node], &self.model.batches[placement.batch]);
            let skin = node.skin.filter(|_| batch.key.has_joints);
            if let Some(index) = skin.filter(|_| skin != last_skin) {
                let binds =
                    data.skins[index].joints.iter().zip(&data.skins[index].inverse_bind_matrices);
                joints =
                    binds.map(|(&joint, &inverse_bind)| matrices[joint] * inverse_bind).collect();
                last_skin = skin;
            }
            let deformation = Deformation {
                morph_weights: self.pose.morph_weights(placement.node),
                joints: if skin.is_some() { &joints } else { &[] },
            };

            // A skin's joints place its vertices, but the node still decides their winding.
            let at_node = self.transform * matrices[placement.node];
            let base = if skin.is_some() { self.transform } else { at_node };
            let is_mirrored = mirrors(at_node);
            if node.instances.is_empty() {
                visit(Placed { placement, batch, matrix: base, is_mirrored, deformation });
            }
            for &instance in &node.instances {
                let is_mirrored = is_mirrored != mirrors(instance);
                visit(Placed {
                    placement,
                    batch,
                    matrix: base * instance,
                    is_mirrored,
                    deformation,
                });
            }
        }
    }
}

impl Placed<'_, '_> {
    /// Where the vertices within `bounds` end up.
    pub fn bounds(&self, bounds: Bounds) -> Bounds {
        self.batch.reach.bounds(bounds, self.deformation).transformed(self.matrix)
    }
}

/// In `f64`, because the determinant of a very large or small scale is out of `f32`'s range.
fn mirrors(matrix: Mat4) -> bool {
    glam::Mat3::from_mat4(matrix).as_dmat3().determinant() < 0.0
}
