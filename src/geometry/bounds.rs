//! Axis-aligned bounding boxes.

use glam::{BVec3, Mat4, Vec3};

/// An axis-aligned bounding box. The default is [`Bounds::EMPTY`].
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
    /// The corner with the lowest x, y and z.
    pub min: Vec3,
    /// The corner with the highest x, y and z.
    pub max: Vec3,
}

impl Default for Bounds {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Bounds {
    /// The box that contains no point. Its centre and size are zero.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The smallest box that contains `points`. Those that are NaN or infinite are left out.
    pub fn from_points(points: impl IntoIterator<Item = Vec3>) -> Self {
        points
            .into_iter()
            .filter(|point| point.is_finite())
            .fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    /// The smallest box that contains both boxes.
    #[must_use]
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether the box contains no point. A box around a single point is not empty.
    pub fn is_empty(self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// The centre of the box.
    pub fn center(self) -> Vec3 {
        if self.is_empty() { Vec3::ZERO } else { self.min * 0.5 + self.max * 0.5 }
    }

    /// The lengths of the sides along x, y and z.
    pub fn size(self) -> Vec3 {
        if self.is_empty() { Vec3::ZERO } else { self.max - self.min }
    }

    /// The distance from the centre to a corner.
    pub fn radius(self) -> f32 {
        (self.size().as_dvec3().length() * 0.5) as f32
    }

    /// The eight corners. Those of [`EMPTY`](Self::EMPTY) are infinite.
    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|i| {
            let is_high = BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0);
            Vec3::select(is_high, self.max, self.min)
        })
    }

    /// The axis-aligned box that contains this one after an affine transform. It is empty if the
    /// result is not finite.
    #[must_use]
    pub fn transformed(self, matrix: Mat4) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        // This is Arvo's method. Each axis contributes the lower of its two transformed ends to
        // `min`, and the higher to `max`.
        let (mut min, mut max) = (matrix.w_axis, matrix.w_axis);
        for axis in 0..3 {
            let (a, b) = (matrix.col(axis) * self.min[axis], matrix.col(axis) * self.max[axis]);
            min += a.min(b);
            max += a.max(b);
        }
        let bounds = Self { min: min.truncate(), max: max.truncate() };
        if bounds.min.is_finite() && bounds.max.is_finite() { bounds } else { Self::EMPTY }
    }

    /// The transform that centres the box on the origin and scales it uniformly, so that its
    /// longest side is `size`. A box with no extent is only centred.
    pub fn fit_matrix(self, size: f32) -> Mat4 {
        let scale = size / self.size().max_element();
        let scale = if scale.is_finite() { scale } else { 1.0 };
        Mat4::from_scale(Vec3::splat(scale)) * Mat4::from_translation(-self.center())
    }
}
