//! Deciding when merging pays for a variant and for storing a mesh.

use slotmap::SecondaryMap;

use super::demand::Demand;
use super::layers::{LayerFormat, Layers};
use super::storage::Storage;
use super::stream::{Stream, StreamedBatch};
use super::variant::{PendingVariant, Variant};
use crate::error::Result;
use crate::gpu::backend::Gl;
use crate::gpu::draw::command::Command;
use crate::gpu::draw::inputs::{VertexInput, VertexInputs};
use crate::gpu::draw::plan::{MIN_MERGED, MergeSupport, Plan, SplitRun};
use crate::gpu::draw::queue::Queue;
use crate::gpu::resource::{ProgramEntry, ProgramId, Resources};
use crate::gpu::stats::{FrameStats, MergeBreak};

/// A queue with fewer avoidable calls earns no variant: the saving would never be noticed, but the
/// wait for the compiler might.
const MIN_AVOIDABLE_CALLS: usize = 32;

/// The most variants that one program ever asks the driver for.
const MAX_ATTEMPTS: u32 = 4;

/// A source of this many tokens takes twice as long to compile as a tiny one.
const TOKENS_PER_COMPILE: u64 = 1500;

/// How many draws of unchanged vertices earn them a place in the storage. Reading them back from
/// the GPU takes more, and only so many are read for one queue.
const USES_TO_STORE: u32 = 2;
const USES_TO_READ_BACK: u32 = 32;
const MAX_READ_BACKS: u32 = 32;

/// A full storage is emptied at most once in this many queues, in case all of it is in use.
const QUEUES_BETWEEN_CLEARS: u32 = 256;

#[derive(Default)]
pub struct Merger {
    pub is_off: bool,
    /// Whether to compile and store at the first chance, and wait for the driver.
    pub is_eager: bool,
    programs: SecondaryMap<ProgramId, ProgramState>,
    storage: Storage,
    queues_since_clear: u32,
    stream: Stream,
    /// The layer for each of a queue's sets of textures, once it has been looked up.
    found_layers: Vec<Option<Option<u8>>>,
}

#[derive(Default)]
struct ProgramState {
    variant: Option<Variant>,
    pending: Option<PendingVariant>,
    /// The format of the pending variant's layers, if it has any.
    pending_layer_format: Option<LayerFormat>,
    attempts: u32,
    demand: Demand,
}

impl Merger {
    #[inline]
    pub fn support(&self, id: ProgramId, program: &ProgramEntry) -> MergeSupport {
        let variant = match self.programs.get(id) {
            _ if self.is_off => Err(MergeBreak::Off),
            Some(ProgramState { variant: Some(variant), .. }) => Ok(variant.features),
            Some(ProgramState { pending: None, attempts: MAX_ATTEMPTS, .. }) => {
                Err(MergeBreak::NoVariant)
            }
            _ => Err(MergeBreak::Pending),
        };
        MergeSupport { mergeable: program.bits.mergeable, samplers: program.bits.samplers, variant }
    }

    #[inline]
    pub fn variant_mut(&mut self, id: ProgramId) -> Option<&mut Variant> {
        self.programs.get_mut(id)?.variant.as_mut()
    }

    /// Compiles and stores what the plan's split runs have earned. Returns whether a new plan
    /// could do better.
    pub fn improve(
        &mut self,
        gl: &mut Gl,
        split_runs: &[SplitRun],
        queue: &mut Queue,
        inputs: &mut VertexInputs,
        resources: &mut Resources,
        stats: &mut FrameStats,
    ) -> Result<bool> {
        let mut improved = self.clear_storage_if_due(queue, inputs);
        let avoidable_calls: usize = split_runs.iter().map(|run| run.calls - 1).sum();
        let is_worthwhile = self.is_eager || avoidable_calls >= MIN_AVOIDABLE_CALLS;
        // GL does not hold the latest bytes of a buffer whose upload waits in the queue.
        let mut read_backs = if queue.uploads.is_empty() { MAX_READ_BACKS } else { 0 };
        for SplitRun { commands, calls } in split_runs {
            let run = &queue.commands[commands.clone()];
            let id = run[0].program;
            let Some(entry) = self.programs.entry(id) else {
                continue;
            };
            let state = entry.or_default();
            // Meshes that are drawn only once would never be stored.
            let is_reused = self.is_eager || inputs.entries[run[0].input].uses >= USES_TO_STORE;
            if is_worthwhile && is_reused && state.attempts < MAX_ATTEMPTS {
                state.demand.add_run(run, *calls, queue, resources);
            }
            improved |= state.advance(gl, &resources.programs[id], self.is_eager, stats)?;
            if state.variant.is_none() {
                continue;
            }
            for command in &mut queue.commands[commands.clone()] {
                let input = &mut inputs.entries[command.input];
                if command.stored.is_none() && input.version == command.input_version {
                    self.store(gl, input, resources, &mut read_backs)?;
                    command.stored = input.stored;
                    improved |= command.stored.is_some();
                }
            }
        }
        Ok(improved)
    }

    /// Gives each command of a layered variant the layer that holds its texture.
    pub fn assign_layers(
        &mut self,
        gl: &mut Gl,
        queue: &mut Queue,
        resources: &mut Resources,
    ) -> Result<()> {
        self.found_layers.clear();
        self.found_layers.resize(queue.textures.len(), None);
        for run in queue.commands.chunk_by_mut(|a, b| a.program == b.program) {
            let variant = self.programs.get_mut(run[0].program).and_then(|it| it.variant.as_mut());
            let Some(Variant { layers: Some(layers), slot_units, .. }) =
                variant.filter(|_| run.len() >= MIN_MERGED && !self.is_off)
            else {
                run.iter_mut().for_each(|command| command.layer = None);
                continue;
            };
            for command in run {
                let place = command.snapshot.textures as usize + slot_units[0].0;
                command.layer = match self.found_layers[place] {
                    Some(layer) => layer,
                    None => layers.layer_of(gl, queue.textures[place], resources)?,
                };
                self.found_layers[place] = Some(command.layer);
            }
        }
        Ok(())
    }

    fn clear_storage_if_due(&mut self, queue: &mut Queue, inputs: &mut VertexInputs) -> bool {
        self.queues_since_clear = self.queues_since_clear.saturating_add(1);
        let is_mostly_outdated = 2 * inputs.outdated > self.storage.meshes.max(8);
        let has_long_been_full =
            self.storage.is_full && self.queues_since_clear >= QUEUES_BETWEEN_CLEARS;
        let is_due = is_mostly_outdated || has_long_been_full;
        if is_due {
            inputs.outdated = 0;
            self.queues_since_clear = 0;
            self.storage.clear();
            inputs.entries.values_mut().for_each(|input| input.stored = None);
            queue.commands.iter_mut().for_each(|command| command.stored = None);
        }
        is_due
    }

    /// Puts an input in the storage, if it has earned that.
    fn store(
        &mut self,
        gl: &mut Gl,
        input: &mut VertexInput,
        resources: &mut Resources,
        read_backs: &mut u32,
    ) -> Result<()> {
        if input.stored.is_some() || self.storage.is_full {
            return Ok(());
        }
        let has_bytes = |buffer| {
            resources.buffers[buffer].len == 0 || resources.buffers[buffer].copy().is_some()
        };
        let must_read = !input.sources.buffers().all(has_bytes);
        let needed_uses = if must_read { USES_TO_READ_BACK } else { USES_TO_STORE };
        let program = &resources.programs[input.sources.program];
        let constants_changed =
            input.constants != 0 && input.constants_version != program.constants_version;
        let is_earned = self.is_eager || input.uses >= needed_uses;
        let can_get_bytes = !must_read || *read_backs > 0;
        if !is_earned || !can_get_bytes || constants_changed {
            return Ok(());
        }
        if must_read {
            *read_backs -= 1;
            for buffer in input.sources.buffers() {
                resources.buffers[buffer].fetch_copy(gl)?;
            }
        }
        input.stored = self.storage.add(input, resources, gl.quirks());
        Ok(())
    }

    /// Sends the rows and indices of the plan's merged batches, and lists how to draw each.
    pub fn stream(
        &mut self,
        gl: &mut Gl,
        plan: &Plan,
        queue: &Queue,
        resources: &Resources,
        streamed: &mut Vec<StreamedBatch>,
    ) -> Result<()> {
        streamed.clear();
        self.stream.clear();
        for batch in plan.batches.iter().filter(|batch| batch.unmerged.is_none()) {
            let commands: &[Command] = &queue.commands[batch.commands.clone()];
            let id = commands[0].program;
            let variant = self.programs[id].variant.as_ref().expect("only a variant merges draws");
            let sets = &plan.texture_sets[batch.texture_sets.clone()];
            let texel =
                self.stream.add_rows(commands, sets, queue, &resources.programs[id], variant);
            let may_instance = !gl.quirks().slow_instancing;
            streamed.push(self.stream.add_indices(
                commands,
                &self.storage.indices,
                texel,
                may_instance,
            ));
        }
        if !streamed.is_empty() {
            self.storage.upload(gl)?;
            self.stream.upload(gl)?;
        }
        Ok(())
    }

    /// Binds the stream and the storage, for a variant whose rows take this unit.
    pub fn bind(&self, gl: &mut Gl, rows_unit: u32) {
        self.stream.bind(gl, rows_unit);
        gl.set_texture(rows_unit + 1, glow::TEXTURE_2D, self.storage.texture.object);
        gl.set_sampler(rows_unit + 1, None);
    }

    /// Deletes what was made from a program that is going or changing.
    pub fn remove_program(&mut self, gl: &mut Gl, id: ProgramId) {
        if let Some(state) = self.programs.remove(id) {
            state.delete(gl);
        }
    }

    pub fn delete_objects(&mut self, gl: &mut Gl) {
        self.programs.drain().for_each(|(_, state)| state.delete(gl));
        self.storage.texture.delete(gl);
        self.stream.delete(gl);
    }

    /// A merger with the same settings, for a context that has come back empty.
    pub fn emptied(&self) -> Self {
        Self { is_off: self.is_off, is_eager: self.is_eager, ..Self::default() }
    }
}

impl ProgramState {
    /// Starts a variant that has been earned, and takes one that is done. Says whether it took one.
    fn advance(
        &mut self,
        gl: &mut Gl,
        program: &ProgramEntry,
        is_eager: bool,
        stats: &mut FrameStats,
    ) -> Result<bool> {
        let cost = if is_eager { 1 } else { compile_cost(gl, program) };
        let is_earned = self.demand.avoidable_calls as u64 >= cost;
        if is_earned && self.pending.is_none() {
            let present = self.variant.as_ref().map(|variant| variant.features);
            let wanted = self.demand.variant(program, present.unwrap_or_default(), gl);
            self.demand.clear();
            if let Some(wanted) = wanted.filter(|wanted| Some(wanted.features) != present) {
                self.attempts += 1;
                self.pending = PendingVariant::start(gl, program, wanted.features)?;
                self.pending_layer_format = wanted.layer_format;
            }
        }

        let Some(done) = self.pending.take_if(|pending| is_eager || !pending.is_busy(gl)) else {
            return Ok(false);
        };
        // What was asked for while it compiled, it has most likely answered.
        self.demand.clear();
        let Some(mut variant) = done.finish(gl, program) else {
            // A later variant would only ask for more.
            self.attempts = MAX_ATTEMPTS;
            return Ok(true);
        };
        stats.programs_linked += 1;
        if let Some(layer_format) = self.pending_layer_format {
            // Without its array, no texture has a layer, and so the next variant will branch.
            variant.layers = Layers::new(gl, layer_format).ok();
        }
        if let Some(old) = self.variant.replace(variant) {
            old.delete(gl);
        }
        Ok(true)
    }

    fn delete(self, gl: &mut Gl) {
        if let Some(variant) = self.variant {
            variant.delete(gl);
        }
        if let Some(pending) = self.pending {
            pending.cancel(gl);
        }
    }
}

/// How many draw calls take as long as compiling a variant of this program.
fn compile_cost(gl: &Gl, program: &ProgramEntry) -> u64 {
    let tokens = TOKENS_PER_COMPILE + program.source.tokens() as u64;
    u64::from(gl.quirks().calls_per_compile) * tokens / TOKENS_PER_COMPILE
}
