//! Function calls: overload resolution, and the conversion of arguments.

use super::expr::Expr;
use super::full_type::FullType;
use super::rewriter::Rewriter;
use super::symbol_table::{NameKind, Overload};
use crate::glsl::constant;
use crate::glsl::diagnostic::ParseResult;
use crate::glsl::interner::{Symbol, sym};
use crate::glsl::signature::{SIGNATURES, Signature};
use crate::glsl::types::Scalar;

impl Rewriter<'_> {
    /// A function's name and its arguments.
    pub(super) fn call(&mut self) -> ParseResult<Expr> {
        let start = self.out.len();
        let name = self.take();
        let built_in = self.built_in_signature(name);
        let user_function = match self.symbols.kind(name) {
            // Only the built-in itself gives a constant, and not a forwarder to it.
            _ if self.in_constant && built_in.is_some() => None,
            Some(NameKind::Function(index)) => Some(index),
            _ => None,
        };
        if user_function.is_some() {
            self.variable_reads += 1;
            self.emit_name(name);
        } else {
            self.emit_built_in(name);
        }

        let outer_indices = self.sampler_indices.len();
        let mut arguments = self.arguments()?;
        let mut result = Expr::new(start, FullType::VOID);
        if let Some(function) = user_function
            && let Some(index) = resolve_overload(&self.functions[function], &arguments)
        {
            result.ty = self.functions[function][index].return_type;
            self.convert_arguments(&mut arguments, &|this, parameter| {
                this.functions[function][index].parameters[parameter].ty.scalar()
            })?;
        } else if let Some(signature) = built_in {
            result = self.built_in_result(start, name, signature, &mut arguments)?;
            if user_function.is_some() {
                // The call goes through a forwarder.
                result.constant = None;
            }
        }
        self.expand_sampler_indices(start, outer_indices)?;
        Ok(result)
    }

    fn built_in_signature(&mut self, name: Symbol) -> Option<&'static Signature> {
        let cached = self.signature_cache.get(name);
        let index = cached.unwrap_or_else(|| Signature::index_of(self.text(name)));
        self.signature_cache.replace(name, Some(index));
        SIGNATURES.get(index)
    }

    /// The arguments of a call or a constructor, with their brackets.
    pub(super) fn arguments(&mut self) -> ParseResult<Vec<Expr>> {
        self.copy_expected(sym!("("))?;
        // `f(void)` is a call with no arguments.
        self.skip_if(sym!("void"));
        let mut arguments = Vec::new();
        let mut has_more = self.peek() != sym!(")");
        while has_more {
            arguments.push(self.argument()?);
            has_more = self.copy_if(sym!(","));
        }
        self.copy_expected(sym!(")"))?;
        Ok(arguments)
    }

    /// Converts the arguments that were just emitted. `target` gives the type for each index.
    #[inline(never)]
    pub(super) fn convert_arguments(
        &mut self,
        arguments: &mut [Expr],
        target: &dyn Fn(&Self, usize) -> Option<Scalar>,
    ) -> ParseResult {
        let Some(first) = arguments.first().map(|argument| argument.start) else {
            return Ok(());
        };
        // They are emitted again one by one. Otherwise each conversion would move all the tokens
        // after it, and a long array would take quadratic time.
        let tokens = self.out.split_off(first);
        for index in 0..arguments.len() {
            let argument = arguments[index];
            let next = arguments.get(index + 1).map_or(tokens.len(), |next| next.start - first);
            let moved = Expr { start: self.out.len(), ..argument };
            self.out.extend_from_slice(&tokens[argument.start - first..next]);
            // The last of those tokens is the comma or the closing bracket.
            let end = self.out.len() - 1;
            arguments[index] = self.convert(moved, end, target(self, index))?;
        }
        Ok(())
    }

    /// Converts the arguments of a built-in function, and gives its result.
    fn built_in_result(
        &mut self,
        start: usize,
        name: Symbol,
        signature: &Signature,
        arguments: &mut [Expr],
    ) -> ParseResult<Expr> {
        let mut types = Vec::new();
        for argument in &*arguments {
            match argument.ty.basic() {
                Some(basic) => types.push(basic),
                None => return Ok(Expr::new(start, FullType::VOID)),
            }
        }
        let common = signature.common_scalar(&types);
        let target = |_: &Self, index| (!signature.is_offset(index)).then_some(common);
        self.convert_arguments(arguments, &target)?;

        let ty = signature.return_type(&types).map_or(FullType::VOID, FullType::of);
        Ok(self.fold(start, ty, &|this, index| {
            // No function that can be folded has more than three parameters.
            let mut values: [&[f64]; 3] = [&[]; 3];
            for (position, &argument) in arguments.iter().enumerate() {
                argument.constant?;
                *values.get_mut(position)? = this.components(argument);
            }
            Some(constant::call(name, values, index))
        }))
    }
}

/// The index of the overload that needs the fewest conversions, unless there is a tie.
fn resolve_overload(overloads: &[Overload], arguments: &[Expr]) -> Option<usize> {
    let mut best = None;
    let mut lowest_cost = usize::MAX;
    for (index, overload) in overloads.iter().enumerate() {
        let Some(cost) = conversion_cost(overload, arguments) else { continue };
        if cost < lowest_cost {
            best = Some(index);
            lowest_cost = cost;
        } else if cost == lowest_cost {
            best = None;
        }
    }
    best
}

/// How many conversions `arguments` need to fit `overload`, or `None` if they cannot.
fn conversion_cost(overload: &Overload, arguments: &[Expr]) -> Option<usize> {
    if overload.parameters.len() != arguments.len() {
        return None;
    }
    let mut cost = 0;
    for (parameter, argument) in overload.parameters.iter().zip(arguments) {
        let (from, to) = (argument.ty, parameter.ty);
        // An argument of unknown type is taken to fit.
        if from == to || from == FullType::VOID {
            continue;
        }
        let converts = from.scalar()?.converts_to(to.scalar()?) && from.size() == to.size();
        if !converts || parameter.is_output {
            return None;
        }
        // Only GLSL 4.00 converts to `uint`, so any overload that GLSL 3.30 allows must cost less.
        cost += if to.scalar() == Some(Scalar::Uint) { arguments.len() + 1 } else { 1 };
    }
    Some(cost)
}
