//! Loading OBJ and MTL files.

#[cfg(not(target_arch = "wasm32"))]
mod cases;
#[cfg(not(target_arch = "wasm32"))]
mod files;
mod materials;
mod polygons;
mod properties;
mod syntax;

use mini3d::obj::{LoadOptions, Obj};
use mini3d::prelude::*;

/// The positions of a triangle with an area of 6 that faces +z.
const POSITIONS: &str = "v 0 0 0\nv 4 0 0\nv 0 3 0\n";

#[track_caller]
fn parse(text: impl AsRef<[u8]>) -> Obj {
    Obj::from_bytes(text.as_ref()).unwrap()
}

#[track_caller]
fn error(text: impl AsRef<[u8]>) -> String {
    Obj::from_bytes(text.as_ref()).unwrap_err().to_string()
}

fn parse_on(threads: usize, text: &[u8]) -> Result<Obj> {
    Obj::from_bytes_with(text, LoadOptions { threads, ..Default::default() }, |_| None)
}

fn area(obj: &Obj) -> f64 {
    let triangles = obj.triangles().map(|triangle| triangle.map(|corner| corner.as_dvec3()));
    triangles.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

fn warnings(obj: &Obj) -> String {
    obj.warnings.iter().map(|warning| format!("{warning}\n")).collect()
}

/// Checks what every loaded model promises, whatever its file was like.
#[track_caller]
fn assert_valid(obj: &Obj) {
    assert!(!obj.parts.is_empty() && obj.origin().is_finite());
    for part in &obj.parts {
        let Geometry { primitive, positions, normals, colors, uvs, indices, .. } = &part.geometry;
        assert!(!indices.is_empty());
        assert!(indices.iter().all(|&index| (index as usize) < positions.len()));
        for length in [normals.len(), colors.len(), uvs.len()] {
            assert!(length == 0 || length == positions.len());
        }
        if *primitive == Primitive::Triangles {
            assert!(!normals.is_empty());
            assert_eq!(indices.len() % 3, 0);
        }
        assert!(positions.iter().all(|position| position.is_finite()));
        assert!(uvs.iter().all(|uv| uv.is_finite()));
        assert!(normals.iter().all(|normal| (normal.length() - 1.0).abs() < 1e-3));
        assert!(colors.iter().all(|color| color.clamp(Vec4::ZERO, Vec4::ONE) == *color));
        assert!(part.material.is_none_or(|index| index < obj.materials.len()));
    }
}
