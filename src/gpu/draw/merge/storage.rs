//! The shared storage of small meshes: their vertices in one texture, as their program reads them.
//!
//! It is a cache. Meshes are appended and never removed; it starts afresh when it is full, or
//! when most of them are out of date.

use super::word_texture::WordTexture;
use crate::error::Result;
use crate::geometry::{AttribType, VertexSemantic};
use crate::glsl::Scalar;
use crate::gpu::backend::{Gl, Quirks};
use crate::gpu::draw::command::Stored;
use crate::gpu::draw::decode::decode_component;
use crate::gpu::draw::inputs::VertexInput;
use crate::gpu::resource::{ProgramEntry, Resources, shape_of};

/// 8 MiB of vertices and 2 MiB of indices.
const MAX_WORDS: usize = 2 << 20;
const MAX_INDICES: usize = 1 << 20;

/// The limits of one mesh. With 1,024 draws, an index stays below the 2²⁴ that ES 3.0 promises.
const MAX_MESH_VERTICES: u32 = 8192;
const MAX_MESH_BYTES: usize = 256 << 10;

#[derive(Default)]
pub struct Storage {
    pub texture: WordTexture,
    words: Vec<u32>,
    /// How many of `words` the texture holds.
    uploaded: usize,
    /// The meshes' own indices, from which each batch's are made.
    pub indices: Vec<u16>,
    pub meshes: usize,
    /// Whether a mesh has been turned away.
    pub is_full: bool,
}

/// Whether an input's vertices are few, and can be stored without changing the picture.
pub fn is_storable(input: &VertexInput, resources: &Resources) -> bool {
    let fits = |buffer| {
        let buffer = &resources.buffers[buffer];
        buffer.is_tracked() && buffer.len <= MAX_MESH_BYTES
    };
    // A GPU may round such a number unlike the CPU, and two passes must agree in depth to the bit.
    let has_normalized_position = input.pointers.iter().any(|pointer| {
        let ty = pointer.attrib.ty;
        pointer.attrib.semantic == VertexSemantic::Position
            && ty != ty.stored()
            && ty != AttribType::F16
    });
    let declared = resources.programs[input.sources.program].source.attributes();
    input.vertex_count <= MAX_MESH_VERTICES
        && input.sources.instances.is_none()
        && input.sources.buffers().all(fits)
        && !has_normalized_position
        && declared.iter().all(|attribute| attribute.array_len.is_none())
}

impl Storage {
    /// Stores a storable input whose buffers have copies, unless there is no room.
    pub fn add(
        &mut self,
        input: &VertexInput,
        resources: &Resources,
        quirks: &Quirks,
    ) -> Option<Stored> {
        let program = &resources.programs[input.sources.program];
        let indices = input.sources.indices.and_then(|buffer| resources.buffers[buffer].copy());
        let indices = indices.unwrap_or_default().as_chunks().0;
        let stride = vertex_words(program).next_multiple_of(4);
        let start = self.words.len();
        let end = start + stride * input.vertex_count as usize;
        if end > MAX_WORDS || self.indices.len() + indices.len() > MAX_INDICES {
            self.is_full = true;
            return None;
        }
        let stored = Stored {
            first_texel: start as u32 / 4,
            first_index: self.indices.len() as u32,
            index_bits: input.vertex_count.next_power_of_two().ilog2(),
        };
        self.indices.extend(indices.iter().map(|&bytes| u16::from_ne_bytes(bytes)));
        self.meshes += 1;
        self.words.resize(end, 0);
        write_vertices(&mut self.words[start..], stride, input, resources, quirks);
        Some(stored)
    }

    /// Sends the meshes that were added.
    pub fn upload(&mut self, gl: &mut Gl) -> Result<()> {
        if self.uploaded < self.words.len() || self.texture.object.is_none() {
            self.texture.upload(gl, &self.words, self.uploaded)?;
            self.uploaded = self.words.len();
        }
        Ok(())
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.indices.clear();
        self.meshes = 0;
        self.uploaded = 0;
        self.is_full = false;
    }
}

fn vertex_words(program: &ProgramEntry) -> usize {
    let attributes = program.attributes.iter().zip(program.source.attributes());
    let read = attributes.filter(|(attribute, _)| attribute.location.is_some());
    read.map(|(_, declared)| declared.ty.words()).sum()
}

/// Packs the attributes that the program reads, in the order and with the types that it declares.
fn write_vertices(
    words: &mut [u32],
    stride: usize,
    input: &VertexInput,
    resources: &Resources,
    quirks: &Quirks,
) {
    let program = &resources.programs[input.sources.program];
    if words.is_empty() {
        return;
    }
    let mut place = 0;
    for (attribute, declared) in program.attributes.iter().zip(program.source.attributes()) {
        let Some(location) = attribute.location else {
            continue;
        };
        let (scalar, columns, rows) = shape_of(declared);
        let pointer = input.pointers.iter().find(|pointer| pointer.location == location);
        // As in GL, what a mesh does not give is 0, 0, 0, 1.
        let defaults = [0, 0, 0, if scalar == Scalar::Float { 1f32.to_bits() } else { 1 }];
        for component in 0..(columns * rows) as usize {
            let (column, row) = (component / rows as usize, component % rows as usize);
            let slots = words[place..].iter_mut().step_by(stride);
            match pointer {
                Some(pointer) if component < pointer.attrib.components as usize => {
                    let ty = pointer.attrib.ty;
                    let offset = pointer.attrib.offset + component * ty.bytes();
                    let bytes = resources.buffers[pointer.buffer].copy().unwrap_or_default();
                    for (slot, vertex) in slots.zip(bytes.chunks_exact(pointer.stride)) {
                        *slot = decode_component(&vertex[offset..], ty, pointer.integer, quirks);
                    }
                }
                Some(_) => slots.for_each(|slot| *slot = defaults[row]),
                None => {
                    let constant = attribute.constant.unwrap_or_default()[column][row];
                    slots.for_each(|slot| *slot = constant);
                }
            }
            place += 1;
        }
    }
}
