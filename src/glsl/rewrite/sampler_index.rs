//! GLSL ES 1.00 lets a loop counter index an array of samplers, and its successors allow only
//! constants. So the call that takes the sampler is repeated for each index: `f(maps[i])` becomes
//! `(i == 0 ? f(maps[0]) : f(maps[1]))`.

use super::expr::Expr;
use super::full_type::{ArraySize, FullType};
use super::rewriter::{Rewriter, SamplerIndex};
use crate::glsl::diagnostic::ParseResult;
use crate::glsl::interner::{Symbol, sym};
use crate::glsl::token::{OutputToken, Role};

/// A longer array of samplers would need more texture units than WebGL2 guarantees.
const MAX_SAMPLERS: usize = 32;

/// The text that chains conditions and calls together.
struct Chain {
    before_condition: &'static str,
    after_condition: &'static str,
    after_call: &'static str,
}

const TERNARY: Chain = Chain { before_condition: "", after_condition: "?", after_call: ":" };
const IF_ELSE: Chain = Chain { before_condition: "if", after_condition: "", after_call: "; else" };

impl Rewriter<'_> {
    /// Records an index into `array` that is not a constant, just after its `]` was emitted. The
    /// record is dropped again if the operand does not turn out to be a sampler.
    pub(super) fn record_variable_index(&mut self, array: FullType, index: Expr) {
        if let ArraySize::Known(array_len @ ..=MAX_SAMPLERS) = array.array {
            let tokens = index.start..self.out.len() - 1;
            self.sampler_indices.push(SamplerIndex { tokens, array_len });
        }
    }

    /// Expands the call that was emitted from `start`, if its arguments have sampler indices. Those
    /// are the recorded ones after the first `outer_indices`.
    pub(super) fn expand_sampler_indices(
        &mut self,
        start: usize,
        outer_indices: usize,
    ) -> ParseResult {
        if self.sampler_indices.len() == outer_indices {
            return Ok(());
        }
        let indices = self.sampler_indices.split_off(outer_indices);
        let mut call = self.out.split_off(start);
        // WebGL2 has no `?:` for calls that return nothing, and those are whole statements.
        if start == self.statement_start && self.peek() == sym!(";") {
            return self.emit_for_each_index(&mut call, start, &indices, &IF_ELSE);
        }
        self.emit(sym!("("));
        self.emit_for_each_index(&mut call, start, &indices, &TERNARY)?;
        self.emit(sym!(")"));
        Ok(())
    }

    /// Emits `call` for each value of the first of `indices`, and recurses for the others. Their
    /// positions are those that they had when the call stood at `start`.
    fn emit_for_each_index(
        &mut self,
        call: &mut [OutputToken],
        start: usize,
        indices: &[SamplerIndex],
        chain: &Chain,
    ) -> ParseResult {
        let Some((first, others)) = indices.split_first() else {
            return self.emit_again(call);
        };
        self.enter_nested()?;
        let in_call = first.tokens.start - start..first.tokens.end - start;
        let index = call[in_call.clone()].to_vec();
        for value in 0..first.array_len {
            // The last value needs no condition, so an index out of range gives the last sampler.
            let is_last = value + 1 == first.array_len;
            if !is_last {
                self.emit_code(format_args!("{} ({value} == int(", chain.before_condition))?;
                self.emit_again(&index)?;
                self.emit_code(format_args!(")) {}", chain.after_condition))?;
            }
            let number = self.interner.intern_fmt(format_args!("{value}"));
            overwrite(&mut call[in_call.clone()], number);
            self.emit_for_each_index(call, start, others, chain)?;
            if !is_last {
                self.emit_code(format_args!("{}", chain.after_call))?;
            }
        }
        call[in_call].copy_from_slice(&index);
        self.leave_nested();
        Ok(())
    }
}

/// Replaces `tokens` by one symbol. The rest are emptied, so that no later token moves.
fn overwrite(tokens: &mut [OutputToken], symbol: Symbol) {
    for (index, token) in tokens.iter_mut().enumerate() {
        token.symbol = if index == 0 { symbol } else { Symbol::EMPTY };
        token.role = Role::Verbatim;
    }
}
