//! Flattening instances into single draws.
//!
//! From here on, positions are relative to the eye, which keeps them precise far from the origin.

use std::ops::Range;

use glam::{IVec3, Mat4, Vec3, Vec4};

use super::batch::Batch;
use super::deform::Deformation;
use super::instance::{ModelInstance, PlacedBatch};
use super::model::{Model, NodeBatch};
use super::textures::{MaterialTextures, Slot};
use crate::error::fail;
use crate::{AlphaMode, Bounds, Material, Result};

/// A blended texel with at least this alpha is drawn as opaque, and writes depth.
pub(super) const OPAQUE_ALPHA: f32 = 0.95;

/// A run of a batch's members, at one place.
pub(super) struct DrawItem<'a> {
    pub model: &'a Model,
    pub node_batch: &'a NodeBatch,
    pub batch: &'a Batch,
    pub material: &'a Material,
    pub textures: &'a MaterialTextures,
    pub members: Range<usize>,
    pub matrix: Mat4,
    pub bounds: Bounds,
    pub tint: Vec4,
    pub coverage: Coverage,
    /// Its place in [`DrawItems::deformations`]: where its joints start, where its morph weights
    /// start, and how many weights it has.
    pub deform: IVec3,
    pub is_skinned: bool,
    pub is_mirrored: bool,
    pub casts_shadow: bool,
}

/// How much of what is behind it an item hides.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Coverage {
    /// It hides all of it, wherever it is drawn.
    Opaque,
    /// Some of its texels or vertices are opaque and some are not, as in a leaf with soft edges.
    Mixed,
    /// No part of it is opaque, as with glass.
    Transparent,
}

/// All that one call to `render` draws.
pub(super) struct DrawItems<'a> {
    pub list: Vec<DrawItem<'a>>,
    /// The joint matrices and morph weights, as `model.vert` reads them.
    pub deformations: Vec<Vec4>,
}

impl<'a> DrawItems<'a> {
    pub fn new(instances: &[ModelInstance<'a>], eye: Vec3) -> Result<Self> {
        let mut items =
            Self { list: Vec::with_capacity(instances.len()), deformations: Vec::new() };
        for &instance in instances {
            if !instance.pose.fits(&instance.model.rest_pose) {
                fail!(Draw, "The pose is for another model; make one with this model's `pose()`.");
            }
            let mut transform = instance.transform;
            transform.w_axis -= eye.extend(0.0);
            let instance = ModelInstance { transform, ..instance };
            items.add_instance(&instance);
        }
        Ok(items)
    }

    fn add_instance(&mut self, instance: &ModelInstance<'a>) {
        // Batches in a row that share a skin also share its matrices.
        let mut last_skin = None;
        let mut first_joint = 0;
        instance.for_each_batch(|placed| {
            let skin = instance.model.data.nodes[placed.node_batch.node].skin;
            if !placed.deformation.joints.is_empty() && skin != last_skin {
                first_joint = self.write_joints(placed.deformation);
                last_skin = skin;
            }
            self.add_batch(instance, &placed, first_joint);
        });
    }

    fn add_batch(
        &mut self,
        instance: &ModelInstance<'a>,
        placed: &PlacedBatch<'a, '_>,
        first_joint: i32,
    ) {
        let &PlacedBatch { node_batch, batch, matrix, is_mirrored, deformation } = placed;
        let (material, textures) = instance.model.material_of(batch);
        let coverage = coverage(material, textures, batch, instance.tint);
        let (first_weight, weight_count) = self.write_weights(batch, deformation);
        let mut push = |members: Range<usize>, bounds: Bounds| {
            self.list.push(DrawItem {
                model: instance.model,
                node_batch,
                batch,
                material,
                textures,
                members,
                matrix,
                bounds: placed.bounds(bounds),
                tint: instance.tint,
                coverage,
                deform: IVec3::new(first_joint, first_weight, weight_count),
                is_skinned: !deformation.joints.is_empty(),
                is_mirrored,
                casts_shadow: instance.casts_shadow && batch.key.is_surface,
            });
        };
        for run in batch.shown.iter().cloned() {
            if coverage == Coverage::Opaque {
                push(run, batch.bounds);
            } else {
                // Blended parts are sorted by depth, so each needs an item of its own.
                for member in run {
                    push(member..member + 1, batch.members[member].bounds);
                }
            }
        }
    }

    /// Writes the first three rows of each joint's matrix, and returns the index of the first.
    fn write_joints(&mut self, deformation: Deformation) -> i32 {
        let first = self.deformations.len();
        for joint in deformation.joints {
            let rows = joint.transpose();
            self.deformations.extend([rows.x_axis, rows.y_axis, rows.z_axis]);
        }
        first as i32
    }

    /// Writes the weights that are not zero, and returns the index of the first and their number.
    fn write_weights(&mut self, batch: &Batch, deformation: Deformation) -> (i32, i32) {
        let Some(morphs) = &batch.morphs else {
            return (0, 0);
        };
        let first = self.deformations.len();
        for (target, &weight) in deformation.morph_weights.iter().enumerate().take(morphs.targets) {
            if weight != 0.0 {
                self.deformations.push(Vec4::new(weight, target as f32, 0.0, 0.0));
            }
        }
        (first as i32, (self.deformations.len() - first) as i32)
    }
}

fn coverage(
    material: &Material,
    textures: &MaterialTextures,
    batch: &Batch,
    tint: Vec4,
) -> Coverage {
    let blends = material.alpha_mode == AlphaMode::Blend;
    let alpha_varies = || {
        batch.key.has_alpha
            || textures.get(Slot::BaseColor).or(textures.get(Slot::Opacity)).is_some()
    };
    if tint.w < 1.0 || (blends && material.base_color.w < OPAQUE_ALPHA) {
        Coverage::Transparent
    } else if blends && alpha_varies() {
        Coverage::Mixed
    } else {
        Coverage::Opaque
    }
}
