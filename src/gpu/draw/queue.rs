//! The draws that wait to be sent.
//!
//! A run is draws in a row that differ only in uniforms. It starts with a copy of its shader's
//! values and textures, so those are free to change. Anything else that a queued draw reads must
//! send the queue before it changes.

use super::Draw;
use super::rows::Rows;
use super::vertex_array::VertexArray;
use crate::error::{Result, fail};
use crate::gpu::MergeBreak;
use crate::gpu::device::Device;
use crate::gpu::handle::{BufferId, ProgramId, TextureId};
use crate::gpu::shader::{ProgramEntry, Uniform};

/// The most draws in a run. It bounds the rows at 256 KiB, and lets the driver start early.
const MAX_RUN: u32 = 1024;

/// Bounds on the single draws that wait together, and on the vertices of each.
const MAX_SINGLES: usize = 32;
const MAX_SINGLE_VERTICES: u32 = 2048;

pub(in crate::gpu) struct Queue {
    pub merging: bool,
    /// Where the rows of a merged draw are uploaded.
    pub(super) stream: BufferId,
    /// Runs that ended at one small draw. They wait to share one check that the context is
    /// current, which on Linux is a system call and costs more than a draw on a GPU.
    pub(super) singles: Vec<(Run, MergeBreak)>,
    /// The run that can still grow. It comes after the singles, and the rows are its own.
    pub(super) run: Option<Run>,
    pub(super) rows: Rows,
    /// The shader's values as each run began.
    pub(super) words: Vec<u32>,
    /// The texture of each unit as each run began. Nothing is deleted while draws wait.
    pub(super) textures: Vec<Option<TextureId>>,
}

#[derive(Clone, Copy)]
pub(super) struct Run {
    pub draw: Draw,
    pub len: u32,
    pub vertex_array: VertexArray,
    pub outputs: u8,
    /// Where its part of `Queue::words` starts.
    pub words: usize,
    /// Where its part of `Queue::textures` starts.
    pub textures: usize,
}

impl Queue {
    pub fn new(stream: BufferId) -> Self {
        let (singles, words, textures, rows) = Default::default();
        Self { merging: true, stream, singles, run: None, rows, words, textures }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.run.is_none() && self.singles.is_empty()
    }

    /// Whether a draw with this shader could join the run.
    #[inline]
    pub fn continues(&self, program: ProgramId) -> bool {
        self.run.as_ref().is_some_and(|run| run.draw.inputs.program == program)
    }

    /// Whether any waiting draw has this shader.
    pub fn uses(&self, program: ProgramId) -> bool {
        self.continues(program) || self.singles.iter().any(|it| it.0.draw.inputs.program == program)
    }

    /// Whether the run's further draws each get their own value of this uniform.
    #[inline]
    pub fn varies(&self, uniform: &Uniform) -> bool {
        self.rows.changed & uniform.bit != 0
    }

    /// Makes a uniform vary, if it can do so per instance.
    #[inline]
    pub fn vary(&mut self, program: &ProgramEntry, uniform: &Uniform) -> bool {
        let can = uniform.bit != 0 && program.has_room_for(self.rows.changed | uniform.bit);
        if can {
            self.rows.changed |= uniform.bit;
        }
        can
    }

    pub fn discard(&mut self) {
        self.run = None;
        self.singles.clear();
    }
}

impl Device {
    #[inline]
    pub(super) fn queue_draw(&mut self, draw: &Draw) -> Result<()> {
        let Queue { run, rows, words, .. } = &mut self.queue;
        match run {
            Some(run) if run.draw == *draw && run.len < MAX_RUN => {
                let program = &self.programs[draw.inputs.program];
                if rows.changed != rows.varying {
                    rows.widen(program, rows.changed, run.len, &words[run.words..]);
                }
                rows.push(program);
                run.len += 1;
                Ok(())
            }
            _ => self.start_run(draw),
        }
    }

    fn start_run(&mut self, draw: &Draw) -> Result<()> {
        self.revive()?;
        self.end_run(match &self.queue.run {
            Some(run) if run.draw == *draw => MergeBreak::Full,
            Some(run) if run.draw.inputs.program == draw.inputs.program => MergeBreak::Mesh,
            _ => MergeBreak::Shader,
        })?;
        if self.programs[draw.inputs.program].plain.is_none() {
            // While the context is lost there is no picture to get wrong.
            if self.gl.driver.is_lost() {
                return Ok(());
            }
            fail!(Shader, "The shader did not link when the lost context came back.");
        }
        let outputs = self.check(draw)?;
        let vertex_array = self.vertex_array(draw, None)?;
        if let Some(capture) = draw.capture {
            self.buffers[capture].captured_into();
        }

        let (queue, program) = (&mut self.queue, &self.programs[draw.inputs.program]);
        if queue.is_empty() {
            queue.words.clear();
            queue.textures.clear();
        }
        let (words, textures) = (queue.words.len(), queue.textures.len());
        queue.words.extend_from_slice(&program.uniforms.words);
        let slots = program.units.iter().map(|&(_, slot)| &program.uniforms.textures[slot]);
        queue.textures.extend(slots.map(|texture| Some(texture.as_ref()?.id)));
        queue.rows.clear();
        queue.run = Some(Run { draw: *draw, len: 1, vertex_array, outputs, words, textures });
        Ok(())
    }

    /// Lets no more draws join the run.
    #[inline]
    pub fn end_run(&mut self, why: MergeBreak) -> Result<()> {
        let Queue { run, singles, .. } = &mut self.queue;
        let Some(Run { len, draw, .. }) = run else { return Ok(()) };
        if *len > 1 || draw.count > MAX_SINGLE_VERTICES || singles.len() == MAX_SINGLES {
            return self.flush(why);
        }
        singles.extend(run.take().map(|run| (run, why)));
        Ok(())
    }

    /// Sends whatever waits.
    pub fn flush(&mut self, why: MergeBreak) -> Result<()> {
        if !self.queue.is_empty() {
            self.activate()?;
            self.submit(why)?;
        }
        Ok(())
    }
}
