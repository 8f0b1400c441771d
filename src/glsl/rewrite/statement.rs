//! Statements, followed as far as it takes to know where each scope ends.

use super::declaration::Position;
use super::rewriter::Rewriter;
use super::scope::Meaning;
use crate::glsl::fault::{Parsed, reject};
use crate::glsl::interner::{Atom, t};
use crate::glsl::limits;

impl Rewriter<'_> {
    /// The statements after a `{`, and the `}`.
    pub(super) fn block(&mut self) -> Parsed {
        let opened = self.place;
        while !self.accept(t!("}")) {
            if self.peek() == t!("") {
                reject!(opened, "this `{{` has no `}}`");
            }
            self.statement(Position::Block)?;
        }
        Ok(())
    }

    /// The body of a branch or a loop.
    fn body(&mut self) -> Parsed {
        let scope = self.seen.scopes.open();
        self.statement(Position::Alone)?;
        self.seen.scopes.close(scope);
        Ok(())
    }

    fn statement(&mut self, position: Position) -> Parsed {
        self.descend()?;
        self.seen.statement = self.out.len();
        let scope = self.seen.scopes.open();
        match self.keyword() {
            Some(t!("{")) => {
                self.copy();
                self.block()?;
                self.seen.scopes.close(scope);
            }
            Some(t!("if")) => self.branches()?,
            Some(t!("for")) => {
                self.copy();
                self.expect(t!("("))?;
                self.simple_statement(Position::Alone)?;
                self.condition(t!(";"))?;
                self.expression_until(t!(")"))?;
                self.body()?;
                self.seen.scopes.close(scope);
            }
            Some(t!("while" | "switch")) => {
                self.header(self.peek())?;
                self.body()?;
                self.seen.scopes.close(scope);
            }
            Some(t!("do")) => {
                self.copy();
                self.body()?;
                self.header(t!("while"))?;
                self.expect(t!(";"))?;
            }
            Some(t!("case" | "default")) => {
                self.copy();
                self.expression_until(t!(":"))?;
            }
            Some(t!("return")) => {
                self.copy();
                let value = self.expression_until(t!(";"))?;
                self.convert(value, self.out.len() - 1, self.seen.result.scalar())?;
            }
            Some(t!("break" | "continue" | "discard")) => {
                self.copy();
                self.expect(t!(";"))?;
            }
            Some(t!("else")) => reject!(self.ahead(0).place, "this `else` follows no `if`"),
            _ => self.simple_statement(position)?,
        }
        self.seen.depth -= 1;
        Ok(())
    }

    /// A chain of `else if`, which may be longer than nesting is deep.
    fn branches(&mut self) -> Parsed {
        let outer = self.seen.else_ifs;
        loop {
            self.header(t!("if"))?;
            self.body()?;
            if !self.accept(t!("else")) {
                break;
            }
            if self.peek() != t!("if") {
                break self.body()?;
            }
            self.seen.else_ifs += 1;
            self.place.within(self.seen.else_ifs, limits::CHAIN, "`else if` in a row")?;
        }
        self.seen.else_ifs = outer;
        Ok(())
    }

    /// A keyword and the condition in brackets after it.
    fn header(&mut self, keyword: Atom) -> Parsed {
        self.expect(keyword)?;
        self.expect(t!("("))?;
        self.condition(t!(")"))
    }

    /// A loop's condition may declare a variable: `while (bool more = next())`.
    fn condition(&mut self, end: Atom) -> Parsed {
        if !self.starts_declaration() {
            return self.expression_until(end).map(drop);
        }
        self.qualifiers()?;
        let (shape, name) = (self.type_specifier()?, self.declared_name()?);
        self.expect(t!("="))?;
        self.expression()?;
        self.seen.scopes.declare(name, Meaning::Variable, shape);
        self.expect(end)
    }

    fn simple_statement(&mut self, position: Position) -> Parsed {
        if self.starts_declaration() {
            self.declaration(position)
        } else {
            self.expression_until(t!(";")).map(drop)
        }
    }
}
