//! Defining and expanding macros.

use std::cell::Cell;
use std::rc::Rc;

use super::{CORE_EXTENSIONS, Preprocessor, Version, macro_name};
use crate::glsl::fault::{Parsed, Place, reject};
use crate::glsl::lexer::{Kind, Lexer, Token};
use crate::glsl::limits;

pub struct Macro<'a> {
    /// How many arguments it takes, if it is called with brackets.
    arity: Option<usize>,
    /// Each token, with the number of the parameter that it names.
    body: Vec<(Token<'a>, Option<usize>)>,
    /// A macro is not expanded within its own replacement.
    expanding: Cell<bool>,
}

impl Macro<'_> {
    fn same_as(&self, other: &Self) -> bool {
        self.arity == other.arity
            && self.body.iter().map(|(t, _)| t.text).eq(other.body.iter().map(|(t, _)| t.text))
    }
}

impl<'a> Preprocessor<'a, '_> {
    pub(super) fn define(&mut self, place: Place, line: &[Token<'a>]) -> Parsed {
        let name = macro_name(place, line)?;
        let mut body = &line[1..];
        let mut parameters = Vec::new();
        let has_brackets = body.first().is_some_and(|token| token.text == "(" && !token.spaced);
        if has_brackets {
            loop {
                match body {
                    [_, close, rest @ ..] if close.text == ")" && parameters.is_empty() => {
                        break body = rest;
                    }
                    [close, rest @ ..] if close.text == ")" => break body = rest,
                    [before, parameter, rest @ ..]
                        if matches!(before.text, "(" | ",") && parameter.kind == Kind::Word =>
                    {
                        parameters.push(parameter.text);
                        body = rest;
                    }
                    _ => reject!(place, "expected names between the brackets of `{name}`"),
                }
            }
            place.within(parameters.len(), limits::MEMBERS, "parameters of a macro")?;
        }
        let defined = Rc::new(Macro {
            arity: has_brackets.then_some(parameters.len()),
            body: body
                .iter()
                .map(|&token| (token, parameters.iter().position(|&p| p == token.text)))
                .collect(),
            expanding: Cell::new(false),
        });
        match self.macros.insert(name, defined.clone()) {
            Some(old) if !old.same_as(&defined) => {
                reject!(place, "`{name}` is already defined differently; `#undef` it first")
            }
            _ => Ok(()),
        }
    }

    pub(super) fn is_defined(&self, name: &str) -> bool {
        self.macros.contains_key(name) || self.predefined(name, Place::default()).is_some()
    }

    /// The value of a macro that the source's own language defines, whatever the target.
    fn predefined(&self, name: &str, place: Place) -> Option<&'a str> {
        Some(match (name, self.output.version) {
            ("__LINE__", _) => self.texts.keep(place.line.to_string()),
            ("__FILE__", _) => "0",
            ("__VERSION__", Version::Es100) => "100",
            ("__VERSION__", Version::Es300) => "300",
            ("__VERSION__", Version::Desktop(number)) => number,
            ("GL_ES", Version::Es100 | Version::Es300)
            | ("GL_core_profile", Version::Desktop(_))
            | ("GL_FRAGMENT_PRECISION_HIGH", _) => "1",
            (_, Version::Es100) if CORE_EXTENSIONS.contains(&name) => "1",
            _ => return None,
        })
    }

    fn unexpanded(&mut self) -> Parsed<Token<'a>> {
        while let Some(token) = self.pending.pop() {
            if token.kind != Kind::MacroEnd {
                return Ok(token);
            }
            if let Some(ended) = self.expanding.pop() {
                ended.expanding.set(false);
            }
        }
        self.read()
    }

    /// The next token that is not a macro.
    pub(super) fn expanded(&mut self) -> Parsed<Token<'a>> {
        loop {
            let token = self.unexpanded()?;
            if token.kind != Kind::Word || token.spent {
                return Ok(token);
            }
            let number = |text| Token { text, kind: Kind::Number, ..token };
            if self.in_condition && token.text == "defined" {
                return Ok(number(if self.defined_operand()? { "1" } else { "0" }));
            }
            let Some(called) = self.macros.get(token.text).cloned() else {
                return Ok(self.predefined(token.text, token.place).map_or(token, number));
            };
            if called.expanding.get() {
                return Ok(Token { spent: true, ..token });
            }
            let mut arguments = Vec::new();
            if let Some(arity) = called.arity {
                let next = self.unexpanded()?;
                if next.text != "(" {
                    self.pending.push(next);
                    return Ok(token);
                }
                arguments = self.arguments(token, arity)?;
            }
            let replacement = self.replace(token.place, &called, &arguments)?;
            called.expanding.set(true);
            self.expanding.push(called);
            self.read_next(Token::mark(Kind::MacroEnd, token.place), &replacement);
        }
    }

    /// Expands `tokens` as if nothing came after them.
    pub(super) fn expand_all(
        &mut self,
        place: Place,
        tokens: &[Token<'a>],
    ) -> Parsed<Vec<Token<'a>>> {
        self.depth += 1;
        place.within(self.depth, limits::NESTING, "macro calls within each other")?;
        self.read_next(Token::mark(Kind::End, place), tokens);
        let mut expanded = Vec::new();
        loop {
            match self.expanded()? {
                token if token.kind == Kind::End => break,
                token => expanded.push(token),
            }
        }
        self.depth -= 1;
        Ok(expanded)
    }

    fn read_next(&mut self, end: Token<'a>, tokens: &[Token<'a>]) {
        self.pending.push(end);
        self.pending.extend(tokens.iter().rev());
    }

    fn defined_operand(&mut self) -> Parsed<bool> {
        let first = self.unexpanded()?;
        let bracketed = first.text == "(";
        let name = if bracketed { self.unexpanded()? } else { first };
        if name.kind != Kind::Word || (bracketed && self.unexpanded()?.text != ")") {
            reject!(first.place, "expected `defined(NAME)`");
        }
        Ok(self.is_defined(name.text))
    }

    fn arguments(&mut self, name: Token, arity: usize) -> Parsed<Vec<Vec<Token<'a>>>> {
        let (mut arguments, mut argument) = (Vec::new(), Vec::new());
        let mut depth = 0;
        loop {
            let token = self.unexpanded()?;
            self.spend(name.place, 1)?;
            match token.text {
                "" => reject!(name.place, "this call of `{}` has no `)`", name.text),
                ")" if depth == 0 => break,
                "," if depth == 0 => arguments.push(std::mem::take(&mut argument)),
                text => {
                    depth += i32::from(text == "(") - i32::from(text == ")");
                    argument.push(token);
                }
            }
        }
        if arity > 0 || !argument.is_empty() {
            arguments.push(argument);
        }
        if arguments.len() != arity {
            reject!(
                name.place,
                "the macro `{}` takes {arity} arguments, not {}",
                name.text,
                arguments.len()
            );
        }
        Ok(arguments)
    }

    /// The macro's body with its arguments filled in, all on the line of the call.
    fn replace(
        &mut self,
        place: Place,
        called: &Macro<'a>,
        arguments: &[Vec<Token<'a>>],
    ) -> Parsed<Vec<Token<'a>>> {
        let mut replacement: Vec<Token> = Vec::new();
        let pastes = |i: usize| called.body.get(i).is_some_and(|(token, _)| token.text == "##");
        // Where the left side of the next `##` starts: an empty argument leaves nothing to join.
        let mut left = 0;
        for (i, &(token, parameter)) in called.body.iter().enumerate().filter(|&(i, _)| !pastes(i))
        {
            let joins_previous = pastes(i.wrapping_sub(1));
            let start = replacement.len();
            match parameter {
                Some(n) if joins_previous || pastes(i + 1) => replacement.extend(&arguments[n]),
                Some(n) => {
                    self.spend(place, arguments[n].len())?;
                    replacement.extend(self.expand_all(place, &arguments[n])?);
                }
                None => replacement.push(Token { place, ..token }),
            }
            self.spend(
                place,
                replacement[start..].iter().map(|t| t.text.len() + 1).sum::<usize>() + 1,
            )?;
            if !joins_previous {
                left = start;
            } else if left < start && start < replacement.len() {
                let right = replacement.remove(start);
                replacement[start - 1] = self.paste(replacement[start - 1], right)?;
            }
        }
        Ok(replacement)
    }

    fn paste(&mut self, left: Token<'a>, right: Token<'a>) -> Parsed<Token<'a>> {
        let text = self.texts.keep([left.text, right.text].concat());
        self.spend(left.place, text.len())?;
        let token = Lexer::new(text, 0).token();
        if token.text != text {
            reject!(left.place, "`##` makes `{text}`, which is not one token");
        }
        Ok(Token { place: left.place, ..token })
    }
}
