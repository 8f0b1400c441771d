//! Flattening instances into single draws. From here on, positions are relative to the eye.

use std::ops::Range;

use glam::{IVec3, Mat4, Vec3, Vec4};

use super::batch::Batch;
use super::deform::Deformation;
use super::instance::{ModelInstance, Placed};
use super::maps::{Maps, Slot};
use super::model::{Model, Placement};
use crate::error::fail;
use crate::{AlphaMode, Bounds, Material, Result};

/// From this alpha on, a blended texel hides what is behind it.
pub(super) const SOLID: f32 = 0.95;

/// Some members of a batch, at one place.
pub(super) struct Item<'a> {
    pub model: &'a Model,
    pub placement: &'a Placement,
    pub batch: &'a Batch,
    pub material: &'a Material,
    pub maps: &'a Maps,
    pub members: Range<usize>,
    pub matrix: Mat4,
    pub bounds: Bounds,
    pub tint: Vec4,
    pub coverage: Coverage,
    /// Where its joints start, where its morph weights start, and how many of those it has.
    pub deform: IVec3,
    pub is_skinned: bool,
    pub is_mirrored: bool,
    pub casts_shadow: bool,
}

/// How much of what is behind it an item hides.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Coverage {
    /// All of it, wherever it is drawn.
    Solid,
    /// Its texels or vertices differ, as in a leaf with soft edges.
    Mixed,
    /// None of it fully, as glass.
    Transparent,
}

/// All that one call draws.
pub(super) struct Items<'a> {
    pub list: Vec<Item<'a>>,
    /// The joint matrices and morph weights, as `model.vert` reads them.
    pub deformations: Vec<Vec4>,
}

impl<'a> Items<'a> {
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
            let mut written_skin = None;
            instance.for_each_batch(|placed| {
                let skin = instance.model.data.nodes[placed.placement.node].skin;
                let first_joint = match written_skin {
                    _ if placed.deformation.joints.is_empty() => 0,
                    Some((written, first)) if written == skin => first,
                    _ => written_skin.insert((skin, items.write_joints(placed.deformation))).1,
                };
                items.add(&instance, &placed, first_joint);
            });
        }
        Ok(items)
    }

    fn add(&mut self, instance: &ModelInstance<'a>, placed: &Placed<'a, '_>, first_joint: i32) {
        let &Placed { placement, batch, matrix, is_mirrored, deformation } = placed;
        let (material, maps) = instance.model.material_of(batch);
        let coverage = coverage(material, maps, batch, instance.tint);
        let (first_weight, weights) = self.write_weights(batch, deformation);
        let mut push = |members: Range<usize>, bounds: Bounds| {
            self.list.push(Item {
                model: instance.model,
                placement,
                batch,
                material,
                maps,
                members,
                matrix,
                bounds: placed.bounds(bounds),
                tint: instance.tint,
                coverage,
                deform: IVec3::new(first_joint, first_weight, weights),
                is_skinned: !deformation.joints.is_empty(),
                is_mirrored,
                casts_shadow: instance.casts_shadow && batch.key.is_surface,
            });
        };
        for run in batch.shown.iter().cloned() {
            if coverage == Coverage::Solid {
                push(run, batch.bounds);
            } else {
                // Each is sorted by its own depth.
                run.for_each(|member| push(member..member + 1, batch.members[member].bounds));
            }
        }
    }

    fn write_joints(&mut self, deformation: Deformation) -> i32 {
        let first = self.deformations.len();
        for joint in deformation.joints {
            let rows = joint.transpose();
            self.deformations.extend([rows.x_axis, rows.y_axis, rows.z_axis]);
        }
        first as i32
    }

    /// Writes the weights that are not zero, and gives the first one's place and their number.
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

fn coverage(material: &Material, maps: &Maps, batch: &Batch, tint: Vec4) -> Coverage {
    let blends = material.alpha_mode == AlphaMode::Blend;
    let alpha_varies =
        || batch.key.has_alpha || maps.get(Slot::BaseColor).or(maps.get(Slot::Opacity)).is_some();
    if tint.w < 1.0 || blends && material.base_color.w < SOLID {
        Coverage::Transparent
    } else if blends && alpha_varies() {
        Coverage::Mixed
    } else {
        Coverage::Solid
    }
}
