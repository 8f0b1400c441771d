//! Defines and expands macros by the rules of C: arguments are expanded first, `##` pastes tokens
//! together, and the result is rescanned for other macros.

use super::preprocessor::{Macro, MacroPart, Preprocessor};
use super::version::{Language, is_core_extension};
use crate::glsl::diagnostic::{Line, ParseResult, bail};
use crate::glsl::interner::{Symbol, sym};
use crate::glsl::lexer::lex;
use crate::glsl::limits;
use crate::glsl::token::Token;

const PASTE: MacroPart = MacroPart::Token(sym!("##"));

impl Preprocessor<'_> {
    /// The name that a directive's arguments start with.
    pub(super) fn macro_name(&self, line: Line, arguments: &[Token]) -> ParseResult<Symbol> {
        match arguments.first() {
            Some(name) if self.interner.is_word(name.symbol) => Ok(name.symbol),
            _ => bail!(line, "expected a name after the directive"),
        }
    }

    pub(super) fn define(&mut self, line: Line, arguments: &[Token]) -> ParseResult {
        let name = self.macro_name(line, arguments)?;
        if let Some(&last @ Token { symbol: sym!("\\"), .. }) = arguments.last() {
            // It was meant to continue the line, so report it even if the macro is never used.
            self.validate(last)?;
        }

        let mut parameters = Vec::new();
        let (arity, body_tokens) = match arguments {
            [_name, Token { symbol: sym!("@parameters"), .. }, rest @ ..] => {
                let body_tokens = self.parameter_list(line, rest, &mut parameters)?;
                (Some(parameters.len()), body_tokens)
            }
            _ => (None, &arguments[1..]),
        };
        line.check_limit(parameters.len(), limits::MEMBERS, "parameters of a macro")?;
        let mut body = Vec::new();
        for token in body_tokens {
            let parameter = parameters.iter().position(|&parameter| parameter == token.symbol);
            body.push(parameter.map_or(MacroPart::Token(token.symbol), MacroPart::Parameter));
        }

        if let Some(index) = self.defined.get(name) {
            let old = &self.macros[index];
            if old.arity != arity || old.body != body {
                bail!(line, "this macro is already defined differently; `#undef` it first");
            }
        }
        self.defined.replace(name, Some(self.macros.len()));
        self.macros.push(Macro { arity, body, is_expanding: false });
        Ok(())
    }

    /// Reads the names that follow the `(` of a definition, and returns the tokens after the `)`.
    fn parameter_list<'t>(
        &self,
        line: Line,
        mut tokens: &'t [Token],
        parameters: &mut Vec<Symbol>,
    ) -> ParseResult<&'t [Token]> {
        if let [Token { symbol: sym!(")"), .. }, body @ ..] = tokens {
            return Ok(body);
        }
        while let [name, separator, rest @ ..] = tokens
            && self.interner.is_word(name.symbol)
        {
            parameters.push(name.symbol);
            match separator.symbol {
                sym!(")") => return Ok(rest),
                sym!(",") => tokens = rest,
                _ => break,
            }
        }
        bail!(line, "expected names between the macro's brackets")
    }

    pub(super) fn undefine(&mut self, line: Line, arguments: &[Token]) -> ParseResult {
        let name = self.macro_name(line, arguments)?;
        self.defined.replace(name, None);
        Ok(())
    }

    pub(super) fn is_defined(&self, name: Symbol) -> bool {
        self.defined.get(name).is_some() || self.predefined(name).is_some()
    }

    /// The value of a predefined macro. It follows the source's language, and not the output's.
    fn predefined(&self, name: Symbol) -> Option<Symbol> {
        let language = self.output.version.language;
        let is_defined = match name {
            // `next_expanded` puts in the real value of `__LINE__`.
            sym!("__LINE__" | "__FILE__") => return Some(sym!("0")),
            sym!("__VERSION__") => return Some(self.output.version.number),
            sym!("GL_FRAGMENT_PRECISION_HIGH") => true,
            sym!("GL_ES") => language != Language::Desktop,
            sym!("GL_core_profile") => language == Language::Desktop,
            sym!("HW_PERFORMANCE") => self.is_shadertoy,
            _ => language == Language::Es100 && is_core_extension(name),
        };
        is_defined.then_some(sym!("1"))
    }

    /// The next token, after any macros at the front of the input have been expanded.
    pub(super) fn next_expanded(&mut self) -> ParseResult<Token> {
        loop {
            let token = self.next_unexpanded()?;
            let index = match self.defined.get(token.symbol) {
                Some(index) if !token.is_unexpandable => index,
                _ => return self.expand_predefined(token),
            };
            if self.macros[index].is_expanding {
                return Ok(Token { is_unexpandable: true, ..token });
            }
            let mut arguments = Vec::new();
            if let Some(arity) = self.macros[index].arity {
                // Without brackets, the name of a function-like macro is an ordinary name.
                let next = self.next_unexpanded()?;
                if next.symbol != sym!("(") {
                    self.input.push(next);
                    return Ok(token);
                }
                self.collect_arguments(token, arity, &mut arguments)?;
            }
            self.push_replacement(token.line, index, &arguments)?;
        }
    }

    /// The value of `token` if it is a predefined macro or the operator `defined`, else `token`.
    fn expand_predefined(&mut self, token: Token) -> ParseResult<Token> {
        let symbol = match token.symbol {
            sym!("defined") if self.in_condition => self.evaluate_defined(token.line)?,
            sym!("__LINE__") => self.interner.intern_fmt(format_args!("{}", token.line.number())),
            symbol => self.predefined(symbol).unwrap_or(symbol),
        };
        Ok(Token { symbol, ..token })
    }

    /// Reads the `NAME` or `(NAME)` after `defined`, and returns `1` or `0`.
    fn evaluate_defined(&mut self, line: Line) -> ParseResult<Symbol> {
        let first = self.next_unexpanded()?.symbol;
        let has_brackets = first == sym!("(");
        let name = if has_brackets { self.next_unexpanded()?.symbol } else { first };
        // Without a name, this must read no further: the condition may have ended.
        let is_well_formed = self.interner.is_word(name)
            && (!has_brackets || self.next_unexpanded()?.symbol == sym!(")"));
        if !is_well_formed {
            bail!(line, "expected `defined(NAME)`");
        }
        Ok(if self.is_defined(name) { sym!("1") } else { sym!("0") })
    }

    /// Expands `tokens` into `out` as if nothing came after them.
    pub(super) fn expand_all(
        &mut self,
        line: Line,
        tokens: &[Token],
        out: &mut Vec<Token>,
    ) -> ParseResult {
        self.expansion_depth += 1;
        line.check_limit(self.expansion_depth, limits::NESTING, "macro calls within each other")?;
        self.push_input(tokens, Token::new(Symbol::END, line));
        loop {
            let token = self.next_expanded()?;
            if token.symbol == Symbol::END {
                break;
            }
            out.push(token);
        }
        self.expansion_depth -= 1;
        Ok(())
    }

    /// Makes `tokens`, followed by `end`, the next to be read.
    fn push_input(&mut self, tokens: &[Token], end: Token) {
        self.input.push(end);
        for &token in tokens.iter().rev() {
            self.input.push(token);
        }
    }

    /// Reads the arguments that follow the `(` of a call of the macro `name`, and the `)`.
    fn collect_arguments(
        &mut self,
        name: Token,
        arity: usize,
        arguments: &mut Vec<Vec<Token>>,
    ) -> ParseResult {
        let mut argument = Vec::new();
        let mut depth = 0;
        loop {
            let token = self.next_unexpanded()?;
            self.count_expansion(name.line, 1)?;
            match token.symbol {
                Symbol::END => bail!(name.line, "this call of a macro has no `)`"),
                sym!(")") if depth == 0 => break,
                sym!(",") if depth == 0 => {
                    arguments.push(std::mem::take(&mut argument));
                    continue;
                }
                sym!("(") => depth += 1,
                sym!(")") => depth -= 1,
                _ => {}
            }
            argument.push(token);
        }
        // `F()` has one empty argument, unless `F` takes none.
        if arity > 0 || !argument.is_empty() {
            arguments.push(argument);
        }
        let given = arguments.len();
        if given != arity {
            let text = self.interner.text(name.symbol);
            bail!(name.line, "the macro `{text}` takes {arity} arguments, not {given}");
        }
        Ok(())
    }

    /// Makes the body of a macro the next to be read, with its arguments substituted.
    fn push_replacement(
        &mut self,
        line: Line,
        index: usize,
        arguments: &[Vec<Token>],
    ) -> ParseResult {
        let mut out: Vec<Token> = Vec::new();
        // Where in `out` the left operand of the next `##` starts.
        let mut left_start = 0;
        for i in 0..self.macros[index].body.len() {
            let body = &self.macros[index].body;
            let part = body[i];
            let follows_paste = i > 0 && body[i - 1] == PASTE;
            let precedes_paste = body.get(i + 1) == Some(&PASTE);

            let start = out.len();
            match part {
                PASTE => {}
                MacroPart::Token(symbol) => out.push(Token::new(symbol, line)),
                // An operand of `##` is not expanded first.
                MacroPart::Parameter(n) if follows_paste || precedes_paste => {
                    out.extend_from_slice(&arguments[n]);
                }
                MacroPart::Parameter(n) => {
                    self.count_expansion(line, arguments[n].len())?;
                    self.expand_all(line, &arguments[n], &mut out)?;
                }
            }
            // A part that adds nothing still takes time, so it counts as one byte.
            self.count_expansion(line, self.text_len(&out[start..]).max(1))?;

            // An empty argument on either side leaves nothing to paste.
            let has_both_operands = left_start < start && start < out.len();
            if follows_paste && has_both_operands {
                let right = out.remove(start);
                out[start - 1] = self.paste(line, out[start - 1].symbol, right.symbol)?;
            } else if !follows_paste && part != PASTE {
                left_start = start;
            }
        }
        self.macros[index].is_expanding = true;
        self.macro_stack.push(index);
        self.push_input(&out, Token::new(sym!("@macro-end"), line));
        Ok(())
    }

    pub(super) fn end_macro(&mut self) {
        if let Some(index) = self.macro_stack.pop() {
            self.macros[index].is_expanding = false;
        }
    }

    /// The length of `tokens` as text, with a space after each.
    fn text_len(&self, tokens: &[Token]) -> usize {
        tokens.iter().map(|token| self.interner.text(token.symbol).len() + 1).sum()
    }

    fn paste(&mut self, line: Line, left: Symbol, right: Symbol) -> ParseResult<Token> {
        let text = format!("{}{}", self.interner.text(left), self.interner.text(right));
        self.count_expansion(line, text.len())?;
        let mut tokens = Vec::new();
        let is_lexed = lex(&text, 0, self.interner, &mut tokens).is_ok();
        match tokens[..] {
            [token] if is_lexed => Ok(Token::new(token.symbol, line)),
            _ => bail!(line, "`##` joins what cannot be one token"),
        }
    }
}
