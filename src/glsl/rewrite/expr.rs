//! What is known of an expression once it is emitted: its type, and its value if it is a constant.

use super::full_type::FullType;
use super::rewriter::Rewriter;
use super::structs::Part;
use crate::glsl::diagnostic::ParseResult;
use crate::glsl::interner::sym;
use crate::glsl::token::{OutputToken, Role};
use crate::glsl::types::{Scalar, Type};
use crate::glsl::{constant, limits};

/// An expression that has been emitted.
#[derive(Clone, Copy)]
pub struct Expr {
    /// The index of its first output token.
    pub start: usize,
    /// [`FullType::VOID`] if the type is unknown.
    pub ty: FullType,
    /// If it was folded, the index of its first component in the stage's constants.
    pub constant: Option<usize>,
}

impl Expr {
    /// An expression whose value is not known.
    pub fn new(start: usize, ty: FullType) -> Self {
        Self { start, ty, constant: None }
    }
}

impl Rewriter<'_> {
    /// An expression of type `ty`, which is folded if `component` gives a number for every index.
    #[inline(never)]
    pub(super) fn fold(
        &mut self,
        start: usize,
        ty: FullType,
        component: &dyn Fn(&Self, usize) -> Option<f64>,
    ) -> Expr {
        let first = self.constants.len();
        let count = self.structs.components(ty);
        let unfolded = Expr::new(start, ty);
        if count == 0 || count > limits::CONSTANTS - first {
            return unfolded;
        }
        for index in 0..count {
            let Some(x) = component(self, index) else {
                return unfolded;
            };
            // The components of an array or a struct were cast when its parts were folded.
            let x = ty.scalar().map_or(x, |scalar| constant::cast(scalar, x));
            self.constants.push(x);
        }
        Expr { constant: Some(first), ..unfolded }
    }

    pub(super) fn scalar_constant(&mut self, start: usize, scalar: Scalar, x: f64) -> Expr {
        self.fold(start, FullType::vector(scalar, 1), &|_, _| Some(x))
    }

    /// The components of a folded expression. Any other expression has none.
    #[inline(never)]
    pub(super) fn components(&self, expr: Expr) -> &[f64] {
        let Some(first) = expr.constant else {
            return &[];
        };
        let end = first.saturating_add(self.structs.components(expr.ty));
        self.constants.get(first..end).unwrap_or_default()
    }

    /// Component `index` of a folded expression. A scalar has the same value at every index.
    #[inline(never)]
    pub(super) fn component(&self, expr: Expr, index: usize) -> Option<f64> {
        expr.constant?;
        Some(constant::component(self.components(expr), index))
    }

    /// The value of a folded integer scalar.
    pub(super) fn as_integer(&self, expr: Expr) -> Option<i32> {
        match (expr.ty.scalar()?, self.components(expr)) {
            (Scalar::Int | Scalar::Uint, &[x]) if !x.is_nan() => Some(x as i32),
            _ => None,
        }
    }

    /// The expression that selects one part of `whole`.
    pub(super) fn select(&self, whole: Expr, part: Part) -> Expr {
        let is_inside = part.offset < self.components(whole).len();
        let constant = whole.constant.filter(|_| is_inside).map(|first| first + part.offset);
        Expr { start: whole.start, ty: part.ty, constant }
    }

    /// If desktop GLSL would convert the components of `expr` to `to` implicitly, this makes the
    /// conversion explicit, because GLSL ES has no implicit ones. `expr`'s tokens stop before
    /// `end`.
    #[inline(never)]
    pub(super) fn convert(
        &mut self,
        expr: Expr,
        end: usize,
        to: Option<Scalar>,
    ) -> ParseResult<Expr> {
        match (expr.ty.basic(), to) {
            (Some(Type::Data { scalar, rows, .. }), Some(to)) if scalar.converts_to(to) => {
                self.wrap_in_constructor(expr.start, end, Type::vector(to, rows))?;
                let ty = FullType::vector(to, rows);
                Ok(self.fold(expr.start, ty, &|this, index| this.component(expr, index)))
            }
            _ => Ok(expr),
        }
    }

    /// Like [`Self::convert`], for the expression that was emitted last.
    pub(super) fn convert_last(&mut self, expr: Expr, to: FullType) -> ParseResult<Expr> {
        self.convert(expr, self.out.len(), to.scalar())
    }

    /// Puts a constructor of `ty` around the output tokens `start..end`, by inserting two tokens.
    pub(super) fn wrap_in_constructor(
        &mut self,
        start: usize,
        end: usize,
        ty: Type,
    ) -> ParseResult {
        // The inner brackets keep a comma operator from being read as a separator of arguments.
        let opening = self.interner.intern_fmt(format_args!("{ty}(("));
        let role = Role::Verbatim;
        self.out
            .insert(end, OutputToken { symbol: sym!("))"), role, line: self.out[end - 1].line });
        self.out.insert(start, OutputToken { symbol: opening, role, line: self.out[start].line });
        for index in &mut self.sampler_indices {
            if index.tokens.start >= end {
                index.tokens = index.tokens.start + 2..index.tokens.end + 2;
            }
        }
        // The loop above counts against the limit too, so that no shader takes quadratic time.
        self.count_generated("float(())".len() + self.sampler_indices.len())
    }
}
