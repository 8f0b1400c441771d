//! The stages of the draw path, joined up.

use super::check::{check_call, check_capture};
use super::command::{Command, Draw, MergeClass};
use super::execute::Executor;
use super::inputs::{VertexInput, VertexInputs, needs_conversion};
use super::merge::{Merger, StreamedBatch, is_storable};
use super::observer::{Observer, Replay};
use super::plan::{Plan, plan};
use super::queue::Queue;
use crate::error::Result;
use crate::gpu::backend::{Gl, Quirks};
use crate::gpu::resource::{AnyId, BufferEntry, Resources};
use crate::gpu::stats::{FrameStats, MergeBreak};

/// Larger changes to a buffer go straight to GL, which spares them a copy.
const MAX_STREAMED_BYTES: usize = 64 << 10;

#[derive(Default)]
pub struct DrawPath {
    pub queue: Queue,
    pub inputs: VertexInputs,
    pub merger: Merger,
    pub observer: Option<Box<dyn Observer>>,
    plan: Plan,
    streamed: Vec<StreamedBatch>,
}

impl DrawPath {
    /// Checks a draw and queues it, in the queue's last pass. This calls no GL.
    #[inline]
    pub fn record(
        &mut self,
        draw: &Draw,
        resources: &mut Resources,
        quirks: &Quirks,
    ) -> Result<()> {
        let id = draw.sources.program;
        check_call(&draw.call)?;
        let program = &mut resources.programs[id];
        if !program.is_ready {
            program.check_uniforms_set()?;
            program.is_ready = true;
        }
        if draw.call.capture.is_some() {
            check_capture(draw, resources)?;
        }
        let input_id = self.inputs.find(&draw.sources, resources)?;
        let (snapshot, changed) = self.queue.snapshot(id, resources)?;

        let program = &mut resources.programs[id];
        program.uniforms.changed = 0;
        let input = &mut self.inputs.entries[input_id];
        if input.constants != 0 && input.constants_version != program.constants_version {
            input.constants_version = program.constants_version;
            self.inputs.outdated += usize::from(input.touch());
        }
        if input.uses == 0 {
            input.vertex_count = draw.vertex_count;
            input.is_storable = is_storable(input, resources);
        }
        input.uses = input.uses.saturating_add(1);
        self.queue.push(Command {
            pass: self.queue.passes.len() as u32 - 1,
            program: id,
            input: input_id,
            input_version: input.version,
            call: draw.call,
            snapshot,
            changed,
            merge_class: classify(draw, input, quirks),
            stored: input.stored,
            layer: None,
        });
        if let Some(capture) = draw.call.capture {
            resources.buffers[capture].note_captured();
            self.inputs.touch(capture);
        }
        Ok(())
    }

    /// Whether a change to `buffer` can wait its turn in the queue. `len` is its length after.
    pub fn can_stream(
        &self,
        buffer: &BufferEntry,
        bytes: usize,
        len: usize,
        quirks: &Quirks,
    ) -> bool {
        let mut attribs = buffer.format.attribs().iter();
        let is_converted =
            attribs.any(|it| needs_conversion(it.ty, quirks.old_signed_normalization));
        // The queue checks a block's size only once.
        let resizes_block = buffer.is_block && len != buffer.len;
        bytes <= MAX_STREAMED_BYTES && !self.queue.is_empty() && !resizes_block && !is_converted
    }

    /// Plans and executes the queue, whose last command is followed by `end`, and empties it.
    pub fn send(
        &mut self,
        gl: &mut Gl,
        resources: &mut Resources,
        end: MergeBreak,
        stats: &mut FrameStats,
    ) -> Result<()> {
        let prepared = self.prepare(gl, resources, end, stats);
        let mut executor =
            Executor::new(gl, resources, &mut self.inputs, &mut self.merger, &self.queue);
        let drawn = prepared.and_then(|()| executor.run(&self.plan, &self.streamed, stats));
        // Even after an error: later draws are checked against what the buffers should hold.
        let uploaded = executor.send_uploads(usize::MAX);
        if drawn.is_err() {
            // The commands that were skipped would have told GL of these changes.
            for command in &self.queue.commands {
                resources.programs[command.program].uniforms.changed |= command.changed;
            }
        }
        if let Some(observer) = &mut self.observer {
            observer.sent(&mut Replay { gl, resources, inputs: &mut self.inputs }, &self.queue);
        }
        self.queue.clear();
        drawn.and(uploaded)
    }

    fn prepare(
        &mut self,
        gl: &mut Gl,
        resources: &mut Resources,
        end: MergeBreak,
        stats: &mut FrameStats,
    ) -> Result<()> {
        self.make_plan(gl, resources, end)?;
        let Self { queue, inputs, merger, plan, .. } = self;
        if !plan.split_runs.is_empty()
            && merger.improve(gl, &plan.split_runs, queue, inputs, resources, stats)?
        {
            self.make_plan(gl, resources, end)?;
        }
        self.merger.stream(gl, &self.plan, &self.queue, resources, &mut self.streamed)
    }

    fn make_plan(&mut self, gl: &mut Gl, resources: &mut Resources, end: MergeBreak) -> Result<()> {
        if !self.queue.textures.is_empty() {
            self.merger.assign_layers(gl, &mut self.queue, resources)?;
        }
        let support = |id| self.merger.support(id, &resources.programs[id]);
        plan(&self.queue.commands, end, support, &mut self.plan);
        Ok(())
    }

    /// Deletes the resources that nobody owns. The queue must be empty.
    pub fn delete_unowned(&mut self, gl: &mut Gl, resources: &mut Resources) {
        while let Some(id) = resources.unowned.pop().or_else(|| self.observer.as_mut()?.release()) {
            let is_postponed =
                self.observer.as_mut().is_some_and(|observer| observer.postpone_deletion(id));
            if !is_postponed {
                self.remove_with(gl, id);
                resources.delete(gl, id);
            }
        }
    }

    /// Deletes what was made from a resource that is going or changing. The queue must be empty.
    pub fn remove_with(&mut self, gl: &mut Gl, id: AnyId) {
        self.inputs.remove_with(gl, id);
        if let AnyId::Program(id) = id {
            self.merger.remove_program(gl, id);
        }
    }

    pub fn delete_objects(&mut self, gl: &mut Gl) {
        self.inputs.delete_objects(gl);
        self.merger.delete_objects(gl);
    }

    /// Forgets all that was queued or made in a context that is gone.
    pub fn forget_objects(&mut self) {
        *self = Self {
            merger: self.merger.emptied(),
            observer: self.observer.take(),
            ..Self::default()
        };
        if let Some(observer) = &mut self.observer {
            observer.start_frame();
        }
    }
}

#[inline]
fn classify(Draw { call, .. }: &Draw, input: &VertexInput, quirks: &Quirks) -> MergeClass {
    if call.instances.is_some() || call.capture.is_some() {
        MergeClass::Special
    } else if !input.is_storable || call.count > quirks.largest_repeated_draw {
        MergeClass::Never
    } else if call.count > quirks.largest_mixed_draw {
        MergeClass::WhenRepeated
    } else {
        MergeClass::WithAnyMesh
    }
}
