//! Statements, followed as far as it takes to know where each scope ends.

use super::Rewriter;
use super::declaration::Position;
use super::scope::Meaning;
use crate::glsl::fault::{Parsed, reject};
use crate::glsl::lexer::Kind;

impl Rewriter<'_, '_> {
    /// The statements after a `{`, and the `}`.
    pub(super) fn block(&mut self) -> Parsed {
        let opened = self.previous().place;
        while !self.accept("}") {
            if self.peek().kind == Kind::End {
                reject!(opened, "this `{{` has no `}}`");
            }
            self.statement(Position::Block)?;
        }
        Ok(())
    }

    /// The body of a branch or a loop.
    fn body(&mut self) -> Parsed {
        let scope = self.scopes.open();
        self.statement(Position::Alone)?;
        self.scopes.close(scope);
        Ok(())
    }

    fn statement(&mut self, position: Position) -> Parsed {
        self.descend()?;
        let scope = self.scopes.open();
        match self.keyword() {
            "{" => {
                self.copy();
                self.block()?;
                self.scopes.close(scope);
            }
            "if" => self.branches()?,
            "for" => {
                self.copy();
                self.expect("(")?;
                self.simple_statement(Position::Alone)?;
                self.condition(";")?;
                self.expression_until(")")?;
                self.body()?;
                self.scopes.close(scope);
            }
            "while" | "switch" => {
                self.header()?;
                self.body()?;
                self.scopes.close(scope);
            }
            "do" => {
                self.copy();
                self.body()?;
                if self.peek().text != "while" {
                    return Err(self.expected("`while`"));
                }
                self.header()?;
                self.expect(";")?;
            }
            "case" | "default" => {
                self.copy();
                self.expression_until(":")?;
            }
            "return" => {
                self.copy();
                self.expression_until(";")?;
            }
            "break" | "continue" | "discard" => {
                self.copy();
                self.expect(";")?;
            }
            "else" => reject!(self.peek().place, "this `else` follows no `if`"),
            _ => self.simple_statement(position)?,
        }
        self.depth -= 1;
        Ok(())
    }

    /// A chain of `else if`, which does not count as nesting.
    fn branches(&mut self) -> Parsed {
        loop {
            self.header()?;
            self.body()?;
            if !self.accept("else") {
                return Ok(());
            }
            if self.peek().text != "if" {
                return self.body();
            }
        }
    }

    /// A keyword and the condition in brackets after it.
    fn header(&mut self) -> Parsed {
        self.copy();
        self.expect("(")?;
        self.condition(")")
    }

    /// A loop's condition may declare a variable: `while (bool more = next())`.
    fn condition(&mut self, end: &'static str) -> Parsed {
        if self.starts_declaration() {
            self.qualifiers()?;
            let shape = self.type_specifier()?;
            let name = self.declared_name()?;
            self.expect("=")?;
            self.operands()?;
            self.scopes.declare(name.text, Meaning::Variable(shape));
            return self.expect(end);
        }
        self.expression_until(end)
    }

    fn simple_statement(&mut self, position: Position) -> Parsed {
        if self.starts_declaration() {
            self.declaration(position)
        } else {
            self.expression_until(";")
        }
    }
}
