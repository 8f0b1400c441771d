//! A camera, converted to a terrain's map space.

use glam::{DAffine3, DMat4, DVec3, Mat4, Vec2, Vec3A};

use super::levels::max;
use crate::{Camera, Projection, Rect};

/// All that decides which patches are drawn. Positions are in map space.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct View {
    pub to_clip: Mat4,
    /// The position from which distances are measured.
    pub eye: Vec3A,
    /// The length of one unit along each axis. Lengths here are in *cells*: multiples of a cell's
    /// longer side. That keeps their squares within `f32` at any scale.
    pub scale: Vec3A,
    /// The length of that side, in the world's units.
    pub cell: f32,
    /// The size of one pixel.
    pub pixel: Footprint,
    /// The error that is allowed.
    pub tolerance: Footprint,
}

/// A length that is fixed on the screen, in cells.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Footprint {
    /// With perspective, the length at a distance of 1.
    per_distance: f32,
    /// The least that it measures at any distance. Without perspective, that is its length.
    least: f32,
}

impl Footprint {
    pub fn at(self, distance: f32) -> f32 {
        max(self.per_distance * distance, self.least)
    }

    /// The length without perspective, and for each unit of distance.
    pub fn to_vec2(self) -> Vec2 {
        Vec2::new(self.least, self.per_distance)
    }

    fn times(self, factor: f32) -> Self {
        Self { per_distance: self.per_distance * factor, least: self.least * factor }
    }
}

impl View {
    pub fn new(to_world: DAffine3, camera: &Camera, viewport: Rect, pixel_error: f32) -> Self {
        let rotation = DMat4::from_quat(camera.rotation.as_dquat().conjugate());
        let to_clip = camera.projection().as_dmat4() * rotation * from_eye(to_world, camera);

        let axes = to_world.matrix3;
        let scale = DVec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length());
        let cell = scale.x.max(scale.z);
        let pixels = Vec2::new(viewport.width as f32, viewport.height as f32);
        let pixel_size = (2.0 * camera.half_view() / pixels).abs().min_element();

        let mut eye = camera.position.as_dvec3();
        let pixel = match camera.lens {
            Projection::Perspective { .. } => Footprint { per_distance: pixel_size, least: 0.0 },
            _ => {
                // Parallel rays come from an eye that is very far away.
                eye -= camera.forward().as_dvec3() * cell * 1e9;
                Footprint { per_distance: 0.0, least: pixel_size / cell as f32 }
            }
        };
        Self {
            to_clip: to_clip.as_mat4(),
            eye: to_world.inverse().transform_point3(eye).as_vec3a(),
            scale: (scale / cell).as_vec3a(),
            cell: cell as f32,
            pixel,
            tolerance: pixel.times(pixel_error),
        }
    }

    /// The view for a shadow map: the sun's frustum, with this view's level of detail. If the sun
    /// chose its own triangles, the ground would lie in the shadow of a different mesh of itself.
    /// Only detail that is too fine for the shadow map is left out.
    pub fn seen_by(self, sun: Self) -> Self {
        let least = self.tolerance.least.max(sun.pixel.least / 2.0);
        let tolerance = Footprint { least, ..self.tolerance };
        // Skirts grow by the size of a pixel, and that part must cast no shadow.
        Self { to_clip: sun.to_clip, tolerance, pixel: self.pixel.times(0.0), ..self }
    }
}

/// From map space to the world's axes with the eye at the origin. It is in `f64`, so that ground
/// far from the world's origin does not shake.
pub(super) fn from_eye(to_world: DAffine3, camera: &Camera) -> DMat4 {
    DMat4::from_translation(-camera.position.as_dvec3()) * DMat4::from(to_world)
}
