//! Fitting cascaded shadow maps to what is in view. Positions are relative to the eye.

use glam::{Mat4, Quat, Vec2, Vec3, Vec3Swizzles};

use super::settings::Light;
use crate::{Bounds, Camera, Projection};

/// `lighting.glsl` has room for this many.
pub(super) const MAX_CASCADES: usize = 4;

/// Texels at the edge of each map that are left for the filter, and for snapping.
const MARGIN: f32 = 9.0;

/// The maps of one frame, from the widest to the finest.
#[derive(Debug)]
pub(crate) struct Cascades {
    /// From the sun's axes, in which it lies along +Z, to the world's.
    pub rotation: Quat,
    /// The side of each map, in texels.
    pub resolution: u32,
    /// The z at which the depths start, and the distance that they cover.
    pub start: f32,
    pub depth: f32,
    pub squares: Vec<Square>,
}

/// What one map covers, in the sun's axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Square {
    pub center: Vec2,
    pub texel: f32,
}

impl Light {
    /// The unit direction towards the sun, in the world.
    pub(crate) fn sun_direction(&self, camera: &Camera) -> Vec3 {
        let rotation = if self.follows_camera { camera.rotation } else { Quat::IDENTITY };
        (rotation * self.direction).normalize_or_zero()
    }
}

impl Cascades {
    /// `casters` is the box around what casts shadows, by a matrix to the sun's axes. `receivers`
    /// are the boxes in view. There are no squares if no shadow can be seen.
    pub fn fit(
        light: &Light,
        camera: &Camera,
        resolution: u32,
        casters: impl FnOnce(Mat4) -> Bounds,
        receivers: impl Iterator<Item = Bounds>,
    ) -> Self {
        let rotation =
            Quat::from_rotation_arc(Vec3::Z, light.sun_direction(camera).normalize_or(Vec3::Y));
        let to_sun = Mat4::from_quat(rotation.conjugate());
        let casters = casters(to_sun);

        let forward = camera.forward();
        let (mut seen, mut nearest, mut farthest) = (Bounds::EMPTY, f32::INFINITY, 0.0_f32);
        for bounds in receivers {
            seen = seen.union(bounds);
            nearest = nearest.min(bounds.min.max(-bounds.max).max_element());
            let far_corner = Vec3::select(forward.cmpgt(Vec3::ZERO), bounds.max, bounds.min);
            farthest = farthest.max(far_corner.dot(forward));
        }
        let farthest = farthest.min(camera.far).min(light.shadow_distance);
        let wanted = overlap(casters, seen.transformed(to_sun));

        let eye = to_sun.as_dmat4().transform_point3(camera.position.as_dvec3()).xy();
        let mut squares: Vec<Square> = Vec::new();
        for distance in distances(camera, nearest, farthest) {
            let area = overlap(wanted, view_bounds(camera, distance, to_sun));
            let needed = area.size().xy().max_element() / (resolution as f32 - 2.0 * MARGIN);
            // Sizes in steps, and centres on whole texels, keep edges still as the camera moves.
            let texel = ((needed.log2() * 4.0).ceil() / 4.0).exp2();
            let is_finer = squares.last().is_none_or(|last| texel < last.texel * 0.6);
            if texel.is_normal() && is_finer {
                let in_texels = (area.center().xy().as_dvec2() + eye) / f64::from(texel);
                let center = (in_texels.round() * f64::from(texel) - eye).as_vec2();
                squares.push(Square { center, texel });
            }
        }

        let padding = squares.first().map_or(0.0, |widest| widest.texel * MARGIN);
        let (start, depth) = (casters.max.z + padding, casters.size().z + 2.0 * padding);
        Self { rotation, resolution, start, depth, squares }
    }

    /// The orthographic camera that draws one map.
    pub fn camera(&self, square: Square) -> Camera {
        Camera {
            position: self.rotation * square.center.extend(self.start),
            rotation: self.rotation,
            ..Camera::orthographic(square.texel * self.resolution as f32, 0.0, self.depth)
        }
    }
}

/// How far from the eye each cascade reaches, from the widest to the finest.
fn distances(camera: &Camera, nearest: f32, farthest: f32) -> impl Iterator<Item = f32> {
    let range = match camera.lens {
        Projection::Perspective { .. } => farthest / (nearest * 3.0).max(farthest / 300.0),
        _ => 1.0,
    };
    // Each is about a quarter of the one before.
    let steps = ((range.log2() / 2.0).round() as usize).min(MAX_CASCADES - 1);
    (0..=steps).map(move |step| farthest / range.powf(step as f32 / steps.max(1) as f32))
}

/// The box around the view up to `distance`, in the sun's axes.
fn view_bounds(camera: &Camera, distance: f32, to_sun: Mat4) -> Bounds {
    let to_sun = to_sun * Mat4::from_quat(camera.rotation);
    let cross_section = |distance: f32| {
        let is_perspective = matches!(camera.lens, Projection::Perspective { .. });
        let half = camera.half_view() * if is_perspective { distance } else { 1.0 };
        Bounds { min: (-half).extend(-distance), max: half.extend(-distance) }.transformed(to_sun)
    };
    cross_section(camera.near).union(cross_section(distance))
}

/// Where two boxes overlap as the sun sees them.
fn overlap(a: Bounds, b: Bounds) -> Bounds {
    Bounds { min: a.min.max(b.min).with_z(0.0), max: a.max.min(b.max).with_z(0.0) }
}
