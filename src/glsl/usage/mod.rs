//! How a program's code reads its uniforms, which decides what merged draws can vary.

mod control_flow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::interner::t;
use super::piece::{Piece, Role};
use super::{Program, Stage, Type};

/// The uniforms whose names differ only in indices, such as every `lights[i].color`.
pub(crate) struct Family {
    /// Indices into [`Program::uniforms`], in the order of their elements.
    pub members: Vec<usize>,
    pub ty: Type,
    /// The length of each array on the way to a value, outermost first.
    pub dimensions: Vec<usize>,
    /// Whether each draw of a merged batch can have a value of its own.
    pub mergeable: bool,
    /// Whether it is read whichever way the shader's branches go.
    pub always_read: bool,
}

impl Family {
    /// How many values it holds.
    pub fn elements(&self) -> usize {
        self.dimensions.iter().product()
    }
}

/// One place where the code reads a single value of a family.
pub(super) struct Read {
    pub family: usize,
    /// The piece that is the uniform's name.
    pub name: usize,
    /// The pieces that lead from there to the value: dots, members and brackets, but no indices.
    pub path: Vec<usize>,
    /// For a sampler, the function that it is given to.
    pub lookup: Option<Lookup>,
}

/// A call of a built-in function with a sampler as its first argument.
pub(super) struct Lookup {
    /// The piece that is the function's name.
    pub function: usize,
    /// The piece that is the comma after the sampler.
    pub comma: usize,
    /// How many arguments follow the sampler.
    pub arguments: usize,
}

/// The texture functions that a merged program can send to one of several textures.
const LOOKUPS: [&str; 5] = ["texture", "textureLod", "textureGrad", "texelFetch", "textureSize"];

/// A program's uniforms by family, and where each stage reads them.
pub(crate) struct Usage {
    pub families: Vec<Family>,
    /// By [`Stage`].
    pub(super) reads: [Vec<Read>; 2],
}

/// Finds families by their names without indices, such as `lights.color`.
type FamilyNames = FxHashMap<String, usize>;

impl Usage {
    pub(crate) fn of(program: &Program) -> Self {
        let (families, names) = group_families(program);
        let mut usage = Self { families, reads: Default::default() };
        let mut used_whole = FxHashSet::default();
        for stage in [Stage::Vertex, Stage::Fragment] {
            let pieces = &program.stage(stage).pieces;
            let unconditional = control_flow::unconditional_pieces(pieces);
            for start in (0..pieces.len()).filter(|&at| pieces[at].role == Role::Uniform) {
                match usage.follow_path(program, pieces, start, &names) {
                    Ok(read) => {
                        let family = &mut usage.families[read.family];
                        family.always_read |= unconditional[start];
                        family.mergeable &= !family.ty.is_sampler() || read.lookup.is_some();
                        usage.reads[stage as usize].push(read);
                    }
                    Err(name) => _ = used_whole.insert(name),
                }
            }
        }
        // An array or struct that is used whole needs its parts where they were declared.
        for (name, &family) in &names {
            let mut prefixes = name.match_indices('.').map(|(end, _)| &name[..end]);
            if used_whole.contains(name) || prefixes.any(|prefix| used_whole.contains(prefix)) {
                usage.families[family].mergeable = false;
            }
        }
        usage
    }

    /// Follows members and indices to a single value, or gives the name of what is used whole.
    fn follow_path(
        &self,
        program: &Program,
        pieces: &[Piece],
        start: usize,
        names: &FamilyNames,
    ) -> Result<Read, String> {
        let mut name = program.interner.text(pieces[start].atom).to_owned();
        let mut path = Vec::new();
        let mut indices = 0;
        let mut next = start + 1;
        loop {
            let family = names.get(&name).copied();
            if let Some(family) = family
                && indices == self.families[family].dimensions.len()
            {
                let lookup = find_lookup(program, pieces, start, next);
                return Ok(Read { family, name: start, path, lookup });
            }
            match pieces[next..] {
                [Piece { atom: t!("["), .. }, ..] => {
                    let end = closing_bracket(pieces, next);
                    path.extend([next, end]);
                    indices += 1;
                    next = end + 1;
                }
                [Piece { atom: t!("."), .. }, Piece { atom, role: Role::Name, .. }, ..] => {
                    name.extend([".", program.interner.text(atom)]);
                    path.extend([next, next + 1]);
                    next += 2;
                }
                _ => return Err(name),
            }
        }
    }
}

fn group_families(program: &Program) -> (Vec<Family>, FamilyNames) {
    let mut families = Vec::new();
    let mut names = FamilyNames::default();
    for (index, uniform) in program.uniforms().iter().enumerate() {
        // The parts of `lights[2].color` are a name and an index in turn.
        let parts = uniform.name.split(['[', ']']);
        let name: String = parts.clone().step_by(2).collect();
        let family = *names.entry(name).or_insert(families.len());
        if family == families.len() {
            families.push(Family {
                members: Vec::new(),
                ty: uniform.ty,
                dimensions: Vec::new(),
                mergeable: true,
                always_read: false,
            });
        }
        let family = &mut families[family];
        family.members.push(index);
        // The last member has the highest indices, so what it writes here stays.
        let indices = parts.skip(1).step_by(2).filter_map(|index| index.parse::<usize>().ok());
        family.dimensions = indices.map(|index| index + 1).chain(uniform.array_len).collect();
        if let Type::Sampler { shadow, .. } = uniform.ty {
            family.mergeable = !shadow && family.dimensions.is_empty();
        }
    }
    (families, names)
}

/// The call whose first argument is the pieces `start..end`, if it is one of [`LOOKUPS`].
fn find_lookup(program: &Program, pieces: &[Piece], start: usize, end: usize) -> Option<Lookup> {
    let function = start.checked_sub(2)?;
    let is_lookup = pieces[function].role == Role::Code
        && LOOKUPS.contains(&program.interner.text(pieces[function].atom))
        && pieces[function + 1].atom == t!("(")
        && pieces.get(end)?.atom == t!(",");
    if !is_lookup {
        return None;
    }
    let mut depth = 0;
    let mut arguments = 0;
    for piece in &pieces[end..] {
        match piece.atom {
            t!(")") if depth == 0 => break,
            t!("(" | "[") => depth += 1,
            t!(")" | "]") => depth -= 1,
            t!(",") if depth == 0 => arguments += 1,
            _ => {}
        }
    }
    Some(Lookup { function, comma: end, arguments })
}

/// The `]` that matches the `[` at `open`.
fn closing_bracket(pieces: &[Piece], open: usize) -> usize {
    let mut depth = 0;
    let closes = |piece: &Piece| {
        depth += i32::from(piece.atom == t!("[")) - i32::from(piece.atom == t!("]"));
        depth == 0
    };
    pieces[open..].iter().position(closes).map_or(pieces.len() - 1, |length| open + length)
}
