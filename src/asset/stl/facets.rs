//! What the two kinds of STL file share: triangles that are shaded flat.

use glam::Vec3;

use crate::asset::warning::Report;
use crate::geometry::Geometry;

/// Computes a triangle's normal from its winding. The normals in files are often zero or wrong.
#[inline]
pub fn normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a).try_normalize().unwrap_or_else(|| {
        // The square of a very small or large area is out of range for `f32`.
        let [a, b, c] = [a, b, c].map(Vec3::as_dvec3);
        (b - a).cross(c - a).try_normalize().map_or(Vec3::Y, |normal| normal.as_vec3())
    })
}

/// Takes out the triangles that have a position that is not finite.
pub fn remove_broken(geometry: &mut Geometry, report: &mut Report) {
    fn retain<T>(values: &mut Vec<T>, is_kept: &[bool]) {
        let mut corners = (0..).map(|corner: usize| is_kept[corner / 3]);
        values.retain(|_| corners.next() == Some(true));
    }
    let triangles = geometry.positions.chunks(3);
    let is_kept: Vec<bool> =
        triangles.map(|corners| corners.iter().all(|corner| corner.is_finite())).collect();
    if is_kept.contains(&false) {
        report.warn(0, "a position is not finite; its triangle is left out");
        retain(&mut geometry.positions, &is_kept);
        retain(&mut geometry.normals, &is_kept);
        retain(&mut geometry.colors, &is_kept);
    }
}
