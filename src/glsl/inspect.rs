//! Simple questions about a program's code. Most serve to explain why it draws nothing.

use super::interner::sym;
use super::output::Edits;
use super::program::Program;
use super::stage::Stage;
use super::usage::Usage;

impl Program {
    /// The names of the two stages' files.
    pub(crate) fn file_names(&self) -> [&str; 2] {
        [self.stage(Stage::Vertex).source.name(), self.stage(Stage::Fragment).source.name()]
    }

    /// The number of output tokens in both stages, as a measure of the program's size.
    pub(crate) fn tokens(&self) -> usize {
        self.stages.iter().map(|stage| stage.tokens.len()).sum()
    }

    /// Whether a stage's own code has this keyword or built-in name.
    pub(crate) fn mentions(&self, stage: Stage, word: &str) -> bool {
        let Some(symbol) = self.interner.get(word) else {
            return false;
        };
        self.stage(stage).tokens.iter().any(|token| token.is_verbatim(symbol))
    }

    /// Whether the fragment stage uses any of its colour outputs.
    pub(crate) fn writes_color(&self) -> bool {
        // A built-in output is listed only if the shader uses it.
        self.outputs().iter().any(|it| it.name.starts_with("gl_") || self.uses_output(&it.name))
    }

    fn uses_output(&self, name: &str) -> bool {
        let mut follows_type = false;
        for token in &self.stage(Stage::Fragment).tokens {
            // The rest is the generated `main`, which zeroes every output.
            if token.symbol == sym!("@setup") {
                break;
            }
            // A name after a type is being declared, perhaps as a local that shadows the output.
            if !follows_type && self.interner.text(token.symbol) == name {
                return true;
            }
            follows_type = self.interner.basic_type(token.symbol).is_some();
        }
        false
    }

    /// The edits that remove every `discard` from the fragment stage.
    pub(crate) fn without_discard(&self) -> Edits {
        let mut edits = Edits::default();
        for (index, token) in self.stage(Stage::Fragment).tokens.iter().enumerate() {
            if token.is_verbatim(sym!("discard")) {
                edits.remove(index);
            }
        }
        edits
    }

    /// Whether the vertex stage has a uniform of this family to the left of a `*`, which is where
    /// a matrix for column vectors goes.
    pub(crate) fn is_left_factor(&self, usage: &Usage, family: usize) -> bool {
        let tokens = &self.stage(Stage::Vertex).tokens;
        usage.reads[Stage::Vertex as usize].iter().any(|read| {
            let is_multiplied = tokens.get(read.end).is_some_and(|next| next.symbol == sym!("*"));
            read.family == family && is_multiplied
        })
    }
}
