//! Ray casting against planes, spheres, boxes and triangles.

use glam::{DVec3, Mat4, Vec3};

use super::bounds::Bounds;
use super::data::Geometry;

/// How far outside a triangle a hit still counts, in barycentric coordinates. This keeps a ray from
/// slipping between two neighbours.
const EDGE_TOLERANCE: f64 = 1e-9;

/// A half-line from an origin in one direction. [`Camera::ray`](crate::Camera::ray) gives the one
/// under the pointer, for picking.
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
    /// The point at which it starts.
    pub origin: Vec3,
    /// Its direction, usually a unit vector. Distances along the ray are in units of its length.
    pub direction: Vec3,
}

/// Where a ray meets a [`Geometry`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GeometryHit {
    /// The distance along the ray.
    pub distance: f32,
    /// The point, in the geometry's coordinates.
    pub point: Vec3,
    /// The triangle's unit normal, on the side from which it is counter-clockwise.
    pub normal: Vec3,
    /// The index of the triangle, counted from 0.
    pub triangle: usize,
    /// The triangle's vertices, as indices into the attributes.
    pub vertices: [u32; 3],
    /// The barycentric coordinates of the point: one weight for each of `vertices`, to interpolate
    /// their attributes.
    pub weights: Vec3,
}

impl Ray {
    /// The point `distance` along the ray.
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// The ray after an affine transform. To test an object in its own coordinates, pass the
    /// inverse of its model matrix. The direction is scaled too, so distances stay the same.
    #[must_use]
    pub fn transformed(&self, matrix: Mat4) -> Self {
        Self {
            origin: matrix.transform_point3(self.origin),
            direction: matrix.transform_vector3(self.direction),
        }
    }

    /// The distance to the plane through `point` with this `normal`, from either side. It is `None`
    /// if the ray is parallel to the plane or points away from it.
    #[doc(alias = "intersectPlane")]
    pub fn hit_plane(&self, point: Vec3, normal: Vec3) -> Option<f32> {
        let distance = (point - self.origin).dot(normal) / self.direction.dot(normal);
        (0.0..f32::INFINITY).contains(&distance).then_some(distance)
    }

    /// The distance at which the ray enters a sphere: 0 if it starts inside, and `None` if it
    /// misses.
    #[doc(alias = "intersectSphere")]
    pub fn hit_sphere(&self, center: Vec3, radius: f32) -> Option<f32> {
        let direction = self.direction.as_dvec3();
        let to_center = center.as_dvec3() - self.origin.as_dvec3();
        let closest_approach = to_center.dot(direction) / direction.length_squared();
        let gap_squared = to_center.distance_squared(direction * closest_approach);
        // This is NaN if the ray misses, which fails the comparison below.
        let half_chord = (f64::from(radius).powi(2) - gap_squared).sqrt() / direction.length();
        let (entry, exit) = (closest_approach - half_chord, closest_approach + half_chord);
        (exit >= 0.0).then_some(entry.max(0.0) as f32)
    }

    /// The distance to a triangle from either side, and the barycentric coordinates of the point.
    /// This is the Möller–Trumbore algorithm.
    fn hit_triangle(&self, [a, b, c]: [DVec3; 3]) -> Option<(f64, DVec3)> {
        let direction = self.direction.as_dvec3();
        let (ab, ac) = (b - a, c - a);
        let from_a = self.origin.as_dvec3() - a;
        let p = direction.cross(ac);
        let q = from_a.cross(ab);
        let inverse_determinant = ab.dot(p).recip();

        let weight_b = from_a.dot(p) * inverse_determinant;
        let weight_c = direction.dot(q) * inverse_determinant;
        let weights = DVec3::new(1.0 - weight_b - weight_c, weight_b, weight_c);
        let distance = ac.dot(q) * inverse_determinant;
        let is_inside = weights.cmpge(DVec3::splat(-EDGE_TOLERANCE)).all();
        (is_inside && distance >= 0.0).then_some((distance, weights))
    }
}

impl Bounds {
    /// The distance at which `ray` enters the box: 0 if it starts inside, and `None` if it misses.
    #[doc(alias = "intersectBox")]
    pub fn hit(self, ray: Ray) -> Option<f32> {
        if self.is_empty() || !ray.origin.is_finite() || !ray.direction.is_finite() {
            return None;
        }
        // This is the slab method: the ray must be between the two faces on every axis at once.
        let (mut entry, mut exit) = (0.0_f32, f32::INFINITY);
        for axis in 0..3 {
            let (origin, direction) = (ray.origin[axis], ray.direction[axis]);
            if direction != 0.0 {
                let to_min = (self.min[axis] - origin) / direction;
                let to_max = (self.max[axis] - origin) / direction;
                entry = entry.max(to_min.min(to_max));
                exit = exit.min(to_min.max(to_max));
            } else if origin < self.min[axis] || origin > self.max[axis] {
                return None;
            }
        }
        (entry <= exit).then_some(entry)
    }
}

impl Geometry {
    /// The nearest point at which `ray` hits a triangle, from either side. It tests every triangle,
    /// so with many objects, rule most of them out with [`Bounds::hit`] first.
    #[doc(alias("raycast", "intersectObject", "pick"))]
    pub fn hit(&self, ray: Ray) -> Option<GeometryHit> {
        let triangles = self.triangle_indices().enumerate();
        let hits =
            triangles.filter_map(|(index, vertices)| self.hit_triangle(ray, index, vertices));
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// Where `ray` meets one triangle, which has this index and these vertices.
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
