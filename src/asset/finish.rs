//! The last steps of a load, which are the same for every format.

use glam::{Quat, Vec3};

use super::colors;
use super::job::Job;
use super::model::{AlphaMode, Material, ModelData, Node};
use super::sampling::Filter;
use crate::error::{Result, fail};
use crate::geometry::Transform;

/// Below this many triangles, one thread makes the tangents faster than several.
const MANY_TRIANGLES: u64 = 5000;

pub(super) async fn finish(mut data: ModelData, job: &Job) -> Result<ModelData> {
    add_missing_materials(&mut data);
    add_missing_tangents(&mut data, job).await?;
    if job.options.pixelated {
        for map in data.materials.iter_mut().flat_map(Material::maps_mut) {
            map.mag_filter = Filter::Nearest;
        }
    }
    let Some(up) = job.options.up.try_normalize() else {
        fail!(Mesh, "`up` is {}; give a direction, such as `Vec3::Z`", job.options.up);
    };
    if up != Vec3::Y {
        let rotation = Quat::from_rotation_arc(up, Vec3::Y);
        add_root(&mut data, Transform { rotation, ..Default::default() });
    }
    job.options.progress.set(1.0);
    Ok(data)
}

/// A part without a material becomes light grey, or white if it has vertex colours.
fn add_missing_materials(data: &mut ModelData) {
    let first_added = data.materials.len();
    for part in data.parts.iter_mut().filter(|part| part.material.is_none()) {
        let colors = &part.geometry.colors;
        let brightness = if colors.is_empty() { 0.6 } else { 1.0 };
        let is_transparent = colors::has_alpha(colors);
        let material = Material {
            base_color: Vec3::splat(brightness).extend(1.0),
            alpha_mode: if is_transparent { AlphaMode::Blend } else { AlphaMode::Opaque },
            ..Default::default()
        };
        match data.materials[first_added..].iter().position(|added| *added == material) {
            Some(offset) => part.material = Some(first_added + offset),
            None => {
                part.material = Some(data.materials.len());
                data.materials.push(material);
            }
        }
    }
}

async fn add_missing_tangents(data: &mut ModelData, job: &Job) -> Result<()> {
    let parts: Vec<_> = data.parts_without_tangents().collect();
    let triangles: u64 = parts.iter().map(|(part, _)| part.triangle_count()).sum();
    let is_large = triangles > MANY_TRIANGLES;
    let results = job.map(parts, is_large, |(part, uv_set)| part.generate_tangents(uv_set)).await?;
    results.into_iter().collect()
}

/// Puts a new node above all others. The file's own roots cannot take the transform, because a
/// clip may overwrite theirs.
fn add_root(data: &mut ModelData, transform: Transform) {
    for node in &mut data.nodes {
        node.parent = Some(node.parent.map_or(0, |parent| parent + 1));
    }
    data.nodes.insert(0, Node { transform, ..Default::default() });
    let joints = data.skins.iter_mut().flat_map(|skin| &mut skin.joints);
    let tracks =
        data.clips.iter_mut().flat_map(|clip| &mut clip.tracks).map(|track| &mut track.node);
    let cameras = data.cameras.iter_mut().map(|camera| &mut camera.node);
    let lights = data.lights.iter_mut().map(|light| &mut light.node);
    for node in joints.chain(tracks).chain(cameras).chain(lights) {
        *node += 1;
    }
}
