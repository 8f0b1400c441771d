//! glTF files.

use std::f32::consts::FRAC_PI_2;

use base64::prelude::*;
use mini3d::bytemuck::{Pod, cast_slice};
use mini3d::prelude::*;
use mini3d::{AlphaMode, Interpolation, NodeCamera, NodeLens, NodeLightKind};
use serde_json::{Value, json};

use crate::*;

pub const BYTE: u32 = 5121;
pub const SHORT: u32 = 5122;
pub const FLOAT: u32 = 5126;

/// A file under construction. It starts with one node that draws one triangle.
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    pub fn new() -> Self {
        let json = json!({
            "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
            "meshes": [{ "name": "sail", "primitives": [{ "attributes": {} }] }],
            "buffers": [{}], "bufferViews": [], "accessors": [],
        });
        let mut gltf = Self { json, buffer: Vec::new() };
        gltf.attribute("POSITION", FLOAT, "VEC3", &[Vec3::ZERO, Vec3::X, Vec3::Y]);
        gltf
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend(bytes);
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, component: u32, kind: &str, values: &[impl Pod]) -> usize {
        let view = self.view(cast_slice(values));
        let accessor = json!({ "bufferView": view, "componentType": component, "type": kind, "count": values.len() });
        self.push("accessors", accessor)
    }

    /// Returns the accessor's JSON.
    pub fn attribute(
        &mut self,
        name: &str,
        component: u32,
        kind: &str,
        values: &[impl Pod],
    ) -> &mut Value {
        let index = self.accessor(component, kind, values);
        self.primitive()["attributes"][name] = index.into();
        &mut self.json["accessors"][index]
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn glb(&self) -> Vec<u8> {
        let json = self.json.to_string();
        let length = |length: usize| (length as u32).to_le_bytes();
        let total = length(28 + json.len() + self.buffer.len());
        let (json_length, buffer_length) = (length(json.len()), length(self.buffer.len()));
        let header = [&b"glTF\x02\0\0\0"[..], &total, &json_length, b"JSON"].concat();
        [&header, json.as_bytes(), &buffer_length, b"BIN\0", &self.buffer].concat()
    }

    /// The triangle with most of what a file can have.
    pub fn rich() -> Self {
        let mut gltf = Self::new();
        gltf.attribute("NORMAL", FLOAT, "VEC3", &[Vec3::Z; 3]);
        gltf.attribute("TEXCOORD_0", FLOAT, "VEC2", &[Vec2::Y, Vec2::ONE, Vec2::ZERO]);
        gltf.attribute("JOINTS_0", BYTE, "VEC4", &[[0_u8, 1, 77, 0]; 3]);
        gltf.attribute(
            "WEIGHTS_0",
            BYTE,
            "VEC4",
            &[[255_u8, 0, 0, 0], [0, 9, 0, 0], [50, 50, 0, 0]],
        )["normalized"] = true.into();
        gltf.primitive()["indices"] = gltf.accessor(BYTE, "SCALAR", &[0_u8, 1, 2]).into();
        let offsets = gltf.accessor(FLOAT, "VEC3", &[Vec3::Z; 3]);
        gltf.primitive()["targets"] = json!([{ "POSITION": offsets }]);
        gltf.primitive()["material"] = 0.into();
        gltf.json["meshes"][0]["weights"] = json!([0.5]);
        gltf.json["meshes"][0]["extras"] = json!({ "targetNames": ["billow"] });
        gltf.json["materials"] = json!([{ "normalTexture": { "index": 0, "scale": 2 } }]);
        gltf.json["textures"] = json!([{ "source": 0 }]);
        gltf.json["images"] = json!([{ "bufferView": gltf.view(b"png") }]);
        gltf.json["nodes"] = json!([
            { "mesh": 0, "skin": 0, "translation": [100, 0, 0] },
            { "name": "tip", "translation": [2, 0, 0] },
            { "name": "base", "children": [1], "translation": [0, 1, 0] },
        ]);
        gltf.json["skins"] = json!([{ "joints": [2, 1] }]);
        let times = gltf.accessor(FLOAT, "SCALAR", &[0.0_f32, 1.5]);
        let rotations = gltf.accessor(SHORT, "VEC4", &[[0_i16, 0, 0, 32_767], [-32_768, 0, 0, 0]]);
        gltf.json["accessors"][rotations]["normalized"] = true.into();
        gltf.json["animations"] = json!([{
            "name": "wave",
            "samplers": [{ "input": times, "output": rotations, "interpolation": "STEP" }, { "input": times, "output": times }],
            "channels": [
                { "sampler": 0, "target": { "node": 1, "path": "rotation" } },
                { "sampler": 1, "target": { "node": 0, "path": "weights" } },
                { "sampler": 1, "target": { "path": "pointer" } },
            ],
        }]);
        gltf
    }
}

#[test]
fn a_buffer_may_be_a_chunk_a_data_uri_or_a_file() {
    let mut gltf = Gltf::new();
    let clean = load(gltf.glb());
    assert_eq!(triangles(&clean), [[Vec3::ZERO, Vec3::X, Vec3::Y]]);
    assert_eq!((&*clean.parts[0].name, &*warnings(&clean)), ("sail", ""));
    assert_eq!((clean.materials[0].metallic, clean.materials[0].double_sided), (1.0, false));

    let data = BASE64_STANDARD.encode(&gltf.buffer);
    gltf.json["buffers"][0]["uri"] = format!("data:application/octet-stream;base64,{data}").into();
    assert_eq!(load(format!("\u{FEFF}\r\n{:#}\r\n", gltf.json)), clean);
    gltf.json["buffers"][0]["uri"] = "d%C3%A4ta%201.bin".into();
    assert_eq!(load_with(gltf.json.to_string(), &[("däta 1.bin", &gltf.buffer)]), clean);
}

#[test]
fn skins_morph_targets_and_clips_follow_the_reordered_nodes() {
    let data = load(Gltf::rich().glb());
    let names = |nodes: &[usize]| nodes.iter().map(|&it| &*data.nodes[it].name).collect::<Vec<_>>();
    assert_eq!(names(&data.skins[0].joints), ["base", "tip"]);
    // The mesh's own node does not count, and the morph target comes before the skin.
    assert_eq!(data.bounds(), Bounds { min: vec3(0.0, 1.0, 0.5), max: vec3(3.0, 2.0, 0.5) });
    let part = &data.parts[0];
    assert_eq!((&*part.morph_targets[0].name, part.joints[2]), ("billow", [0, 1, 0, 0]));
    assert_eq!(part.geometry.uvs, [Vec2::ZERO, Vec2::X, Vec2::Y]);
    assert_eq!(part.geometry.tangents, [vec4(1.0, 0.0, 0.0, 1.0); 3]);

    let clip = &data.clips[0];
    assert_eq!((&*clip.name, clip.duration(), clip.tracks.len()), ("wave", 1.5, 2));
    let track = &clip.tracks[0];
    assert_eq!((names(&[track.node]), track.interpolation), (vec!["tip"], Interpolation::Step));
    assert_eq!(*track.values, [0.0, 0.0, 0.0, 1.0, -1.0, 0.0, 0.0, 0.0]);
}

#[test]
fn vertices_that_tangents_split_keep_their_other_attributes() {
    let mut gltf = Gltf::new();
    let corners = [Vec3::ZERO, Vec3::Y, Vec3::NEG_X, Vec3::X];
    gltf.attribute("POSITION", FLOAT, "VEC3", &corners);
    gltf.attribute("NORMAL", FLOAT, "VEC3", &[Vec3::Z; 4]);
    gltf.attribute("TEXCOORD_0", FLOAT, "VEC2", &corners.map(|corner| vec2(corner.x, 1.0)));
    gltf.attribute("TEXCOORD_1", FLOAT, "VEC2", &corners.map(|corner| corner.truncate().abs()));
    gltf.primitive()["indices"] = gltf.accessor(BYTE, "SCALAR", &[0_u8, 1, 2, 0, 3, 1]).into();
    gltf.primitive()["targets"] = json!([{ "POSITION": 1 }]);
    gltf.primitive()["material"] = 0.into();
    gltf.json["materials"] = json!([{ "normalTexture": { "index": 0, "texCoord": 1 } }]);
    gltf.json["textures"] = json!([{ "source": 0 }]);
    gltf.json["images"] = json!([{ "uri": "data:,png" }]);
    let part = load(gltf.glb()).parts.remove(0);
    assert_eq!(part.geometry.positions.len(), 6);
    assert_eq!(part.morph_targets[0].positions, part.geometry.positions);
    assert!(
        part.geometry
            .uvs
            .iter()
            .zip(&part.geometry.positions)
            .all(|(uv, at)| *uv == vec2(at.x, 0.0))
    );
}

#[test]
fn accessors_may_be_interleaved_quantised_and_sparse() {
    let mut gltf = Gltf::new();
    let (rows, values) = (gltf.view(&[2]), gltf.view(cast_slice(&[7_i16, 8, -9])));
    let positions =
        gltf.attribute("POSITION", SHORT, "VEC3", &[[1_i16, 2, 3, 99], [4, 5, 6, 99], [0; 4]]);
    positions["sparse"] = json!({
        "count": 1, "indices": { "bufferView": rows, "componentType": BYTE }, "values": { "bufferView": values },
    });
    gltf.json["bufferViews"][3]["byteStride"] = 8.into();
    gltf.attribute("COLOR_0", BYTE, "VEC3", &[[255_u8, 0, 51]; 3])["normalized"] = true.into();
    let geometry = load(gltf.glb()).parts.remove(0).geometry;
    assert_eq!(
        geometry.positions,
        [vec3(1.0, 2.0, 3.0), vec3(4.0, 5.0, 6.0), vec3(7.0, 8.0, -9.0)]
    );
    assert!(geometry.colors[0].abs_diff_eq(vec4(1.0, 0.0, 0.2, 1.0), 1e-6));
}

#[test]
fn a_primitive_takes_only_its_own_of_shared_vertices() {
    for indices in [[7_u8, 5, 6], [90, 2, 40]] {
        let mut gltf = Gltf::new();
        let at = |index: u8| Vec3::splat(index.into());
        gltf.attribute("POSITION", FLOAT, "VEC3", &(0..100).map(at).collect::<Vec<_>>());
        gltf.primitive()["indices"] = gltf.accessor(BYTE, "SCALAR", &indices).into();
        let data = load(gltf.glb());
        assert_eq!(
            (triangles(&data), data.parts[0].geometry.positions.len()),
            (vec![indices.map(at)], 3)
        );
    }
}

#[test]
fn only_the_default_scene_is_drawn_with_its_instances_cameras_and_lights() {
    let mut gltf = Gltf::new();
    let places = gltf.accessor(FLOAT, "VEC3", &[Vec3::ZERO, Vec3::Z]);
    let mirror = Mat4::from_scale(vec3(-2.0, 1.0, 3.0)).to_cols_array();
    gltf.json["scene"] = 1.into();
    gltf.json["scenes"] = json!([{ "nodes": [0] }, { "nodes": [1, 2] }, {}]);
    gltf.json["nodes"] = json!([
        { "mesh": 0, "camera": 0, "translation": [9, 9, 9] },
        { "mesh": 0, "matrix": mirror, "extensions": { "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } } },
        { "name": "rig", "camera": 0, "matrix": Mat4::ZERO.to_cols_array(), "extensions": { "KHR_lights_punctual": { "light": 0 } } },
    ]);
    gltf.json["cameras"] =
        json!([{ "orthographic": { "xmag": 2, "ymag": 1, "znear": 1, "zfar": 5 } }]);
    gltf.json["extensions"] =
        json!({ "KHR_lights_punctual": { "lights": [{ "type": "point", "intensity": 7 }] } });
    let data = load(gltf.glb());
    assert_eq!(data.triangle_count(), 2);
    assert_eq!(data.bounds(), Bounds { min: vec3(-2.0, 0.0, 0.0), max: vec3(0.0, 1.0, 3.0) });
    let lens = NodeLens::Orthographic { width: 4.0, height: 2.0 };
    assert_eq!(
        data.cameras,
        [NodeCamera { name: "rig".into(), node: 2, lens, near: 1.0, far: 5.0 }]
    );
    assert_eq!((data.lights[0].kind, data.lights[0].intensity), (NodeLightKind::Point, 7.0));
}

#[test]
fn a_material_has_its_extensions_sampler_and_transform() {
    let mut gltf = Gltf::new();
    gltf.attribute("TEXCOORD_3", FLOAT, "VEC2", &[vec2(0.25, 0.125); 3]);
    gltf.primitive()["material"] = 0.into();
    let transform =
        json!({ "offset": [1, 2], "rotation": FRAC_PI_2, "scale": [2, 8], "texCoord": 3 });
    gltf.json["materials"] = json!([{
        "alphaMode": "MASK", "emissiveFactor": [1, 0.5, 0],
        "pbrMetallicRoughness": {
            "baseColorTexture": { "index": 0, "extensions": { "KHR_texture_transform": transform } },
        },
        "extensions": {
            "KHR_materials_unlit": {}, "KHR_materials_emissive_strength": { "emissiveStrength": 4 },
            "KHR_materials_specular": { "specularFactor": 0.25 },
        },
    }]);
    gltf.json["textures"] = json!([{ "source": 0, "sampler": 0, "extensions": { "EXT_texture_webp": { "source": 1 } } }]);
    gltf.json["samplers"] = json!([{ "magFilter": 9728, "minFilter": 9985, "wrapS": 33648 }]);
    gltf.json["images"] = json!([{ "uri": "a.png" }, { "uri": "a.webp" }]);
    let data = load_with(gltf.glb(), &[("a.webp", b"webp")]);
    let material = &data.materials[0];
    assert_eq!(
        (material.alpha_mode, material.unlit, material.specular),
        (AlphaMode::Mask(0.5), true, 0.25)
    );
    assert_eq!(material.emissive, vec3(4.0, 2.0, 0.0));
    let map = material.base_color_map.unwrap();
    assert_eq!((data.images.len(), &*data.images[map.image].name), (1, "a.webp"));
    assert_eq!(
        (map.wrap, map.mag_filter, map.mipmaps),
        ([Wrap::Mirror, Wrap::Repeat], Filter::Nearest, Mipmaps::Nearest)
    );
    // In glTF's terms: scaled to (0.5, 1), rotated to (1, -0.5), and moved to (2, 1.5).
    let uv = map.transform.transform_point2(data.parts[0].geometry.uvs[0]);
    assert!(map.uv_set == 0 && uv.abs_diff_eq(vec2(2.0, 1.0 - 1.5), 1e-5), "{uv}");
}

#[test]
#[cfg(feature = "meshopt")]
fn meshopt_views_are_decompressed() {
    use meshoptimizer_rs::{Workspace, codec};

    let mut gltf = Gltf::new();
    let clean = load(gltf.glb());
    let (encoding, workspace) = (Default::default(), &mut Workspace::default());
    gltf.buffer = codec::encode_vertex_buffer(&gltf.buffer, 3, 12, encoding, workspace).unwrap();
    gltf.json["buffers"] =
        json!([{}, { "extensions": { "EXT_meshopt_compression": { "fallback": true } } }]);
    gltf.json["bufferViews"][0]["buffer"] = 1.into();
    gltf.json["bufferViews"][0]["extensions"] = json!({ "EXT_meshopt_compression": {
        "buffer": 0, "byteLength": gltf.buffer.len(), "byteStride": 12, "count": 3, "mode": "ATTRIBUTES",
    } });
    assert_eq!(load(gltf.glb()), clean);
    gltf.buffer[0] = 0;
    assert_refused(gltf.glb(), "buffer view 0: its meshopt data is damaged");
}

#[test]
#[cfg(feature = "draco")]
fn draco_primitives_are_decompressed() {
    // The triangle, with red bytes as attribute 1, from Google's encoder.
    let encoded = "RFJBQ08CAgEBAAAAAwEBAQAAAQf/AREBAQAC/wAAAAAAAQAJAwAAAgECAgMAAQEBAQEAAwNVFa0q\
                   AwRwgTEQAAAAAP8AAAAAAAAAAAAAAAAAAAAAAIA/CAEBAQACAwFAAQABAAAAAAD/AAAA";
    let mut gltf = Gltf::new();
    gltf.attribute("COLOR_0", BYTE, "VEC3", &[[0_u8; 3]; 3])["normalized"] = true.into();
    let view = gltf.view(&BASE64_STANDARD.decode(encoded).unwrap());
    gltf.primitive()["extensions"] = json!({ "KHR_draco_mesh_compression": {
        "bufferView": view, "attributes": { "POSITION": 0, "COLOR_0": 1 },
    } });
    let data = load(gltf.glb());
    let [a, b, c] = triangles(&data)[0];
    assert!((b - a).cross(c - a).abs_diff_eq(Vec3::Z, 1e-5));
    assert_eq!(data.parts[0].geometry.colors, [vec4(1.0, 0.0, 0.0, 1.0); 3]);

    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..1000 {
        let mut file = gltf.glb();
        let at = file.len() - random.usize(1..100);
        file[at] = random.u8(..);
        crate::properties::assert_valid_or_refused(&file);
    }
    gltf.json["bufferViews"][view]["byteLength"] = 30.into();
    assert_refused(gltf.glb(), "mesh 0: primitive 0: its Draco data cannot be decoded");
}
