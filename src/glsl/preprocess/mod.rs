//! Directives, carried out as WebGL would, so that the driver sees neither conditions nor macros.

mod macros;

use std::borrow::Cow;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::macros::Macro;
use super::arena::Texts;
use super::constant::{self, Known, Value};
use super::fault::{Parsed, Place, reject};
use super::lexer::{self, Kind, Lexer, Token};
use super::{Source, limits};

/// WebGL1's extensions that every target has built in.
const CORE_EXTENSIONS: [&str; 4] = [
    "GL_OES_standard_derivatives",
    "GL_EXT_draw_buffers",
    "GL_EXT_frag_depth",
    "GL_EXT_shader_texture_lod",
];

/// The language that a source is written in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Es100,
    Es300,
    /// With the number as written.
    Desktop(&'static str),
}

/// A stage with nothing left to expand.
pub struct Preprocessed<'a> {
    pub version: Version,
    /// The last one is the only [`Kind::End`].
    pub tokens: Vec<Token<'a>>,
    /// The `#extension` lines that the driver has to see.
    pub extensions: Vec<(String, Place)>,
}

/// An `#if` whose `#endif` is still to come.
struct Condition {
    place: Place,
    active: bool,
    /// No later branch can be taken.
    settled: bool,
    in_else: bool,
}

struct Preprocessor<'a, 't> {
    source: &'a Source,
    texts: &'t Texts<'a>,
    output: Preprocessed<'a>,
    lexer: Lexer<'a>,
    at_line_start: bool,
    /// The files that wait for an include to end.
    includers: Vec<Lexer<'a>>,
    /// The files that said `#pragma once`.
    once: [bool; limits::FILES],
    conditions: Vec<Condition>,
    macros: FxHashMap<&'a str, Rc<Macro<'a>>>,
    /// Tokens to read before the lexer's, the next one last.
    pending: Vec<Token<'a>>,
    /// One macro for each [`Kind::MacroEnd`] in `pending`.
    expanding: Vec<Rc<Macro<'a>>>,
    in_condition: bool,
    depth: usize,
    expanded_bytes: usize,
}

pub fn preprocess<'a>(source: &'a Source, texts: &Texts<'a>) -> Parsed<Preprocessed<'a>> {
    source.check_size()?;
    let tokens = Vec::with_capacity(source.files[0].text.len() / 4);
    let mut preprocessor = Preprocessor {
        source,
        texts,
        output: Preprocessed { version: Version::Es100, tokens, extensions: Vec::new() },
        lexer: open(source, 0, texts),
        at_line_start: true,
        includers: Vec::new(),
        once: [false; limits::FILES],
        conditions: Vec::new(),
        macros: FxHashMap::default(),
        pending: Vec::new(),
        expanding: Vec::new(),
        in_condition: false,
        depth: 0,
        expanded_bytes: 0,
    };
    loop {
        let token = preprocessor.expanded()?;
        check(token)?;
        preprocessor.output.tokens.push(token);
        if token.kind == Kind::End {
            break;
        }
    }
    if let Some(open) = preprocessor.conditions.last() {
        reject!(open.place, "this condition has no `#endif`");
    }
    Ok(preprocessor.output)
}

fn open<'a>(source: &'a Source, file: usize, texts: &Texts<'a>) -> Lexer<'a> {
    let text = match lexer::join_lines(&source.files[file].text) {
        Cow::Borrowed(text) => text,
        Cow::Owned(text) => texts.keep(text),
    };
    Lexer::new(text, file as u16)
}

/// Refuses what WebGL takes only in comments.
fn check(token: Token) -> Parsed {
    let Token { text, place, kind, .. } = token;
    match (kind, text.chars().next()) {
        (Kind::Stray, Some('/')) => reject!(place, "this comment has no `*/`"),
        (Kind::Stray, Some('\0' | char::REPLACEMENT_CHARACTER)) => {
            reject!(place, "this is not UTF-8 text; save the file as UTF-8")
        }
        (Kind::Stray | Kind::Quoted, Some(c)) => {
            reject!(
                place,
                "the character `{c}` (U+{:04X}) is allowed only in comments",
                u32::from(c)
            )
        }
        (_, Some('#')) => reject!(place, "a directive must start its line"),
        _ => place.within(text.len(), limits::NAME_LENGTH, "characters in a name or number"),
    }
}

impl<'a> Preprocessor<'a, '_> {
    /// The next token of the files that no condition leaves out.
    fn read(&mut self) -> Parsed<Token<'a>> {
        loop {
            let token = self.lexer.token();
            let starts_line = std::mem::replace(&mut self.at_line_start, true);
            match token.kind {
                Kind::Newline => {}
                Kind::End => match self.includers.pop() {
                    Some(includer) => self.lexer = includer,
                    None => return Ok(token),
                },
                _ if starts_line && token.text == "#" => self.directive()?,
                _ => {
                    self.at_line_start = false;
                    if self.is_active() {
                        return Ok(token);
                    }
                }
            }
        }
    }

    fn is_active(&self) -> bool {
        self.conditions.last().is_none_or(|condition| condition.active)
    }

    fn directive(&mut self) -> Parsed {
        let line = self.lexer.line();
        let Some((&Token { text: name, place, .. }, rest)) = line.split_first() else {
            return Ok(());
        };
        if let Some(&comment) = line.last().filter(|last| last.text.starts_with("/*")) {
            return check(comment);
        }
        match name {
            "if" | "ifdef" | "ifndef" => {
                let active = self.is_active() && self.holds(name, place, rest)?;
                let settled = active || !self.is_active();
                self.conditions.push(Condition { place, active, settled, in_else: false });
            }
            "elif" | "else" | "endif" => {
                let Some(mut condition) = self.conditions.pop() else {
                    reject!(place, "`#{name}` has no `#if` before it");
                };
                if name != "endif" {
                    if condition.in_else {
                        reject!(place, "`#{name}` cannot follow `#else`");
                    }
                    condition.in_else = name == "else";
                    condition.active = !condition.settled
                        && (condition.in_else || self.holds(name, place, rest)?);
                    condition.settled |= condition.active;
                    self.conditions.push(condition);
                }
            }
            _ if !self.is_active() => {}
            "define" => self.define(place, rest)?,
            "undef" => drop(self.macros.remove(macro_name(place, rest)?)),
            "include" => self.include(place, rest)?,
            "version" => self.version(place, rest)?,
            "extension" => self.extension(place, rest)?,
            "pragma" => self.once[usize::from(place.file)] |= spell(rest) == "once",
            "error" => reject!(place, "#error {}", spell(rest)),
            // Errors name the real line, which is the one that they quote.
            "line" => {}
            _ => reject!(place, "`#{name}` is not a directive"),
        }
        Ok(())
    }

    fn holds(&mut self, directive: &str, place: Place, condition: &[Token<'a>]) -> Parsed<bool> {
        if directive.ends_with("def") {
            return Ok(self.is_defined(macro_name(place, condition)?) == (directive == "ifdef"));
        }
        self.in_condition = true;
        let tokens = self.expand_all(place, condition)?;
        self.in_condition = false;
        let value = constant::evaluate(&tokens, &|_| Some(Known::Value(Value::int(0))));
        match value.and_then(Value::integer) {
            Some(value) => Ok(value != 0),
            None => reject!(place, "`#{directive}` needs an integer expression"),
        }
    }

    fn include(&mut self, place: Place, arguments: &[Token]) -> Parsed {
        let path = self.source.included_path(place, arguments)?;
        let files = &self.source.files;
        let Some(file) = files.iter().position(|file| file.name == path) else {
            reject!(
                place,
                "a shader given as a string cannot `#include`; read it with `Shader::load`"
            );
        };
        if self.once[file] {
            return Ok(());
        }
        let open_files =
            self.includers.iter().chain([&self.lexer]).map(|lexer| usize::from(lexer.place.file));
        let cycle: Vec<&str> =
            open_files.skip_while(|&i| i != file).map(|i| &*files[i].name).collect();
        if !cycle.is_empty() {
            reject!(
                place,
                "these files include each other in a cycle: {} -> {path}",
                cycle.join(" -> ")
            );
        }
        place.within(
            self.includers.len() + 1,
            limits::INCLUDE_DEPTH,
            "includes within each other",
        )?;
        self.spend(place, files[file].text.len())?;
        let included = open(self.source, file, self.texts);
        self.includers.push(std::mem::replace(&mut self.lexer, included));
        Ok(())
    }

    fn version(&mut self, place: Place, arguments: &[Token]) -> Parsed {
        let written = spell(arguments);
        let number = written.strip_suffix(" core").unwrap_or(&written);
        let version = match number {
            "100" => Version::Es100,
            "300 es" => Version::Es300,
            _ => {
                match ["110", "120", "130", "140", "150", "330"].into_iter().find(|&n| n == number)
                {
                    Some(number) => Version::Desktop(number),
                    None => reject!(
                        place,
                        "`#version {written}` is not supported; use `300 es`, `330 core`, or none for GLSL ES 1.00"
                    ),
                }
            }
        };
        if version != self.output.version && !self.output.tokens.is_empty() {
            reject!(place, "`#version` must come before any code");
        }
        self.output.version = version;
        Ok(())
    }

    fn extension(&mut self, place: Place, arguments: &[Token]) -> Parsed {
        arguments.iter().copied().try_for_each(check)?;
        if !CORE_EXTENSIONS.contains(&macro_name(place, arguments)?) {
            self.output.extensions.push((spell(arguments), place));
        }
        Ok(())
    }

    /// Counts what includes and macros add, which can grow exponentially.
    fn spend(&mut self, place: Place, bytes: usize) -> Parsed {
        self.expanded_bytes += bytes;
        place.within(self.expanded_bytes, limits::EXPANDED_BYTES, "bytes from macros and includes")
    }
}

fn macro_name<'a>(place: Place, arguments: &[Token<'a>]) -> Parsed<&'a str> {
    match arguments.first() {
        Some(name) if name.kind == Kind::Word => Ok(name.text),
        _ => reject!(place, "expected a name after the directive"),
    }
}

/// Tokens as text, with single spaces where they had any.
fn spell(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.spaced && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(token.text);
    }
    text
}
