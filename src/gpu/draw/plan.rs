//! Cutting commands into batches, in their order. This is a pure function, with no GL.
//!
//! A *run* is commands in a row that the ideal variant of their program could draw in one call.
//! Each run is cut into *batches* by what the program's present variant can do.

use std::ops::Range;

use super::command::{Command, MergeClass};
use crate::gpu::resource::{BINDINGS_BIT, ProgramId, UniformSet};
use crate::gpu::stats::MergeBreak;

/// Fewer draws cost less than the upload and the change of program that merging takes.
pub const MIN_MERGED: usize = 8;

/// What the planner needs to know of a program.
#[derive(Clone, Copy)]
pub struct MergeSupport {
    /// The uniforms that some variant could vary.
    pub mergeable: UniformSet,
    /// Those of all uniforms that are samplers.
    pub samplers: UniformSet,
    /// What its variant varies, or why its draws go one by one.
    pub variant: Result<VariantFeatures, MergeBreak>,
}

/// What can differ between the draws of one merged call.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct VariantFeatures {
    pub uniforms: UniformSet,
    /// How many different sets of textures.
    pub slots: usize,
    /// Whether any texture that has a layer fits, in place of those slots.
    pub is_layered: bool,
}

impl VariantFeatures {
    /// Why a command cannot be part of any merged call yet.
    #[inline]
    fn obstacle(&self, command: &Command) -> Option<MergeBreak> {
        if command.stored.is_none() {
            return Some(MergeBreak::Pending);
        }
        (self.is_layered && command.layer.is_none()).then_some(MergeBreak::Binding)
    }
}

pub struct Batch {
    pub commands: Range<usize>,
    /// Why its commands are drawn one by one, or `None` if they are merged.
    pub unmerged: Option<MergeBreak>,
    /// Why the next command is not part of it.
    pub end: MergeBreak,
    /// If it is merged, its part of `Plan::texture_sets`.
    pub texture_sets: Range<usize>,
}

/// A run that takes more than one call.
pub struct SplitRun {
    pub commands: Range<usize>,
    pub calls: usize,
}

/// Reused from one queue to the next, so that planning allocates nothing.
#[derive(Default)]
pub struct Plan {
    pub batches: Vec<Batch>,
    /// The `Snapshot::textures` in each slot of each merged batch.
    pub texture_sets: Vec<u32>,
    pub split_runs: Vec<SplitRun>,
}

/// Plans `commands`, the last of which is followed by `end`.
pub fn plan(
    commands: &[Command],
    end: MergeBreak,
    support: impl Fn(ProgramId) -> MergeSupport,
    plan: &mut Plan,
) {
    plan.batches.clear();
    plan.texture_sets.clear();
    plan.split_runs.clear();
    let mut start = 0;
    while let Some(first) = commands.get(start) {
        let support = support(first.program);
        let mut stop = start + 1;
        let why = loop {
            let Some(next) = commands.get(stop) else {
                break end;
            };
            if let Some(why) = run_break(&commands[stop - 1], next, &support) {
                break why;
            }
            stop += 1;
        };
        plan.add_run(commands, start..stop, why, &support);
        start = stop;
    }
}

/// Why no variant could draw `next` in one call with the command before it.
#[inline]
fn run_break(previous: &Command, next: &Command, support: &MergeSupport) -> Option<MergeBreak> {
    if previous.pass != next.pass {
        return Some(MergeBreak::State);
    }
    if previous.program != next.program {
        return Some(MergeBreak::Shader);
    }
    let fits = match (previous.merge_class, next.merge_class) {
        (MergeClass::Special, _) | (_, MergeClass::Special) => return Some(MergeBreak::Special),
        (MergeClass::Never, _) | (_, MergeClass::Never) => return Some(MergeBreak::NoGain),
        (MergeClass::WithAnyMesh, MergeClass::WithAnyMesh) => true,
        _ => previous.has_geometry_of(next),
    };
    if !fits || previous.call.primitive != next.call.primitive {
        return Some(MergeBreak::Mesh);
    }
    change_break(next.changed & !support.mergeable, support)
}

/// The reason to give for changes that a batch cannot hold.
#[inline]
fn change_break(changes: UniformSet, support: &MergeSupport) -> Option<MergeBreak> {
    if changes == 0 {
        None
    } else if changes & (BINDINGS_BIT | support.samplers) != 0 {
        Some(MergeBreak::Binding)
    } else {
        Some(MergeBreak::Uniform)
    }
}

impl Plan {
    #[inline]
    fn add_run(
        &mut self,
        commands: &[Command],
        run: Range<usize>,
        end: MergeBreak,
        support: &MergeSupport,
    ) {
        let calls = match support.variant {
            Err(MergeBreak::Off) => return self.add_unmerged(run, MergeBreak::Off, end),
            _ if run.len() < MIN_MERGED => return self.add_unmerged(run, MergeBreak::NoGain, end),
            Ok(features) => self.add_batches(commands, run.clone(), end, support, features),
            Err(why) => {
                self.add_unmerged(run.clone(), why, end);
                run.len()
            }
        };
        if calls > 1 {
            self.split_runs.push(SplitRun { commands: run, calls });
        }
    }

    #[inline]
    fn add_unmerged(&mut self, commands: Range<usize>, why: MergeBreak, end: MergeBreak) {
        self.batches.push(Batch { commands, unmerged: Some(why), end, texture_sets: 0..0 });
    }

    /// Cuts a run wherever it needs more than the variant has, and returns how many calls it takes.
    fn add_batches(
        &mut self,
        commands: &[Command],
        run: Range<usize>,
        end: MergeBreak,
        support: &MergeSupport,
        features: VariantFeatures,
    ) -> usize {
        let mut calls = 0;
        let mut start = run.start;
        while start < run.end {
            let first_set = self.texture_sets.len();
            let (len, why) = self.grow_batch(&commands[start..run.end], support, features);
            let batch = start..start + len;
            let end = why.unwrap_or(end);
            let obstacle = features.obstacle(&commands[start]);
            if obstacle.is_none() && len >= MIN_MERGED {
                let texture_sets = first_set..self.texture_sets.len();
                self.batches.push(Batch { commands: batch, unmerged: None, end, texture_sets });
                calls += 1;
            } else {
                self.texture_sets.truncate(first_set);
                self.add_unmerged(batch, obstacle.unwrap_or(MergeBreak::NoGain), end);
                calls += len;
            }
            start += len;
        }
        calls
    }

    /// How many of `commands` one call can draw, and why not more. Notes their sets of textures.
    fn grow_batch(
        &mut self,
        commands: &[Command],
        support: &MergeSupport,
        features: VariantFeatures,
    ) -> (usize, Option<MergeBreak>) {
        let first_set = self.texture_sets.len();
        let first = &commands[0];
        let obstacle = features.obstacle(first);
        self.texture_sets.push(first.snapshot.textures);
        for (len, command) in commands.iter().enumerate().skip(1) {
            if features.obstacle(command) != obstacle {
                return (len, obstacle.or(features.obstacle(command)));
            }
            if let Some(why) = change_break(command.changed & !features.uniforms, support) {
                return (len, Some(why));
            }
            let sets = &self.texture_sets[first_set..];
            let needs_slot = !features.is_layered && command.changed & support.samplers != 0;
            if needs_slot && !sets.contains(&command.snapshot.textures) {
                if sets.len() >= features.slots {
                    return (len, Some(MergeBreak::Binding));
                }
                self.texture_sets.push(command.snapshot.textures);
            }
        }
        (commands.len(), None)
    }
}

#[cfg(test)]
#[path = "plan_tests.rs"]
mod tests;
