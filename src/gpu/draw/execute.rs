//! The one place where draws reach GL.

use glow::HasContext;

use super::command::{Call, Command, IndexType};
use super::inputs::VertexInputs;
use super::merge::{Merger, StreamedBatch};
use super::plan::Plan;
use super::queue::{Queue, TextureBinding};
use crate::asset::Mipmaps;
use crate::error::Result;
use crate::geometry::Primitive;
use crate::glsl::{SamplerShape, Scalar, Type};
use crate::gpu::backend::Gl;
use crate::gpu::resource::{ProgramId, Resources, UniformSet, shape_of};
use crate::gpu::stats::{FrameStats, MergeBreak};

/// Sends one queue.
pub struct Executor<'a, 'gl> {
    gl: &'a mut Gl<'gl>,
    resources: &'a mut Resources,
    inputs: &'a mut VertexInputs,
    merger: &'a mut Merger,
    queue: &'a Queue,
    /// How many of the queue's uploads have been sent.
    uploads_sent: usize,
    /// The pass that is bound, with its colour attachments.
    pass: Option<(u32, u8)>,
    /// The program whose textures are bound, with their place in the queue.
    textures: Option<(ProgramId, u32)>,
}

impl<'a, 'gl> Executor<'a, 'gl> {
    pub fn new(
        gl: &'a mut Gl<'gl>,
        resources: &'a mut Resources,
        inputs: &'a mut VertexInputs,
        merger: &'a mut Merger,
        queue: &'a Queue,
    ) -> Self {
        Self { gl, resources, inputs, merger, queue, uploads_sent: 0, pass: None, textures: None }
    }

    /// `streamed` has an entry for each of the plan's merged batches.
    pub fn run(
        &mut self,
        plan: &Plan,
        streamed: &[StreamedBatch],
        stats: &mut FrameStats,
    ) -> Result<()> {
        let mut streamed = streamed.iter();
        for batch in &plan.batches {
            let commands = &self.queue.commands[batch.commands.clone()];
            let mut vertices = 0_u64;
            if let Some(why) = batch.unmerged {
                for (index, command) in batch.commands.clone().zip(commands) {
                    self.send_uploads(index)?;
                    self.draw(command)?;
                    self.gl.flush_if_due(command.call.vertices(), false);
                    vertices = vertices.saturating_add(command.call.vertices());
                }
                stats.issue(commands.len() - 1, why);
            } else if let Some(streamed) = streamed.next() {
                self.send_uploads(batch.commands.start)?;
                self.draw_merged(
                    commands,
                    &plan.texture_sets[batch.texture_sets.clone()],
                    streamed,
                )?;
                vertices = commands.iter().map(|command| command.call.vertices()).sum();
                self.gl.flush_if_due(vertices, batch.end == MergeBreak::Full);
            }
            stats.issue(1, batch.end);
            stats.draws_requested += commands.len() as u64;
            stats.vertices = stats.vertices.saturating_add(vertices);
        }
        Ok(())
    }

    /// Sends the uploads that come before the command with this index.
    #[inline]
    pub fn send_uploads(&mut self, command: usize) -> Result<()> {
        while let Some(upload) = self.queue.uploads.get(self.uploads_sent)
            && upload.before <= command
        {
            self.uploads_sent += 1;
            let bytes = &self.queue.streamed[upload.bytes.clone()];
            self.resources.buffers[upload.buffer].send(self.gl, upload.transfer, bytes)?;
        }
        Ok(())
    }

    #[inline]
    pub fn draw(&mut self, command: &Command) -> Result<()> {
        let Command { program: id, call, snapshot, changed, .. } = command;
        self.mark_stale(*id, *changed);
        if call.vertices() == 0 {
            return Ok(());
        }
        self.bind(command, &[snapshot.textures])?;
        let input = &mut self.inputs.entries[command.input];
        input.bind(self.gl, &mut self.resources.buffers)?;
        if input.constants != 0 {
            self.send_constants(command);
        }
        let program = &mut self.resources.programs[*id];
        let values = self.queue.values(program, snapshot);
        let Some(linked) = &mut program.linked else {
            return Ok(());
        };
        self.gl.set_program(Some(linked.object));
        linked.send(self.gl, values);
        match call.capture {
            Some(buffer) => capture(self.gl, call, self.resources.buffers[buffer].object),
            None => issue(self.gl, call),
        }
        Ok(())
    }

    fn draw_merged(
        &mut self,
        commands: &[Command],
        texture_sets: &[u32],
        streamed: &StreamedBatch,
    ) -> Result<()> {
        let first = &commands[0];
        let changed = commands.iter().fold(0, |all, command| all | command.changed);
        self.mark_stale(first.program, changed);
        self.bind(first, texture_sets)?;
        let gl = &mut *self.gl;
        let values = self.queue.values(&self.resources.programs[first.program], &first.snapshot);
        let variant = self.merger.variant_mut(first.program).expect("only a variant merges draws");
        for &(own_unit, second_unit) in &variant.slot_units {
            for (slot, unit) in (1..variant.features.slots).zip(second_unit..) {
                // A slot that goes unused still needs a texture of the right kind.
                let set = texture_sets.get(slot).unwrap_or(&texture_sets[0]);
                let binding = self.queue.textures[*set as usize + own_unit];
                bind_texture(gl, self.resources, unit, binding, first.program, own_unit);
            }
        }
        if let Some(layers) = &variant.layers {
            let unit = variant.slot_units[0].0 as u32;
            gl.set_texture(unit, glow::TEXTURE_2D_ARRAY, layers.object());
            gl.set_sampler(unit, None);
            self.textures = None;
        }
        gl.set_program(Some(variant.linked.object));
        variant.linked.send(gl, values);
        let (texel, bits) = (streamed.first_texel as i32, streamed.index_bits as i32);
        // SAFETY: the context is current, and the program is in use.
        unsafe { gl.uniform_2_i32(variant.batch_location.as_ref(), texel, bits) };

        let any_vertex_provokes = variant.any_vertex_provokes;
        let rows_unit = variant.rows_unit as u32;
        self.merger.bind(gl, rows_unit);
        if any_vertex_provokes {
            gl.set_first_vertex_provokes(true);
        }
        issue(gl, &streamed.call);
        if any_vertex_provokes {
            gl.set_first_vertex_provokes(false);
        }
        Ok(())
    }

    /// Notes that both of a program's GL programs may hold old values of these uniforms.
    #[inline]
    fn mark_stale(&mut self, id: ProgramId, changed: UniformSet) {
        if let Some(linked) = &mut self.resources.programs[id].linked {
            linked.stale |= changed;
        }
        if let Some(variant) = self.merger.variant_mut(id) {
            variant.linked.stale |= changed;
        }
    }

    /// Binds a command's pass, blocks and textures. All of `texture_sets` are made ready to sample.
    #[inline]
    fn bind(&mut self, command: &Command, texture_sets: &[u32]) -> Result<()> {
        let Command { program: id, snapshot, .. } = command;
        let program = &self.resources.programs[*id];
        let units = program.units.len();
        let has_blocks = !program.blocks.is_empty();
        let wanted_pass = Some((command.pass, snapshot.outputs));
        let pass = &self.queue.passes[command.pass as usize];
        if self.pass != wanted_pass {
            self.resources.leave_target(self.gl, pass.target);
            self.textures = None;
        }
        let wanted_textures = Some((*id, snapshot.textures));
        let binds_textures =
            units > 0 && (self.textures != wanted_textures || texture_sets.len() > 1);
        if binds_textures {
            for &set in texture_sets {
                self.update_mipmaps(&self.queue.textures[set as usize..][..units])?;
            }
        }
        if self.pass != wanted_pass {
            self.resources.bind_for_writing(self.gl, pass.target, snapshot.outputs)?;
            self.gl.set_viewport(pass.viewport);
            self.gl.set_state(&pass.state);
            self.pass = wanted_pass;
        }
        if binds_textures {
            let bindings = &self.queue.textures[snapshot.textures as usize..][..units];
            for (unit, &binding) in bindings.iter().enumerate() {
                bind_texture(self.gl, self.resources, unit, binding, *id, unit);
            }
            self.textures = wanted_textures;
        } else if units == 0 {
            // A merged batch of this program takes the first units for itself.
            self.textures = None;
        }
        if let Some(capture) = command.call.capture {
            self.gl.release_buffer(self.resources.buffers[capture].object);
        }
        if has_blocks {
            self.bind_blocks(command);
        }
        Ok(())
    }

    #[inline]
    fn update_mipmaps(&mut self, bindings: &[TextureBinding]) -> Result<()> {
        for &(texture, sampler) in bindings.iter().flatten() {
            if self.resources.textures[texture].has_stale_mipmaps()
                && self.resources.options_of(texture, sampler).mipmaps != Mipmaps::Off
            {
                self.resources.textures[texture].update_mipmaps(self.gl)?;
                self.pass = None;
            }
        }
        Ok(())
    }

    fn bind_blocks(&mut self, command: &Command) {
        let blocks = &self.resources.programs[command.program].blocks;
        for (block, source) in
            blocks.iter().zip(&self.queue.blocks[command.snapshot.blocks as usize..])
        {
            if let (Some((binding, size)), Some((buffer, offset))) = (block.active, *source) {
                let object = self.resources.buffers[buffer].object;
                self.gl.set_block(binding, object, offset as u32, size as u32);
            }
        }
    }

    /// Constant attributes belong to the context, not to a vertex array.
    fn send_constants(&self, command: &Command) {
        let wanted = self.inputs.entries[command.input].constants;
        let program = &self.resources.programs[command.program];
        let attributes = program.attributes.iter().zip(program.source.attributes());
        let values = &self.queue.constants[command.snapshot.constants as usize..];
        for ((attribute, declared), value) in attributes.zip(values) {
            if let Some(first) = attribute.location
                && first < u32::BITS
                && wanted & (1 << first) != 0
            {
                let (scalar, columns, _) = shape_of(declared);
                for (location, &words) in (first..first + columns).zip(value) {
                    send_constant(self.gl, location, scalar, words);
                }
            }
        }
    }
}

/// Binds a texture to `unit`, for the sampler that has `own_unit` in the plain program.
#[inline]
fn bind_texture(
    gl: &mut Gl,
    resources: &Resources,
    unit: usize,
    binding: TextureBinding,
    program: ProgramId,
    own_unit: usize,
) {
    let unit = unit as u32;
    if let Some((texture, sampler)) = binding {
        let texture = &resources.textures[texture];
        gl.set_texture(unit, texture.kind.gl_target(), texture.object);
        gl.set_sampler(unit, sampler.and_then(|sampler| resources.samplers[sampler].object));
        return;
    }
    // A sampler that was never set reads black, as in WebGL.
    let program = &resources.programs[program];
    let target = match program.uniforms.list[program.units[own_unit].uniform].ty {
        Type::Sampler { shape: SamplerShape::Cube, .. } => glow::TEXTURE_CUBE_MAP,
        Type::Sampler { shape: SamplerShape::D3, .. } => glow::TEXTURE_3D,
        Type::Sampler { shape: SamplerShape::Array, .. } => glow::TEXTURE_2D_ARRAY,
        _ => glow::TEXTURE_2D,
    };
    gl.set_texture(unit, target, None);
    gl.set_sampler(unit, None);
}

fn send_constant(gl: &Gl, location: u32, scalar: Scalar, words: [u32; 4]) {
    let [x, y, z, w] = words;
    let float = f32::from_bits;
    // SAFETY: the context is current, and the location is within its limit.
    unsafe {
        match scalar {
            Scalar::Float => {
                gl.vertex_attrib_4_f32(location, float(x), float(y), float(z), float(w))
            }
            Scalar::Uint => gl.vertex_attrib_4_u32(location, x, y, z, w),
            _ => gl.vertex_attrib_4_i32(location, x as i32, y as i32, z as i32, w as i32),
        }
    }
}

fn mode(primitive: Primitive) -> u32 {
    match primitive {
        Primitive::Points => glow::POINTS,
        Primitive::Lines => glow::LINES,
        Primitive::LineStrip => glow::LINE_STRIP,
        Primitive::LineLoop => glow::LINE_LOOP,
        Primitive::Triangles => glow::TRIANGLES,
        Primitive::TriangleStrip => glow::TRIANGLE_STRIP,
        Primitive::TriangleFan => glow::TRIANGLE_FAN,
    }
}

fn capture(gl: &mut Gl, call: &Call, buffer: Option<glow::Buffer>) {
    // SAFETY: the context is current, and `check_capture` found room in the buffer.
    unsafe {
        gl.bind_buffer_base(glow::TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
        gl.begin_transform_feedback(mode(call.primitive));
        issue(gl, call);
        gl.end_transform_feedback();
        gl.bind_buffer_base(glow::TRANSFORM_FEEDBACK_BUFFER, 0, None);
    }
}

#[inline]
fn issue(gl: &mut Gl, call: &Call) {
    let mode = mode(call.primitive);
    let (first, count) = (call.first as i32, call.count as i32);
    let (ty, index_bytes, restart) = match call.index_type {
        Some(IndexType::U32) => (glow::UNSIGNED_INT, 4, u32::MAX),
        _ => (glow::UNSIGNED_SHORT, 2, u16::MAX.into()),
    };
    gl.set_restart(call.restarts.then_some(restart));
    // SAFETY: the context is current. The range, every index and the number of instances were
    // checked against the buffers, whose changes reach GL in their order among the draws.
    unsafe {
        match (call.index_type, call.instances.map(|count| count as i32)) {
            (None, None) => gl.draw_arrays(mode, first, count),
            (None, Some(n)) => gl.draw_arrays_instanced(mode, first, count, n),
            (Some(_), None) => gl.draw_elements(mode, count, ty, first * index_bytes),
            (Some(_), Some(n)) => {
                gl.draw_elements_instanced(mode, count, ty, first * index_bytes, n)
            }
        }
    }
}
