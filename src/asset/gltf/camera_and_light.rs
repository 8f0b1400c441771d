//! The camera and the light that a node may have.

use std::f32::consts::FRAC_PI_4;

use glam::Vec3;

use super::fault::{invalid, item};
use super::schema::{self, Root};
use crate::asset::model::{NodeCamera, NodeLens, NodeLight, NodeLightKind};
use crate::asset::text::quote;
use crate::error::Result;

/// `node` is the index that the node has in the model.
pub fn camera(root: &Root, json: &schema::Node, node: usize) -> Result<Option<NodeCamera>> {
    let Some(index) = json.camera else { return Ok(None) };
    let camera = item(&root.cameras, "camera", index)?;
    let Some(projection) = camera.perspective.as_ref().or(camera.orthographic.as_ref()) else {
        invalid!("camera {index} is neither perspective nor orthographic");
    };
    let lens = if camera.perspective.is_some() {
        NodeLens::Perspective { fov_y: projection.yfov, aspect: projection.aspect_ratio }
    } else {
        NodeLens::Orthographic { width: 2.0 * projection.xmag, height: 2.0 * projection.ymag }
    };
    Ok(Some(NodeCamera {
        name: own_or_node_name(&camera.name, json),
        node,
        lens,
        near: projection.znear,
        far: projection.zfar.unwrap_or(f32::INFINITY),
    }))
}

/// `node` is the index that the node has in the model.
pub fn light(root: &Root, json: &schema::Node, node: usize) -> Result<Option<NodeLight>> {
    let Some(reference) = &json.extensions.punctual else { return Ok(None) };
    let light = item(&root.extensions.punctual.lights, "light", reference.light)?;
    let kind = match &*light.kind {
        "directional" => NodeLightKind::Directional,
        "point" => NodeLightKind::Point,
        "spot" => NodeLightKind::Spot {
            inner_angle: light.spot.inner_cone_angle,
            outer_angle: light.spot.outer_cone_angle.unwrap_or(FRAC_PI_4),
        },
        other => invalid!("{} is not a type of light", quote(other)),
    };
    Ok(Some(NodeLight {
        name: own_or_node_name(&light.name, json),
        node,
        kind,
        color: light.color.map_or(Vec3::ONE, Vec3::from),
        intensity: light.intensity.unwrap_or(1.0),
        range: light.range.filter(|&range| range > 0.0).unwrap_or(f32::INFINITY),
    }))
}

fn own_or_node_name(name: &Option<String>, node: &schema::Node) -> String {
    name.as_ref().or(node.name.as_ref()).cloned().unwrap_or_default()
}
