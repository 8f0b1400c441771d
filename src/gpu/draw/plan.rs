//! Cutting commands into batches, in their order. This is a pure function, with no GL.
//!
//! A *run* is commands in a row that the ideal variant of their program could draw in one call.
//! Each run is cut into *batches* by what the program's present variant can do.

use std::ops::Range;

use super::command::{Command, Merges};
use crate::gpu::resource::{BINDINGS_BIT, ProgramId, UniformSet};
use crate::gpu::stats::MergeBreak;

/// Fewer draws cost less than the upload and the change of program that merging takes.
pub const MIN_MERGED: usize = 8;

/// What the planner needs to know of a program.
#[derive(Clone, Copy)]
pub struct Ability {
    /// The uniforms that some variant could vary.
    pub mergeable: UniformSet,
    /// Those of all uniforms that are samplers.
    pub samplers: UniformSet,
    /// What its variant varies, or why its draws go one by one.
    pub variant: Result<Varies, MergeBreak>,
}

/// What can differ between the draws of one merged call.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Varies {
    pub uniforms: UniformSet,
    /// How many different sets of textures.
    pub slots: usize,
    /// Whether any texture that has a layer fits, in place of those slots.
    pub is_layered: bool,
}

impl Varies {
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
pub struct Shortfall {
    pub commands: Range<usize>,
    pub calls: usize,
}

/// Reused from one queue to the next, so that planning allocates nothing.
#[derive(Default)]
pub struct Plan {
    pub batches: Vec<Batch>,
    /// The `Snapshot::textures` in each slot of each merged batch.
    pub texture_sets: Vec<u32>,
    pub shortfalls: Vec<Shortfall>,
}

/// Plans `commands`, the last of which is followed by `end`.
pub fn plan(
    commands: &[Command],
    end: MergeBreak,
    ability: impl Fn(ProgramId) -> Ability,
    plan: &mut Plan,
) {
    plan.batches.clear();
    plan.texture_sets.clear();
    plan.shortfalls.clear();
    let mut start = 0;
    while let Some(first) = commands.get(start) {
        let ability = ability(first.program);
        let mut pairs = commands[start..].windows(2).zip(start + 1..);
        let found =
            pairs.find_map(|(pair, at)| Some((at, run_break(&pair[0], &pair[1], &ability)?)));
        let (stop, why) = found.unwrap_or((commands.len(), end));
        plan.add_run(commands, start..stop, why, &ability);
        start = stop;
    }
}

/// Why no variant could draw `next` in one call with the command before it.
#[inline]
fn run_break(previous: &Command, next: &Command, ability: &Ability) -> Option<MergeBreak> {
    if previous.pass != next.pass {
        return Some(MergeBreak::State);
    }
    if previous.program != next.program {
        return Some(MergeBreak::Shader);
    }
    let fits = match (previous.merges, next.merges) {
        (Merges::Special, _) | (_, Merges::Special) => return Some(MergeBreak::Special),
        (Merges::Never, _) | (_, Merges::Never) => return Some(MergeBreak::NoGain),
        (Merges::WithAnyMesh, Merges::WithAnyMesh) => true,
        _ => previous.has_geometry_of(next),
    };
    if !fits || previous.call.primitive != next.call.primitive {
        return Some(MergeBreak::Mesh);
    }
    change_break(next.changed & !ability.mergeable, ability)
}

/// The reason to give for changes that a batch cannot hold.
#[inline]
fn change_break(changes: UniformSet, ability: &Ability) -> Option<MergeBreak> {
    match changes {
        0 => None,
        _ if changes & (BINDINGS_BIT | ability.samplers) != 0 => Some(MergeBreak::Binding),
        _ => Some(MergeBreak::Uniform),
    }
}

impl Plan {
    #[inline]
    fn add_run(
        &mut self,
        commands: &[Command],
        run: Range<usize>,
        end: MergeBreak,
        ability: &Ability,
    ) {
        let calls = match ability.variant {
            Err(MergeBreak::Off) => return self.add_unmerged(run, MergeBreak::Off, end),
            _ if run.len() < MIN_MERGED => return self.add_unmerged(run, MergeBreak::NoGain, end),
            Ok(varies) => self.split_run(commands, run.clone(), end, ability, varies),
            Err(why) => {
                self.add_unmerged(run.clone(), why, end);
                run.len()
            }
        };
        if calls > 1 {
            self.shortfalls.push(Shortfall { commands: run, calls });
        }
    }

    #[inline]
    fn add_unmerged(&mut self, commands: Range<usize>, why: MergeBreak, end: MergeBreak) {
        self.batches.push(Batch { commands, unmerged: Some(why), end, texture_sets: 0..0 });
    }

    /// Cuts a run wherever it needs more than the variant has, and returns how many calls it takes.
    fn split_run(
        &mut self,
        commands: &[Command],
        run: Range<usize>,
        end: MergeBreak,
        ability: &Ability,
        varies: Varies,
    ) -> usize {
        let mut calls = 0;
        let mut start = run.start;
        while start < run.end {
            let first_set = self.texture_sets.len();
            let (len, why) = self.grow_batch(&commands[start..run.end], ability, varies);
            let batch = start..start + len;
            let end = why.unwrap_or(end);
            let obstacle = varies.obstacle(&commands[start]);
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
        ability: &Ability,
        varies: Varies,
    ) -> (usize, Option<MergeBreak>) {
        let first_set = self.texture_sets.len();
        let first = &commands[0];
        let obstacle = varies.obstacle(first);
        self.texture_sets.push(first.snapshot.textures);
        for (len, command) in commands.iter().enumerate().skip(1) {
            if varies.obstacle(command) != obstacle {
                return (len, obstacle.or(varies.obstacle(command)));
            }
            if let Some(why) = change_break(command.changed & !varies.uniforms, ability) {
                return (len, Some(why));
            }
            let sets = &self.texture_sets[first_set..];
            let needs_slot = !varies.is_layered && command.changed & ability.samplers != 0;
            if needs_slot && !sets.contains(&command.snapshot.textures) {
                if sets.len() >= varies.slots {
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
