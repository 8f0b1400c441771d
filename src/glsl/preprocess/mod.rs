//! Directives, carried out as WebGL would, so that the driver sees neither conditions nor macros.

mod condition;
mod include;
mod macros;
mod shadertoy;

use self::macros::Macro;
use super::atoms::{Atom, AtomMap, Atoms, Kind, t};
use super::fault::{Parsed, Place, reject};
use super::lexer::Token;
use super::{Source, Stage, limits};

/// The language that a source is written in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Es100,
    Es300,
    Desktop,
}

/// A stage with nothing left to expand.
pub struct Preprocessed {
    pub version: Version,
    /// Its `#version` is later than 3.30 or ES 3.00.
    pub is_newer: bool,
    /// The last one is the only empty one.
    pub tokens: Vec<Token>,
    /// The `#extension` lines that the driver has to see, each as one token.
    pub extensions: Vec<Token>,
}

/// An `#if` whose `#endif` is still to come.
struct Condition {
    place: Place,
    active: bool,
    /// No later branch can be taken.
    settled: bool,
    in_else: bool,
}

struct Preprocessor<'a> {
    source: &'a Source,
    atoms: &'a mut Atoms,
    /// What is left to read, the next token last. Includes and macros push their tokens on.
    input: Vec<Token>,
    output: Preprocessed,
    version_number: Atom,
    conditions: Vec<Condition>,
    /// One `#include` line for each `@file-end` in `input`.
    includers: Vec<Place>,
    /// The files that have said `#pragma once`.
    once: [bool; limits::INCLUDES + 1],
    /// Indices into `macros`.
    defined: AtomMap,
    macros: Vec<Macro>,
    /// One index into `macros` for each `@macro-end` in `input`.
    expanding: Vec<usize>,
    is_shadertoy: bool,
    in_condition: bool,
    depth: usize,
    expanded_bytes: usize,
}

pub fn preprocess(source: &Source, stage: Stage, atoms: &mut Atoms) -> Parsed<Preprocessed> {
    source.check_size()?;
    let mut first_pass = Preprocessor::new(source, atoms, false);
    first_pass.run()?;
    let has_main_image =
        first_pass.wrote(t!("mainImage")) || first_pass.is_defined(t!("mainImage"));
    if stage == Stage::Vertex || first_pass.wrote(t!("main")) || !has_main_image {
        return Ok(first_pass.output);
    }

    // Shadertoy has another default version, so conditions may come out differently.
    let mut second_pass = Preprocessor::new(source, atoms, true);
    second_pass.input = shadertoy::generated(shadertoy::MAIN, second_pass.atoms)?;
    second_pass.input.reverse();
    second_pass.run()?;
    let mut output = second_pass.output;
    output.tokens = shadertoy::declare_inputs(&output.tokens, atoms)?;
    Ok(output)
}

/// Desktop extensions whose syntax the translation takes care of.
const TRANSLATED_EXTENSIONS: &str = "GL_ARB_explicit_attrib_location GL_ARB_separate_shader_objects \
    GL_ARB_explicit_uniform_location GL_ARB_shading_language_420pack GL_GOOGLE_include_directive";

/// WebGL1's extensions that every target has built in.
fn is_core_extension(name: Atom) -> bool {
    matches!(
        name,
        t!("GL_OES_standard_derivatives" | "GL_EXT_shader_texture_lod")
            | t!("GL_EXT_draw_buffers" | "GL_EXT_frag_depth")
    )
}

impl<'a> Preprocessor<'a> {
    fn new(source: &'a Source, atoms: &'a mut Atoms, is_shadertoy: bool) -> Self {
        let (version, version_number) =
            if is_shadertoy { (Version::Es300, t!("300")) } else { (Version::Es100, t!("100")) };
        Self {
            source,
            atoms,
            input: Vec::new(),
            output: Preprocessed {
                version,
                is_newer: false,
                tokens: Vec::new(),
                extensions: Vec::new(),
            },
            version_number,
            conditions: Vec::new(),
            includers: Vec::new(),
            once: [false; limits::INCLUDES + 1],
            defined: AtomMap::default(),
            macros: Vec::new(),
            expanding: Vec::new(),
            is_shadertoy,
            in_condition: false,
            depth: 0,
            expanded_bytes: 0,
        }
    }

    fn wrote(&self, word: Atom) -> bool {
        self.output.tokens.iter().any(|token| token.atom == word)
    }

    fn run(&mut self) -> Parsed {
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
    fn check(&self, Token { atom, place, .. }: Token) -> Parsed {
        let text = self.atoms.text(atom);
        match self.atoms.kind(atom) {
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
    fn unexpanded(&mut self) -> Parsed<Token> {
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
                reject!(place, "`#{}` is not a directive", self.atoms.text(name))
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
        match condition::evaluate(&tokens, self.atoms) {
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
            TRANSLATED_EXTENSIONS.split(' ').any(|it| it == self.atoms.text(name.atom));
        if !is_core_extension(name.atom) && !is_translated {
            let (name, behaviour) = (self.atoms.text(name.atom), self.atoms.text(behaviour.atom));
            let line = self.atoms.intern(&format!("#extension {name} : {behaviour}"));
            self.output.extensions.push(Token::new(line, place));
        }
        Ok(())
    }

    /// The name that a directive's arguments start with.
    fn name(&self, place: Place, arguments: &[Token]) -> Parsed<Atom> {
        match arguments.first() {
            Some(name) if self.atoms.kind(name.atom) == Kind::Word => Ok(name.atom),
            _ => reject!(place, "expected a name after the directive"),
        }
    }

    /// Counts what includes and macros add, which can grow exponentially.
    fn spend(&mut self, place: Place, bytes: usize) -> Parsed {
        self.expanded_bytes += bytes;
        place.within(self.expanded_bytes, limits::EXPANDED_BYTES, "bytes from macros and includes")
    }
}
