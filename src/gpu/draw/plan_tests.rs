use MergeBreak::*;
use slotmap::KeyData;

use super::*;
use crate::geometry::Primitive;
use crate::gpu::draw::command::Stored;

const COLOR: UniformSet = 1;
const VIEW: UniformSet = 2;
const MAP: UniformSet = 4;
/// A uniform that no variant can vary.
const WHOLE_STRUCT: UniformSet = 8;

const READY: MergeSupport = MergeSupport {
    mergeable: COLOR | VIEW | MAP,
    samplers: MAP,
    variant: Ok(VariantFeatures { uniforms: COLOR | MAP, slots: 2, is_layered: false }),
};

/// Draws of three meshes in turn, each with a colour of its own.
fn commands(count: u64) -> Vec<Command> {
    let command = |index| Command {
        input: KeyData::from_ffi(index % 3).into(),
        changed: COLOR,
        stored: Some(Stored::default()),
        ..Command::default()
    };
    (0..count).map(command).collect()
}

fn planned(commands: &[Command], support: MergeSupport) -> Plan {
    let mut result = Plan::default();
    plan(commands, Sync, |_| support, &mut result);
    result
}

/// Each batch's length, why it is not merged, and why it ends.
fn batches(
    commands: &[Command],
    support: MergeSupport,
) -> Vec<(usize, Option<MergeBreak>, MergeBreak)> {
    let batches = planned(commands, support).batches.into_iter();
    batches.map(|batch| (batch.commands.len(), batch.unmerged, batch.end)).collect()
}

#[test]
fn different_meshes_and_uniforms_are_one_batch() {
    assert_eq!(batches(&commands(20), READY), [(20, None, Sync)]);
    assert!(planned(&commands(20), READY).split_runs.is_empty());
    assert_eq!(batches(&[], READY), []);
}

#[test]
fn each_batch_says_why_it_ended() {
    type Change = fn(&mut Command);
    let lasting: [(MergeBreak, Change); 3] = [
        (State, |command| command.pass = 1),
        (Shader, |command| command.program = KeyData::from_ffi(7).into()),
        (Mesh, |command| command.call.primitive = Primitive::Lines),
    ];
    for (why, change) in lasting {
        let mut commands = commands(20);
        commands[10..].iter_mut().for_each(change);
        assert_eq!(batches(&commands, READY), [(10, None, why), (10, None, Sync)]);
    }
    for (why, changed) in [(Uniform, VIEW), (Uniform, WHOLE_STRUCT), (Binding, BINDINGS_BIT)] {
        let mut commands = commands(20);
        commands[10].changed = changed;
        assert_eq!(batches(&commands, READY), [(10, None, why), (10, None, Sync)]);
    }
}

#[test]
fn a_draw_that_cannot_merge_keeps_its_place() {
    for (merge_class, why) in [(MergeClass::Special, Special), (MergeClass::Never, NoGain)] {
        let mut commands = commands(21);
        commands[10].merge_class = merge_class;
        let wanted = [(10, None, why), (1, Some(NoGain), why), (10, None, Sync)];
        assert_eq!(batches(&commands, READY), wanted);
    }
}

#[test]
fn a_larger_mesh_merges_only_with_itself() {
    let mut commands = commands(20);
    for (index, command) in (0..).zip(&mut commands) {
        command.merge_class = MergeClass::WhenRepeated;
        command.input = KeyData::from_ffi(index / 10).into();
    }
    assert_eq!(batches(&commands, READY), [(10, None, Mesh), (10, None, Sync)]);
}

#[test]
fn a_batch_ends_when_its_texture_slots_are_full() {
    let mut commands = commands(20);
    for (index, command) in (0..).zip(&mut commands) {
        command.changed = MAP;
        command.snapshot.textures = index % 2 + index / 12 * 5;
    }
    assert_eq!(batches(&commands, READY), [(12, None, Binding), (8, None, Sync)]);
    assert_eq!(planned(&commands, READY).texture_sets, [0, 1, 5, 6]);
}

#[test]
fn layers_take_any_number_of_textures_but_none_that_has_no_layer() {
    let mut commands = commands(21);
    for (index, command) in (0..).zip(&mut commands) {
        command.changed = MAP;
        command.snapshot.textures = index.into();
        command.layer = (index != 10).then_some(index);
    }
    let variant = Ok(VariantFeatures { uniforms: MAP, slots: 1, is_layered: true });
    let wanted = [(10, None, Binding), (1, Some(Binding), Binding), (10, None, Sync)];
    assert_eq!(batches(&commands, MergeSupport { variant, ..READY }), wanted);
}

#[test]
fn meshes_that_are_not_stored_yet_go_one_by_one() {
    let mut commands = commands(20);
    commands[..3].iter_mut().for_each(|command| command.stored = None);
    assert_eq!(batches(&commands, READY), [(3, Some(Pending), Pending), (17, None, Sync)]);
}

#[test]
fn only_a_long_run_counts_as_a_shortfall() {
    let calls = |count, why| -> Vec<_> {
        let plan = planned(&commands(count), MergeSupport { variant: Err(why), ..READY });
        plan.split_runs.iter().map(|run| run.calls).collect()
    };
    assert_eq!(calls(20, Pending), [20]);
    assert_eq!(calls(7, Pending), [0; 0]);
    assert_eq!(calls(20, Off), [0; 0]);
    assert_eq!(batches(&commands(7), READY), [(7, Some(NoGain), Sync)]);
}
