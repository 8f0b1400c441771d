//! Evaluates the condition of an `#if`, by precedence climbing.

use crate::glsl::constant::{self, Literal};
use crate::glsl::interner::{Atom, Interner, Kind, t};
use crate::glsl::lexer::Token;
use crate::glsl::{Scalar, limits};

/// Whether the condition holds, or `None` if `tokens` are not an integer expression.
pub fn evaluate(tokens: &[Token], interner: &Interner) -> Option<bool> {
    let mut evaluator = Evaluator { tokens, interner };
    let (scalar, value) = evaluator.expression(0, 0)?;
    let is_valid = evaluator.tokens.is_empty() && scalar != Scalar::Float && !value.is_nan();
    is_valid.then_some(value != 0.0)
}

struct Evaluator<'a> {
    tokens: &'a [Token],
    interner: &'a Interner,
}

impl Evaluator<'_> {
    fn peek(&self) -> Atom {
        self.tokens.first().map_or(t!(""), |token| token.atom)
    }

    fn take(&mut self) -> Atom {
        self.tokens.split_off_first().map_or(t!(""), |token| token.atom)
    }

    /// Takes every operator that binds at least as tightly as `weakest`.
    fn expression(&mut self, weakest: u8, depth: usize) -> Option<(Scalar, f64)> {
        let depth = Some(depth + 1).filter(|&depth| depth <= limits::NESTING)?;
        let (mut scalar, mut value) = self.operand(depth)?;
        while let Some(precedence) = constant::precedence(self.peek()).filter(|&it| it >= weakest) {
            let operator = self.take();
            if operator == t!("?") {
                let if_true = self.expression(0, depth).filter(|_| self.take() == t!(":"))?;
                let if_false = self.expression(0, depth).filter(|_| !value.is_nan())?;
                (scalar, value) = if value != 0.0 { if_true } else { if_false };
            } else {
                let (right_scalar, right) = self.expression(precedence + 1, depth)?;
                let is_test = constant::gives_bool(operator);
                scalar = if is_test { Scalar::Int } else { scalar.common(right_scalar) };
                value = constant::stored(scalar, constant::binary(operator, scalar, value, right));
            }
        }
        Some((scalar, value))
    }

    fn operand(&mut self, depth: usize) -> Option<(Scalar, f64)> {
        let atom = self.take();
        match (atom, self.interner.kind(atom)) {
            (t!("+" | "-" | "~" | "!"), _) => {
                let (scalar, value) = self.expression(u8::MAX, depth)?;
                Some((scalar, constant::stored(scalar, constant::unary(atom, value))))
            }
            (t!("("), _) => self.expression(0, depth).filter(|_| self.take() == t!(")")),
            (_, Kind::Number) => {
                Literal::parse(self.interner.text(atom)).map(|it| (it.scalar, it.value()))
            }
            // A name that is not a macro.
            (_, Kind::Word) => Some((Scalar::Int, 0.0)),
            _ => None,
        }
    }
}
