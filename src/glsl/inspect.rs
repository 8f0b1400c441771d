//! Questions about a program's code, for explaining why it draws nothing.

use super::interner::t;
use super::output::Edits;
use super::piece::{Piece, Role};
use super::usage::Usage;
use super::{Program, Stage};

impl Program {
    /// The names of the two stages' files.
    pub(crate) fn file_names(&self) -> [&str; 2] {
        self.units.each_ref().map(|unit| &*unit.source.files[0].name)
    }

    /// Whether the fragment stage uses any of its colour outputs.
    pub(crate) fn writes_color(&self) -> bool {
        let pieces = &self.stage(Stage::Fragment).pieces;
        // What follows the mark is generated, and zeroes every output.
        let own = pieces.split(|piece| piece.atom == t!("@setup")).next().unwrap_or_default();
        self.outputs().iter().any(|output| {
            // A name after a type is being declared, perhaps as a local that hides the output.
            let uses = |pair: &[Piece]| {
                let is_declaration = self.interner.ty(pair[0].atom).is_some();
                self.interner.text(pair[1].atom) == output.name && !is_declaration
            };
            output.name.starts_with("gl_") || own.windows(2).any(uses)
        })
    }

    /// The changes that take every `discard` out of the fragment stage.
    pub(crate) fn without_discard(&self) -> Edits {
        let pieces = self.stage(Stage::Fragment).pieces.iter().enumerate();
        let discards = pieces.filter(|(_, it)| it.atom == t!("discard") && it.role == Role::Code);
        Edits {
            replacements: discards.map(|(at, _)| (at, String::new())).collect(),
            ..Edits::default()
        }
    }

    /// Whether the vertex stage has a family to the left of a `*`, as a matrix for column vectors.
    pub(crate) fn is_left_factor(&self, usage: &Usage, family: usize) -> bool {
        let pieces = &self.stage(Stage::Vertex).pieces;
        let mut reads = usage.reads[Stage::Vertex as usize].iter();
        reads.any(|read| {
            let next = pieces.get(read.path.last().unwrap_or(&read.name) + 1);
            read.family == family && next.is_some_and(|piece| piece.atom == t!("*"))
        })
    }
}
