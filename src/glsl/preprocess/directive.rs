//! Carries out a directive. `#include` and `#define` have files of their own.

use super::condition;
use super::preprocessor::{Conditional, Preprocessor};
use super::version::{Version, is_core_extension};
use crate::glsl::builtins::is_listed;
use crate::glsl::diagnostic::{Line, ParseResult, bail};
use crate::glsl::interner::{Symbol, sym};
use crate::glsl::token::Token;

/// Desktop extensions whose syntax is translated, so that the driver does not need them.
const TRANSLATED_EXTENSIONS: &str = "GL_ARB_explicit_attrib_location GL_ARB_separate_shader_objects \
    GL_ARB_explicit_uniform_location GL_ARB_shading_language_420pack GL_GOOGLE_include_directive";

impl Preprocessor<'_> {
    /// Reads and carries out what follows the `#` on `line`.
    pub(super) fn directive(&mut self, line: Line) -> ParseResult {
        let mut tokens = Vec::new();
        while let Some(token) = self.input.pop()
            && token.symbol != sym!("@line-end")
        {
            tokens.push(token);
        }
        // A `#` alone on its line is allowed, and does nothing.
        let Some((&name, arguments)) = tokens.split_first() else {
            return Ok(());
        };
        match name.symbol {
            sym!("if" | "ifdef" | "ifndef") => self.open_conditional(name.symbol, line, arguments),
            sym!("elif" | "else" | "endif") => self.end_branch(name.symbol, line, arguments),
            _ if !self.is_active() => Ok(()),
            sym!("define") => self.define(line, arguments),
            sym!("undef") => self.undefine(line, arguments),
            sym!("include") => self.include(line, arguments),
            sym!("version") => self.version(line, arguments),
            sym!("extension") => self.extension(line, arguments),
            sym!("pragma") => {
                if let [Token { symbol: sym!("once"), .. }] = arguments {
                    self.has_pragma_once[line.file()] = true;
                }
                Ok(())
            }
            sym!("error") => bail!(line, "the shader stops at this `#error`"),
            // It is ignored so that errors name the real line, which is the one that they quote.
            sym!("line") => Ok(()),
            _ => {
                self.validate(name)?;
                bail!(line, "`#{}` is not a directive", self.interner.text(name.symbol))
            }
        }
    }

    fn open_conditional(
        &mut self,
        directive: Symbol,
        line: Line,
        condition: &[Token],
    ) -> ParseResult {
        // Within code that is left out, no branch is taken and no condition is evaluated.
        let is_reached = self.is_active();
        let is_active = is_reached && self.holds(directive, line, condition)?;
        let is_undecided = is_reached && !is_active;
        self.conditionals.push(Conditional { line, is_active, is_undecided, has_else: false });
        Ok(())
    }

    /// Carries out an `#elif`, an `#else` or an `#endif`.
    fn end_branch(&mut self, directive: Symbol, line: Line, condition: &[Token]) -> ParseResult {
        // While it is off the stack, the tokens of an `#elif`'s condition count as active.
        let Some(mut conditional) = self.conditionals.pop() else {
            bail!(line, "this has no `#if` before it");
        };
        if directive == sym!("endif") {
            return Ok(());
        }
        if conditional.has_else {
            bail!(line, "only `#endif` can follow `#else`");
        }
        conditional.has_else = directive == sym!("else");
        conditional.is_active = conditional.is_undecided
            && (conditional.has_else || self.holds(directive, line, condition)?);
        if conditional.is_active {
            conditional.is_undecided = false;
        }
        self.conditionals.push(conditional);
        Ok(())
    }

    /// Whether the condition of an `#if`, `#elif`, `#ifdef` or `#ifndef` holds.
    fn holds(&mut self, directive: Symbol, line: Line, condition: &[Token]) -> ParseResult<bool> {
        if let sym!("ifdef" | "ifndef") = directive {
            let is_defined = self.is_defined(self.macro_name(line, condition)?);
            return Ok(if directive == sym!("ifdef") { is_defined } else { !is_defined });
        }
        let mut expanded = Vec::new();
        self.in_condition = true;
        self.expand_all(line, condition, &mut expanded)?;
        self.in_condition = false;
        match condition::evaluate(&expanded, self.interner) {
            Some(holds) => Ok(holds),
            None => bail!(line, "this condition needs an integer expression"),
        }
    }

    fn version(&mut self, line: Line, arguments: &[Token]) -> ParseResult {
        let Some(version) = Version::parse(arguments) else {
            bail!(
                line,
                "this is not a version; use `300 es`, `330 core`, or none for GLSL ES 1.00"
            );
        };
        // An included file may repeat the version, as long as the language stays the same.
        if version.language != self.output.version.language && !self.output.tokens.is_empty() {
            bail!(line, "`#version` must come before any code");
        }
        self.output.version = version;
        Ok(())
    }

    fn extension(&mut self, line: Line, arguments: &[Token]) -> ParseResult {
        let &[name, Token { symbol: sym!(":"), .. }, behavior] = arguments else {
            bail!(line, "expected `#extension NAME : enable`");
        };
        self.validate(name)?;
        self.validate(behavior)?;
        let name_text = self.interner.text(name.symbol);
        if is_core_extension(name.symbol) || is_listed(name_text, TRANSLATED_EXTENSIONS) {
            return Ok(());
        }
        let directive = format!("#extension {name_text} : {}", self.interner.text(behavior.symbol));
        self.output.extensions.push(Token::new(self.interner.intern(&directive), line));
        Ok(())
    }
}
