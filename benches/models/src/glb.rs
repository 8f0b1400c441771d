//! Writing just enough of a GLB file for the inputs.

use mini3d::bytemuck::{Pod, cast_slice};
use mini3d::prelude::*;
use serde_json::{Value, json};

const FLOAT: u32 = 5126;
pub const UNSIGNED_SHORT: u32 = 5123;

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

    /// Appends to one of the file's lists, and gives the index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        append(&mut self.json[list], item)
    }

    pub fn push_root(&mut self, node: Value) -> usize {
        let index = self.push("nodes", node);
        append(&mut self.json["scenes"][0]["nodes"], index.into());
        index
    }

    pub fn floats<T: Pod>(&mut self, values: &[T], kind: &str) -> usize {
        let index = self.accessor(values, kind, FLOAT);
        // Positions and times need their limits.
        let columns = size_of::<T>() / 4;
        let limits = |better: fn(f32, f32) -> f32| -> Vec<_> {
            let column = |first| cast_slice(values).iter().skip(first).step_by(columns).copied();
            (0..columns).map(|first| column(first).reduce(better)).collect()
        };
        self.json["accessors"][index]["min"] = json!(limits(f32::min));
        self.json["accessors"][index]["max"] = json!(limits(f32::max));
        index
    }

    pub fn accessor<T: Pod>(&mut self, values: &[T], kind: &str, component: u32) -> usize {
        let view = self.view(cast_slice(values));
        let count = values.len();
        self.push(
            "accessors",
            json!({ "bufferView": view, "count": count, "type": kind, "componentType": component }),
        )
    }

    /// A primitive, for a mesh. The geometry has under 65,535 vertices.
    pub fn primitive(&mut self, geometry: &Geometry, material: usize) -> Value {
        let indices: Vec<u16> = geometry.indices.iter().map(|&index| index as u16).collect();
        json!({
            "attributes": {
                "POSITION": self.floats(&geometry.positions, "VEC3"),
                "NORMAL": self.floats(&geometry.normals, "VEC3"),
                "TEXCOORD_0": self.floats(&geometry.uvs, "VEC2"),
            },
            "indices": self.accessor(&indices, "SCALAR", UNSIGNED_SHORT),
            "material": material,
        })
    }

    /// A reference to a new texture, for a material.
    pub fn texture(&mut self, file: &[u8], mime_type: &str) -> Value {
        let view = self.view(file);
        let image = self.push("images", json!({ "bufferView": view, "mimeType": mime_type }));
        json!({ "index": self.push("textures", json!({ "source": image })) })
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.json["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let length = |length: usize| (length as u32).to_le_bytes();
        let whole = length(28 + text.len() + self.binary.len());
        let header = [*b"glTF", length(2), whole, length(text.len()), *b"JSON"];
        let between = [length(self.binary.len()), *b"BIN\0"];
        [header.as_flattened(), &text, between.as_flattened(), &self.binary].concat()
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let offset = self.binary.len();
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push(
            "bufferViews",
            json!({ "buffer": 0, "byteOffset": offset, "byteLength": bytes.len() }),
        )
    }
}

fn append(list: &mut Value, item: Value) -> usize {
    let mut items = if let Value::Array(items) = list.take() { items } else { Vec::new() };
    items.push(item);
    let index = items.len() - 1;
    *list = items.into();
    index
}
