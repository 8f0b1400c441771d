//! Cascaded shadow maps: fitting up to four maps to what is in view, with the finest nearest the
//! camera.
//!
//! Positions are relative to the eye. *Sun space* is rotated so that the sun lies along +Z.

use glam::{DVec2, Mat4, Quat, Vec2, Vec3, Vec3Swizzles};

use super::settings::Light;
use crate::{Bounds, Camera, Projection};

/// `lighting.glsl` has room for this many.
pub(super) const MAX_CASCADES: usize = 4;

/// How many texels at each edge of a map are kept free for the filter, and for snapping to texels.
const MARGIN: f32 = 9.0;

/// Texel sizes are rounded up to one of this many steps between two powers of two.
const SIZE_STEPS_PER_OCTAVE: f32 = 4.0;

/// A further cascade is worth drawing only if its texels are at most this share of the last one's.
const MAX_TEXEL_RATIO: f32 = 0.6;

/// The shadow maps of one frame.
#[derive(Debug)]
pub(crate) struct Cascades {
    /// From sun space to the world's axes.
    pub rotation: Quat,
    /// The side of each map, in texels.
    pub resolution: u32,
    /// The z in sun space at which the maps' depth is 0.
    pub start: f32,
    /// The distance from there to a depth of 1.
    pub depth: f32,
    /// From the widest to the finest. It is empty if no shadow can be seen.
    pub list: Vec<Cascade>,
}

/// The square that one map covers, in sun space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cascade {
    pub center: Vec2,
    pub texel_size: f32,
}

/// What is in view, and so can be seen to receive a shadow.
struct Receivers {
    bounds: Bounds,
    /// The least and the greatest distance from the eye that a cascade must serve.
    nearest: f32,
    farthest: f32,
}

impl Cascades {
    /// `caster_bounds` gets the matrix to sun space, and returns the box there around all that
    /// casts shadows. `receivers` are the boxes in view.
    pub fn fit(
        light: &Light,
        camera: &Camera,
        resolution: u32,
        caster_bounds: impl FnOnce(Mat4) -> Bounds,
        receivers: impl Iterator<Item = Bounds>,
    ) -> Self {
        let sun = light.sun_direction(camera).normalize_or(Vec3::Y);
        let rotation = Quat::from_rotation_arc(Vec3::Z, sun);
        let to_sun = Mat4::from_quat(rotation.conjugate());
        let casters = caster_bounds(to_sun);
        let receivers = Receivers::new(receivers, camera, light.shadow_distance);
        let shadowed = overlap(casters, receivers.bounds.transformed(to_sun));

        let eye = to_sun.as_dmat4().transform_point3(camera.position.as_dvec3()).xy();
        let mut list: Vec<Cascade> = Vec::new();
        for distance in split_distances(camera, &receivers) {
            let area = overlap(shadowed, view_bounds(camera, distance, to_sun));
            let cascade = Cascade::covering(area, resolution, eye);
            let is_finer = list
                .last()
                .is_none_or(|last| cascade.texel_size < last.texel_size * MAX_TEXEL_RATIO);
            // An empty area gives a size of zero or NaN.
            if cascade.texel_size.is_normal() && is_finer {
                list.push(cascade);
            }
        }

        let padding = list.first().map_or(0.0, |widest| widest.texel_size * MARGIN);
        let start = casters.max.z + padding;
        let depth = casters.size().z + 2.0 * padding;
        Self { rotation, resolution, start, depth, list }
    }

    /// The orthographic camera that draws one map.
    pub fn camera(&self, cascade: Cascade) -> Camera {
        Camera {
            position: self.rotation * cascade.center.extend(self.start),
            rotation: self.rotation,
            ..Camera::orthographic(cascade.texel_size * self.resolution as f32, 0.0, self.depth)
        }
    }
}

impl Cascade {
    /// `eye` is the camera's position in the world, along the axes of sun space.
    ///
    /// The size changes only in steps, and the centre snaps to whole texels of the world. That
    /// keeps the edges of shadows from shimmering as the camera moves.
    fn covering(area: Bounds, resolution: u32, eye: DVec2) -> Self {
        let smallest = area.size().xy().max_element() / (resolution as f32 - 2.0 * MARGIN);
        let step = (smallest.log2() * SIZE_STEPS_PER_OCTAVE).ceil();
        let texel_size = (step / SIZE_STEPS_PER_OCTAVE).exp2();

        let in_texels = (area.center().xy().as_dvec2() + eye) / f64::from(texel_size);
        let center = (in_texels.round() * f64::from(texel_size) - eye).as_vec2();
        Self { center, texel_size }
    }
}

impl Receivers {
    fn new(boxes: impl Iterator<Item = Bounds>, camera: &Camera, shadow_distance: f32) -> Self {
        let forward = camera.forward();
        let mut all = Self { bounds: Bounds::EMPTY, nearest: f32::INFINITY, farthest: 0.0 };
        for bounds in boxes {
            let gap_to_eye = bounds.min.max(-bounds.max).max_element();
            let far_corner = Vec3::select(forward.cmpgt(Vec3::ZERO), bounds.max, bounds.min);
            all.bounds = all.bounds.union(bounds);
            all.nearest = all.nearest.min(gap_to_eye);
            all.farthest = all.farthest.max(far_corner.dot(forward));
        }
        all.farthest = all.farthest.min(camera.far).min(shadow_distance);
        all
    }
}

/// How far from the eye each cascade reaches, from the widest to the finest. The splits are
/// logarithmic: each distance is about a quarter of the one before.
fn split_distances(camera: &Camera, receivers: &Receivers) -> impl Iterator<Item = f32> + use<> {
    let Receivers { nearest, farthest, .. } = *receivers;
    // The finest cascade must reach well past the nearest receiver, and four cannot span any range.
    let finest = (nearest * 3.0).max(farthest / 300.0);
    let ratio = match camera.lens {
        Projection::Perspective { .. } => farthest / finest,
        // Without perspective, near things need no more detail than far ones.
        _ => 1.0,
    };
    let splits = ((ratio.log2() / 2.0).round() as usize).min(MAX_CASCADES - 1);
    (0..=splits).map(move |split| farthest / ratio.powf(split as f32 / splits.max(1) as f32))
}

/// The box in sun space around the view, up to `distance` from the eye.
fn view_bounds(camera: &Camera, distance: f32, to_sun: Mat4) -> Bounds {
    let view_to_sun = to_sun * Mat4::from_quat(camera.rotation);
    let is_perspective = matches!(camera.lens, Projection::Perspective { .. });
    let cross_section = |distance: f32| {
        let half = camera.half_view() * if is_perspective { distance } else { 1.0 };
        let in_view = Bounds { min: (-half).extend(-distance), max: half.extend(-distance) };
        in_view.transformed(view_to_sun)
    };
    cross_section(camera.near).union(cross_section(distance))
}

/// Where two boxes in sun space overlap as the sun sees them, which ignores their z.
fn overlap(a: Bounds, b: Bounds) -> Bounds {
    Bounds { min: a.min.max(b.min).with_z(0.0), max: a.max.min(b.max).with_z(0.0) }
}
