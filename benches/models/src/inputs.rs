//! The files that are loaded and drawn, as the bytes of GLB files.

use std::f32::consts::TAU;
use std::io::Cursor;

use mini3d::image::{ImageFormat, RgbImage};
use mini3d::prelude::*;
use serde_json::{Value, json};

use crate::glb::{Glb, UNSIGNED_SHORT};

const JOINTS: usize = 24;
const CHARACTER_HEIGHT: f32 = 1.8;
const BONE_LENGTH: f32 = CHARACTER_HEIGHT / JOINTS as f32;

/// 2,048 triangles and one PNG image of 256 × 256.
pub fn small() -> Result<Vec<u8>> {
    let mut glb = Glb::new();
    let map = add_texture(&mut glb, 256, ImageFormat::Png, [200, 120, 60])?;
    let material = add_material(&mut glb, json!({ "baseColorTexture": map }), None);
    add_shape(&mut glb, &Geometry::torus(1.0, 0.4, [64, 16])?, material);
    Ok(glb.finish())
}

/// 491,520 triangles in 60 meshes, and four materials that each have a colour map and a normal
/// map of 2048 × 2048.
pub fn large() -> Result<Vec<u8>> {
    let mut glb = Glb::new();
    for shade in [60, 110, 160, 210] {
        let color = add_texture(&mut glb, 2048, ImageFormat::Jpeg, [shade, 140, 90])?;
        let normals = add_texture(&mut glb, 2048, ImageFormat::Jpeg, [112, 112, 220])?;
        add_material(&mut glb, json!({ "baseColorTexture": color }), Some(normals));
    }
    for index in 0..60 {
        let mut ring = Geometry::torus(1.0, 0.2 + index as f32 * 0.003, [128, 32])?;
        let position = vec3((index % 10) as f32, 0.0, (index / 10) as f32) * 2.8;
        ring.transform(Mat4::from_translation(position));
        add_shape(&mut glb, &ring, index % 4);
    }
    Ok(glb.finish())
}

/// One of 20 low-poly models, of 12 to 300 triangles. Every other one is textured.
pub fn prop(index: u32) -> Result<Vec<u8>> {
    let detail = 6 + index / 2;
    let mut shape = match index % 5 {
        0 => Geometry::cube(0.8),
        1 => Geometry::sphere(0.5, [detail, detail / 2 + 1])?,
        2 => Geometry::torus(0.4, 0.15, [detail + 4, 8])?,
        3 => Geometry::cylinder(0.4, 1.0, detail)?,
        _ => Geometry::cone(0.5, 1.0, detail)?,
    };
    shape.transform(Mat4::from_translation(Vec3::Y * 0.5));
    let mut glb = Glb::new();
    let values = if index.is_multiple_of(2) {
        json!({ "baseColorFactor": [index as f32 / 20.0, 0.4, 0.3, 1.0] })
    } else {
        json!({ "baseColorTexture": add_texture(&mut glb, 64, ImageFormat::Png, [90, 140, 200])? })
    };
    let material = add_material(&mut glb, values, None);
    add_shape(&mut glb, &shape, material);
    Ok(glb.finish())
}

pub fn floor(side: f32) -> Result<Vec<u8>> {
    let mut glb = Glb::new();
    let material = add_material(&mut glb, json!({}), None);
    add_shape(&mut glb, &Geometry::plane(Vec2::splat(side), [1, 1])?, material);
    Ok(glb.finish())
}

/// A worm of 960 triangles on a chain of 24 joints, with a clip that rotates each of them.
pub fn character() -> Result<Vec<u8>> {
    let mut body = Geometry::sphere(0.5, [12, 41])?;
    let scale = Mat4::from_scale(vec3(0.5, CHARACTER_HEIGHT, 0.5));
    body.transform(scale * Mat4::from_translation(Vec3::Y * 0.5));

    // A vertex follows the joint below it and the joint above it.
    let mut joints = Vec::new();
    let mut weights = Vec::new();
    for position in &body.positions {
        let level = (position.y / BONE_LENGTH).clamp(0.0, JOINTS as f32 - 1.001);
        joints.push([level as u16, level as u16 + 1, 0, 0]);
        weights.push([1.0 - level.fract(), level.fract(), 0.0, 0.0]);
    }

    let mut glb = Glb::new();
    let material = add_material(&mut glb, json!({ "baseColorFactor": [0.9, 0.4, 0.1, 1.0] }), None);
    let mut primitive = glb.primitive(&body, material);
    primitive["attributes"]["JOINTS_0"] = glb.accessor(&joints, "VEC4", UNSIGNED_SHORT).into();
    primitive["attributes"]["WEIGHTS_0"] = glb.float_accessor(&weights, "VEC4").into();
    let mesh = glb.push("meshes", json!({ "primitives": [primitive] }));
    add_wave_animation(&mut glb);
    let skin = add_skin(&mut glb);
    glb.push_root(json!({ "mesh": mesh, "skin": skin }));
    Ok(glb.finish())
}

/// Adds a chain of joints. They must be the file's first nodes.
fn add_skin(glb: &mut Glb) -> usize {
    let mut inverse_binds = Vec::new();
    for joint in 0..JOINTS {
        // three.js finds the nodes of a clone by their names.
        let mut node = json!({ "name": format!("joint{joint}") });
        if joint + 1 < JOINTS {
            node["children"] = json!([joint + 1]);
        }
        if joint == 0 {
            glb.push_root(node);
        } else {
            node["translation"] = json!([0.0, BONE_LENGTH, 0.0]);
            glb.push("nodes", node);
        }
        inverse_binds.push(Mat4::from_translation(Vec3::NEG_Y * BONE_LENGTH * joint as f32));
    }
    let skin = json!({
        "joints": Vec::from_iter(0..JOINTS),
        "inverseBindMatrices": glb.float_accessor(&inverse_binds, "MAT4"),
    });
    glb.push("skins", skin)
}

/// Adds a clip of one second, in which a sine wave runs along the joints.
fn add_wave_animation(glb: &mut Glb) {
    let times: Vec<f32> = (0..=30).map(|frame| frame as f32 / 30.0).collect();
    let input = glb.float_accessor(&times, "SCALAR");
    let mut samplers = Vec::new();
    let mut channels = Vec::new();
    for joint in 0..JOINTS {
        let phase = joint as f32 * 0.4;
        let rotation_at = |time: &f32| Quat::from_rotation_z((time * TAU + phase).sin() * 0.15);
        let rotations: Vec<Quat> = times.iter().map(rotation_at).collect();
        samplers.push(json!({ "input": input, "output": glb.float_accessor(&rotations, "VEC4") }));
        channels.push(json!({ "sampler": joint, "target": { "node": joint, "path": "rotation" } }));
    }
    glb.push("animations", json!({ "samplers": samplers, "channels": channels }));
}

/// Adds a material that is not metallic. `values` start its `pbrMetallicRoughness` object.
fn add_material(glb: &mut Glb, mut values: Value, normal_map: Option<Value>) -> usize {
    values["metallicFactor"] = json!(0.0);
    values["roughnessFactor"] = json!(0.6);
    let mut material = json!({ "pbrMetallicRoughness": values });
    if let Some(normal_map) = normal_map {
        material["normalTexture"] = normal_map;
    }
    glb.push("materials", material)
}

fn add_shape(glb: &mut Glb, shape: &Geometry, material: usize) {
    let primitive = glb.primitive(shape, material);
    let mesh = glb.push("meshes", json!({ "primitives": [primitive] }));
    glb.push_root(json!({ "mesh": mesh }));
}

/// Adds a colour with fine and coarse noise, so that it compresses about as a photograph does.
fn add_texture(glb: &mut Glb, side: u32, format: ImageFormat, color: [u8; 3]) -> Result<Value> {
    // This is a hash of the texel, from 0 to 15.
    let noise = |x: u32, y: u32| ((x * 7919 + y * 104_729).wrapping_pow(3) >> 20 & 15) as u8;
    let texel = |x, y| color.map(|channel| channel + noise(x, y) + noise(x / 16, y / 16)).into();
    let mut file = Cursor::new(Vec::new());
    RgbImage::from_fn(side, side, texel).write_to(&mut file, format)?;
    Ok(glb.texture(file.get_ref(), format.to_mime_type()))
}
