//! Drawing a logged draw again, to measure it. No target of the program's is changed.

use glam::Vec4;

use super::log::LoggedDraw;
use super::picture::Picture;
use crate::asset::Mipmaps;
use crate::error::{Result, fail};
use crate::geometry::Primitive;
use crate::glsl::Edits;
use crate::gpu::backend::Filtering;
use crate::gpu::draw::command::{Call, IndexType, Pass};
use crate::gpu::draw::execute::Executor;
use crate::gpu::draw::merge::Merger;
use crate::gpu::draw::observer::Replay;
use crate::gpu::draw::queue::Queue;
use crate::gpu::resource::{
    AnyId, AttachedImage, BufferEntry, ClearOptions, FramebufferEntry, FramebufferId, Linked,
    Owned, TargetOptions, TextureEntry, TextureFormat, TextureOptions, UniformSet,
    select_read_buffer,
};
use crate::gpu::state::{Rect, RenderState};

/// The most positions that are captured, which take 64 MiB.
const MAX_CAPTURED: u32 = 1 << 22;

/// A colour that no shader is likely to write, so that every fragment changes it.
const MARKER: Vec4 = Vec4::new(0.213, 0.431, 0.647, 0.869);

pub struct Probe<'a, 'b, 'gl> {
    pub replay: &'a mut Replay<'b, 'gl>,
    pub draw: &'a LoggedDraw,
    /// The copy of the draw that is changed and executed.
    pub queue: Queue,
}

/// A target like the draw's own.
pub struct Scratch {
    framebuffer: Owned<FramebufferId>,
    format: TextureFormat,
}

/// What a scratch target's colour starts as.
#[derive(Clone, Copy)]
pub enum Backdrop {
    Marker,
    /// What the draw's own target holds now.
    Picture,
}

/// The clip-space positions of a draw.
pub struct Positions {
    /// For each instance, one for each of the mesh's vertices.
    pub instances: Vec<Vec<Vec4>>,
    /// The vertices in the order in which they are drawn. `None` restarts a strip.
    pub order: Vec<Option<usize>>,
}

impl<'a, 'b, 'gl> Probe<'a, 'b, 'gl> {
    pub fn new(replay: &'a mut Replay<'b, 'gl>, draw: &'a LoggedDraw) -> Self {
        let mut queue = Queue::default();
        queue.copy_one(
            &draw.queue,
            draw.command(),
            &replay.resources.programs[draw.command().program],
        );
        Self { replay, draw, queue }
    }

    /// Runs the vertex stage alone. Gives `None` for a draw with too many vertices.
    pub fn positions(&mut self) -> Result<Option<Positions>> {
        let command = *self.draw.command();
        let vertex_count = self.replay.inputs.entries[command.input].vertex_count;
        let instances = command.call.instances.unwrap_or(1);
        let total = vertex_count.saturating_mul(instances);
        if total == 0 || total > MAX_CAPTURED {
            return Ok(None);
        }
        let Replay { gl, resources, .. } = &mut *self.replay;
        let mut captured = vec![Vec4::ZERO; total as usize];
        let id = resources.buffers.insert(BufferEntry::default());
        let buffer = resources.unowned.claim(id, AnyId::Buffer);
        let transfer = resources.buffers[id].stage_replacement(size_of_val(&*captured))?;
        resources.buffers[id].send(gl, transfer, bytemuck::cast_slice(&captured))?;

        // Transform feedback takes no indices, so every vertex is drawn as a point.
        let call = Call {
            primitive: Primitive::Points,
            count: vertex_count,
            instances: command.call.instances,
            capture: Some(buffer.id),
            ..Call::default()
        };
        let scratch = self.scratch_of((1, 1), TextureFormat::Rgba8, None)?;
        let state = RenderState { rasterizer_discard: true, ..RenderState::default() };
        let pass = Pass { target: scratch.framebuffer.id, viewport: Rect::new(0, 0, 1, 1), state };
        let linked = self.link(Edits::default(), &["gl_Position"])?;
        self.execute(pass, call, Some(linked))?;
        let Replay { gl, resources, .. } = &mut *self.replay;
        resources.buffers[id].read(gl, bytemuck::cast_slice_mut(&mut captured))?;

        let instances = captured.chunks(vertex_count as usize).map(<[_]>::to_vec).collect();
        Ok(Some(Positions { instances, order: self.order()? }))
    }

    fn order(&mut self) -> Result<Vec<Option<usize>>> {
        let Replay { gl, resources, inputs } = &mut *self.replay;
        let Call { first, count, index_type, .. } = self.draw.command().call;
        let range = first as usize..(first + count) as usize;
        let Some(indices) = inputs.entries[self.draw.command().input].sources.indices else {
            return Ok(range.map(Some).collect());
        };
        let mut bytes = vec![0; resources.buffers[indices].len];
        resources.buffers[indices].read(gl, &mut bytes)?;
        let vertex_at = |place: usize| {
            let (index, restart) = match index_type {
                Some(IndexType::U32) => (u32::from_ne_bytes(bytes.as_chunks().0[place]), u32::MAX),
                _ => (u16::from_ne_bytes(bytes.as_chunks().0[place]).into(), u16::MAX.into()),
            };
            (index != restart).then_some(index as usize)
        };
        Ok(range.map(vertex_at).collect())
    }

    /// A target with the size, the colour format and the depth format of the draw's.
    pub fn scratch(&mut self, format: TextureFormat) -> Result<Scratch> {
        let target = &self.replay.resources.framebuffers[self.draw.pass().target];
        self.scratch_of(target.size, format, target.depth_format)
    }

    fn scratch_of(
        &mut self,
        size: (u32, u32),
        format: TextureFormat,
        depth: Option<TextureFormat>,
    ) -> Result<Scratch> {
        let Replay { gl, resources, .. } = &mut *self.replay;
        let mut images = Vec::new();
        for format in [format].into_iter().chain(depth) {
            let options = TextureOptions { mipmaps: Mipmaps::Off, ..TextureOptions::default() };
            let texture = TextureEntry::new(size.into(), format, options, gl.caps())?;
            images.push(AttachedImage {
                texture: resources.add_texture(gl, texture, None)?,
                format,
                layer: 0,
                level: 0,
            });
        }
        let options = TargetOptions { depth_buffer: false, samples: 1 };
        let framebuffer = FramebufferEntry::new(images, options, &resources.textures, gl.caps())?;
        Ok(Scratch { framebuffer: resources.add_framebuffer(gl, framebuffer)?, format })
    }

    /// The pixels that the draw changes, each with what it was before. It is tested against a copy
    /// of its target's present depth and stencil.
    pub fn changes(
        &mut self,
        scratch: &Scratch,
        backdrop: Backdrop,
        viewport: Rect,
        state: RenderState,
        program: Option<Linked>,
    ) -> Result<Vec<(Vec4, Vec4)>> {
        let id = scratch.framebuffer.id;
        let Replay { gl, resources, .. } = &mut *self.replay;
        let target = self.draw.pass().target;
        resources.framebuffers[target].resolve(gl);
        resources.bind_for_writing(gl, id, 1)?;
        gl.set_plain_state(None);
        resources.framebuffers[id].clear(gl, ClearOptions::all(MARKER));
        let source = &resources.framebuffers[target];
        let copy = &resources.framebuffers[id];
        let all = Rect::of_size(source.size);
        if let Backdrop::Picture = backdrop {
            gl.set_framebuffers(source.resolved, copy.drawn);
            select_read_buffer(gl, 0);
            gl.blit_raw(all, all, glow::COLOR_BUFFER_BIT, Filtering::Nearest);
        }
        if source.depth_format.is_some() && (state.depth_test.is_some() || state.stencil.is_some())
        {
            gl.set_framebuffers(source.drawn, copy.drawn);
            gl.blit_raw(
                all,
                all,
                glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT,
                Filtering::Nearest,
            );
        }
        let before = Picture::read(gl, &mut resources.framebuffers[id], scratch.format)?;

        let call = Call { capture: None, ..self.draw.command().call };
        self.execute(Pass { target: id, viewport, state }, call, program)?;
        let Replay { gl, resources, .. } = &mut *self.replay;
        let after = Picture::read(gl, &mut resources.framebuffers[id], scratch.format)?;
        Ok(after.changes_from(&before).collect())
    }

    /// The draw's program with changes to its fragment stage.
    pub fn link(&mut self, fragment: Edits, captured: &[&str]) -> Result<Linked> {
        let Replay { gl, resources, .. } = &mut *self.replay;
        let program = &resources.programs[self.draw.command().program];
        let link = program.start_link(gl, [Edits::default(), fragment], captured, true)?;
        let Some(Ok(Some(object))) = link.map(|link| link.finish(gl)) else {
            fail!(Context, "The GL driver refused the shader that measures the draw.");
        };
        Ok(program.prepare_variant(gl, object))
    }

    /// Draws with the draw's own GL program or with `other`, which is then deleted.
    fn execute(&mut self, pass: Pass, call: Call, mut other: Option<Linked>) -> Result<()> {
        let Replay { gl, resources, inputs } = &mut *self.replay;
        self.queue.passes[0] = pass;
        let command = &mut self.queue.commands[0];
        command.call = call;
        command.changed = UniformSet::MAX;
        // A scratch target has one colour texture, which a capture leaves alone.
        let first_output = self.draw.command().snapshot.outputs & 1;
        command.snapshot.outputs = if pass.state.rasterizer_discard { 0 } else { first_output };
        let command = *command;

        let is_swapped = other.is_some();
        if is_swapped {
            std::mem::swap(&mut resources.programs[command.program].linked, &mut other);
        }
        let drawn = Executor::new(gl, resources, inputs, &mut Merger::default(), &self.queue)
            .draw(&command);
        let linked = &mut resources.programs[command.program].linked;
        if is_swapped {
            std::mem::swap(linked, &mut other);
        }
        if let Some(other) = other {
            gl.set_program(None);
            other.delete(gl);
        }
        if let Some(linked) = linked {
            linked.stale = UniformSet::MAX;
        }
        drawn
    }
}
