//! Rays, and where they hit planes, spheres, boxes and triangles.

use glam::{DVec3, Mat4, Vec3};

use super::bounds::Bounds;
use super::data::Geometry;

/// How far outside a triangle a hit still counts, as a share of its size. This keeps a ray from
/// slipping between two neighbours.
const EDGE_TOLERANCE: f64 = 1e-9;

/// A line that starts somewhere and goes on for ever. [`Camera::ray`](crate::Camera::ray) gives
/// the one under the pointer.
///
/// ```
/// use mini3d::prelude::*;
///
/// let ray = Ray { origin: vec3(0.0, 5.0, 0.0), direction: Vec3::NEG_Y };
/// let cube = Geometry::cube(2.0);
/// assert_eq!(cube.bounds().hit(ray), Some(4.0));
/// assert_eq!(cube.hit(ray).map(|hit| hit.normal), Some(Vec3::Y));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "Raycaster")]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Its direction, usually a unit vector. Distances along the ray are multiples of it.
    pub direction: Vec3,
}

/// Where a ray meets a [`Geometry`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GeometryHit {
    /// How far along the ray it is.
    pub distance: f32,
    /// The point, in the geometry's coordinates.
    pub point: Vec3,
    /// The unit normal of the triangle's front.
    pub normal: Vec3,
    /// The number of the triangle, counted from 0.
    pub triangle: usize,
    /// The triangle's vertices, as indices into the attributes.
    pub vertices: [u32; 3],
    /// The share that each of `vertices` has in the point: its barycentric coordinates.
    pub weights: Vec3,
}

impl Ray {
    /// The point `distance` along the ray.
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// The ray after an affine transform. To test a placed object, pass the inverse of its model
    /// matrix. The direction is scaled too, so a distance along one ray holds for the other.
    #[must_use]
    pub fn transformed(&self, matrix: Mat4) -> Self {
        Self {
            origin: matrix.transform_point3(self.origin),
            direction: matrix.transform_vector3(self.direction),
        }
    }

    /// The distance to either side of the plane through `point` with this `normal`.
    #[doc(alias = "intersectPlane")]
    pub fn hit_plane(&self, point: Vec3, normal: Vec3) -> Option<f32> {
        let distance = (point - self.origin).dot(normal) / self.direction.dot(normal);
        (0.0..f32::INFINITY).contains(&distance).then_some(distance)
    }

    /// The distance at which the ray enters a sphere, or 0 if it starts inside.
    #[doc(alias = "intersectSphere")]
    pub fn hit_sphere(&self, center: Vec3, radius: f32) -> Option<f32> {
        let direction = self.direction.as_dvec3();
        let to_center = center.as_dvec3() - self.origin.as_dvec3();
        let closest = to_center.dot(direction) / direction.length_squared();
        let miss_squared = to_center.distance_squared(direction * closest);
        // This is NaN if the ray passes by, which fails the comparison below.
        let half_chord = (f64::from(radius).powi(2) - miss_squared).sqrt() / direction.length();
        (closest + half_chord >= 0.0).then(|| (closest - half_chord).max(0.0) as f32)
    }

    /// The distance to either side of a triangle, and the barycentric coordinates of the point.
    /// This is Möller and Trumbore's method.
    fn hit_triangle(&self, [a, b, c]: [DVec3; 3]) -> Option<(f64, DVec3)> {
        let direction = self.direction.as_dvec3();
        let (ab, ac) = (b - a, c - a);
        let from_a = self.origin.as_dvec3() - a;
        let across_ac = direction.cross(ac);
        let across_ab = from_a.cross(ab);
        let scale = ab.dot(across_ac).recip();

        let weight_b = from_a.dot(across_ac) * scale;
        let weight_c = direction.dot(across_ab) * scale;
        let weights = DVec3::new(1.0 - weight_b - weight_c, weight_b, weight_c);
        let distance = ac.dot(across_ab) * scale;
        let is_inside = weights.cmpge(DVec3::splat(-EDGE_TOLERANCE)).all();
        (is_inside && distance >= 0.0).then_some((distance, weights))
    }
}

impl Bounds {
    /// The distance at which `ray` enters the box, or 0 if it starts inside.
    #[doc(alias = "intersectBox")]
    pub fn hit(self, ray: Ray) -> Option<f32> {
        if self.is_empty() || !ray.origin.is_finite() || !ray.direction.is_finite() {
            return None;
        }
        // The slab method: the ray must be between the two faces of every axis at once.
        let (mut enters, mut leaves) = (0.0_f32, f32::INFINITY);
        for axis in 0..3 {
            let (origin, direction) = (ray.origin[axis], ray.direction[axis]);
            if direction != 0.0 {
                let to_min = (self.min[axis] - origin) / direction;
                let to_max = (self.max[axis] - origin) / direction;
                enters = enters.max(to_min.min(to_max));
                leaves = leaves.min(to_min.max(to_max));
            } else if origin < self.min[axis] || origin > self.max[axis] {
                return None;
            }
        }
        (enters <= leaves).then_some(enters)
    }
}

impl Geometry {
    /// Where `ray` first meets either side of a triangle. It tests every triangle, so among many
    /// objects try [`Bounds::hit`] first.
    #[doc(alias("raycast", "intersectObject", "pick"))]
    pub fn hit(&self, ray: Ray) -> Option<GeometryHit> {
        let triangles = self.triangle_indices().enumerate();
        let hits =
            triangles.filter_map(|(number, vertices)| self.hit_triangle(ray, number, vertices));
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// Where `ray` meets one triangle, which has this number and these vertices.
    pub(crate) fn hit_triangle(
        &self,
        ray: Ray,
        triangle: usize,
        vertices: [u32; 3],
    ) -> Option<GeometryHit> {
        let position = |vertex: u32| self.positions.get(vertex as usize).map(|it| it.as_dvec3());
        let [a, b, c] = [position(vertices[0])?, position(vertices[1])?, position(vertices[2])?];
        let (distance, weights) = ray.hit_triangle([a, b, c])?;
        Some(GeometryHit {
            distance: distance as f32,
            point: (a * weights.x + b * weights.y + c * weights.z).as_vec3(),
            normal: (b - a).cross(c - a).try_normalize()?.as_vec3(),
            triangle,
            vertices,
            weights: weights.as_vec3(),
        })
    }
}
