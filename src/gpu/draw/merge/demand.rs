//! What a program's unmerged draws would need of a variant, and what merging them would save.

use crate::gpu::backend::Gl;
use crate::gpu::draw::command::Command;
use crate::gpu::draw::plan::{MIN_MERGED, Varies};
use crate::gpu::resource::{ProgramEntry, UniformSet};

/// The longest row: 64 matrices for a skeleton, and a few more values.
const MAX_ROW_WORDS: usize = 1088;

/// A uniform of up to this many words varies if it changes once in `RAREST_CHANGE` draws. A larger
/// one must change more often, since every draw pays for it.
const SMALL_WORDS: usize = 16;
const RAREST_CHANGE: usize = 256;

/// What a choice among textures weighs, in words.
const SAMPLER_WORDS: usize = 256;

/// The positions of the set bits, lowest first.
pub fn bits(mut set: UniformSet) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// Counts over the runs that took more than one call.
pub struct Demand {
    /// The calls that an ideal variant would have saved.
    pub spare_calls: usize,
    draws: usize,
    /// How often each uniform changed, by its bit.
    changes: [usize; 64],
    /// The most sets of textures in one run.
    texture_sets: usize,
}

impl Default for Demand {
    fn default() -> Self {
        Self { spare_calls: 0, draws: 0, changes: [0; 64], texture_sets: 0 }
    }
}

impl Demand {
    pub fn add_run(&mut self, run: &[Command], calls: usize) {
        self.spare_calls += calls - 1;
        self.draws += run.len();
        let mut sets = [run[0].snapshot.textures; 16];
        let mut set_count = 1;
        for command in &run[1..] {
            bits(command.changed).for_each(|bit| self.changes[bit] += 1);
            if set_count < sets.len() && !sets[..set_count].contains(&command.snapshot.textures) {
                sets[set_count] = command.snapshot.textures;
                set_count += 1;
            }
        }
        self.texture_sets = self.texture_sets.max(set_count);
    }

    /// The variant to make, which also does all that the `present` one does. `None` if the draws
    /// would still not merge.
    pub fn variant(&self, program: &ProgramEntry, present: Varies, gl: &Gl) -> Option<Varies> {
        let family = |bit: usize| &program.usage.families[program.bits.families[bit]];
        let words = |bit| family(bit).elements() * family(bit).ty.words().next_multiple_of(4);
        let is_sampler = |bit| program.bits.samplers >> bit & 1 == 1;
        let mut uniforms = present.uniforms;
        let mut row_words: usize = bits(uniforms & !program.bits.samplers).map(words).sum();
        for bit in bits(program.bits.mergeable & !uniforms) {
            let row_growth = if is_sampler(bit) { 0 } else { words(bit) };
            let weight = if is_sampler(bit) { SAMPLER_WORDS } else { row_growth.max(SMALL_WORDS) };
            let changes = self.changes[bit] as u64;
            let is_frequent =
                changes * (RAREST_CHANGE * SMALL_WORDS) as u64 >= self.draws as u64 * weight as u64;
            let always_changes = 2 * self.changes[bit] > self.draws;
            if (is_frequent || always_changes) && row_words + row_growth <= MAX_ROW_WORDS {
                uniforms |= 1 << bit;
                row_words += row_growth;
            }
        }

        let mut slots = 1;
        let samplers = (uniforms & program.bits.samplers).count_ones() as usize;
        // The rows and the vertices take two units.
        let free_units = gl.internals().stage_samplers.saturating_sub(program.units.len() + 2);
        if let Some(more) = free_units.checked_div(samplers) {
            let wanted = self.texture_sets.next_power_of_two().max(present.slots);
            slots = wanted.min(1 + more).min(gl.quirks().max_slots);
        }
        if slots == 1 {
            uniforms &= !program.bits.samplers;
        }

        let breaks = bits(!uniforms).map(|bit| self.changes[bit]).max().unwrap_or(0);
        let has_units = program.units.len() + 2 <= gl.internals().stage_samplers;
        (has_units && self.draws / (breaks + 1) >= MIN_MERGED).then_some(Varies { uniforms, slots })
    }
}
