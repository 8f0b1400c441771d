//! Writing just enough of a GLB file for the inputs.

use mini3d::bytemuck::{Pod, cast_slice};
use mini3d::prelude::*;
use serde_json::{Value, json};

// glTF's codes for the type of a component.
const FLOAT: u32 = 5126;
pub const UNSIGNED_SHORT: u32 = 5123;

const VERSION: u32 = 2;
const HEADER_LENGTH: u32 = 12;

pub struct Glb {
    json: Value,
    binary: Vec<u8>,
}

impl Glb {
    pub fn new() -> Self {
        let json =
            json!({ "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "nodes": [] }] });
        Self { json, binary: Vec::new() }
    }

    /// Appends to one of the file's lists, and returns the item's index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        append(&mut self.json[list], item)
    }

    /// Adds a node at the top of the scene.
    pub fn push_root(&mut self, node: Value) -> usize {
        let index = self.push("nodes", node);
        append(&mut self.json["scenes"][0]["nodes"], index.into());
        index
    }

    /// Adds an accessor of floats, with the bounds that glTF requires of positions and times.
    pub fn float_accessor<T: Pod>(&mut self, values: &[T], kind: &str) -> usize {
        let floats: &[f32] = cast_slice(values);
        let components = size_of::<T>() / size_of::<f32>();
        let mut min = vec![f32::INFINITY; components];
        let mut max = vec![f32::NEG_INFINITY; components];
        for (position, &float) in floats.iter().enumerate() {
            let component = position % components;
            min[component] = min[component].min(float);
            max[component] = max[component].max(float);
        }
        let index = self.accessor(values, kind, FLOAT);
        self.json["accessors"][index]["min"] = json!(min);
        self.json["accessors"][index]["max"] = json!(max);
        index
    }

    pub fn accessor<T: Pod>(&mut self, values: &[T], kind: &str, component_type: u32) -> usize {
        let accessor = json!({
            "bufferView": self.buffer_view(cast_slice(values)),
            "count": values.len(),
            "type": kind,
            "componentType": component_type,
        });
        self.push("accessors", accessor)
    }

    /// Stores a geometry of fewer than 65,535 vertices, and returns a primitive for a mesh.
    pub fn primitive(&mut self, geometry: &Geometry, material: usize) -> Value {
        let indices: Vec<u16> = geometry.indices.iter().map(|&index| index as u16).collect();
        json!({
            "attributes": {
                "POSITION": self.float_accessor(&geometry.positions, "VEC3"),
                "NORMAL": self.float_accessor(&geometry.normals, "VEC3"),
                "TEXCOORD_0": self.float_accessor(&geometry.uvs, "VEC2"),
            },
            "indices": self.accessor(&indices, "SCALAR", UNSIGNED_SHORT),
            "material": material,
        })
    }

    /// Stores an image file, and returns a reference to its texture for a material.
    pub fn texture(&mut self, file: &[u8], mime_type: &str) -> Value {
        let view = self.buffer_view(file);
        let image = self.push("images", json!({ "bufferView": view, "mimeType": mime_type }));
        json!({ "index": self.push("textures", json!({ "source": image })) })
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.json["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');

        let chunks = [chunk(b"JSON", &text), chunk(b"BIN\0", &self.binary)].concat();
        let file_length = HEADER_LENGTH + chunks.len() as u32;
        [b"glTF", &VERSION.to_le_bytes(), &file_length.to_le_bytes(), chunks.as_slice()].concat()
    }

    fn buffer_view(&mut self, bytes: &[u8]) -> usize {
        let offset = self.binary.len();
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        let view = json!({ "buffer": 0, "byteOffset": offset, "byteLength": bytes.len() });
        self.push("bufferViews", view)
    }
}

fn chunk(kind: &[u8; 4], content: &[u8]) -> Vec<u8> {
    [&(content.len() as u32).to_le_bytes(), kind, content].concat()
}

/// Appends to a JSON array, which is created if `list` is null, and returns the item's index.
fn append(list: &mut Value, item: Value) -> usize {
    let mut items = if let Value::Array(items) = list.take() { items } else { Vec::new() };
    items.push(item);
    let index = items.len() - 1;
    *list = items.into();
    index
}
