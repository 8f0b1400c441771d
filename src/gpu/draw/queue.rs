//! Recording: the commands that wait to be sent, and the values that they refer to.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHasher};
use slotmap::SecondaryMap;

use super::check::{check_blocks, check_outputs, check_textures};
use super::command::{Command, Pass, Snapshot};
use crate::error::Result;
use crate::gpu::resource::{
    BINDINGS_BIT, BufferId, ProgramEntry, ProgramId, Resources, SamplerId, TextureId, Transfer,
    UniformSet, Values,
};

/// The most commands that wait. It bounds the queue's memory, and lets the driver start early.
pub const MAX_COMMANDS: usize = 1024;

/// The queue is also full at 1 MiB of values and streamed bytes, and at this many vertices.
const MAX_PENDING_WORDS: usize = 1 << 18;
const MAX_VERTICES: u64 = 1 << 18;

/// Draws that cannot merge gain nothing by waiting, so it is also full at this many runs.
const MAX_RUNS: usize = 128;

/// What one texture unit holds.
pub type TextureBinding = Option<(TextureId, Option<SamplerId>)>;

/// A change to a buffer that takes its turn among the commands.
pub struct Upload {
    /// The first command that sees it.
    pub before: usize,
    pub buffer: BufferId,
    pub transfer: Transfer,
    /// Its part of `Queue::streamed`.
    pub bytes: Range<usize>,
}

/// All lists keep their capacity, so a warm frame allocates nothing.
#[derive(Default)]
pub struct Queue {
    pub commands: Vec<Command>,
    pub passes: Vec<Pass>,
    pub words: Vec<u32>,
    /// For each texture unit of a program.
    pub textures: Vec<TextureBinding>,
    /// A buffer and an offset for each block of a program.
    pub blocks: Vec<Option<(BufferId, usize)>>,
    /// For each attribute of a program.
    pub constants: Vec<[[u32; 4]; 4]>,
    pub uploads: Vec<Upload>,
    pub streamed: Vec<u8>,
    /// Finds a set of textures by the hash of it, its program and its pass.
    texture_sets: FxHashMap<u64, (ProgramId, u32, u32)>,
    latest: SecondaryMap<ProgramId, Latest>,
    /// How often the queue has been emptied.
    generation: u64,
    /// Whether a uniform block's contents have changed since the last command.
    block_written: bool,
    pending_words: usize,
    vertices: u64,
    /// How often the program or the pass has changed.
    runs: usize,
}

/// A program's most recent command.
#[derive(Clone, Copy)]
struct Latest {
    generation: u64,
    pass: u32,
    snapshot: Snapshot,
}

impl Queue {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.commands.is_empty()
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.commands.len() >= MAX_COMMANDS
            || self.pending_words >= MAX_PENDING_WORDS
            || self.vertices >= MAX_VERTICES
            || self.runs >= MAX_RUNS
    }

    pub fn clear(&mut self) {
        self.commands.clear();
        self.passes.clear();
        self.words.clear();
        self.textures.clear();
        self.blocks.clear();
        self.constants.clear();
        self.uploads.clear();
        self.streamed.clear();
        self.texture_sets.clear();
        self.generation += 1;
        self.pending_words = 0;
        self.vertices = 0;
        self.runs = 0;
    }

    /// Sets the pass of the commands that follow. If it equals the last one, that one goes on.
    pub fn set_pass(&mut self, pass: Pass) {
        if self.passes.last() != Some(&pass) {
            self.passes.push(pass);
        }
    }

    /// Checks a program's inputs as they are now, and copies those that it has not copied yet.
    /// Returns them and what has changed. There must be a pass.
    #[inline]
    pub fn snapshot(
        &mut self,
        id: ProgramId,
        resources: &Resources,
    ) -> Result<(Snapshot, UniformSet)> {
        let program = &resources.programs[id];
        let pass = self.passes.len() as u32 - 1;
        let changed = program.uniforms.changed;
        let (mut snapshot, stale) = match self.latest.get(id) {
            Some(latest) if latest.generation == self.generation && latest.pass == pass => {
                (latest.snapshot, changed)
            }
            _ => (self.first_in_pass(program, resources)?, UniformSet::MAX),
        };
        if stale & program.bits.samplers != 0 {
            snapshot.textures = self.intern_textures(id, program, resources)?;
        }
        if stale & BINDINGS_BIT != 0 {
            self.copy_bindings(program, resources, &mut snapshot)?;
        }
        let (non_arrays, arrays) = program.uniforms.words.split_at(program.uniforms.arrays_start);
        if stale & program.bits.non_arrays != 0 {
            snapshot.non_arrays = self.copy_words(non_arrays);
        }
        if stale & program.bits.arrays != 0 {
            snapshot.arrays = self.copy_words(arrays);
        }
        // A merged draw may need all the words, whether they changed or not.
        self.pending_words += program.uniforms.words.len().min(MAX_PENDING_WORDS / 128);
        let latest = Latest { generation: self.generation, pass, snapshot };
        if let Some(old) = self.latest.get_mut(id) {
            *old = latest;
        } else {
            self.latest.insert(id, latest);
        }
        Ok((snapshot, changed))
    }

    fn first_in_pass(&self, program: &ProgramEntry, resources: &Resources) -> Result<Snapshot> {
        let Pass { target, state, .. } = &self.passes[self.passes.len() - 1];
        let outputs = check_outputs(program, &resources.framebuffers[*target], state)?;
        Ok(Snapshot { outputs, ..Snapshot::default() })
    }

    #[inline]
    fn copy_words(&mut self, words: &[u32]) -> u32 {
        let start = self.words.len();
        self.words.extend_from_slice(words);
        self.pending_words = self.pending_words.max(self.words.len());
        start as u32
    }

    /// The place of the program's present textures. They are checked when they are first seen.
    #[inline]
    fn intern_textures(
        &mut self,
        id: ProgramId,
        program: &ProgramEntry,
        resources: &Resources,
    ) -> Result<u32> {
        let pass = self.passes.len() as u32 - 1;
        let bindings = program.units.iter().map(|unit| {
            let sampled = program.uniforms.textures[unit.slot].as_ref()?;
            Some((sampled.texture.id, sampled.sampler))
        });
        let mut hasher = FxHasher::default();
        (id, pass).hash(&mut hasher);
        bindings.clone().for_each(|binding| binding.hash(&mut hasher));
        let hash = hasher.finish();
        if let Some(&(known_program, known_pass, start)) = self.texture_sets.get(&hash)
            && (known_program, known_pass) == (id, pass)
            && bindings.clone().zip(&self.textures[start as usize..]).all(|(a, b)| a == *b)
        {
            return Ok(start);
        }
        let target = &resources.framebuffers[self.passes[pass as usize].target];
        check_textures(program, target, resources)?;
        let start = self.textures.len() as u32;
        self.textures.extend(bindings);
        self.texture_sets.insert(hash, (id, pass, start));
        Ok(start)
    }

    fn copy_bindings(
        &mut self,
        program: &ProgramEntry,
        resources: &Resources,
        snapshot: &mut Snapshot,
    ) -> Result<()> {
        check_blocks(program, resources)?;
        snapshot.blocks = self.blocks.len() as u32;
        let sources = program.blocks.iter().map(|block| block.source.as_ref());
        self.blocks.extend(sources.map(|source| source.map(|it| (it.buffer.id, it.offset))));
        if program.constants_version > 0 {
            snapshot.constants = self.constants.len() as u32;
            let constants = program.attributes.iter().map(|it| it.constant.unwrap_or_default());
            self.constants.extend(constants);
        }
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, mut command: Command) {
        if std::mem::take(&mut self.block_written) {
            command.changed |= BINDINGS_BIT;
        }
        self.vertices = self.vertices.saturating_add(command.call.vertices());
        let starts_run =
            |last: &Command| last.program != command.program || last.pass != command.pass;
        self.runs += usize::from(self.commands.last().is_some_and(starts_run));
        self.commands.push(command);
    }

    /// Queues a change to a buffer, after the commands so far and before all later ones.
    pub fn stream(&mut self, buffer: BufferId, is_block: bool, transfer: Transfer, bytes: &[u8]) {
        let start = self.streamed.len();
        self.streamed.extend_from_slice(bytes);
        let bytes = start..self.streamed.len();
        self.pending_words += bytes.len() / 4 + size_of::<Upload>() / 4;
        self.uploads.push(Upload { before: self.commands.len(), buffer, transfer, bytes });
        self.block_written |= is_block;
    }

    /// Makes this a queue of one of `other`'s commands, which is of `program`.
    pub fn copy_one(&mut self, other: &Self, command: &Command, program: &ProgramEntry) {
        self.clear();
        let Snapshot { textures, blocks, constants, outputs, .. } = command.snapshot;
        let Values { non_arrays, arrays, arrays_start } = other.values(program, &command.snapshot);
        let arrays_len = program.uniforms.words.len() - arrays_start;
        // A part that the program does not read was never copied, and may be short.
        self.words.extend(non_arrays.iter().take(arrays_start));
        self.words.resize(arrays_start, 0);
        self.words.extend(arrays.iter().take(arrays_len));
        self.passes.push(other.passes[command.pass as usize]);
        self.textures.extend(&other.textures[textures as usize..][..program.units.len()]);
        self.blocks.extend(&other.blocks[blocks as usize..][..program.blocks.len()]);
        self.constants
            .extend(other.constants[constants as usize..].iter().take(program.attributes.len()));
        let snapshot = Snapshot { arrays: arrays_start as u32, outputs, ..Snapshot::default() };
        self.commands.push(Command { pass: 0, snapshot, ..*command });
    }

    /// The uniform values of a command of `program`.
    #[inline]
    pub fn values(&self, program: &ProgramEntry, snapshot: &Snapshot) -> Values<'_> {
        Values {
            non_arrays: &self.words[snapshot.non_arrays as usize..],
            arrays: &self.words[snapshot.arrays as usize..],
            arrays_start: program.uniforms.arrays_start,
        }
    }
}
