//! Vector arithmetic that `glam` lacks.

use std::f32::consts::PI;

use glam::{DMat3, Vec3A};

/// A unit vector, unless `vector` is too short or not finite. Unlike `glam`, which multiplies by
/// the reciprocal of the length, this divides, and so gives exactly 1 along an axis.
#[inline(always)]
pub(super) fn try_normalize(vector: Vec3A) -> Option<Vec3A> {
    let length = vector.length();
    (1e-15..f32::INFINITY).contains(&length).then(|| vector / length)
}

/// Three arc cosines at once, far faster than `f32::acos`. This is formula 4.4.45 of Abramowitz and
/// Stegun. Its error is below 1e-4 radians. The angles serve as weights, so the cosines are
/// clamped to keep them above zero.
#[inline(always)]
pub(super) fn acos(cosines: Vec3A) -> Vec3A {
    let x = cosines.abs().min(Vec3A::splat(1.0 - f32::EPSILON));
    let series = ((x * -0.018_729_3 + 0.074_261) * x - 0.212_114_4) * x + 1.570_728_8;
    let acute = series * (1.0 - x).sqrt();
    Vec3A::select(cosines.cmplt(Vec3A::ZERO), PI - acute, acute)
}

/// The cofactor matrix, negated if `linear` mirrors. It transforms normals: it is the inverse
/// transpose times a positive factor, but it also exists when an axis is scaled to zero.
pub(super) fn cofactors(linear: DMat3) -> DMat3 {
    let (x, y, z) = (linear.x_axis, linear.y_axis, linear.z_axis);
    let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
    if linear.determinant() < 0.0 { -cofactors } else { cofactors }
}
