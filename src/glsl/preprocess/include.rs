//! `#include`, from among the files that were loaded with the source.

use super::state::Preprocessor;
use crate::glsl::fault::{Parsed, Place, reject};
use crate::glsl::interner::t;
use crate::glsl::lexer::{Token, lex};
use crate::glsl::limits;
use crate::glsl::source::unquote;

impl Preprocessor<'_> {
    /// Makes a file's tokens the next to be read.
    pub(super) fn open(&mut self, file: usize) -> Parsed {
        let start = self.input.len();
        lex(&self.source.files[file].text, file, self.interner, &mut self.input)?;
        self.input[start..].reverse();
        Ok(())
    }

    pub(super) fn include(&mut self, place: Place, arguments: &[Token]) -> Parsed {
        if !matches!(arguments, [path] if unquote(self.interner.text(path.atom)).is_some()) {
            reject!(place, "expected a path in quotes, as in `#include \"light.glsl\"`");
        }
        let Some(&(_, index)) = self.source.includes.iter().find(|it| it.0 == place) else {
            reject!(place, "a shader given as a string cannot `#include`; use `Shader::load`");
        };
        let files = &self.source.files;
        if files[index].unreadable {
            reject!(place, "cannot include {}", files[index].text);
        }
        if self.once[index] {
            return Ok(());
        }
        // A file may come round again, as long as a guard keeps it from the same `#include`.
        let mut cycle = String::new();
        for includer in self.includers.iter().skip_while(|&&includer| includer != place) {
            cycle.extend([&files[includer.file()].name, " -> "]);
        }
        if !cycle.is_empty() {
            let name = &files[place.file()].name;
            reject!(place, "these files include each other in a cycle: {cycle}{name}");
        }
        self.includers.push(place);
        place.within(self.includers.len(), limits::INCLUDE_DEPTH, "includes within each other")?;
        self.spend(place, files[index].text.len())?;
        self.input.push(Token::new(t!("@file-end"), place));
        self.open(index)
    }
}
