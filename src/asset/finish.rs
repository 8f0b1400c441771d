//! What is done to a model of any format, once it is read.

use glam::{Quat, Vec3};

use super::colors;
use super::job::Job;
use super::model::{AlphaMode, Material, ModelData, Node};
use super::sampling::Filter;
use crate::error::{Result, fail};
use crate::geometry::Transform;

/// For fewer triangles than this, one thread makes the tangents sooner than several.
const MANY_TRIANGLES: u64 = 5000;

pub(super) async fn finish(mut data: ModelData, job: &Job) -> Result<ModelData> {
    add_missing_materials(&mut data);
    let parts: Vec<_> = data.parts_without_tangents().collect();
    let triangles: u64 = parts.iter().map(|(part, _)| part.triangle_count()).sum();
    let generated = job
        .map(parts, triangles > MANY_TRIANGLES, |(part, uv_set)| part.generate_tangents(uv_set))
        .await?;
    generated.into_iter().collect::<Result<()>>()?;

    if job.options.pixelated {
        let maps = data.materials.iter_mut().flat_map(|material| material.maps_mut());
        maps.for_each(|map| map.mag_filter = Filter::Nearest);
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

/// A part without a material is light grey, or white under its own colours.
fn add_missing_materials(data: &mut ModelData) {
    let first = data.materials.len();
    for part in data.parts.iter_mut().filter(|part| part.material.is_none()) {
        let colors = &part.geometry.colors;
        let material = Material {
            base_color: Vec3::splat(if colors.is_empty() { 0.6 } else { 1.0 }).extend(1.0),
            alpha_mode: if colors::has_alpha(colors) {
                AlphaMode::Blend
            } else {
                AlphaMode::Opaque
            },
            ..Default::default()
        };
        let added = data.materials[first..].iter().position(|added| *added == material);
        part.material = Some(added.map_or(data.materials.len(), |added| first + added));
        if added.is_none() {
            data.materials.push(material);
        }
    }
}

/// A clip may move the file's own roots, so the rotation needs a node above them.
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
    joints.chain(tracks).chain(cameras).chain(lights).for_each(|node| *node += 1);
}
