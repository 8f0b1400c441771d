//! Finds where a program reads its uniforms. That decides which of them can differ between the
//! draws of a merged batch, and which must be set before a draw.

mod control_flow;
mod family;
mod read;

pub(crate) use self::family::Family;
use self::family::FamilyNames;
pub(super) use self::read::Read;
use super::interner::Interner;
use super::program::Program;
use super::stage::Stage;
use super::token::Role;

/// A program's uniforms by family, and where each stage reads them.
pub(crate) struct Usage {
    pub families: Vec<Family>,
    /// By [`Stage`].
    pub(super) reads: [Vec<Read>; 2],
}

impl Usage {
    pub(crate) fn of(program: &Program) -> Self {
        let mut names = FamilyNames::default();
        let families = family::group(program.uniforms(), &mut names);
        let mut usage = Self { families, reads: Default::default() };

        // The names of the arrays and structs that are used whole, such as by being passed on.
        let mut used_whole = Interner::default();
        for stage in [Stage::Vertex, Stage::Fragment] {
            let tokens = &program.stage(stage).tokens;
            let always_runs = control_flow::unconditional_tokens(tokens);
            for (index, token) in tokens.iter().enumerate() {
                if token.role != Role::UniformRead {
                    continue;
                }
                match Read::parse(tokens, index, &program.interner, &usage.families, &names) {
                    Ok(read) => usage.add_read(stage, read, always_runs[index]),
                    Err(name) => _ = used_whole.intern(&name),
                }
            }
        }

        // Merging replaces reads of single values, so it cannot vary a part of such an aggregate.
        for (index, family) in usage.families.iter_mut().enumerate() {
            if is_within(names.name_of(index), &used_whole) {
                family.mergeable = false;
            }
        }
        usage
    }

    fn add_read(&mut self, stage: Stage, read: Read, always_runs: bool) {
        let family = &mut self.families[read.family];
        family.always_read |= always_runs;
        // Merging can redirect a texture lookup, but not a sampler that is passed to a function.
        if family.ty.is_sampler() && read.lookup.is_none() {
            family.mergeable = false;
        }
        self.reads[stage as usize].push(read);
    }
}

/// Whether `a.b.c` is one of `names`, or `a.b` or `a` is.
fn is_within(mut name: &str, names: &Interner) -> bool {
    while names.get(name).is_none() {
        match name.bytes().rposition(|byte| byte == b'.') {
            Some(dot) => name = name.get(..dot).unwrap_or_default(),
            None => return false,
        }
    }
    true
}
