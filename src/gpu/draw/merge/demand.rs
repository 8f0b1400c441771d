//! What a program's unmerged draws would need of a variant, and what merging them would save.

use super::layers::LayerFormat;
use crate::gpu::backend::Gl;
use crate::gpu::draw::command::Command;
use crate::gpu::draw::plan::{MIN_MERGED, VariantFeatures};
use crate::gpu::draw::queue::{Queue, TextureBinding};
use crate::gpu::resource::{ProgramEntry, Resources, UniformSet, Unit};

/// The longest row: 64 matrices for a skeleton, and a few more values.
const MAX_ROW_WORDS: usize = 1088;

/// A uniform of up to this many words varies if it changes once in `RAREST_CHANGE` draws. A larger
/// one must change more often, since every draw pays for it.
const SMALL_WORDS: usize = 16;
const RAREST_CHANGE: usize = 256;

/// A choice among textures costs about as much as this many words in a row.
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
    pub avoidable_calls: usize,
    draws: usize,
    /// How many of them had a texture with no layer.
    draws_without_layer: usize,
    /// How often each uniform changed, by its bit.
    changes: [usize; 64],
    /// The most sets of textures in one run.
    texture_sets: usize,
    /// For each texture unit, what all its textures had in common.
    layer_formats: Vec<Option<LayerFormat>>,
}

/// A variant to make.
#[derive(Clone, Copy)]
pub struct Request {
    pub features: VariantFeatures,
    /// For a layered one, what its textures are like.
    pub layer_format: Option<LayerFormat>,
}

impl Default for Demand {
    fn default() -> Self {
        Self {
            avoidable_calls: 0,
            draws: 0,
            draws_without_layer: 0,
            changes: [0; 64],
            texture_sets: 0,
            layer_formats: Vec::new(),
        }
    }
}

impl Demand {
    pub fn add_run(&mut self, run: &[Command], calls: usize, queue: &Queue, resources: &Resources) {
        self.avoidable_calls += calls - 1;
        self.draws += run.len();
        self.draws_without_layer += run.iter().filter(|command| command.layer.is_none()).count();
        for command in &run[1..] {
            bits(command.changed).for_each(|bit| self.changes[bit] += 1);
        }

        let units = resources.programs[run[0].program].units.len();
        let mut sets = [0; MAX_COUNTED_SETS];
        let mut set_count = 0;
        for same_textures in run.chunk_by(|a, b| a.snapshot.textures == b.snapshot.textures) {
            let set = same_textures[0].snapshot.textures;
            if set_count < sets.len() && !sets[..set_count].contains(&set) {
                sets[set_count] = set;
                set_count += 1;
                self.add_textures(&queue.textures[set as usize..][..units], resources);
            }
        }
        self.texture_sets = self.texture_sets.max(set_count);
    }

    fn add_textures(&mut self, bindings: &[TextureBinding], resources: &Resources) {
        let layer_formats = bindings.iter().map(|&binding| LayerFormat::of(binding, resources));
        if self.layer_formats.is_empty() {
            self.layer_formats.extend(layer_formats);
            return;
        }
        for (shared, layer_format) in self.layer_formats.iter_mut().zip(layer_formats) {
            *shared = shared.filter(|&shared| Some(shared) == layer_format);
        }
    }

    /// Starts counting afresh.
    pub fn clear(&mut self) {
        self.layer_formats.clear();
        *self = Self { layer_formats: std::mem::take(&mut self.layer_formats), ..Self::default() };
    }

    /// What the textures of the one sampler in `samplers` have in common.
    fn layer_format(&self, program: &ProgramEntry, samplers: UniformSet) -> Option<LayerFormat> {
        let is_sampler = |unit: &Unit| program.uniforms.list[unit.uniform].bit == samplers;
        self.layer_formats[program.units.iter().position(is_sampler)?]
    }

    /// The `present` uniforms, and those others that change often enough and fit in a row.
    fn uniforms_to_vary(&self, program: &ProgramEntry, present: UniformSet) -> UniformSet {
        let family = |bit: usize| &program.usage.families[program.bits.families[bit]];
        let words = |bit| family(bit).elements() * family(bit).ty.words().next_multiple_of(4);
        let mut uniforms = present;
        let mut row_words: usize = bits(present & !program.bits.samplers).map(words).sum();
        for bit in bits(program.bits.mergeable & !present) {
            let is_sampler = program.bits.samplers & (1 << bit) != 0;
            let row_growth = if is_sampler { 0 } else { words(bit) };
            let weight = if is_sampler { SAMPLER_WORDS } else { row_growth.max(SMALL_WORDS) };
            let gain = self.changes[bit] as u64 * (RAREST_CHANGE * SMALL_WORDS) as u64;
            let cost = self.draws as u64 * weight as u64;
            let mostly_changes = 2 * self.changes[bit] > self.draws;
            if (gain >= cost || mostly_changes) && row_words + row_growth <= MAX_ROW_WORDS {
                uniforms |= 1 << bit;
                row_words += row_growth;
            }
        }
        uniforms
    }

    /// The variant to make, which also does all that the `present` one does. `None` if the draws
    /// would still not merge.
    pub fn variant(
        &self,
        program: &ProgramEntry,
        present: VariantFeatures,
        gl: &Gl,
    ) -> Option<Request> {
        let mut uniforms = self.uniforms_to_vary(program, present.uniforms);
        let mut slots = 1;
        let samplers = (uniforms & program.bits.samplers).count_ones() as usize;
        // The rows and the vertices take two units.
        let free_units =
            gl.internal_limits().stage_samplers.saturating_sub(program.units.len() + 2);
        // A layered variant falls short of its textures only if they have stopped being alike.
        let may_be_layered =
            present.slots <= 1 && !(present.is_layered && self.draws_without_layer > 0);
        let layer_format =
            self.layer_format(program, uniforms & program.bits.samplers).filter(|_| may_be_layered);
        if layer_format.is_none()
            && let Some(more_slots) = free_units.checked_div(samplers)
        {
            let wanted = self.texture_sets.next_power_of_two().max(present.slots);
            slots = wanted.min(1 + more_slots).min(gl.quirks().max_slots);
        }
        if slots == 1 && layer_format.is_none() {
            uniforms &= !program.bits.samplers;
        }

        let breaks = bits(!uniforms).map(|bit| self.changes[bit]).max().unwrap_or(0);
        let has_units = program.units.len() + 2 <= gl.internal_limits().stage_samplers;
        let features = VariantFeatures { uniforms, slots, is_layered: layer_format.is_some() };
        let batch_len = self.draws / (breaks + 1);
        (has_units && batch_len >= MIN_MERGED).then_some(Request { features, layer_format })
    }
}
