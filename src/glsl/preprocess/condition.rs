//! Evaluates the condition of an `#if`, by precedence climbing.

use crate::glsl::interner::{Interner, Symbol, TokenKind, sym};
use crate::glsl::literal::Literal;
use crate::glsl::token::Token;
use crate::glsl::types::Scalar;
use crate::glsl::{constant, limits};

/// Every operator binds at least this tightly.
const ANY_OPERATOR: u8 = 0;
/// Prefix operators bind more tightly than any binary one.
const PREFIX_PRECEDENCE: u8 = u8::MAX;

/// Whether the condition holds, or `None` if `tokens` are not an integer expression.
pub fn evaluate(tokens: &[Token], interner: &Interner) -> Option<bool> {
    let mut evaluator = Evaluator { tokens, interner };
    let Number { scalar, value } = evaluator.expression(ANY_OPERATOR, 0)?;
    let is_valid = evaluator.tokens.is_empty() && scalar != Scalar::Float && !value.is_nan();
    is_valid.then_some(value != 0.0)
}

#[derive(Clone, Copy)]
struct Number {
    scalar: Scalar,
    /// NaN if it is undefined.
    value: f64,
}

impl Number {
    fn new(scalar: Scalar, value: f64) -> Self {
        Self { scalar, value: constant::cast(scalar, value) }
    }
}

struct Evaluator<'a> {
    /// The tokens that are left to read.
    tokens: &'a [Token],
    interner: &'a Interner,
}

impl Evaluator<'_> {
    fn peek(&self) -> Symbol {
        self.tokens.first().map_or(Symbol::END, |token| token.symbol)
    }

    fn take(&mut self) -> Symbol {
        self.tokens.split_off_first().map_or(Symbol::END, |token| token.symbol)
    }

    /// Reads operands for as long as the operators between them have at least `min_precedence`.
    fn expression(&mut self, min_precedence: u8, depth: usize) -> Option<Number> {
        if depth >= limits::NESTING {
            return None;
        }
        let depth = depth + 1;
        let mut left = self.operand(depth)?;
        while let Some(precedence) = constant::precedence(self.peek())
            && precedence >= min_precedence
        {
            let operator = self.take();
            if operator == sym!("?") {
                let if_true = self.expression_before(sym!(":"), depth)?;
                let if_false = self.expression(ANY_OPERATOR, depth)?;
                if left.value.is_nan() {
                    return None;
                }
                left = if left.value != 0.0 { if_true } else { if_false };
            } else {
                let right = self.expression(precedence + 1, depth)?;
                let common = left.scalar.common(right.scalar);
                // The preprocessor has no `bool`.
                let scalar = if constant::returns_bool(operator) { Scalar::Int } else { common };
                let value = constant::binary(operator, scalar, left.value, right.value);
                left = Number::new(scalar, value);
            }
        }
        Some(left)
    }

    /// Reads a whole expression, and the token `end` after it.
    fn expression_before(&mut self, end: Symbol, depth: usize) -> Option<Number> {
        let number = self.expression(ANY_OPERATOR, depth)?;
        (self.take() == end).then_some(number)
    }

    fn operand(&mut self, depth: usize) -> Option<Number> {
        let symbol = self.take();
        match (symbol, self.interner.kind(symbol)) {
            (sym!("+" | "-" | "~" | "!"), _) => {
                let operand = self.expression(PREFIX_PRECEDENCE, depth)?;
                Some(Number::new(operand.scalar, constant::unary(symbol, operand.value)))
            }
            (sym!("("), _) => self.expression_before(sym!(")"), depth),
            (_, TokenKind::Number) => {
                let literal = Literal::parse(self.interner.text(symbol))?;
                Some(Number { scalar: literal.scalar, value: literal.value() })
            }
            // As in C, a name that is not a macro counts as 0.
            (_, TokenKind::Word) => Some(Number { scalar: Scalar::Int, value: 0.0 }),
            _ => None,
        }
    }
}
