//! The run of draws that waits to be sent.
//!
//! Draws in a run differ only in uniforms. Those that differ are stored as one row per draw,
//! which is the instance data of a merged draw. The rest are read from the shader when the run is
//! sent, so anything that would change them sends the run first, or has the old value held here.

use std::ops::Range;

use super::Draw;
use super::vertex_array::VertexArray;
use crate::error::{Result, fail};
use crate::gpu::MergeBreak;
use crate::gpu::device::Device;
use crate::gpu::handle::{BufferId, ProgramId};
use crate::gpu::shader::{ProgramEntry, Uniform};

/// The most draws in a run. It bounds the rows at 256 KiB, and lets the driver start early.
const MAX_RUN: u32 = 1024;

pub(in crate::gpu) struct Queue {
    pub merging: bool,
    /// Where the rows of a merged draw are uploaded.
    pub(super) stream: BufferId,
    pub(super) run: Option<Run>,
    pub(super) values: Values,
}

#[derive(Clone, Copy)]
pub(super) struct Run {
    pub draw: Draw,
    pub len: u32,
    pub vertex_array: VertexArray,
    pub outputs: u8,
}

/// The uniform values of the run. Sets of uniforms are made of `Uniform::bit`s.
#[derive(Default)]
pub(super) struct Values {
    /// The uniforms that have been set since the run began.
    changed: u64,
    /// What those were then, laid out as the shader's own values.
    held: Vec<u32>,
    /// The uniforms that the rows hold.
    pub varying: u64,
    /// Where in the shader's values a row comes from.
    sources: Vec<Range<usize>>,
    pub rows: Vec<u32>,
    spare_rows: Vec<u32>,
}

impl Queue {
    pub fn new(stream: BufferId) -> Self {
        Self { merging: true, stream, run: None, values: Values::default() }
    }

    #[inline]
    pub fn uses(&self, program: ProgramId) -> bool {
        self.run.as_ref().is_some_and(|run| run.draw.inputs.program == program)
    }

    /// Whether the run no longer depends on the shader's value of this uniform.
    #[inline]
    pub fn varies(&self, uniform: &Uniform) -> bool {
        self.values.changed & uniform.bit != 0
    }

    /// Keeps the value of a uniform that is about to change, if it could vary per instance.
    pub fn hold(&mut self, program: &ProgramEntry, uniform: &Uniform) -> bool {
        let (values, words) = (&mut self.values, &program.uniforms.words);
        if uniform.bit == 0 || !program.has_room_for(values.changed | uniform.bit) {
            return false;
        }
        values.changed |= uniform.bit;
        if values.held.len() < words.len() {
            values.held.resize(words.len(), 0);
        }
        values.held[uniform.range.clone()].copy_from_slice(&words[uniform.range.clone()]);
        true
    }

    pub fn discard(&mut self) {
        self.run = None;
    }
}

impl Values {
    fn clear(&mut self) {
        (self.changed, self.varying) = (0, 0);
        self.sources.clear();
        self.rows.clear();
    }

    /// The value that a uniform outside `varying` has throughout the run.
    #[inline]
    pub fn constant<'a>(&'a self, words: &'a [u32], uniform: &Uniform) -> &'a [u32] {
        let words = if self.changed & uniform.bit != 0 { &self.held } else { words };
        &words[uniform.range.clone()]
    }

    /// Makes the `len` rows hold all of `varying`, which includes what they hold now.
    pub fn widen(&mut self, program: &ProgramEntry, varying: u64, len: u32) {
        if varying == self.varying {
            return;
        }
        let mut rows = std::mem::take(&mut self.spare_rows);
        rows.clear();
        let mut old = &self.rows[..];
        for _ in 0..len {
            for uniform in program.uniforms_in(varying) {
                rows.extend_from_slice(if self.varying & uniform.bit != 0 {
                    old.split_off(..uniform.width()).unwrap_or_default()
                } else {
                    self.constant(&program.uniforms.words, uniform)
                });
            }
        }
        // Copied back, not swapped, so that each list keeps the capacity that it has needed.
        self.rows.clone_from(&rows);
        self.spare_rows = rows;
        self.varying = varying;

        self.sources.clear();
        for Uniform { range, .. } in program.uniforms_in(varying) {
            match self.sources.last_mut() {
                Some(last) if last.end == range.start => last.end = range.end,
                _ => self.sources.push(range.clone()),
            }
        }
    }
}

impl Device {
    #[inline]
    pub(super) fn queue_draw(&mut self, draw: &Draw) -> Result<()> {
        match &mut self.queue.run {
            Some(run) if run.draw == *draw && run.len < MAX_RUN => {
                let (values, program) =
                    (&mut self.queue.values, &self.programs[draw.inputs.program]);
                values.widen(program, values.changed, run.len);
                for source in &values.sources {
                    values.rows.extend_from_slice(&program.uniforms.words[source.clone()]);
                }
                run.len += 1;
                Ok(())
            }
            _ => self.start_run(draw),
        }
    }

    fn start_run(&mut self, draw: &Draw) -> Result<()> {
        self.revive()?;
        self.flush(match &self.queue.run {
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
        self.queue.values.clear();
        self.queue.run = Some(Run { draw: *draw, len: 1, vertex_array, outputs });
        Ok(())
    }

    /// Sends the run, if there is one.
    pub fn flush(&mut self, why: MergeBreak) -> Result<()> {
        if self.queue.run.is_some() {
            self.activate()?;
            self.submit(why)?;
        }
        Ok(())
    }
}
