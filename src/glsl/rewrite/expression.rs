//! Operators. They are copied as they come, and applied to their operands' types and constant
//! values in order of precedence, by the shunting-yard algorithm.

use super::rewriter::Rewriter;
use super::shape::Shape;
use super::value::Value;
use crate::glsl::fault::Parsed;
use crate::glsl::interner::{Atom, t};
use crate::glsl::{Scalar, Type, constant, limits};

/// An operator whose right operand is still being read.
struct Pending {
    operator: Atom,
    precedence: u8,
    /// The condition of a `?:`.
    condition: Option<Value>,
    /// The operand before the operator, or between `?` and `:`.
    left: Value,
}

impl Rewriter<'_> {
    /// Expressions with commas between them, or none, and then `end`. Returns the last one.
    pub(super) fn expression_until(&mut self, end: Atom) -> Parsed<Value> {
        let start = self.out.len();
        let mut last = Value { start, shape: Shape::VOID, constant: None };
        let mut more = self.peek() != end;
        while more {
            last = self.expression()?;
            more = self.accept(t!(","));
        }
        self.expect(end)?;
        // With a comma operator, an expression is not a constant.
        let constant = last.constant.filter(|_| last.start == start);
        Ok(Value { start, constant, ..last })
    }

    /// One expression, up to a comma or to whatever cannot continue it.
    pub(super) fn expression(&mut self) -> Parsed<Value> {
        let indices = self.seen.sampler_indices.len();
        let value = self.argument()?;
        self.seen.sampler_indices.truncate(indices);
        Ok(value)
    }

    /// Like [`Self::expression`], but it leaves an index into samplers for the call to deal with.
    pub(super) fn argument(&mut self) -> Parsed<Value> {
        self.descend()?;
        let longest_chain_beside = std::mem::take(&mut self.seen.operators);
        let mut chain = 0;
        let mut stack: Vec<Pending> = Vec::new();
        let value = loop {
            let (mut value, applied) = self.prefixed_operand()?;
            // The first on each operand is free, or `-v.x + -v.y + …` would count three times.
            chain += applied.saturating_sub(1);
            let total = self.seen.operators + chain;
            self.place.within(total, limits::CHAIN, "operators in one expression")?;

            let operator = self.peek();
            let next = constant::precedence(operator);
            let binds_first = |top: &mut Pending| next.is_none_or(|it| top.precedence >= it.max(1));
            while let Some(top) = stack.pop_if(binds_first) {
                value = self.apply(top, value)?;
            }
            let Some(precedence) = next else {
                break value;
            };
            self.copy();
            let mut condition = None;
            if operator == t!("?") {
                condition = Some(value);
                value = self.expression_until(t!(":"))?;
            }
            stack.push(Pending { operator, precedence, condition, left: value });
            chain += 1;
        };
        self.seen.operators = longest_chain_beside.max(self.seen.operators + chain);
        self.seen.depth -= 1;
        Ok(value)
    }

    /// An operand with its prefix operators. Also returns how many operators were applied to it.
    fn prefixed_operand(&mut self) -> Parsed<(Value, usize)> {
        let start = self.out.len();
        while let t!("+" | "-" | "!" | "~" | "++" | "--") = self.peek() {
            self.copy();
        }
        let prefixes = start..self.out.len();
        let (mut value, postfixes) = self.operand()?;
        for piece in prefixes.clone().rev() {
            let operator = self.out[piece].atom;
            let component =
                |this: &Self, index| Some(constant::unary(operator, this.component(value, index)?));
            value = self.fold(start, value.shape, &component);
        }
        Ok((value, prefixes.len() + postfixes))
    }

    /// Applies an operator to its operands, of which `right` was written last.
    fn apply(&mut self, pending: Pending, mut right: Value) -> Parsed<Value> {
        let Pending { operator, precedence, condition, mut left } = pending;
        let left_end = right.start - 1;
        let is_shift = matches!(operator, t!("<<" | ">>" | "<<=" | ">>="));
        if !is_shift {
            right = self.convert_last(right, left.shape)?;
        }
        let is_assignment = precedence == 0 && condition.is_none();
        if is_assignment {
            return Ok(Value { constant: None, ..left });
        }
        if !is_shift {
            left = self.convert(left, left_end, right.shape.scalar())?;
        }
        Ok(match condition {
            Some(condition) => self.choose(condition, left, right),
            None => self.combine(operator, left, right),
        })
    }

    fn choose(&self, condition: Value, if_true: Value, if_false: Value) -> Value {
        let constant = match self.components_of(condition) {
            _ if if_true.shape != if_false.shape => None,
            [0.0] => if_true.constant.and(if_false.constant),
            [1.0] => if_false.constant.and(if_true.constant),
            _ => None,
        };
        Value { start: condition.start, shape: if_true.shape, constant }
    }

    fn combine(&mut self, operator: Atom, left: Value, right: Value) -> Value {
        let (left_columns, left_rows) = left.shape.size();
        let (right_columns, right_rows) = right.shape.size();
        let scalar = left.shape.scalar();
        let is_product = operator == t!("*")
            && left_rows.min(right_rows) > 1
            && left_columns.max(right_columns) > 1;
        let shape = match scalar.zip(right.shape.scalar()) {
            _ if constant::gives_bool(operator) => Shape::vector(Scalar::Bool, 1),
            None => Shape::VOID,
            // A vector on the left of a matrix is a row.
            Some((scalar, _)) if is_product && left_columns == 1 => {
                Shape::vector(scalar, right_columns)
            }
            Some((scalar, _)) if is_product => {
                Shape::of(Type::Data { scalar, columns: right_columns, rows: left_rows })
            }
            Some(_) if left_rows == 1 && right_rows > 1 => right.shape,
            Some(_) => left.shape,
        };
        self.fold(left.start, shape, &|this, index| {
            let (a, b) = (this.components_of(left), this.components_of(right));
            left.constant.and(right.constant)?;
            // Arrays and structs are left to the driver.
            let scalar = scalar?;
            Some(match operator {
                _ if is_product && a.len() < usize::from(right_rows) => f64::NAN,
                _ if is_product => constant::product(a, b, right_rows.into(), index),
                _ if a.len() > 1 && a.iter().chain(b).any(|x| x.is_nan()) => f64::NAN,
                t!("==" | "!=") if a.len() > 1 => ((a == b) == (operator == t!("=="))).into(),
                _ => {
                    let (x, y) = (constant::component(a, index), constant::component(b, index));
                    constant::binary(operator, scalar, x, y)
                }
            })
        })
    }

    /// An expression that should be a constant integer. If its value can be worked out, that is
    /// what is written, so that the driver cannot come to another.
    pub(super) fn integer(&mut self) -> Parsed<Option<i32>> {
        let was_in_constant = std::mem::replace(&mut self.seen.in_constant, true);
        let value = self.expression()?;
        self.seen.in_constant = was_in_constant;
        let integer = self.as_integer(value);
        if let Some(integer) = integer {
            self.out.truncate(value.start);
            self.generate(format_args!("{integer}"))?;
        }
        Ok(integer)
    }
}
