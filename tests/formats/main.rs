//! Reading images and models, with no context.

#[cfg(target_arch = "wasm32")]
mod browser;
#[cfg(not(target_arch = "wasm32"))]
mod files;
#[cfg(feature = "gltf")]
mod gltf;
#[cfg(feature = "gltf")]
mod gltf_faults;
mod images;
mod obj_conversion;
mod ply;
mod properties;
#[cfg(not(target_arch = "wasm32"))]
mod real;
mod stl;
mod tangents;

use std::path::Path;

use mini3d::LoadOptions;
use mini3d::prelude::*;

#[track_caller]
fn load(bytes: impl AsRef<[u8]>) -> ModelData {
    load_with(bytes, &[])
}

/// Loads a model that can read `files` and no others.
#[track_caller]
fn load_with(bytes: impl AsRef<[u8]>, files: &[(&str, &[u8])]) -> ModelData {
    let read = |path: &Path| {
        let (_, bytes) = files.iter().find(|(name, _)| path == Path::new(name))?;
        Some(bytes.to_vec())
    };
    let data = ModelData::decode_with(bytes.as_ref(), LoadOptions::default(), read).unwrap();
    assert_valid(&data);
    data
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, cause: &str) {
    let message = ModelData::decode(bytes.as_ref()).map(drop).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[track_caller]
fn assert_warns(data: &ModelData, cause: &str) {
    assert!(warnings(data).contains(cause), "{}", warnings(data));
}

fn triangles(data: &ModelData) -> Vec<[Vec3; 3]> {
    data.parts.iter().flat_map(|part| part.geometry.triangles()).collect()
}

fn warnings(data: &ModelData) -> String {
    data.warnings.iter().map(|warning| format!("{warning}\n")).collect()
}

/// Checks what every loaded model promises, whatever its file was like.
#[track_caller]
fn assert_valid(data: &ModelData) {
    data.check().unwrap();
    assert!(data.origin.is_finite());
    for part in &data.parts {
        let Geometry { positions, normals, colors, uvs, tangents, .. } = &part.geometry;
        assert!(!positions.is_empty() && positions.iter().all(|position| position.is_finite()));
        assert!(normals.iter().all(|normal| (normal.length() - 1.0).abs() < 1e-2));
        assert!(colors.iter().chain(tangents).all(|value| value.is_finite()));
        assert!(uvs.iter().chain(&part.second_uvs).all(|uv| uv.is_finite()));
        assert!(part.weights.iter().all(|weights| (weights.element_sum() - 1.0).abs() < 1e-3));
    }
}
