//! Expressions with operators, parsed by the shunting-yard algorithm. Operators are emitted as they
//! come, and the stack serves only to work out types and constant values in order of precedence.

use super::expr::Expr;
use super::full_type::FullType;
use super::rewriter::Rewriter;
use crate::glsl::constant::{self, ASSIGNMENT_PRECEDENCE};
use crate::glsl::diagnostic::ParseResult;
use crate::glsl::interner::{Symbol, sym};
use crate::glsl::limits;
use crate::glsl::types::{Scalar, Type};

/// A binary operator or a `?:` whose right operand is still being parsed.
struct PendingOperator {
    operator: Symbol,
    precedence: u8,
    /// The condition of a `?:`.
    condition: Option<Expr>,
    /// The operand before the operator, or the one between `?` and `:`.
    left: Expr,
}

impl PendingOperator {
    /// Whether it is applied before the operator that follows, which has precedence `next`.
    fn applies_before(&self, next: Option<u8>) -> bool {
        match next {
            None => true,
            // These associate to the right, so an earlier one waits for a later one.
            Some(ASSIGNMENT_PRECEDENCE) => self.precedence > ASSIGNMENT_PRECEDENCE,
            Some(next) => self.precedence >= next,
        }
    }
}

impl Rewriter<'_> {
    /// Any number of expressions separated by commas, and then the token `end`.
    pub(super) fn expression_list(&mut self, end: Symbol) -> ParseResult<Expr> {
        let start = self.out.len();
        let mut result = Expr::new(start, FullType::VOID);
        if self.peek() != end {
            result = self.expression()?;
            while self.copy_if(sym!(",")) {
                // The comma operator has the type of its right side, and is never a constant.
                result = Expr::new(start, self.expression()?.ty);
            }
        }
        self.copy_expected(end)?;
        Ok(result)
    }

    /// An expression that should be a constant integer. If it can be folded, its value is emitted
    /// in its place, so that the driver cannot arrive at another.
    pub(super) fn constant_integer(&mut self) -> ParseResult<Option<i32>> {
        let was_in_constant = std::mem::replace(&mut self.in_constant, true);
        let expr = self.expression()?;
        self.in_constant = was_in_constant;
        let value = self.as_integer(expr);
        if let Some(value) = value {
            self.out.truncate(expr.start);
            self.emit_code(format_args!("{value}"))?;
        }
        Ok(value)
    }

    /// One expression, up to a comma or any other token that cannot continue it.
    pub(super) fn expression(&mut self) -> ParseResult<Expr> {
        let outer_indices = self.sampler_indices.len();
        let expr = self.argument()?;
        self.sampler_indices.truncate(outer_indices);
        Ok(expr)
    }

    /// Like [`Self::expression`], but it leaves its sampler indices for the call to handle.
    pub(super) fn argument(&mut self) -> ParseResult<Expr> {
        self.enter_nested()?;
        // A chain is this expression's own operators plus the longest chain nested in it.
        let sibling_chain = std::mem::take(&mut self.counts.operator_chain);
        let mut own_operators = 0;
        let mut stack: Vec<PendingOperator> = Vec::new();
        let result = loop {
            let (mut operand, unary_operators) = self.unary_expression()?;
            // The first on each operand is free, or `-v.x + -v.y + …` would count three times.
            own_operators += unary_operators.saturating_sub(1);
            let chain = self.counts.operator_chain + own_operators;
            self.line.check_limit(chain, limits::CHAIN, "operators in one expression")?;

            let next = constant::precedence(self.peek());
            while let Some(top) = stack.pop_if(|top| top.applies_before(next)) {
                operand = self.apply(top, operand)?;
            }
            let Some(precedence) = next else {
                break operand;
            };
            stack.push(self.binary_operator(operand, precedence)?);
            own_operators += 1;
        };
        self.counts.operator_chain = sibling_chain.max(self.counts.operator_chain + own_operators);
        self.leave_nested();
        Ok(result)
    }

    /// The operator after `left`. For a `?`, that is everything up to the `:`.
    fn binary_operator(&mut self, left: Expr, precedence: u8) -> ParseResult<PendingOperator> {
        let operator = self.peek();
        self.copy();
        let mut pending = PendingOperator { operator, precedence, condition: None, left };
        if operator == sym!("?") {
            pending.condition = Some(left);
            pending.left = self.expression_list(sym!(":"))?;
        }
        Ok(pending)
    }

    /// An operand with its prefix operators. Also returns how many prefix and postfix operators it
    /// has.
    fn unary_expression(&mut self) -> ParseResult<(Expr, usize)> {
        let start = self.out.len();
        while let sym!("+" | "-" | "!" | "~" | "++" | "--") = self.peek() {
            self.copy();
        }
        let prefixes = start..self.out.len();
        let (mut expr, postfixes) = self.postfix_expression()?;
        for position in prefixes.clone().rev() {
            let operator = self.out[position].symbol;
            let operand = expr;
            expr = self.fold(start, operand.ty, &|this, index| {
                Some(constant::unary(operator, this.component(operand, index)?))
            });
        }
        Ok((expr, prefixes.len() + postfixes))
    }

    /// Converts an operator's operands to a common type, and gives its result. `right` is the
    /// expression that was emitted last.
    fn apply(&mut self, pending: PendingOperator, mut right: Expr) -> ParseResult<Expr> {
        let PendingOperator { operator, precedence, condition, mut left } = pending;
        let is_assignment = precedence == ASSIGNMENT_PRECEDENCE && condition.is_none();
        // The operands of a shift may differ in type.
        let is_shift = matches!(operator, sym!("<<" | ">>" | "<<=" | ">>="));
        if !is_shift {
            right = self.convert_last(right, left.ty)?;
        }
        if is_assignment {
            return Ok(Expr::new(left.start, left.ty));
        }
        if !is_shift {
            let operator_position = right.start - 1;
            left = self.convert(left, operator_position, right.ty.scalar())?;
        }
        Ok(match condition {
            Some(condition) => self.ternary_result(condition, left, right),
            None => self.binary_result(operator, left, right),
        })
    }

    fn ternary_result(&self, condition: Expr, if_true: Expr, if_false: Expr) -> Expr {
        let can_fold =
            if_true.ty == if_false.ty && if_true.constant.is_some() && if_false.constant.is_some();
        let constant = match self.components(condition) {
            [0.0] if can_fold => if_false.constant,
            [1.0] if can_fold => if_true.constant,
            _ => None,
        };
        Expr { start: condition.start, ty: if_true.ty, constant }
    }

    fn binary_result(&mut self, operator: Symbol, left: Expr, right: Expr) -> Expr {
        let ty = result_type(operator, left.ty, right.ty);
        let can_fold = left.constant.is_some() && right.constant.is_some();
        // Comparisons of arrays and structs are left to the driver.
        let Some(scalar) = left.ty.scalar().filter(|_| can_fold) else {
            return Expr::new(left.start, ty);
        };
        let is_product = is_matrix_product(operator, left.ty, right.ty);
        let (_, right_rows) = right.ty.size();
        let inner = usize::from(right_rows);
        self.fold(left.start, ty, &|this, index| {
            let (a, b) = (this.components(left), this.components(right));
            let is_composite = a.len() > 1;
            Some(match operator {
                _ if is_product => constant::matrix_product(a, b, inner, index),
                _ if is_composite && (constant::is_undefined(a) || constant::is_undefined(b)) => {
                    f64::NAN
                }
                sym!("==") if is_composite => (a == b).into(),
                sym!("!=") if is_composite => (a != b).into(),
                _ => {
                    let (x, y) = (constant::component(a, index), constant::component(b, index));
                    constant::binary(operator, scalar, x, y)
                }
            })
        })
    }
}

/// Whether this multiplies a matrix by a matrix or a vector. All else works component by component.
fn is_matrix_product(operator: Symbol, left: FullType, right: FullType) -> bool {
    let (left_columns, left_rows) = left.size();
    let (right_columns, right_rows) = right.size();
    let has_matrix = left_columns > 1 || right_columns > 1;
    let has_no_scalar = left_rows > 1 && right_rows > 1;
    operator == sym!("*") && has_matrix && has_no_scalar
}

fn result_type(operator: Symbol, left: FullType, right: FullType) -> FullType {
    if constant::returns_bool(operator) {
        return FullType::vector(Scalar::Bool, 1);
    }
    let (Some(scalar), Some(_)) = (left.scalar(), right.scalar()) else {
        return FullType::VOID;
    };
    let (left_columns, left_rows) = left.size();
    let (right_columns, right_rows) = right.size();
    if !is_matrix_product(operator, left, right) {
        // A scalar is broadcast to the size of the other side.
        if left_rows == 1 && right_rows > 1 { right } else { left }
    } else if left_columns == 1 {
        // A vector on the left of a matrix is a row vector.
        FullType::vector(scalar, right_columns)
    } else {
        FullType::of(Type::Data { scalar, columns: right_columns, rows: left_rows })
    }
}
