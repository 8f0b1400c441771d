//! Measuring and moving a geometry.

use glam::{DMat3, Mat3, Mat4, Vec3};

use super::bounds::Bounds;
use super::data::{Geometry, Primitive};
use super::math::cofactors;

impl Geometry {
    /// The box around the positions.
    pub fn bounds(&self) -> Bounds {
        Bounds::from_points(self.positions.iter().copied())
    }

    /// Applies an affine transform to positions, normals and tangents.
    /// A mirroring matrix also reverses the winding, so that triangles still face outwards.
    pub fn transform(&mut self, matrix: Mat4) {
        // In f64, because the determinant of a very large or small scale is out of f32's range.
        let linear = Mat3::from_mat4(matrix).as_dmat3();
        let handedness = if linear.determinant() < 0.0 { -1.0 } else { 1.0 };
        let cofactors = cofactors(linear);
        let transform_direction = |matrix: DMat3, direction: Vec3| {
            (matrix * direction.as_dvec3()).normalize_or(direction.as_dvec3()).as_vec3()
        };

        for position in &mut self.positions {
            *position = matrix.transform_point3(*position);
        }
        for normal in &mut self.normals {
            *normal = transform_direction(cofactors, *normal);
        }
        for tangent in &mut self.tangents {
            *tangent = transform_direction(linear, tangent.truncate())
                .extend(tangent.w * handedness as f32);
        }
        if handedness < 0.0 && self.is_surface() {
            let reversed = self.triangle_indices().flat_map(|[a, b, c]| [a, c, b]).collect();
            self.set_list(Primitive::Triangles, reversed);
        }
    }

    /// Moves the centre of the bounds to the origin.
    pub fn center(&mut self) {
        let center = self.bounds().center();
        for position in &mut self.positions {
            *position -= center;
        }
    }

    /// Centres the geometry and scales it evenly, so that the longest side of its bounds is `size`.
    pub fn fit(&mut self, size: f32) {
        // Centring first keeps the digits of a small shape that is far from the origin.
        self.center();
        self.transform(self.bounds().fit_matrix(size));
    }
}
