//! What `--json` says about a file.

use std::path::Path;

use mini3d::Warning;
use mini3d::glam::DVec3;
use mini3d::prelude::*;
use serde_json::{Value, json};

use crate::files::is_height_map;
use crate::subject::Subject;

/// Reads a file with no GL context, and none of its textures.
pub fn of_file(path: &Path) -> Result<Value> {
    if is_height_map(path) {
        let map = block_on(HeightMap::load(&Assets::default(), path))?;
        Ok(of_height_map(&map, map.warnings()))
    } else {
        let data = block_on(ModelData::load(&Assets::default(), path))?;
        Ok(of_model(&data, &data.warnings))
    }
}

pub fn of_subject(subject: &Subject) -> Value {
    match subject {
        Subject::Model(model) => of_model(model.data(), model.warnings()),
        Subject::Terrain(terrain) => of_height_map(terrain.map(), terrain.warnings()),
    }
}

fn of_model(data: &ModelData, warnings: &[Warning]) -> Value {
    let animations = data.clips.iter().map(|clip| clip.name.as_str()).collect();
    summary(data.triangle_count(), data.bounds(), data.origin, animations, warnings)
}

/// X and Z start at the first sample, and count samples unless the file has a cell size.
fn of_height_map(map: &HeightMap, warnings: &[Warning]) -> Value {
    let (columns, rows) = (map.size().0 - 1, map.size().1 - 1);
    let extent = vec2(columns as f32, rows as f32) * map.cell_size().unwrap_or(Vec2::ONE);
    let (lowest, highest) = map.range().into_inner();
    let bounds = Bounds { min: vec3(0.0, lowest, 0.0), max: vec3(extent.x, highest, extent.y) };
    summary(2 * u64::from(columns) * u64::from(rows), bounds, DVec3::ZERO, Vec::new(), warnings)
}

fn summary(
    triangles: u64,
    bounds: Bounds,
    origin: DVec3,
    animations: Vec<&str>,
    warnings: &[Warning],
) -> Value {
    // Each number is converted through text, so that 0.1 does not become 0.10000000149011612.
    let widen = |value: f32| value.to_string().parse().unwrap_or(f64::NAN);
    let corner = |corner: Vec3| {
        let corner = if bounds.is_empty() { Vec3::ZERO } else { corner };
        (origin + DVec3::from(corner.to_array().map(widen))).to_array()
    };
    json!({
        "triangles": triangles,
        "min": corner(bounds.min),
        "max": corner(bounds.max),
        "animations": animations,
        "warnings": warnings.iter().map(Warning::to_string).collect::<Vec<_>>(),
    })
}
