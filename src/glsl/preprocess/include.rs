//! `#include`. The files were read beforehand, when the source was loaded.

use super::preprocessor::Preprocessor;
use crate::glsl::diagnostic::{Line, ParseResult, bail};
use crate::glsl::interner::sym;
use crate::glsl::lexer::lex;
use crate::glsl::limits;
use crate::glsl::source::unquote;
use crate::glsl::token::Token;

impl Preprocessor<'_> {
    /// Makes a file's tokens the next to be read.
    pub(super) fn push_file(&mut self, file: usize) -> ParseResult {
        let start = self.input.len();
        lex(&self.source.files[file].text, file, self.interner, &mut self.input)?;
        self.input[start..].reverse();
        Ok(())
    }

    pub(super) fn include(&mut self, line: Line, arguments: &[Token]) -> ParseResult {
        if !matches!(arguments, [path] if unquote(self.interner.text(path.symbol)).is_some()) {
            bail!(line, "expected a path in quotes, as in `#include \"light.glsl\"`");
        }
        let Some(index) = self.source.included_at(line) else {
            bail!(line, "a shader given as a string cannot `#include`; use `Shader::load`");
        };
        let file = &self.source.files[index];
        if file.is_unreadable {
            bail!(line, "cannot include {}", file.text);
        }
        if self.has_pragma_once[index] {
            return Ok(());
        }
        self.check_for_cycle(line)?;
        self.include_stack.push(line);
        let depth = self.include_stack.len();
        line.check_limit(depth, limits::INCLUDE_DEPTH, "includes within each other")?;
        self.count_expansion(line, file.text.len())?;
        self.input.push(Token::new(sym!("@file-end"), line));
        self.push_file(index)
    }

    pub(super) fn end_include(&mut self) {
        self.include_stack.pop();
    }

    /// Fails if the `#include` on `line` is being read already. A file that is merely entered
    /// again is no cycle, since an include guard may keep it from reaching that line.
    fn check_for_cycle(&self, line: Line) -> ParseResult {
        let file_name = |line: Line| &self.source.files[line.file()].name;
        let mut cycle = String::new();
        for &include in self.include_stack.iter().skip_while(|&&include| include != line) {
            cycle.push_str(file_name(include));
            cycle.push_str(" -> ");
        }
        if !cycle.is_empty() {
            bail!(line, "these files include each other in a cycle: {cycle}{}", file_name(line));
        }
        Ok(())
    }
}
