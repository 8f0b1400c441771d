//! What a program's unmerged draws would need of a variant, and what merging them would save.

use super::layers::Likeness;
use crate::gpu::backend::Gl;
use crate::gpu::draw::command::Command;
use crate::gpu::draw::plan::{MIN_MERGED, Varies};
use crate::gpu::draw::queue::{Queue, TextureBinding};
use crate::gpu::resource::{ProgramEntry, Resources, UniformSet, Unit};

/// The longest row: 64 matrices for a skeleton, and a few more values.
const MAX_ROW_WORDS: usize = 1088;

/// A uniform of up to this many words varies if it changes once in `RAREST_CHANGE` draws. A larger
/// one must change more often, since every draw pays for it.
const SMALL_WORDS: usize = 16;
const RAREST_CHANGE: usize = 256;

/// What a choice among textures weighs, in words.
const SAMPLER_WORDS: usize = 256;

/// Sets of textures in a run are counted up to here.
const MAX_COUNTED_SETS: usize = 32;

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
    /// How many of them had a texture with no layer.
    misfits: usize,
    /// How often each uniform changed, by its bit.
    changes: [usize; 64],
    /// The most sets of textures in one run.
    texture_sets: usize,
    /// For each texture unit, what all its textures had in common.
    likenesses: Vec<Option<Likeness>>,
}

/// A variant to make.
#[derive(Clone, Copy)]
pub struct Request {
    pub varies: Varies,
    /// For a layered one, what its textures are like.
    pub likeness: Option<Likeness>,
}

impl Default for Demand {
    fn default() -> Self {
        Self {
            spare_calls: 0,
            draws: 0,
            misfits: 0,
            changes: [0; 64],
            texture_sets: 0,
            likenesses: Vec::new(),
        }
    }
}

impl Demand {
    pub fn add_run(&mut self, run: &[Command], calls: usize, queue: &Queue, resources: &Resources) {
        self.spare_calls += calls - 1;
        self.draws += run.len();
        self.misfits += run.iter().filter(|command| command.layer.is_none()).count();
        for command in &run[1..] {
            bits(command.changed).for_each(|bit| self.changes[bit] += 1);
        }

        let units = resources.programs[run[0].program].units.len();
        let mut sets = [0; MAX_COUNTED_SETS];
        let mut set_count = 0;
        for set in run
            .chunk_by(|a, b| a.snapshot.textures == b.snapshot.textures)
            .map(|it| it[0].snapshot.textures)
        {
            if set_count < sets.len() && !sets[..set_count].contains(&set) {
                sets[set_count] = set;
                set_count += 1;
                self.add_textures(&queue.textures[set as usize..][..units], resources);
            }
        }
        self.texture_sets = self.texture_sets.max(set_count);
    }

    fn add_textures(&mut self, bindings: &[TextureBinding], resources: &Resources) {
        let likenesses = bindings.iter().map(|&binding| Likeness::of(binding, resources));
        if self.likenesses.is_empty() {
            self.likenesses.extend(likenesses);
            return;
        }
        for (shared, likeness) in self.likenesses.iter_mut().zip(likenesses) {
            *shared = shared.filter(|&shared| Some(shared) == likeness);
        }
    }

    /// Starts counting afresh.
    pub fn clear(&mut self) {
        self.likenesses.clear();
        *self = Self { likenesses: std::mem::take(&mut self.likenesses), ..Self::default() };
    }

    /// What the textures of the one sampler in `samplers` have in common.
    fn likeness(&self, program: &ProgramEntry, samplers: UniformSet) -> Option<Likeness> {
        let is_sampler = |unit: &Unit| program.uniforms.list[unit.uniform].bit == samplers;
        self.likenesses[program.units.iter().position(is_sampler)?]
    }

    /// The variant to make, which also does all that the `present` one does. `None` if the draws
    /// would still not merge.
    pub fn variant(&self, program: &ProgramEntry, present: Varies, gl: &Gl) -> Option<Request> {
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
        // A layered variant falls short of its textures only if they have stopped being alike.
        let may_be_layered = present.slots <= 1 && !(present.is_layered && self.misfits > 0);
        let likeness =
            self.likeness(program, uniforms & program.bits.samplers).filter(|_| may_be_layered);
        if let Some(more) = free_units.checked_div(samplers).filter(|_| likeness.is_none()) {
            let wanted = self.texture_sets.next_power_of_two().max(present.slots);
            slots = wanted.min(1 + more).min(gl.quirks().max_slots);
        }
        if slots == 1 && likeness.is_none() {
            uniforms &= !program.bits.samplers;
        }

        let breaks = bits(!uniforms).map(|bit| self.changes[bit]).max().unwrap_or(0);
        let has_units = program.units.len() + 2 <= gl.internals().stage_samplers;
        let varies = Varies { uniforms, slots, is_layered: likeness.is_some() };
        (has_units && self.draws / (breaks + 1) >= MIN_MERGED)
            .then_some(Request { varies, likeness })
    }
}
