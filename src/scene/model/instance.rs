//! An instance of a model: its transform, its pose and its tint.

use std::f32::consts::PI;

use glam::{Mat4, Vec3, Vec4};

use super::batch::Batch;
use super::deform::Deformation;
use super::model::{Model, NodeBatch};
use super::pose::Pose;
use crate::{Bounds, Camera, Lamp, LampKind, NodeLens, NodeLightKind, Skin};

/// A small file can draw one mesh in so many places that its vertices would not fit in memory.
const MAX_POSITIONS: usize = 1 << 22;

/// A model with a transform, and perhaps a pose and a tint, to draw or to pick.
///
/// [`Model::at`] makes one. It only borrows the model, so make new ones in every frame.
///
/// ```
/// use mini3d::prelude::*;
///
/// let gl = Context::headless(64, 64)?;
/// let cube = Model::new(&gl, Geometry::cube(1.0), Material::default())?;
///
/// let red_cube = cube.at(Transform::at(Vec3::X)).tint(vec4(1.0, 0.0, 0.0, 1.0));
/// red_cube.render(&Camera::default())?;
/// assert_eq!(red_cube.bounds().center(), Vec3::X);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use = "draw it with `render`, or add it to a `DrawList`"]
pub struct ModelInstance<'a> {
    pub(super) model: &'a Model,
    pub(super) transform: Mat4,
    pub(super) pose: &'a Pose,
    pub(super) tint: Vec4,
    pub(super) casts_shadow: bool,
}

/// A batch of an instance, with its place in the world.
pub(super) struct PlacedBatch<'a, 'joints> {
    pub node_batch: &'a NodeBatch,
    pub batch: &'a Batch,
    /// From the deformed vertices to the world.
    pub matrix: Mat4,
    /// Whether the matrix mirrors, which reverses the winding of the triangles.
    pub is_mirrored: bool,
    pub deformation: Deformation<'joints>,
}

impl Model {
    /// An instance of the model at a [`Transform`](crate::Transform) or a `Mat4`.
    pub fn at(&self, transform: impl Into<Mat4>) -> ModelInstance<'_> {
        ModelInstance {
            model: self,
            transform: transform.into(),
            pose: &self.rest_pose,
            tint: Vec4::ONE,
            casts_shadow: true,
        }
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

    /// A box around it in the world. It may be larger than the tightest one.
    pub fn bounds(&self) -> Bounds {
        let mut bounds = Bounds::EMPTY;
        self.for_each_batch(|placed| bounds = bounds.union(placed.bounds(placed.batch.bounds)));
        bounds
    }

    /// Its vertices in the world, as [`OrbitControls::close_in`](crate::OrbitControls::close_in)
    /// takes them. Past about four million, each further mesh gives only the corners of its box.
    pub fn positions(&self) -> Vec<Vec3> {
        let mut positions = Vec::new();
        self.for_each_batch(|placed| {
            let PlacedBatch { batch, matrix, deformation, .. } = placed;
            if positions.len() > MAX_POSITIONS {
                let corners = placed.bounds(batch.bounds).corners();
                positions.extend(corners.into_iter().filter(|corner| corner.is_finite()));
                return;
            }
            for member in batch.shown_members() {
                let geometry = deformation.apply(&self.model.data.parts[member.part]);
                let in_world = |&position: &Vec3| matrix.transform_point3(position);
                positions.extend(geometry.positions.iter().map(in_world));
            }
        });
        positions
    }

    /// The matrix from a node's coordinates to the world's, or `None` if there is no such node.
    /// Use it as the transform of something that is attached to the node.
    pub fn node_matrix(&self, node: usize) -> Option<Mat4> {
        Some(self.transform * *self.pose.matrices().get(node)?)
    }

    /// One of the cameras in the model's file, placed in the world, or `None` if there is no such
    /// camera. `index` counts through [`ModelData::cameras`](crate::ModelData::cameras).
    pub fn camera(&self, index: usize) -> Option<Camera> {
        let in_file = self.model.data.cameras.get(index)?;
        let (near, far) = (in_file.near, in_file.far);
        let camera = match in_file.lens {
            NodeLens::Perspective { fov_y, aspect } => {
                Camera { aspect: aspect.unwrap_or(1.0), ..Camera::perspective(fov_y, near, far) }
            }
            NodeLens::Orthographic { width, height } => {
                Camera { aspect: width / height, ..Camera::orthographic(height, near, far) }
            }
        };
        let (_, rotation, position) =
            self.node_matrix(in_file.node)?.to_scale_rotation_translation();
        Some(Camera { position, rotation: rotation.normalize(), ..camera })
    }

    /// The lights of the model's file, placed in the world. There are none if `own_lights` is off.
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
                // Files give lux or candela, and a white surface under π lux looks white.
                color: light.color * light.intensity / PI,
                range: light.range,
            })
        })
    }

    /// Visits every batch at every place where it is drawn. If the pose is for another model, it
    /// visits nothing.
    pub(super) fn for_each_batch(&self, mut visit: impl FnMut(PlacedBatch<'a, '_>)) {
        if !self.pose.fits(&self.model.rest_pose) {
            return;
        }
        let data = &self.model.data;
        let node_matrices = self.pose.matrices();
        // Nodes that share a skin mostly come in a row, so the last one's matrices are kept.
        let mut last_skin = None;
        let mut joints = Vec::new();
        for node_batch in &self.model.node_batches {
            let node = &data.nodes[node_batch.node];
            let batch = &self.model.batches[node_batch.batch];
            let skin = node.skin.filter(|_| batch.key.has_joints);
            if let Some(index) = skin
                && skin != last_skin
            {
                joints = joint_matrices(&data.skins[index], node_matrices);
                last_skin = skin;
            }
            let deformation = Deformation {
                morph_weights: self.pose.morph_weights(node_batch.node),
                joints: if skin.is_some() { &joints } else { &[] },
            };

            // A skin's joints place its vertices, but the node still decides their winding.
            let node_to_world = self.transform * node_matrices[node_batch.node];
            let matrix = if skin.is_some() { self.transform } else { node_to_world };
            let is_mirrored = mirrors(node_to_world);
            if node.instances.is_empty() {
                visit(PlacedBatch { node_batch, batch, matrix, is_mirrored, deformation });
            }
            for &instance in &node.instances {
                let matrix = matrix * instance;
                let is_mirrored = is_mirrored != mirrors(instance);
                visit(PlacedBatch { node_batch, batch, matrix, is_mirrored, deformation });
            }
        }
    }
}

/// For each joint, the matrix from the bind pose to the present one.
fn joint_matrices(skin: &Skin, node_matrices: &[Mat4]) -> Vec<Mat4> {
    let joints = skin.joints.iter().zip(&skin.inverse_bind_matrices);
    joints.map(|(&node, &inverse_bind)| node_matrices[node] * inverse_bind).collect()
}

impl PlacedBatch<'_, '_> {
    /// A box in the world around those of the batch's vertices that lie within `bounds`.
    pub fn bounds(&self, bounds: Bounds) -> Bounds {
        self.batch.deform_bounds.bounds(bounds, self.deformation).transformed(self.matrix)
    }
}

/// Whether a matrix mirrors. The determinant is in `f64`, because that of a very large or very
/// small scale is out of the range of `f32`.
fn mirrors(matrix: Mat4) -> bool {
    glam::Mat3::from_mat4(matrix).as_dmat3().determinant() < 0.0
}
