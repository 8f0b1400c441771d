//! The stream: the rows and indices of all merged batches in a queue, sent in one go.

use glow::HasContext;

use super::variant::Variant;
use super::word_texture::WordTexture;
use crate::error::Result;
use crate::gpu::backend::Gl;
use crate::gpu::draw::command::{Call, Command, IndexType};
use crate::gpu::draw::queue::{MAX_COMMANDS, Queue};
use crate::gpu::resource::ProgramEntry;

/// Writing to a texture that a GPU has yet to read makes it wait, so several take turns.
const ROW_TEXTURES: usize = 16;

#[derive(Default)]
pub struct Stream {
    rows: Vec<u32>,
    indices: Vec<u32>,
    row_textures: [WordTexture; ROW_TEXTURES],
    current_texture: usize,
    vertex_array: Option<glow::VertexArray>,
    index_buffer: Option<glow::Buffer>,
    /// Holds 0, 1, 2 and so on, which tell the instances of a repeated mesh apart.
    instance_buffer: Option<glow::Buffer>,
}

/// How to draw one merged batch from the stream.
#[derive(Clone, Copy)]
pub struct StreamedBatch {
    pub call: Call,
    pub first_texel: u32,
    /// How many low bits of an index are the vertex.
    pub index_bits: u32,
}

impl Stream {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.indices.clear();
    }

    /// Appends a row for each command, and returns the first one's texel.
    pub fn add_rows(
        &mut self,
        commands: &[Command],
        texture_sets: &[u32],
        queue: &Queue,
        program: &ProgramEntry,
        variant: &Variant,
    ) -> u32 {
        let start = self.rows.len();
        self.rows.resize(start + commands.len() * variant.row_words, 0);
        for (row, command) in self.rows[start..].chunks_exact_mut(variant.row_words).zip(commands) {
            let slot = texture_sets.iter().position(|&set| set == command.snapshot.textures);
            let slot = command.layer.map(usize::from).or(slot);
            let first_texel = command.stored.unwrap_or_default().first_texel;
            let values = queue.values(program, &command.snapshot);
            variant.write_row(row, values, first_texel, slot.unwrap_or(0));
        }
        start as u32 / 4
    }

    /// Appends the indices of a batch whose rows start at `first_texel`.
    pub fn add_indices(
        &mut self,
        commands: &[Command],
        stored_indices: &[u16],
        first_texel: u32,
        may_instance: bool,
    ) -> StreamedBatch {
        let first = &commands[0];
        let instanced = may_instance && commands.iter().all(|it| it.has_geometry_of(first));
        let listed = if instanced { &commands[..1] } else { commands };
        let index_bits =
            listed.iter().filter_map(|it| Some(it.stored?.index_bits)).max().unwrap_or(0);
        let corners = first.call.vertices_per_primitive();
        let start = self.indices.len();
        for (draw, command) in (0..).zip(listed) {
            let high_bits: u32 = draw << index_bits;
            let Call { first, mut count, index_type, .. } = command.call;
            // Vertices that are left over would join the next draw's.
            count -= count % corners.unwrap_or(1);
            if index_type.is_none() {
                self.indices.extend((first..first + count).map(|index| high_bits | index));
            } else {
                let first = command.stored.unwrap_or_default().first_index + first;
                let own = &stored_indices[first as usize..][..count as usize];
                // Every index is below 2¹⁵, so extending the sign widens only the restart index.
                self.indices.extend(own.iter().map(|&index| high_bits | index as i16 as u32));
            }
            if corners.is_none() {
                self.indices.push(u32::MAX);
            }
        }
        let call = Call {
            primitive: first.call.primitive,
            first: start as u32,
            count: (self.indices.len() - start) as u32,
            index_type: Some(IndexType::U32),
            restarts: corners.is_none(),
            instances: instanced.then_some(commands.len() as u32),
            capture: None,
        };
        StreamedBatch { call, first_texel, index_bits }
    }

    pub fn upload(&mut self, gl: &mut Gl) -> Result<()> {
        self.current_texture = (self.current_texture + 1) % ROW_TEXTURES;
        self.row_textures[self.current_texture].upload(gl, &self.rows, 0)?;
        if self.vertex_array.is_none() {
            self.create_vertex_array(gl)?;
        }
        gl.set_vertex_array(self.vertex_array);
        let bytes = bytemuck::cast_slice(&self.indices);
        gl.count_upload(bytes.len());
        // SAFETY: the context is current. New storage spares a wait for draws that read the old.
        unsafe { gl.buffer_data_u8_slice(glow::ELEMENT_ARRAY_BUFFER, bytes, glow::STREAM_DRAW) };
        Ok(())
    }

    fn create_vertex_array(&mut self, gl: &mut Gl) -> Result<()> {
        let numbers: Vec<f32> = (0..MAX_COMMANDS).map(|number| number as f32).collect();
        // SAFETY: the context is current, and there is a number for every instance of a batch.
        unsafe {
            for buffer in [&mut self.index_buffer, &mut self.instance_buffer] {
                if buffer.is_none() {
                    *buffer = gl.created(gl.create_buffer())?;
                }
            }
            self.vertex_array = gl.created(gl.create_vertex_array())?;
            gl.set_vertex_array(self.vertex_array);
            gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, self.index_buffer);
            gl.bind_buffer(glow::ARRAY_BUFFER, self.instance_buffer);
            let bytes = bytemuck::cast_slice(&numbers);
            gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytes, glow::STATIC_DRAW);
            gl.enable_vertex_attrib_array(0);
            gl.vertex_attrib_divisor(0, 1);
            gl.vertex_attrib_pointer_f32(0, 1, glow::FLOAT, false, 0, 0);
        }
        Ok(())
    }

    /// Binds the indices, and the rows to a texture unit.
    pub fn bind(&self, gl: &mut Gl, unit: u32) {
        gl.set_vertex_array(self.vertex_array);
        gl.set_texture(unit, glow::TEXTURE_2D, self.row_textures[self.current_texture].object);
        gl.set_sampler(unit, None);
    }

    pub fn delete(&mut self, gl: &Gl) {
        self.row_textures.iter_mut().for_each(|texture| texture.delete(gl));
        // SAFETY: the context is current, and the objects are its own.
        unsafe {
            for buffer in
                [self.index_buffer.take(), self.instance_buffer.take()].into_iter().flatten()
            {
                gl.delete_buffer(buffer);
            }
            if let Some(vertex_array) = self.vertex_array.take() {
                gl.delete_vertex_array(vertex_array);
            }
        }
    }
}
