//! Defining and expanding macros.

use super::state::{Macro, Part, Preprocessor, Version, is_core_extension};
use crate::glsl::fault::{Parsed, Place, reject};
use crate::glsl::interner::{Atom, Kind, t};
use crate::glsl::lexer::{Token, lex};
use crate::glsl::limits;

impl Preprocessor<'_> {
    pub(super) fn define(&mut self, place: Place, line: &[Token]) -> Parsed {
        let name = self.name(place, line)?;
        if let Some(&last @ Token { atom: t!("\\"), .. }) = line.last() {
            // It was meant to continue the line.
            self.check(last)?;
        }
        let mut rest = line.iter().skip(1).map(|token| token.atom).peekable();
        let has_brackets = rest.next_if_eq(&t!("@parameters")).is_some();
        let mut parameters = Vec::new();
        let mut more = has_brackets && rest.next_if_eq(&t!(")")).is_none();
        while more {
            match (rest.next(), rest.next()) {
                (Some(parameter), Some(after @ t!("," | ")")))
                    if self.interner.kind(parameter) == Kind::Word =>
                {
                    parameters.push(parameter);
                    more = after == t!(",");
                }
                _ => reject!(place, "expected names between the macro's brackets"),
            }
        }
        place.within(parameters.len(), limits::MEMBERS, "parameters of a macro")?;
        let (arity, mut body) = (has_brackets.then_some(parameters.len()), Vec::new());
        for atom in rest {
            let parameter = parameters.iter().position(|&parameter| parameter == atom);
            body.push(parameter.map_or(Part::Text(atom), Part::Parameter));
        }
        let old = self.defined.replace(name, Some(self.macros.len()));
        if old.is_some_and(|old| self.macros[old].arity != arity || self.macros[old].body != body) {
            reject!(place, "this macro is already defined differently; `#undef` it first");
        }
        self.macros.push(Macro { arity, body, expanding: false });
        Ok(())
    }

    pub(super) fn is_defined(&self, name: Atom) -> bool {
        self.defined.get(name).is_some() || self.predefined(name).is_some()
    }

    /// The value of a macro that the source's own language defines, whatever the target.
    fn predefined(&self, name: Atom) -> Option<Atom> {
        match (name, self.output.version) {
            (t!("__LINE__" | "__FILE__"), _) => Some(t!("0")),
            (t!("__VERSION__"), _) => Some(self.version_number),
            (t!("GL_ES"), Version::Es100 | Version::Es300)
            | (t!("GL_core_profile"), Version::Desktop)
            | (t!("GL_FRAGMENT_PRECISION_HIGH"), _) => Some(t!("1")),
            (t!("HW_PERFORMANCE"), _) if self.is_shadertoy => Some(t!("1")),
            (_, Version::Es100) if is_core_extension(name) => Some(t!("1")),
            _ => None,
        }
    }

    /// The next token that is not a macro.
    pub(super) fn expanded(&mut self) -> Parsed<Token> {
        loop {
            let token @ Token { atom, place, spent } = self.unexpanded()?;
            let Some(index) = self.defined.get(atom).filter(|_| !spent) else {
                let atom = match atom {
                    t!("defined") if self.in_condition => self.defined_operand(place)?,
                    t!("__LINE__") => self.interner.intern(&format!("{}", place.line())),
                    _ => self.predefined(atom).unwrap_or(atom),
                };
                return Ok(Token { atom, ..token });
            };
            if self.macros[index].expanding {
                return Ok(Token { spent: true, ..token });
            }
            let mut arguments = Vec::new();
            if let Some(arity) = self.macros[index].arity {
                let next = self.unexpanded()?;
                if next.atom != t!("(") {
                    self.input.push(next);
                    return Ok(token);
                }
                self.take_arguments(token, arity, &mut arguments)?;
            }
            self.replace(place, index, &arguments)?;
        }
    }

    /// Expands `tokens` as if nothing came after them.
    pub(super) fn expand_all(
        &mut self,
        place: Place,
        tokens: &[Token],
        out: &mut Vec<Token>,
    ) -> Parsed {
        self.depth += 1;
        place.within(self.depth, limits::NESTING, "macro calls within each other")?;
        self.read_next(tokens, Token::new(t!(""), place));
        loop {
            match self.expanded()? {
                Token { atom: t!(""), .. } => break,
                token => out.push(token),
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn read_next(&mut self, tokens: &[Token], end: Token) {
        self.input.push(end);
        tokens.iter().rev().for_each(|&token| self.input.push(token));
    }

    pub(super) fn end_macro(&mut self) {
        if let Some(index) = self.expanding.pop() {
            self.macros[index].expanding = false;
        }
    }

    fn defined_operand(&mut self, place: Place) -> Parsed<Atom> {
        let first = self.unexpanded()?.atom;
        let bracketed = first == t!("(");
        let name = if bracketed { self.unexpanded()?.atom } else { first };
        if self.interner.kind(name) != Kind::Word
            || (bracketed && self.unexpanded()?.atom != t!(")"))
        {
            reject!(place, "expected `defined(NAME)`");
        }
        Ok(if self.is_defined(name) { t!("1") } else { t!("0") })
    }

    fn take_arguments(
        &mut self,
        name: Token,
        arity: usize,
        arguments: &mut Vec<Vec<Token>>,
    ) -> Parsed {
        let (mut argument, mut depth) = (Vec::new(), 0);
        loop {
            let token = self.unexpanded()?;
            self.spend(name.place, 1)?;
            match token.atom {
                t!("") => reject!(name.place, "this call of a macro has no `)`"),
                t!(")") if depth == 0 => break,
                t!(",") if depth == 0 => arguments.push(std::mem::take(&mut argument)),
                atom => {
                    depth += i32::from(atom == t!("(")) - i32::from(atom == t!(")"));
                    argument.push(token);
                }
            }
        }
        if arity > 0 || !argument.is_empty() {
            arguments.push(argument);
        }
        if arguments.len() != arity {
            let (macro_name, given) = (self.interner.text(name.atom), arguments.len());
            reject!(name.place, "the macro `{macro_name}` takes {arity} arguments, not {given}");
        }
        Ok(())
    }

    /// Makes the macro's body the next to be read, with its arguments filled in.
    fn replace(&mut self, place: Place, index: usize, arguments: &[Vec<Token>]) -> Parsed {
        const PASTE: Part = Part::Text(t!("##"));
        let mut out: Vec<Token> = Vec::new();
        // Where the left side of the next `##` starts: an empty argument leaves nothing to join.
        let mut left = 0;
        for i in 0..self.macros[index].body.len() {
            let (body, start) = (&self.macros[index].body, out.len());
            let joins_previous = body.get(i.wrapping_sub(1)) == Some(&PASTE);
            match body[i] {
                PASTE => {}
                Part::Text(atom) => out.push(Token::new(atom, place)),
                Part::Parameter(n) if joins_previous || body.get(i + 1) == Some(&PASTE) => {
                    arguments[n].iter().for_each(|&token| out.push(token));
                }
                Part::Parameter(n) => {
                    self.spend(place, arguments[n].len())?;
                    self.expand_all(place, &arguments[n], &mut out)?;
                }
            }
            let bytes =
                out.iter().skip(start).map(|token| self.interner.text(token.atom).len() + 1);
            self.spend(place, bytes.sum::<usize>().max(1))?;
            if joins_previous && left < start && start < out.len() {
                let right = out.remove(start);
                out[start - 1] = self.paste(place, out[start - 1].atom, right.atom)?;
            } else if !joins_previous && self.macros[index].body[i] != PASTE {
                left = start;
            }
        }
        self.macros[index].expanding = true;
        self.expanding.push(index);
        self.read_next(&out, Token::new(t!("@macro-end"), place));
        Ok(())
    }

    fn paste(&mut self, place: Place, left: Atom, right: Atom) -> Parsed<Token> {
        let text = format!("{}{}", self.interner.text(left), self.interner.text(right));
        self.spend(place, text.len())?;
        let mut tokens = Vec::new();
        match (lex(&text, 0, self.interner, &mut tokens), &tokens[..]) {
            (Ok(()), [token]) => Ok(Token::new(token.atom, place)),
            _ => reject!(place, "`##` joins what cannot be one token"),
        }
    }
}
