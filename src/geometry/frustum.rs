//! Frustum culling.

use glam::{DMat4, DVec4, Mat4, Vec3};

use super::bounds::Bounds;

/// The volume that a camera sees, bounded by six planes. Use it to skip objects that are out of
/// view.
///
/// The tests for boxes and spheres are conservative. They never reject one that is in view, but may
/// accept one that lies just outside an edge or a corner of the volume.
///
/// ```
/// use mini3d::prelude::*;
///
/// let frustum = Camera::default().frustum();
/// assert!(frustum.intersects(Geometry::cube(1.0).bounds()));
/// assert!(!frustum.contains(vec3(0.0, 0.0, 9.0)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "culling")]
pub struct Frustum {
    /// Each is a unit normal that points inwards, and an offset.
    planes: [DVec4; 6],
}

impl Frustum {
    /// The volume that `matrix` maps onto the visible part of clip space. A view-projection matrix
    /// gives it in world space, and a model-view-projection matrix in model space.
    pub fn from_matrix(matrix: Mat4) -> Self {
        Self::from_precise_matrix(matrix.as_dmat4())
    }

    /// Extracts the planes by Gribb and Hartmann's method. The far plane is a difference of nearly
    /// equal rows, so this needs `f64`.
    pub(crate) fn from_precise_matrix(matrix: DMat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| matrix.row(row));
        let planes = [w + x, w - x, w + y, w - y, w + z, w - z].map(|plane| {
            let length = plane.truncate().length();
            // A far plane at infinity has no normal, and everything is inside it.
            if length > 0.0 { plane / length } else { DVec4::W }
        });
        Self { planes }
    }

    /// Whether `point` is in view.
    pub fn contains(&self, point: Vec3) -> bool {
        self.intersects_sphere(point, 0.0)
    }

    /// Whether any part of a box may be in view.
    #[doc(alias = "intersectsBox")]
    pub fn intersects(&self, bounds: Bounds) -> bool {
        let min = bounds.min.extend(1.0).as_dvec4();
        let max = bounds.max.extend(1.0).as_dvec4();
        let is_outside = |plane: &DVec4| {
            let innermost_corner = DVec4::select(plane.cmpgt(DVec4::ZERO), max, min);
            plane.dot(innermost_corner) < 0.0
        };
        !bounds.is_empty() && !self.planes.iter().any(is_outside)
    }

    /// Whether any part of a sphere may be in view.
    pub fn intersects_sphere(&self, center: Vec3, radius: f32) -> bool {
        let center = center.extend(1.0).as_dvec4();
        self.planes.iter().all(|plane| plane.dot(center) >= -f64::from(radius))
    }
}
