//! The point of view.

use glam::camera::rh::proj::opengl;
use glam::{Mat3, Mat4, Quat, Vec2, Vec3};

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

/// A point of view. Unturned, it looks along -Z with +Y up.
///
/// The default stands at (0, 0, 5) and sees 45°, from 0.1 to 1000.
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
    /// Which way it is turned.
    pub rotation: Quat,
    /// Perspective or orthographic.
    pub lens: Projection,
    /// The picture's width over its height.
    pub aspect: f32,
    /// The distance at which things begin to show.
    pub near: f32,
    /// The distance at which they end.
    pub far: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self::perspective(45_f32.to_radians(), 0.1, 1000.0)
    }
}

impl Camera {
    /// A camera at (0, 0, 5) that sees `fov_y` radians from bottom to top.
    #[doc(alias = "setPerspective")]
    pub fn perspective(fov_y: f32, near: f32, far: f32) -> Self {
        Self {
            position: Vec3::new(0.0, 0.0, 5.0),
            rotation: Quat::IDENTITY,
            lens: Projection::Perspective { fov_y },
            aspect: 1.0,
            near,
            far,
        }
    }

    /// A camera at (0, 0, 5) that sees `height` units from bottom to top, at any distance.
    #[doc(alias = "setOrtho")]
    pub fn orthographic(height: f32, near: f32, far: f32) -> Self {
        Self { lens: Projection::Orthographic { height }, near, far, ..Self::default() }
    }

    /// Takes the aspect from the width and height of a frame or render target.
    pub fn set_size(&mut self, (width, height): (u32, u32)) {
        self.aspect = width.max(1) as f32 / height.max(1) as f32;
    }

    /// Turns towards `target`, keeping +Y up. Looking straight down, -Z is up.
    #[doc(alias("lookAt", "setLookAt"))]
    pub fn look_at(&mut self, target: Vec3) {
        let Some(back) = (self.position - target).as_dvec3().try_normalize() else {
            return;
        };
        let back = back.as_vec3();
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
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
        let (near, far) = (self.near, self.far);
        let half = self.half_view();
        match self.lens {
            Projection::Perspective { fov_y } => {
                // In units of `far`, because near × far leaves f32 for a galaxy or an atom.
                let mut matrix = opengl::perspective(fov_y, self.aspect, near / far, 1.0);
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
                Ray { origin: self.position + aside, direction: self.forward() }
            }
        }
    }

    /// Half the width and height of what is seen at a distance of 1.
    pub(super) fn half_view(&self) -> Vec2 {
        let half_height = match self.lens {
            Projection::Perspective { fov_y } => (fov_y / 2.0).tan(),
            Projection::Orthographic { height } => height / 2.0,
        };
        Vec2::new(self.aspect, 1.0) * half_height
    }
}

/// A line that starts somewhere and goes on for ever.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Which way it goes, as a unit vector.
    pub direction: Vec3,
}

impl Ray {
    /// The point `distance` along the ray.
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }
}
