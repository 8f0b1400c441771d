//! The uniforms that differ within a run: one row per draw, which is a merged draw's instance data.

use std::ops::Range;

use crate::gpu::shader::{ProgramEntry, Uniform};

/// Sets of uniforms are made of `Uniform::bit`s.
#[derive(Default)]
pub(super) struct Rows {
    /// The uniforms that have changed since the run began.
    pub changed: u64,
    /// The uniforms that the rows hold.
    pub varying: u64,
    /// Where in the shader's values a row comes from.
    sources: Vec<Range<usize>>,
    pub words: Vec<u32>,
    spare: Vec<u32>,
}

impl Rows {
    pub fn clear(&mut self) {
        (self.changed, self.varying) = (0, 0);
        self.sources.clear();
        self.words.clear();
    }

    /// Adds a row with the shader's present values.
    #[inline]
    pub fn push(&mut self, program: &ProgramEntry) {
        for source in &self.sources {
            self.words.extend_from_slice(&program.uniforms.words[source.clone()]);
        }
    }

    /// Makes the `len` rows hold all of `varying`, which includes what they hold now. The new
    /// columns are filled from `first`, the values that the run began with.
    pub fn widen(&mut self, program: &ProgramEntry, varying: u64, len: u32, first: &[u32]) {
        if varying == self.varying {
            return;
        }
        self.spare.clear();
        let mut old = &self.words[..];
        for _ in 0..len {
            for uniform in program.uniforms_in(varying) {
                self.spare.extend_from_slice(next_value(&mut old, self.varying, first, uniform));
            }
        }
        // Copied back, not swapped, so that each list keeps the capacity that it has needed.
        self.words.clone_from(&self.spare);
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

/// A uniform's value: the next in `rows` if it is in `varying`, or else the one in `first`.
/// Rows are in the order of the uniforms' bits, and must be asked in that order.
#[inline]
pub(super) fn next_value<'a>(
    rows: &mut &'a [u32],
    varying: u64,
    first: &'a [u32],
    uniform: &Uniform,
) -> &'a [u32] {
    match varying & uniform.bit {
        0 => &first[uniform.range.clone()],
        _ => rows.split_off(..uniform.width()).unwrap_or_default(),
    }
}
