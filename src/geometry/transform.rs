//! An object's position, rotation and scale.

use glam::{Mat3, Mat4, Quat, Vec3};

use super::math::cofactors;

/// A scale, then a rotation, then a translation. The default changes nothing.
///
/// ```
/// use mini3d::prelude::*;
///
/// let transform = Transform { position: Vec3::Y, scale: Vec3::splat(2.0), ..Default::default() };
/// assert_eq!(transform.matrix().transform_point3(Vec3::X), Vec3::new(2.0, 1.0, 0.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// The translation, which is where the object's origin ends up.
    #[doc(alias = "translation")]
    pub position: Vec3,
    /// The rotation about the origin.
    pub rotation: Quat,
    /// The scale factor along each axis. A negative one mirrors.
    pub scale: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Transform {
    /// The transform that changes nothing.
    pub const IDENTITY: Self = Self::at(Vec3::ZERO);

    /// A translation to `position`.
    pub const fn at(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    /// The model matrix, from the object's own coordinates to world space.
    #[doc(alias = "modelMatrix")]
    pub fn matrix(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }

    /// The matrix that transforms normals to world space. It changes their length, so normalise
    /// them afterwards.
    ///
    /// It gives the same directions as the inverse transpose of the model matrix, but it also
    /// exists when an axis is scaled to zero.
    #[doc(alias("normalMatrix", "setInverseOf"))]
    pub fn normal_matrix(&self) -> Mat3 {
        normal_matrix(self.matrix())
    }
}

impl From<Transform> for Mat4 {
    fn from(transform: Transform) -> Self {
        transform.matrix()
    }
}

/// The matrix for the normals of a shape that `matrix` transforms.
pub(crate) fn normal_matrix(matrix: Mat4) -> Mat3 {
    let linear = Mat3::from_mat4(matrix).as_dmat3();
    // Scaling the longest axis to 1 keeps the cofactors within the range of `f32` at any scale.
    let lengths = [linear.x_axis, linear.y_axis, linear.z_axis].map(|axis| axis.length());
    let longest = lengths.into_iter().fold(f64::MIN_POSITIVE, f64::max);
    cofactors(linear / longest).as_mat3()
}
