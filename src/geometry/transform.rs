//! Where a thing is, how it is rotated and how big it is.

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
    /// Where the origin ends up.
    #[doc(alias = "translation")]
    pub position: Vec3,
    /// The rotation about the origin.
    pub rotation: Quat,
    /// The factor along each axis. A negative one mirrors.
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

    /// The model matrix, from the thing's own coordinates to the world's.
    #[doc(alias = "modelMatrix")]
    pub fn matrix(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }

    /// The matrix that takes normals to the world. Normalize what it gives.
    ///
    /// It points as the inverse transpose does, and also exists when an axis is scaled to zero.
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

/// `matrix` without its translation, scaled evenly so that its longest axis is 1, which keeps the
/// products of its entries within `f32` at any scale.
pub(crate) fn unit_axes(matrix: Mat4) -> Mat3 {
    let axes = Mat3::from_mat4(matrix).as_dmat3();
    let lengths = [axes.x_axis, axes.y_axis, axes.z_axis].map(|axis| axis.length());
    (axes / lengths.into_iter().fold(f64::MIN_POSITIVE, f64::max)).as_mat3()
}

/// The matrix for the normals of a shape that `matrix` transforms.
pub(crate) fn normal_matrix(matrix: Mat4) -> Mat3 {
    cofactors(unit_axes(matrix).as_dmat3()).as_mat3()
}
