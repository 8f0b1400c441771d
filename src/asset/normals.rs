//! Normals that disagree with their faces, in formats whose triangles are drawn on both sides.

use glam::Vec3;

use crate::error::Result;
use crate::geometry::{Geometry, Primitive};

/// About this many triangles of a geometry are looked at.
const SAMPLES: usize = 1000;

/// A normal whose cosine with its face's is nearer to 0 than this lies in the face.
const IN_FACE: f32 = 0.02;

/// The warning for a geometry that [`rebuild_if_in_faces`] changed.
pub(super) const REBUILT: &str = "many normals lie in their faces; they are rebuilt from the faces";

/// Replaces the normals if a fifth of the triangles get no light from them. Gives whether it did.
pub(super) fn rebuild_if_in_faces(geometry: &mut Geometry, crease_angle: f32) -> Result<bool> {
    let is_in_face = |cosines: Vec3| cosines.abs().max_element() < IN_FACE;
    let is_broken = share_of_triangles(geometry, is_in_face) > 0.2;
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

fn share_of_triangles(geometry: &Geometry, is_counted: impl Fn(Vec3) -> bool) -> f32 {
    if geometry.primitive != Primitive::Triangles {
        return 0.0;
    }
    let triangles = geometry.indices.as_chunks().0;
    let samples = triangles.iter().step_by((triangles.len() / SAMPLES) | 1);
    let total = samples.len().max(1);
    let known = samples.filter_map(|&it| cosines(&geometry.positions, &geometry.normals, it));
    known.filter(|&cosines| is_counted(cosines)).count() as f32 / total as f32
}

/// Of the angle between a triangle's own normal and that of each corner.
fn cosines(positions: &[Vec3], normals: &[Vec3], triangle: [u32; 3]) -> Option<Vec3> {
    let [a, b, c] = triangle.map(|index| positions.get(index as usize));
    let face = (*b? - *a?).cross(*c? - *a?).try_normalize()?;
    let [a, b, c] = triangle.map(|index| normals.get(index as usize));
    Some(Vec3::new(face.dot(*a?), face.dot(*b?), face.dot(*c?)))
}
