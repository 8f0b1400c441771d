//! The point of view.

use std::f32::consts::PI;
use std::sync::Once;

use glam::camera::rh::proj::opengl;
use glam::{Mat3, Mat4, Quat, Vec2, Vec3};

use crate::platform::{explanations_on, show_explanation};
use crate::{Frustum, Ray};

/// How a [`Camera`] flattens the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Projection {
    /// Far things look smaller.
    Perspective {
        /// The angle from the bottom of the picture to its top, in radians.
        fov_y: f32,
    },
    /// Things look the same size at any distance.
    Orthographic {
        /// How much of the world fits from the bottom of the picture to its top.
        height: f32,
    },
}

/// A point of view. With no rotation, it looks along -Z with +Y at the top of the picture.
///
/// The default stands at (0, 0, 5) and sees from 0.1 to 1000. Its field of view is 45° across the
/// shorter side of the picture, so a scene also fits an upright phone.
///
/// ```
/// use mini3d::prelude::*;
///
/// let mut camera = Camera { position: Vec3::new(3.0, 2.0, 4.0), ..Default::default() };
/// camera.look_at(Vec3::ZERO);
/// camera.set_size((800, 600)); // each frame: `frame.size()`
///
/// let centre = camera.view_projection().project_point3(Vec3::ZERO);
/// assert!(centre.truncate().length() < 1e-6);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where the eye is.
    #[doc(alias = "eye")]
    pub position: Vec3,
    /// The rotation from the camera's axes to the world's.
    pub rotation: Quat,
    /// The direction that is up in the world, for [`look_at`](Self::look_at) and the controls.
    /// It is +Y by default; maps, scans and CAD files often need +Z.
    pub up: Vec3,
    /// Perspective or orthographic.
    pub lens: Projection,
    /// The picture's width over its height.
    pub aspect: f32,
    /// A picture that is narrower than this aspect shows more above and below, and no less from
    /// left to right. It is 1 in the default camera, and 0 where you gave a field of view.
    pub min_aspect: f32,
    /// The distance at which things begin to show.
    pub near: f32,
    /// The distance at which they end. In perspective it may be infinite.
    pub far: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { min_aspect: 1.0, ..Self::perspective(45_f32.to_radians(), 0.1, 1000.0) }
    }
}

impl Camera {
    /// A camera at (0, 0, 5) that sees `fov_y` radians from bottom to top.
    #[doc(alias = "setPerspective")]
    pub fn perspective(fov_y: f32, near: f32, far: f32) -> Self {
        Self {
            position: Vec3::new(0.0, 0.0, 5.0),
            rotation: Quat::IDENTITY,
            up: Vec3::Y,
            lens: Projection::Perspective { fov_y },
            aspect: 1.0,
            min_aspect: 0.0,
            near,
            far,
        }
    }

    /// A camera at (0, 0, 5) that sees `height` units from bottom to top, at any distance.
    #[doc(alias = "setOrtho")]
    pub fn orthographic(height: f32, near: f32, far: f32) -> Self {
        Self { lens: Projection::Orthographic { height }, ..Self::perspective(0.0, near, far) }
    }

    /// Takes the aspect from the width and height of a frame or render target.
    pub fn set_size(&mut self, (width, height): (u32, u32)) {
        self.aspect = width.max(1) as f32 / height.max(1) as f32;
    }

    /// Rotates towards `target`, and keeps the horizon level.
    #[doc(alias("lookAt", "setLookAt"))]
    pub fn look_at(&mut self, target: Vec3) {
        let Some(back) = (self.position - target).as_dvec3().try_normalize() else {
            return;
        };
        let back = back.as_vec3();
        // Straight up or down, there is no horizon to keep level.
        let right = self.unit_up().cross(back).normalize_or(self.up_rotation() * Vec3::X);
        self.rotation = Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back));
    }

    /// The direction in which it looks.
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// The matrix from the world's coordinates to the camera's.
    #[doc(alias = "viewMatrix")]
    pub fn view(&self) -> Mat4 {
        Mat4::from_quat(self.rotation.conjugate()) * Mat4::from_translation(-self.position)
    }

    /// The matrix from the camera's coordinates to clip space.
    #[doc(alias = "projMatrix")]
    pub fn projection(&self) -> Mat4 {
        if explanations_on() {
            self.warn_of_mistakes();
        }
        let (near, far) = (self.near, self.far);
        let half = self.half_view();
        match self.lens {
            Projection::Perspective { fov_y } => {
                let is_widened = self.widening() > 1.0;
                let fov_y = if is_widened { 2.0 * half.y.atan() } else { fov_y };
                // In units of `far`, because near × far leaves f32 for a galaxy or an atom.
                let mut matrix = opengl::perspective(fov_y, self.aspect, near / far, 1.0);
                if far == f32::INFINITY {
                    matrix.w_axis.z = -2.0 * near;
                    return matrix;
                }
                matrix.w_axis.z *= far;
                // Any multiple gives the same picture, and rasterisers need a `w` of usual size.
                if (1e-6..1e9).contains(&far) { matrix } else { matrix / far }
            }
            Projection::Orthographic { .. } => {
                opengl::orthographic(-half.x, half.x, -half.y, half.y, near, far)
            }
        }
    }

    /// The matrix from the world's coordinates to clip space.
    #[doc(alias = "viewProjMatrix")]
    pub fn view_projection(&self) -> Mat4 {
        self.projection() * self.view()
    }

    /// The volume that the camera sees, to test what is in view.
    pub fn frustum(&self) -> Frustum {
        Frustum::from_precise_matrix(self.projection().as_dmat4() * self.view().as_dmat4())
    }

    /// Where `point` shows in a picture of `size`, with Y down from the top left corner. That may
    /// be outside the picture. A point behind the near plane gives `None`.
    ///
    /// ```
    /// use mini3d::prelude::*;
    ///
    /// let (camera, size) = (Camera::default(), vec2(600.0, 600.0));
    /// assert_eq!(camera.world_to_screen(Vec3::ZERO, size), Some(vec2(300.0, 300.0)));
    /// assert_eq!(camera.world_to_screen(vec3(0.0, 0.0, 9.0), size), None);
    /// ```
    #[doc(alias = "project")]
    pub fn world_to_screen(&self, point: Vec3, size: Vec2) -> Option<Vec2> {
        let in_view = self.rotation.conjugate() * (point - self.position);
        let depth = -in_view.z;
        let half_view = match self.lens {
            Projection::Perspective { .. } => self.half_view() * depth,
            Projection::Orthographic { .. } => self.half_view(),
        };
        let from_centre = in_view.truncate() / half_view * Vec2::new(1.0, -1.0);
        let pixel = (from_centre + 1.0) / 2.0 * size;
        (depth >= self.near && pixel.is_finite()).then_some(pixel)
    }

    /// The ray through `pixel` of a picture of `size`, with Y down from the top left corner, as
    /// [`Input::pointer`](crate::Input::pointer) and [`Input::size`](crate::Input::size) are.
    #[doc(alias("unproject", "pick"))]
    pub fn ray(&self, pixel: Vec2, size: Vec2) -> Ray {
        let from_centre = (pixel / size * 2.0 - 1.0) * Vec2::new(1.0, -1.0);
        let aside = self.rotation * (from_centre * self.half_view()).extend(0.0);
        match self.lens {
            Projection::Perspective { .. } => Ray {
                origin: self.position,
                direction: (self.forward() + aside).normalize_or_zero(),
            },
            Projection::Orthographic { .. } => {
                // With a negative `near`, things behind the camera show too.
                let behind = self.forward() * self.near.min(0.0);
                Ray { origin: self.position + aside + behind, direction: self.forward() }
            }
        }
    }

    /// Half the width and height of what is seen at a distance of 1.
    pub(super) fn half_view(&self) -> Vec2 {
        let half_height = match self.lens {
            Projection::Perspective { fov_y } => (fov_y / 2.0).tan(),
            Projection::Orthographic { height } => height / 2.0,
        };
        Vec2::new(self.aspect, 1.0) * half_height * self.widening()
    }

    /// Reports each kind of mistake once in the life of the program.
    fn warn_of_mistakes(&self) {
        static REPORTED: [Once; 2] = [Once::new(), Once::new()];
        for (reported, mistake) in REPORTED.iter().zip([Self::fov_mistake, Self::depth_mistake]) {
            if !reported.is_completed()
                && let Some(message) = mistake(self)
            {
                reported.call_once(|| show_explanation(&message));
            }
        }
    }

    fn fov_mistake(&self) -> Option<String> {
        match self.lens {
            Projection::Perspective { fov_y } if fov_y >= PI => Some(format!(
                "[fov-degrees] The camera's field of view is {fov_y} radians, and it must be less \
                 than π. If that is in degrees, write `{fov_y}_f32.to_radians()`."
            )),
            _ => None,
        }
    }

    fn depth_mistake(&self) -> Option<String> {
        let Self { near, far, .. } = *self;
        let (is_valid, remedy) = match self.lens {
            Projection::Perspective { .. } => (
                0.0 < near && near < far,
                "In perspective, `near` must be above 0 and below `far`; try 0.1 and 1000.",
            ),
            Projection::Orthographic { .. } => (
                near != far && (far - near).is_finite(),
                "They must be finite and differ, with the scene between them.",
            ),
        };
        (!is_valid).then(|| {
            format!("[near-far] The camera's `near` is {near} and its `far` is {far}. {remedy}")
        })
    }

    /// The factor by which `min_aspect` widens the view.
    pub(super) fn widening(&self) -> f32 {
        (self.min_aspect / self.aspect).max(1.0)
    }

    pub(super) fn unit_up(&self) -> Vec3 {
        self.up.normalize_or(Vec3::Y)
    }

    /// The rotation of a camera that looks at the horizon, with yaw and pitch of zero.
    pub(super) fn up_rotation(&self) -> Quat {
        Quat::from_rotation_arc(Vec3::Y, self.unit_up())
    }
}
