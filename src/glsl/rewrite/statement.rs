//! Statements. They are copied as they are, and parsed mainly to know where each scope ends.

use super::declaration::Position;
use super::rewriter::Rewriter;
use super::symbol_table::NameKind;
use crate::glsl::diagnostic::{ParseResult, bail};
use crate::glsl::interner::{Symbol, sym};
use crate::glsl::limits;

impl Rewriter<'_> {
    /// The statements after a `{`, and the `}`.
    pub(super) fn block(&mut self) -> ParseResult {
        let opening_line = self.line;
        while !self.copy_if(sym!("}")) {
            if self.peek() == Symbol::END {
                bail!(opening_line, "this `{{` has no `}}`");
            }
            self.statement(Position::InBlock)?;
        }
        Ok(())
    }

    /// The body of a branch or a loop, which is a scope even without braces.
    fn body(&mut self) -> ParseResult {
        let scope = self.symbols.open_scope();
        self.statement(Position::Alone)?;
        self.symbols.close_scope(scope);
        Ok(())
    }

    fn statement(&mut self, position: Position) -> ParseResult {
        self.enter_nested()?;
        self.statement_start = self.out.len();
        let scope = self.symbols.open_scope();
        match self.peek_keyword() {
            Some(sym!("{")) => {
                self.copy();
                self.block()?;
                self.symbols.close_scope(scope);
            }
            Some(sym!("if")) => self.if_statement()?,
            Some(sym!("for")) => {
                self.copy();
                self.copy_expected(sym!("("))?;
                self.simple_statement(Position::Alone)?;
                self.condition(sym!(";"))?;
                self.expression_list(sym!(")"))?;
                self.body()?;
                self.symbols.close_scope(scope);
            }
            Some(keyword @ sym!("while" | "switch")) => {
                self.keyword_and_condition(keyword)?;
                self.body()?;
                self.symbols.close_scope(scope);
            }
            Some(sym!("do")) => {
                self.copy();
                self.body()?;
                self.keyword_and_condition(sym!("while"))?;
                self.copy_expected(sym!(";"))?;
            }
            Some(sym!("case" | "default")) => {
                self.copy();
                self.expression_list(sym!(":"))?;
            }
            Some(sym!("return")) => {
                self.copy();
                let value = self.expression_list(sym!(";"))?;
                let semicolon = self.out.len() - 1;
                self.convert(value, semicolon, self.return_type.scalar())?;
            }
            Some(sym!("break" | "continue" | "discard")) => {
                self.copy();
                self.copy_expected(sym!(";"))?;
            }
            Some(sym!("else")) => bail!(self.lookahead(0).line, "this `else` follows no `if`"),
            _ => self.simple_statement(position)?,
        }
        self.leave_nested();
        Ok(())
    }

    /// An `if` with all its `else if`s. They are parsed in a loop and not by recursion, because a
    /// chain may be longer than the limit on nesting.
    fn if_statement(&mut self) -> ParseResult {
        let outer_chain = self.counts.else_if_chain;
        loop {
            self.keyword_and_condition(sym!("if"))?;
            self.body()?;
            if !self.copy_if(sym!("else")) {
                break;
            }
            if self.peek() != sym!("if") {
                self.body()?;
                break;
            }
            self.counts.else_if_chain += 1;
            self.line.check_limit(
                self.counts.else_if_chain,
                limits::CHAIN,
                "`else if` in a row",
            )?;
        }
        self.counts.else_if_chain = outer_chain;
        Ok(())
    }

    fn keyword_and_condition(&mut self, keyword: Symbol) -> ParseResult {
        self.copy_expected(keyword)?;
        self.copy_expected(sym!("("))?;
        self.condition(sym!(")"))
    }

    /// A condition and the token `end`. It may declare a variable: `while (bool more = next())`.
    fn condition(&mut self, end: Symbol) -> ParseResult {
        if !self.at_declaration() {
            self.expression_list(end)?;
            return Ok(());
        }
        self.qualifiers()?;
        let ty = self.type_specifier()?;
        let name = self.copy_new_name()?;
        self.copy_expected(sym!("="))?;
        self.expression()?;
        self.symbols.declare(name, NameKind::Variable, ty);
        self.copy_expected(end)
    }

    /// A declaration or an expression, with its `;`.
    fn simple_statement(&mut self, position: Position) -> ParseResult {
        if self.at_declaration() {
            return self.declaration(position);
        }
        self.expression_list(sym!(";"))?;
        Ok(())
    }
}
