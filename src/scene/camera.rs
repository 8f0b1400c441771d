//! The camera, with its view and projection matrices.

use std::f32::consts::PI;
use std::sync::Once;

use glam::camera::rh::proj::opengl;
use glam::{Mat3, Mat4, Quat, Vec2, Vec3};

use crate::platform::{explanations_on, show_explanation};
use crate::{Frustum, Ray};

/// Y points up in normalised device coordinates (NDC), and down in pixels.
const FLIP_Y: Vec2 = Vec2::new(1.0, -1.0);

/// How a [`Camera`] projects the world onto the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Projection {
    /// Distant objects look smaller.
    Perspective {
        /// The vertical field of view, in radians. It must be less than π.
        fov_y: f32,
    },
    /// Objects look the same size at any distance.
    Orthographic {
        /// The height of the view, in world units.
        height: f32,
    },
}

/// A point of view. With no rotation, it looks along -Z with +Y at the top of the picture.
///
/// The default camera is at (0, 0, 5), with its near plane at 0.1 and its far plane at 1000. Its
/// field of view is 45° across the shorter side of the picture, so a scene also fits a phone that
/// is held upright.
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
    /// The camera's position in world space.
    #[doc(alias = "eye")]
    pub position: Vec3,
    /// The rotation from the camera's axes to the world's.
    pub rotation: Quat,
    /// The direction that is up in the world, for [`look_at`](Self::look_at) and the controls.
    /// It is +Y by default; maps, scans and CAD files often need +Z.
    pub up: Vec3,
    /// Perspective or orthographic.
    pub lens: Projection,
    /// The aspect ratio: the picture's width divided by its height.
    pub aspect: f32,
    /// If `aspect` is less than this, the horizontal view stays as it is at this aspect ratio, and
    /// the vertical view grows instead. It is 1 in the default camera.
    /// [`perspective`](Self::perspective) and [`orthographic`](Self::orthographic) set it to 0, so
    /// the vertical view never changes.
    pub min_aspect: f32,
    /// The distance to the near plane. Anything closer is clipped.
    /// In perspective it must be above 0.
    pub near: f32,
    /// The distance to the far plane. Anything further is clipped. In perspective it may be
    /// infinite.
    pub far: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { min_aspect: 1.0, ..Self::perspective(45_f32.to_radians(), 0.1, 1000.0) }
    }
}

impl Camera {
    /// A perspective camera at (0, 0, 5), with a vertical field of view of `fov_y` radians.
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

    /// An orthographic camera at (0, 0, 5), whose view is `height` world units high.
    #[doc(alias = "setOrtho")]
    pub fn orthographic(height: f32, near: f32, far: f32) -> Self {
        Self { lens: Projection::Orthographic { height }, ..Self::perspective(0.0, near, far) }
    }

    /// Sets the aspect ratio from the width and height of a frame or render target.
    pub fn set_size(&mut self, (width, height): (u32, u32)) {
        self.aspect = width.max(1) as f32 / height.max(1) as f32;
    }

    /// Rotates the camera to face `target`, with the horizon level. It does nothing if `target` is
    /// the camera's own position.
    #[doc(alias("lookAt", "setLookAt"))]
    pub fn look_at(&mut self, target: Vec3) {
        let Some(back) = (self.position - target).as_dvec3().try_normalize() else {
            return;
        };
        let back = back.as_vec3();
        // Looking straight up or down, the cross product is zero and there is no horizon.
        let right = self.unit_up().cross(back).normalize_or(self.up_rotation() * Vec3::X);
        self.rotation = Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back));
    }

    /// The unit direction in which the camera looks.
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// The view matrix, from world space to the camera's space.
    #[doc(alias = "viewMatrix")]
    pub fn view(&self) -> Mat4 {
        Mat4::from_quat(self.rotation.conjugate()) * Mat4::from_translation(-self.position)
    }

    /// The projection matrix, from the camera's space to clip space.
    #[doc(alias = "projMatrix")]
    pub fn projection(&self) -> Mat4 {
        if explanations_on() {
            self.warn_of_mistakes();
        }
        match self.lens {
            Projection::Perspective { fov_y } => self.perspective_matrix(fov_y),
            Projection::Orthographic { .. } => {
                let half = self.half_view();
                opengl::orthographic(-half.x, half.x, -half.y, half.y, self.near, self.far)
            }
        }
    }

    fn perspective_matrix(&self, mut fov_y: f32) -> Mat4 {
        let Self { near, far, .. } = *self;
        if self.widening() > 1.0 {
            fov_y = 2.0 * self.half_view().y.atan();
        }
        // The usual formula has the product near × far, which leaves the range of `f32` at extreme
        // scales. So the matrix is made for a far plane at 1, and then scaled.
        let mut matrix = opengl::perspective(fov_y, self.aspect, near / far, 1.0);
        if far == f32::INFINITY {
            matrix.w_axis.z = -2.0 * near;
            return matrix;
        }
        matrix.w_axis.z *= far;
        // Any multiple of the matrix gives the same picture, and rasterisers need a moderate `w`.
        if (1e-6..1e9).contains(&far) { matrix } else { matrix / far }
    }

    /// The projection matrix times the view matrix, from world space to clip space.
    #[doc(alias = "viewProjMatrix")]
    pub fn view_projection(&self) -> Mat4 {
        self.projection() * self.view()
    }

    /// The volume that the camera sees, to test what is in view.
    pub fn frustum(&self) -> Frustum {
        Frustum::from_precise_matrix(self.projection().as_dmat4() * self.view().as_dmat4())
    }

    /// The pixel at which `point` appears in a picture of `size`, with Y down from the top left
    /// corner. It may be outside the picture. A point on the camera's side of the near plane gives
    /// `None`.
    ///
    /// ```
    /// use mini3d::prelude::*;
    ///
    /// let camera = Camera::default();
    /// let size = vec2(600.0, 600.0);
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
        let ndc = in_view.truncate() / half_view;
        let pixel = (ndc * FLIP_Y + 1.0) / 2.0 * size;
        (depth >= self.near && pixel.is_finite()).then_some(pixel)
    }

    /// The ray through `pixel` of a picture of `size`, with Y down from the top left corner. For
    /// picking, pass [`Input::pointer`](crate::Input::pointer) and
    /// [`Input::size`](crate::Input::size).
    #[doc(alias("unproject", "pick"))]
    pub fn ray(&self, pixel: Vec2, size: Vec2) -> Ray {
        let ndc = (pixel / size * 2.0 - 1.0) * FLIP_Y;
        let offset = self.rotation * (ndc * self.half_view()).extend(0.0);
        match self.lens {
            Projection::Perspective { .. } => Ray {
                origin: self.position,
                direction: (self.forward() + offset).normalize_or_zero(),
            },
            Projection::Orthographic { .. } => {
                // With a negative `near`, objects behind the camera are visible too.
                let behind = self.forward() * self.near.min(0.0);
                Ray { origin: self.position + offset + behind, direction: self.forward() }
            }
        }
    }

    /// Half the width and height of the view, in world units. In perspective, that is at a distance
    /// of 1.
    pub(super) fn half_view(&self) -> Vec2 {
        let half_height = match self.lens {
            Projection::Perspective { fov_y } => (fov_y / 2.0).tan(),
            Projection::Orthographic { height } => height / 2.0,
        };
        Vec2::new(self.aspect, 1.0) * half_height * self.widening()
    }

    /// Reports each kind of mistake once in the life of the program.
    fn warn_of_mistakes(&self) {
        static FOV_REPORTED: Once = Once::new();
        static DEPTH_REPORTED: Once = Once::new();
        if !FOV_REPORTED.is_completed()
            && let Some(message) = self.fov_mistake()
        {
            FOV_REPORTED.call_once(|| show_explanation(&message));
        }
        if !DEPTH_REPORTED.is_completed()
            && let Some(message) = self.depth_mistake()
        {
            DEPTH_REPORTED.call_once(|| show_explanation(&message));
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

    /// The factor by which `min_aspect` enlarges the view.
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
