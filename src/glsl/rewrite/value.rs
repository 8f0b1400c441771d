//! What is known of an expression once it is written, and the implicit conversions of its type.

use super::rewriter::Rewriter;
use super::shape::{Element, Len, Shape};
use crate::glsl::fault::Parsed;
use crate::glsl::interner::t;
use crate::glsl::piece::{Piece, Role};
use crate::glsl::{Scalar, Type, constant, limits};

/// An expression that has been written.
#[derive(Clone, Copy)]
pub struct Value {
    /// The index of its first piece.
    pub start: usize,
    /// [`Shape::VOID`] if the type is unknown. Such a value is left for the driver to judge.
    pub shape: Shape,
    /// Where its components start in the stage's constants, if they could be worked out.
    pub constant: Option<usize>,
}

impl Rewriter<'_> {
    /// The components of a constant, or none.
    #[inline(never)]
    pub(super) fn components_of(&self, value: Value) -> &[f64] {
        let Some(first) = value.constant else {
            return &[];
        };
        let end = first.saturating_add(self.components(value.shape));
        self.seen.constants.get(first..end).unwrap_or_default()
    }

    /// A value of `shape`. It is a constant if `component` gives a number for each of its components.
    #[inline(never)]
    pub(super) fn fold(
        &mut self,
        start: usize,
        shape: Shape,
        component: &dyn Fn(&Self, usize) -> Option<f64>,
    ) -> Value {
        let (first, count) = (self.seen.constants.len(), self.components(shape));
        let unknown = Value { start, shape, constant: None };
        if count == 0 || count > limits::CONSTANTS - first {
            return unknown;
        }
        for index in 0..count {
            let Some(x) = component(self, index) else {
                return unknown;
            };
            let x = shape.scalar().map_or(x, |scalar| constant::stored(scalar, x));
            self.seen.constants.push(x);
        }
        Value { constant: Some(first), ..unknown }
    }

    pub(super) fn scalar_constant(&mut self, start: usize, scalar: Scalar, x: f64) -> Value {
        self.fold(start, Shape::vector(scalar, 1), &|_, _| Some(x))
    }

    /// Component `index` of a constant, where a scalar stands for a vector of its copies.
    #[inline(never)]
    pub(super) fn component(&self, value: Value, index: usize) -> Option<f64> {
        value.constant.map(|_| constant::component(self.components_of(value), index))
    }

    /// The value of a constant integer scalar.
    pub(super) fn as_integer(&self, value: Value) -> Option<i32> {
        match (value.shape.scalar()?, self.components_of(value)) {
            (Scalar::Int | Scalar::Uint, &[x]) if !x.is_nan() => Some(x as i32),
            _ => None,
        }
    }

    /// Makes the implicit conversion of `value` to components of type `to` explicit, if there is
    /// one, because GLSL ES has none. The value's pieces stop before `end`.
    #[inline(never)]
    pub(super) fn convert(
        &mut self,
        value: Value,
        end: usize,
        to: Option<Scalar>,
    ) -> Parsed<Value> {
        let (Some(Type::Data { scalar, rows, .. }), Some(to)) = (value.shape.basic(), to) else {
            return Ok(value);
        };
        if !scalar.converts_to(to) {
            return Ok(value);
        }
        self.wrap(value.start, end, Type::vector(to, rows))?;
        let shape = Shape::vector(to, rows);
        Ok(self.fold(value.start, shape, &|this, index| this.component(value, index)))
    }

    /// Like [`Self::convert`], for the value that was written last.
    pub(super) fn convert_last(&mut self, value: Value, to: Shape) -> Parsed<Value> {
        self.convert(value, self.out.len(), to.scalar())
    }

    /// Puts a constructor of `ty` around the pieces from `start` to `end`, by adding two pieces.
    pub(super) fn wrap(&mut self, start: usize, end: usize, ty: Type) -> Parsed {
        // The inner brackets keep a comma operator from parting arguments.
        let opening = self.interner.intern(&format!("{ty}(("));
        for (at, atom, beside) in [(end, t!("))"), end - 1), (start, opening, start)] {
            let place = self.out[beside].place;
            self.out.insert(at, Piece { atom, role: Role::Code, place });
        }
        for index in &mut self.seen.sampler_indices {
            if index.pieces.start >= end {
                index.pieces = index.pieces.start + 2..index.pieces.end + 2;
            }
        }
        // The indices count as work too, so that no shader takes quadratic time.
        self.spend("float(())".len() + self.seen.sampler_indices.len())
    }

    /// Element `index` of an array, member of a struct, column of a matrix or component of a
    /// vector: its shape, and how many components come before it.
    pub(super) fn part(&self, whole: Shape, index: usize) -> (Shape, usize) {
        let shape = match (whole.len, whole.element) {
            (Len::Single, Element::Struct(number)) => {
                let member = self.seen.structs[number].members.get(index);
                return member.map_or((Shape::VOID, 0), |it| (it.shape, it.components_before));
            }
            (Len::Single, Element::Basic(Type::Data { scalar, columns, rows })) => {
                Shape::vector(scalar, if columns > 1 { rows } else { 1 })
            }
            (Len::Single, _) => Shape::VOID,
            (_, element) => Shape::single(element),
        };
        (shape, self.components(shape).saturating_mul(index))
    }

    /// The part of `whole` that has this `shape` and comes after `skipped` components.
    pub(super) fn select(&self, whole: Value, (shape, skipped): (Shape, usize)) -> Value {
        let is_inside = skipped < self.components_of(whole).len();
        let constant = whole.constant.filter(|_| is_inside).map(|first| first + skipped);
        Value { shape, constant, ..whole }
    }
}
