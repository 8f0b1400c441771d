//! Repairing normals and winding that disagree, in formats whose triangles are double-sided.

use glam::Vec3;

use crate::error::Result;
use crate::geometry::{Geometry, Primitive};

/// About this many triangles of a geometry are sampled.
const SAMPLES: usize = 1000;

/// A normal lies in its face if its cosine with the face's normal is closer to 0 than this.
const IN_FACE: f32 = 0.02;

/// Normals are rebuilt if they lie in more than this share of the triangles.
const MAX_IN_FACE_SHARE: f32 = 0.2;

/// The warning for a geometry that [`rebuild_if_in_faces`] changed.
pub(super) const REBUILT: &str = "many normals lie in their faces; they are rebuilt from the faces";

/// Replaces the normals if many lie in their faces, where they would light them wrongly.
/// Returns whether it did.
pub(super) fn rebuild_if_in_faces(geometry: &mut Geometry, crease_angle: f32) -> Result<bool> {
    let is_in_face = |cosines: Vec3| cosines.abs().max_element() < IN_FACE;
    let is_broken = share_of_triangles(geometry, is_in_face) > MAX_IN_FACE_SHARE;
    if is_broken {
        geometry.generate_normals(crease_angle)?;
    }
    Ok(is_broken)
}

/// Reverses the triangles that are wound against their normals, as mirrored copies often are.
/// The side that the normals point to is then the front.
pub(super) fn match_winding(geometry: &mut Geometry) {
    let is_reversed = |cosines: Vec3| cosines.max_element() < -IN_FACE;
    if share_of_triangles(geometry, is_reversed) == 0.0 {
        return;
    }
    let Geometry { positions, normals, indices, .. } = geometry;
    for triangle in indices.as_chunks_mut().0 {
        if cosines(positions, normals, *triangle).is_some_and(is_reversed) {
            triangle.swap(1, 2);
        }
    }
}

/// Estimates the share of triangles whose [`cosines`] satisfy `is_counted`.
fn share_of_triangles(geometry: &Geometry, is_counted: impl Fn(Vec3) -> bool) -> f32 {
    if geometry.primitive != Primitive::Triangles {
        return 0.0;
    }
    let triangles = geometry.indices.as_chunks().0;
    // An odd step does not always pick the same half of a quad.
    let samples = triangles.iter().step_by((triangles.len() / SAMPLES) | 1);
    let total = samples.len().max(1);
    let Geometry { positions, normals, .. } = geometry;
    let known = samples.filter_map(|&triangle| cosines(positions, normals, triangle));
    known.filter(|&cosines| is_counted(cosines)).count() as f32 / total as f32
}

/// The cosine of the angle between a triangle's face normal and the normal of each corner.
fn cosines(positions: &[Vec3], normals: &[Vec3], triangle: [u32; 3]) -> Option<Vec3> {
    let [a, b, c] = triangle.map(|index| positions.get(index as usize));
    let face = (*b? - *a?).cross(*c? - *a?).try_normalize()?;
    let [a, b, c] = triangle.map(|index| normals.get(index as usize));
    Some(Vec3::new(face.dot(*a?), face.dot(*b?), face.dot(*c?)))
}
