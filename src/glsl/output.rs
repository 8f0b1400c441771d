//! Joins a stage's output tokens into the text that the driver compiles.

use super::interner::sym;
use super::program::Program;
use super::stage::{Dialect, Stage};
use super::token::{self, Role};
use super::{builtins, names};

/// Changes to a stage as it is written out. The default changes nothing.
#[derive(Default)]
pub(crate) struct Edits {
    /// Code that goes before the shader's own declarations.
    pub declarations: String,
    /// Statements that run first in the generated `main`.
    pub setup: String,
    /// New text for some of the output tokens, by their index.
    replacements: Vec<Option<String>>,
}

impl Edits {
    /// Writes `text` in place of the output token at `index`.
    #[inline(never)]
    pub(super) fn replace(&mut self, index: usize, text: &str) {
        while self.replacements.len() <= index {
            self.replacements.push(None);
        }
        self.replacements[index] = Some(text.into());
    }

    /// Leaves out the output token at `index`.
    pub(super) fn remove(&mut self, index: usize) {
        self.replace(index, "");
    }
}

impl Program {
    /// The text that the driver compiles for a stage.
    pub(crate) fn translate(&self, stage: Stage, dialect: Dialect, edits: &Edits) -> String {
        let mut out = String::from(match dialect {
            Dialect::Gl330 => "#version 330 core",
            Dialect::Es300 => "#version 300 es",
        });
        let mut replacements = edits.replacements.iter();
        for line in token::lines(&self.stage(stage).tokens) {
            out.push('\n');
            for token in line {
                let has_prefix = match token.role {
                    Role::Name | Role::UniformRead => true,
                    Role::Polyfill => dialect == Dialect::Gl330,
                    Role::Verbatim | Role::Directive => false,
                };
                let text = match (replacements.next(), token.symbol) {
                    (Some(Some(replacement)), _) => replacement,
                    (_, sym!("@prelude")) => {
                        self.write_prelude(stage, dialect, &mut out);
                        &edits.declarations
                    }
                    (_, sym!("@setup")) => &edits.setup,
                    (_, sym!("@highp")) => sampler_precision(dialect),
                    (_, symbol) => {
                        let text = self.interner.text(symbol);
                        if has_prefix {
                            out.push_str(names::prefix(text));
                        }
                        text
                    }
                };
                out.push_str(text);
                out.push(' ');
            }
        }
        out + "\n"
    }

    /// Writes what every stage starts with.
    fn write_prelude(&self, stage: Stage, dialect: Dialect, out: &mut String) {
        let tokens = &self.stage(stage).tokens;
        // A browser never gets GLSL 3.30. Saying so keeps the polyfills out of its download.
        let is_desktop = cfg!(not(target_arch = "wasm32")) && dialect == Dialect::Gl330;
        if is_desktop && tokens.iter().any(|token| token.role == Role::Polyfill) {
            builtins::write_polyfills(out);
        }
        out.push_str("precision highp float; precision highp int; layout(std140) uniform; ");
        if stage == Stage::Vertex {
            // Two passes over one mesh must agree in depth, even if only one of them is merged.
            out.push_str("invariant gl_Position; ");
        }
    }
}

/// The precision qualifier for a sampler. Most samplers have no default precision in GLSL ES, and
/// none may have a precision in GLSL 3.30.
pub fn sampler_precision(dialect: Dialect) -> &'static str {
    if dialect == Dialect::Es300 { "highp" } else { "" }
}
