//! Calls of functions: which overload is meant, and what its arguments are converted to.

use super::rewriter::{Rewriter, SamplerIndex};
use super::scope::{Meaning, Overload};
use super::shape::Shape;
use super::value::Value;
use crate::glsl::fault::Parsed;
use crate::glsl::interner::{Atom, t};
use crate::glsl::piece::{Piece, Role};
use crate::glsl::signature::BuiltIn;
use crate::glsl::{Scalar, constant};

/// What comes before a condition, after it, and before the next one.
const TERNARY: [&str; 3] = ["", "?", ":"];
const IF_ELSE: [&str; 3] = ["if", "", "; else"];

impl Rewriter<'_> {
    /// A function's name and its arguments.
    pub(super) fn call(&mut self) -> Parsed<Value> {
        let (start, name) = (self.out.len(), self.take());
        let family =
            self.seen.families.get(name).unwrap_or_else(|| BuiltIn::family_of(self.text(name)));
        self.seen.families.replace(name, Some(family));
        let built_in = BuiltIn::of_family(family);
        let function = match self.seen.scopes.get(name).map(|declared| declared.meaning) {
            // Only the built-in itself gives a constant, and not the shader's overloads of it.
            _ if self.seen.in_constant && built_in.is_some() => None,
            Some(Meaning::Function(index)) => Some(index),
            _ => None,
        };
        if function.is_some() {
            self.seen.variable_reads += 1;
            self.write_as(name, Role::Name);
        } else {
            self.write_built_in(name);
        }

        let earlier_indices = self.seen.sampler_indices.len();
        let mut arguments = self.arguments()?;
        let mut value = Value { start, shape: Shape::VOID, constant: None };
        if let Some(overload) = function.and_then(|index| self.best_overload(index, &arguments)) {
            value.shape = overload.result;
            let types: Vec<_> = overload.parameters.iter().map(|it| it.shape.scalar()).collect();
            self.convert_arguments(&mut arguments, &|_, index| types[index])?;
        } else if let Some(built_in) = built_in {
            value = self.call_built_in(start, name, built_in, &mut arguments)?;
            value.constant = value.constant.filter(|_| function.is_none());
        }

        let indices = self.seen.sampler_indices.split_off(earlier_indices);
        if !indices.is_empty() {
            self.repeat_for_each_sampler(start, &indices)?;
        }
        Ok(value)
    }

    /// The arguments of a call or a constructor, with their brackets.
    pub(super) fn arguments(&mut self) -> Parsed<Vec<Value>> {
        self.expect(t!("("))?;
        let mut arguments = Vec::new();
        // `f(void)` is a call with no arguments.
        self.skip(t!("void"));
        let mut more = self.peek() != t!(")");
        while more {
            arguments.push(self.argument()?);
            more = self.accept(t!(","));
        }
        self.expect(t!(")"))?;
        Ok(arguments)
    }

    /// Converts the arguments that were just written, each to the type that `to` gives for its index.
    #[inline(never)]
    pub(super) fn convert_arguments(
        &mut self,
        arguments: &mut [Value],
        to: &dyn Fn(&Self, usize) -> Option<Scalar>,
    ) -> Parsed {
        let Some(first) = arguments.first().map(|argument| argument.start) else {
            return Ok(());
        };
        // They are written again one by one, so that a conversion need not move all that follow.
        let written = self.out.split_off(first);
        for index in 0..arguments.len() {
            let argument = arguments[index];
            let next = arguments.get(index + 1).map_or(written.len(), |next| next.start - first);
            let start = self.out.len();
            self.out.extend_from_slice(&written[argument.start - first..next]);
            // The last of those pieces is the comma or the closing bracket.
            let end = self.out.len() - 1;
            arguments[index] = self.convert(Value { start, ..argument }, end, to(self, index))?;
        }
        Ok(())
    }

    /// The one overload that needs the fewest conversions.
    fn best_overload(&self, function: usize, arguments: &[Value]) -> Option<&Overload> {
        let (mut best, mut lowest) = (None, usize::MAX);
        for overload in &self.seen.functions[function] {
            match conversion_cost(overload, arguments) {
                Some(cost) if cost < lowest => (best, lowest) = (Some(overload), cost),
                Some(cost) if cost == lowest => best = None,
                _ => {}
            }
        }
        best
    }

    fn call_built_in(
        &mut self,
        start: usize,
        name: Atom,
        built_in: BuiltIn,
        arguments: &mut [Value],
    ) -> Parsed<Value> {
        let types: Option<Vec<_>> = arguments.iter().map(|it| it.shape.basic()).collect();
        let Some(types) = types else {
            return Ok(Value { start, shape: Shape::VOID, constant: None });
        };
        let common = built_in.common_scalar(&types);
        self.convert_arguments(arguments, &|_, index| built_in.parameter(index, common))?;
        let shape = built_in.result(&types, common).map_or(Shape::VOID, Shape::of);
        Ok(self.fold(start, shape, &|this, index| {
            let mut values: [&[f64]; 3] = [&[]; 3];
            for (at, &argument) in arguments.iter().enumerate() {
                argument.constant?;
                *values.get_mut(at)? = this.components_of(argument);
            }
            Some(constant::function(name, values, index))
        }))
    }

    /// GLSL ES 1.00 lets a loop index an array of samplers, and its successors do not. So the
    /// call that was written from piece `start` is repeated with each index.
    fn repeat_for_each_sampler(&mut self, start: usize, indices: &[SamplerIndex]) -> Parsed {
        let mut call = self.out.split_off(start);
        // WebGL2 has no `?:` for a call that returns nothing.
        if start == self.seen.statement && self.peek() == t!(";") {
            return self.choose_sampler(&mut call, start, indices, &IF_ELSE);
        }
        self.write(t!("("));
        self.choose_sampler(&mut call, start, indices, &TERNARY)?;
        self.write(t!(")"));
        Ok(())
    }

    fn choose_sampler(
        &mut self,
        call: &mut [Piece],
        start: usize,
        indices: &[SamplerIndex],
        glue @ [before, after, between]: &[&str; 3],
    ) -> Parsed {
        let Some((SamplerIndex { pieces, len }, others)) = indices.split_first() else {
            return self.repeat(call);
        };
        self.descend()?;
        let pieces = pieces.start - start..pieces.end - start;
        let index = call[pieces.clone()].to_vec();
        for value in 0..*len {
            let is_last = value + 1 == *len;
            if !is_last {
                self.generate(format_args!("{before} ({value} == int("))?;
                self.repeat(&index)?;
                self.generate(format_args!(")) {after}"))?;
            }
            // The number takes the place of the index's first piece, and the others are emptied.
            let mut atom = self.interner.intern(&format!("{value}"));
            for piece in &mut call[pieces.clone()] {
                piece.atom = std::mem::replace(&mut atom, t!(""));
                piece.role = Role::Code;
            }
            self.choose_sampler(call, start, others, glue)?;
            if !is_last {
                self.generate(format_args!("{between}"))?;
            }
        }
        call[pieces].copy_from_slice(&index);
        self.seen.depth -= 1;
        Ok(())
    }
}

/// How far `arguments` are from the parameters of `overload`, or `None` if they do not fit.
fn conversion_cost(overload: &Overload, arguments: &[Value]) -> Option<usize> {
    if overload.parameters.len() != arguments.len() {
        return None;
    }
    let mut cost = 0;
    for (parameter, argument) in overload.parameters.iter().zip(arguments) {
        let (from, to) = (argument.shape, parameter.shape);
        if from == to || from == Shape::VOID {
            continue;
        }
        let converts = from.scalar()?.converts_to(to.scalar()?) && from.size() == to.size();
        if !converts || parameter.is_written {
            return None;
        }
        // Only GLSL 4.00 converts to `uint`, so whatever GLSL 3.30 would choose comes first.
        cost += if to.scalar() == Some(Scalar::Uint) { arguments.len() + 1 } else { 1 };
    }
    Some(cost)
}
