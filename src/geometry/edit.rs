//! Measuring and moving a geometry.

use glam::{DMat3, Mat3, Mat4, Vec3};

use super::bounds::Bounds;
use super::data::{Geometry, Primitive};
use super::math::cofactors;

impl Geometry {
    /// The bounding box of the positions. Those that are NaN or infinite are left out.
    pub fn bounds(&self) -> Bounds {
        Bounds::from_points(self.positions.iter().copied())
    }

    /// Applies an affine transform to positions, normals and tangents.
    ///
    /// A mirroring matrix also reverses the winding, so that triangles still face outwards. Strips
    /// and fans then become an indexed list of triangles.
    pub fn transform(&mut self, matrix: Mat4) {
        // This is in f64 because the determinant of a very large or small scale is out of f32's
        // range.
        let linear = Mat3::from_mat4(matrix).as_dmat3();
        let is_mirroring = linear.determinant() < 0.0;
        let normal_matrix = cofactors(linear);
        let transform_direction = |matrix: DMat3, direction: Vec3| {
            (matrix * direction.as_dvec3()).normalize_or(direction.as_dvec3()).as_vec3()
        };

        for position in &mut self.positions {
            *position = matrix.transform_point3(*position);
        }
        for normal in &mut self.normals {
            *normal = transform_direction(normal_matrix, *normal);
        }
        for tangent in &mut self.tangents {
            let sign = if is_mirroring { -tangent.w } else { tangent.w };
            *tangent = transform_direction(linear, tangent.truncate()).extend(sign);
        }
        if is_mirroring && self.is_surface() {
            let reversed = self.triangle_indices().flat_map(|[a, b, c]| [a, c, b]).collect();
            self.set_indices(Primitive::Triangles, reversed);
        }
    }

    /// Moves the geometry so that the centre of its bounds is at the origin.
    pub fn center(&mut self) {
        let center = self.bounds().center();
        for position in &mut self.positions {
            *position -= center;
        }
    }

    /// Centres the geometry and scales it uniformly, so that the longest side of its bounds is
    /// `size`.
    pub fn fit(&mut self, size: f32) {
        // Centring first keeps the precision of a small shape that is far from the origin.
        self.center();
        self.transform(self.bounds().fit_matrix(size));
    }
}
