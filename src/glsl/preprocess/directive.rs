//! Reads a source's tokens, and carries out the directives among them.

use super::condition;
use super::state::{Condition, Preprocessor, Version, is_core_extension};
use crate::glsl::fault::{Parsed, Place, reject};
use crate::glsl::interner::{Atom, Kind, t};
use crate::glsl::lexer::Token;
use crate::glsl::limits;

/// Desktop extensions whose syntax the translation takes care of.
const TRANSLATED_EXTENSIONS: &str = "GL_ARB_explicit_attrib_location GL_ARB_separate_shader_objects \
    GL_ARB_explicit_uniform_location GL_ARB_shading_language_420pack GL_GOOGLE_include_directive";

impl Preprocessor<'_> {
    pub(super) fn run(&mut self) -> Parsed {
        self.open(0)?;
        loop {
            let token = self.expanded()?;
            self.output.tokens.push(token);
            if token.atom == t!("") {
                break;
            }
            self.check(token)?;
        }
        match self.conditions.last() {
            Some(open) => reject!(open.place, "this condition has no `#endif`"),
            None => Ok(()),
        }
    }

    /// Refuses what WebGL takes only in comments.
    pub(super) fn check(&self, Token { atom, place, .. }: Token) -> Parsed {
        let text = self.interner.text(atom);
        match self.interner.kind(atom) {
            Kind::Word => {
                return place.within(text.len(), limits::NAME_LENGTH, "characters in a name");
            }
            Kind::Number | Kind::Symbol => return Ok(()),
            Kind::Stray => {}
        }
        match text.chars().next().unwrap_or_default() {
            '\0' | char::REPLACEMENT_CHARACTER => {
                reject!(place, "this is not UTF-8 text; save the file as UTF-8")
            }
            '#' => reject!(place, "a directive must start its line"),
            '\\' => reject!(place, "a `\\` must end its line, with not even a space after it"),
            c if c.is_control() => reject!(place, "U+{:04X} is allowed only in comments", c as u32),
            c => reject!(place, "`{c}` (U+{:04X}) is allowed only in comments", c as u32),
        }
    }

    /// The next token that no condition leaves out.
    pub(super) fn unexpanded(&mut self) -> Parsed<Token> {
        while let Some(token) = self.input.pop() {
            match token.atom {
                t!("@directive") => self.directive(token.place)?,
                t!("@file-end") => drop(self.includers.pop()),
                t!("@macro-end") => self.end_macro(),
                _ if self.is_active() => return Ok(token),
                _ => {}
            }
        }
        Ok(Token::new(t!(""), Place::default()))
    }

    fn is_active(&self) -> bool {
        self.conditions.last().is_none_or(|condition| condition.active)
    }

    fn directive(&mut self, place: Place) -> Parsed {
        let mut line = Vec::new();
        while let Some(token) = self.input.pop().filter(|token| token.atom != t!("@line-end")) {
            line.push(token);
        }
        let Some((&Token { atom: name, .. }, rest)) = line.split_first() else {
            return Ok(());
        };
        match name {
            t!("if" | "ifdef" | "ifndef") => {
                let active = self.is_active() && self.holds(name, place, rest)?;
                let settled = active || !self.is_active();
                self.conditions.push(Condition { place, active, settled, in_else: false });
            }
            t!("elif" | "else" | "endif") => {
                let Some(mut condition) = self.conditions.pop() else {
                    reject!(place, "this has no `#if` before it");
                };
                if name != t!("endif") {
                    if condition.in_else {
                        reject!(place, "only `#endif` can follow `#else`");
                    }
                    condition.in_else = name == t!("else");
                    condition.active = !condition.settled
                        && (condition.in_else || self.holds(name, place, rest)?);
                    condition.settled |= condition.active;
                    self.conditions.push(condition);
                }
            }
            _ if !self.is_active() => {}
            t!("define") => self.define(place, rest)?,
            t!("undef") => drop(self.defined.replace(self.name(place, rest)?, None)),
            t!("include") => self.include(place, rest)?,
            t!("version") => self.version(place, rest)?,
            t!("extension") => self.extension(place, rest)?,
            t!("pragma") => {
                self.once[place.file()] |= matches!(rest, [Token { atom: t!("once"), .. }]);
            }
            t!("error") => reject!(place, "the shader stops at this `#error`"),
            // Errors name the real line, which is the one that they quote.
            t!("line") => {}
            _ => {
                self.check(line[0])?;
                reject!(place, "`#{}` is not a directive", self.interner.text(name))
            }
        }
        Ok(())
    }

    fn holds(&mut self, directive: Atom, place: Place, condition: &[Token]) -> Parsed<bool> {
        if let t!("ifdef" | "ifndef") = directive {
            return Ok(self.is_defined(self.name(place, condition)?) == (directive == t!("ifdef")));
        }
        let mut tokens = Vec::new();
        self.in_condition = true;
        self.expand_all(place, condition, &mut tokens)?;
        self.in_condition = false;
        match condition::evaluate(&tokens, self.interner) {
            Some(holds) => Ok(holds),
            None => reject!(place, "this condition needs an integer expression"),
        }
    }

    fn version(&mut self, place: Place, arguments: &[Token]) -> Parsed {
        let word = |i: usize| arguments.get(i).map_or(t!(""), |token| token.atom);
        let is_newer = matches!(
            word(0),
            t!("310" | "320" | "400" | "410" | "420" | "430" | "440" | "450" | "460")
        );
        let is_desktop = matches!(word(1), t!("" | "core" | "compatibility"));
        let version = match (word(0), word(1), word(2)) {
            (t!("100"), t!(""), _) => Some(Version::Es100),
            (t!("300" | "310" | "320"), profile, t!("")) => {
                (profile == t!("es")).then_some(Version::Es300)
            }
            (t!("110" | "120" | "130" | "140" | "150" | "330"), _, t!("")) => {
                is_desktop.then_some(Version::Desktop)
            }
            (_, _, t!("")) => (is_newer && is_desktop).then_some(Version::Desktop),
            _ => None,
        };
        let Some(version) = version else {
            reject!(
                place,
                "this is not a version; use `300 es`, `330 core`, or none for GLSL ES 1.00"
            );
        };
        if version != self.output.version && !self.output.tokens.is_empty() {
            reject!(place, "`#version` must come before any code");
        }
        self.output.version = version;
        self.output.is_newer = is_newer;
        self.version_number = word(0);
        Ok(())
    }

    fn extension(&mut self, place: Place, arguments: &[Token]) -> Parsed {
        let &[name, Token { atom: t!(":"), .. }, behaviour] = arguments else {
            reject!(place, "expected `#extension NAME : enable`");
        };
        self.check(name)?;
        self.check(behaviour)?;
        let is_translated =
            TRANSLATED_EXTENSIONS.split(' ').any(|it| it == self.interner.text(name.atom));
        if !is_core_extension(name.atom) && !is_translated {
            let (name, behaviour) =
                (self.interner.text(name.atom), self.interner.text(behaviour.atom));
            let line = self.interner.intern(&format!("#extension {name} : {behaviour}"));
            self.output.extensions.push(Token::new(line, place));
        }
        Ok(())
    }
}
