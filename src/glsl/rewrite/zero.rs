//! WebGL starts every variable at zero, and other drivers leave it undefined. So the translation
//! zeroes variables itself.

use super::full_type::{ArraySize, ElementType, FullType};
use super::rewriter::Rewriter;
use crate::glsl::diagnostic::ParseResult;
use crate::glsl::interner::Symbol;
use crate::glsl::names;

/// Arrays up to this length are zeroed without a loop, since a fragment output can be indexed only
/// by a constant.
const MAX_UNROLLED: usize = 16;

impl Rewriter<'_> {
    /// Zeroes the variable whose name was just emitted. A basic type gets an initialiser, and a
    /// struct or an array gets deferred statements.
    pub(super) fn zero_initialize(&mut self, name: Symbol, ty: FullType) -> ParseResult {
        match ty.basic() {
            Some(basic) if !basic.is_sampler() => self.emit_code(format_args!("= {basic}(0)")),
            _ => self.defer_zeroing(name, ty),
        }
    }

    /// Defers statements that zero a variable, unless it holds a sampler and so cannot be assigned.
    pub(super) fn defer_zeroing(&mut self, name: Symbol, ty: FullType) -> ParseResult {
        if !self.structs.has_sampler(ty) {
            let start = self.out.len();
            self.emit_zeroing(&names::mangle(self.text(name)), ty)?;
            self.defer_from(start);
        }
        Ok(())
    }

    /// Emits statements that zero `lvalue`, which is code such as `m3dulights[2]`.
    pub(super) fn emit_zeroing(&mut self, lvalue: &str, ty: FullType) -> ParseResult {
        match (ty.element, ty.array) {
            // It emits nothing, but structs of many such members must still reach the limit.
            (ElementType::Void, _) => self.count_generated(lvalue.len())?,
            (ElementType::Basic(basic), ArraySize::NotArray) => {
                self.emit_code(format_args!("{lvalue} = {basic}(0);"))?;
            }
            (ElementType::Basic(_), ArraySize::Known(len @ ..=MAX_UNROLLED)) => {
                for i in 0..len {
                    self.emit_zeroing(&format!("{lvalue}[{i}]"), ty.without_array())?;
                }
            }
            (ElementType::Struct(_), ArraySize::NotArray) => {
                for i in 0..self.structs.members(ty).len() {
                    let member = self.structs.members(ty)[i];
                    let name = names::mangle(self.text(member.name));
                    self.emit_zeroing(&format!("{lvalue}.{name}"), member.part.ty)?;
                }
            }
            _ => {
                // `lvalue` grows with each level, so its length gives nested loops distinct
                // counters.
                let n = lvalue.len();
                self.emit_code(format_args!(
                    "for (int m3dI{n} = 0; m3dI{n} < {lvalue}.length(); m3dI{n}++) {{"
                ))?;
                self.emit_zeroing(&format!("{lvalue}[m3dI{n}]"), ty.without_array())?;
                self.emit_code(format_args!("}}"))?;
            }
        }
        Ok(())
    }
}
