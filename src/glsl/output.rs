//! The text of a translated stage, for each dialect.

use rustc_hash::FxHashMap;

use super::interner::t;
use super::piece::{Piece, Role, lines};
use super::{Dialect, Program, Stage, builtins, names};

/// Changes to a stage as it is written out. The default changes nothing.
#[derive(Default)]
pub(crate) struct Edits {
    /// Code that goes before the shader's own declarations.
    pub declarations: String,
    /// Statements that run before anything else.
    pub setup: String,
    /// New text for the pieces with these indices.
    pub replacements: FxHashMap<usize, String>,
}

impl Program {
    /// The text to compile.
    pub(crate) fn translate(&self, stage: Stage, dialect: Dialect, edits: &Edits) -> String {
        let pieces = &self.stage(stage).pieces;
        let is_es = dialect == Dialect::Es300;
        let mut out = String::from(if is_es { "#version 300 es" } else { "#version 330 core" });
        let mut indices = 0..;
        for line in lines(pieces) {
            out.push('\n');
            for (&Piece { atom, role, .. }, index) in line.iter().zip(&mut indices) {
                let text = self.interner.text(atom);
                match (edits.replacements.get(&index), role, atom) {
                    (Some(replacement), ..) => out.push_str(replacement),
                    (_, Role::Name | Role::Uniform, _) => out.extend([names::prefix(text), text]),
                    (_, Role::StandIn, _) if !is_es => out.extend([names::PREFIX, text]),
                    (.., t!("@prelude")) => {
                        if !is_es && pieces.iter().any(|piece| piece.role == Role::StandIn) {
                            builtins::write_stand_ins(&mut out);
                        }
                        write_prelude(stage, &mut out);
                        out.push_str(&edits.declarations);
                    }
                    (.., t!("@setup")) => out.push_str(&edits.setup),
                    (.., t!("@highp")) => out.push_str(sampler_precision(dialect)),
                    _ => out.push_str(text),
                }
                out.push(' ');
            }
        }
        out + "\n"
    }

    /// About how many tokens both stages have.
    pub(crate) fn tokens(&self) -> usize {
        self.units.iter().map(|unit| unit.pieces.len()).sum()
    }

    /// Whether a stage's own code has this keyword or built-in name.
    pub(crate) fn mentions(&self, stage: Stage, word: &str) -> bool {
        let mut pieces = self.stage(stage).pieces.iter();
        pieces.any(|piece| piece.role == Role::Code && self.interner.text(piece.atom) == word)
    }
}

/// Most samplers have no default precision on ES, and none takes one in GLSL 3.30.
pub fn sampler_precision(dialect: Dialect) -> &'static str {
    if dialect == Dialect::Es300 { "highp" } else { "" }
}

fn write_prelude(stage: Stage, out: &mut String) {
    out.push_str("precision highp float; precision highp int; layout(std140) uniform; ");
    if stage == Stage::Vertex {
        // Two passes over one mesh must agree in depth, even if only one of them is merged.
        out.push_str("invariant gl_Position; ");
    }
}
