//! Axis-aligned boxes.

use glam::{Mat4, Vec3};

/// The axis-aligned box around some points. The default is [`Bounds::EMPTY`].
///
/// ```
/// use mini3d::prelude::*;
///
/// let bounds = Bounds::from_points([Vec3::ZERO, Vec3::new(2.0, 4.0, 6.0)]);
/// assert_eq!(bounds.center(), Vec3::new(1.0, 2.0, 3.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "AABB")]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Default for Bounds {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Bounds {
    /// The box around nothing. Its centre and size are zero.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The box around those of `points` that are finite.
    pub fn from_points(points: impl IntoIterator<Item = Vec3>) -> Self {
        points
            .into_iter()
            .filter(|point| point.is_finite())
            .fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    /// The box around both boxes.
    #[must_use]
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether the box holds no point at all.
    pub fn is_empty(self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// The middle of the box.
    pub fn center(self) -> Vec3 {
        if self.is_empty() { Vec3::ZERO } else { self.min * 0.5 + self.max * 0.5 }
    }

    /// The lengths of the sides.
    pub fn size(self) -> Vec3 {
        if self.is_empty() { Vec3::ZERO } else { self.max - self.min }
    }

    /// The distance from the centre to a corner.
    pub fn radius(self) -> f32 {
        (self.size().as_dvec3().length() * 0.5) as f32
    }

    /// The box around this one after an affine transform.
    #[must_use]
    pub fn transformed(self, matrix: Mat4) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        // Arvo's method: each axis adds whichever of its two ends lies lower, or higher.
        let (mut min, mut max) = (matrix.w_axis, matrix.w_axis);
        for axis in 0..3 {
            let (a, b) = (matrix.col(axis) * self.min[axis], matrix.col(axis) * self.max[axis]);
            min += a.min(b);
            max += a.max(b);
        }
        let bounds = Self { min: min.truncate(), max: max.truncate() };
        if bounds.min.is_finite() && bounds.max.is_finite() { bounds } else { Self::EMPTY }
    }

    /// The transform that centres the box on the origin and scales it evenly, so that its
    /// longest side is `size`. A box with no extent is only centred.
    pub fn fit_matrix(self, size: f32) -> Mat4 {
        let scale = size / self.size().max_element();
        let scale = if scale.is_finite() { scale } else { 1.0 };
        Mat4::from_scale(Vec3::splat(scale)) * Mat4::from_translation(-self.center())
    }
}
