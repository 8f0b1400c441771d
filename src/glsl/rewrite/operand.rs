//! Operands: numbers, names and expressions in brackets, and the indices and members after them.

use super::expr::Expr;
use super::full_type::{ArraySize, FullType};
use super::rewriter::Rewriter;
use super::symbol_table::NameKind;
use crate::glsl::diagnostic::{Diagnostic, ParseResult, bail};
use crate::glsl::interner::{Symbol, TokenKind, sym};
use crate::glsl::literal::Literal;
use crate::glsl::stage::Stage;
use crate::glsl::token::Role;
use crate::glsl::types::{Scalar, Type};
use crate::glsl::{builtins, limits, names};

/// A higher index into `gl_FragData` is a mistake, which is left for the driver to report.
const MAX_FRAG_DATA_INDEX: i32 = 15;

impl Rewriter<'_> {
    /// An operand with its postfix operators. Also returns how many of those it has.
    pub(super) fn postfix_expression(&mut self) -> ParseResult<(Expr, usize)> {
        let outer_indices = self.sampler_indices.len();
        let mut expr = self.primary_expression()?;
        let mut operators = 0;
        loop {
            if self.copy_if(sym!("[")) {
                expr = self.subscript(expr)?;
            } else if self.copy_if(sym!(".")) {
                expr = self.field_selection(expr)?;
            } else if self.copy_if(sym!("++")) || self.copy_if(sym!("--")) {
                expr.constant = None;
            } else {
                break;
            }
            operators += 1;
        }
        // Only now is it known whether the indices led to a sampler.
        if !self.structs.has_sampler(expr.ty) {
            self.sampler_indices.truncate(outer_indices);
        }
        Ok((expr, operators))
    }

    fn primary_expression(&mut self) -> ParseResult<Expr> {
        let start = self.out.len();
        if self.copy_if(sym!("(")) {
            return Ok(Expr { start, ..self.expression_list(sym!(")"))? });
        }
        match self.interner.kind(self.peek()) {
            TokenKind::Number => self.number(),
            TokenKind::Word if self.at_constructor() => self.constructor(),
            TokenKind::Word if self.peek_second() == sym!("(") => self.call(),
            TokenKind::Word => self.variable(),
            _ => Err(self.expected("a value")),
        }
    }

    fn number(&mut self) -> ParseResult<Expr> {
        let start = self.out.len();
        let symbol = self.take();
        let text = self.text(symbol);
        let Some(literal @ Literal { scalar, digits, exponent }) = Literal::parse(text) else {
            bail!(self.line, "this line has a malformed number");
        };
        // Browsers refuse very long tokens, so the digits that change nothing are dropped.
        match scalar {
            _ if text.len() <= limits::NAME_LENGTH => self.emit(symbol),
            Scalar::Float => self.emit_code(format_args!("{digits}.0e{exponent}"))?,
            Scalar::Uint => self.emit_code(format_args!("{digits}u"))?,
            _ => self.emit_code(format_args!("{digits}"))?,
        }
        Ok(self.scalar_constant(start, scalar, literal.value()))
    }

    /// What follows a `[`.
    fn subscript(&mut self, whole: Expr) -> ParseResult<Expr> {
        let reads_before = self.variable_reads;
        let index = self.expression_list(sym!("]"))?;
        if self.variable_reads > reads_before {
            self.record_variable_index(whole.ty, index);
        }
        Ok(match self.as_integer(index) {
            Some(index @ 0..) => self.select(whole, self.structs.part(whole.ty, index as usize)),
            _ => Expr::new(whole.start, self.structs.part(whole.ty, 0).ty),
        })
    }

    /// What follows a `.`: a member, a swizzle or `length()`.
    fn field_selection(&mut self, whole: Expr) -> ParseResult<Expr> {
        let name = self.take_field_name()?;
        if self.peek() == sym!("(") {
            return self.method_call(whole, name);
        }
        self.emit_name(name);
        if let Some(member) = self.structs.members(whole.ty).iter().find(|it| it.name == name) {
            return Ok(self.select(whole, member.part));
        }
        let Some(Type::Data { scalar, rows, .. }) = whole.ty.basic() else {
            return Ok(Expr::new(whole.start, FullType::VOID));
        };
        if !names::is_swizzle(self.text(name)) {
            // It is a member of `gl_DepthRange`, or a mistake.
            return Ok(Expr::new(whole.start, FullType::vector(scalar, 1)));
        }
        if rows == 1 {
            // Only GLSL 4.20 can swizzle a scalar, so `x.xxx` becomes `vec2(x).xxx`.
            let dot = self.out.len() - 2;
            self.wrap_in_constructor(whole.start, dot, Type::vector(scalar, 2))?;
        }
        let ty = FullType::vector(scalar, self.text(name).len() as u8);
        Ok(self.fold(whole.start, ty, &|this, index| {
            let letter = this.text(name).as_bytes()[index];
            let selected = b"xyzwrgbastpq".iter().position(|&it| it == letter)? % 4;
            this.component(whole, selected)
        }))
    }

    fn take_field_name(&mut self) -> ParseResult<Symbol> {
        if self.at_word() { Ok(self.take()) } else { Err(self.expected("a name")) }
    }

    /// The brackets after `whole.name`. GLSL's only method is `length`.
    fn method_call(&mut self, whole: Expr, name: Symbol) -> ParseResult<Expr> {
        self.emit(name);
        self.copy();
        self.copy_expected(sym!(")"))?;
        let (columns, rows) = whole.ty.size();
        let len = match whole.ty.array {
            ArraySize::Known(len) => len,
            ArraySize::NotArray if rows > 1 && name == sym!("length") => {
                // Only GLSL 4.20 has the length of a vector or a matrix, so the number replaces it.
                let len = usize::from(if columns > 1 { columns } else { rows });
                self.out.truncate(whole.start);
                self.sampler_indices.retain(|index| index.tokens.start < whole.start);
                self.emit_code(format_args!("{len}"))?;
                len
            }
            _ => return Ok(Expr::new(whole.start, FullType::vector(Scalar::Int, 1))),
        };
        Ok(self.scalar_constant(whole.start, Scalar::Int, len as f64))
    }

    fn variable(&mut self) -> ParseResult<Expr> {
        let start = self.out.len();
        let mut name = self.take();
        if let Some(NameKind::BlockInstance(block)) = self.symbols.kind(name) {
            name = self.block_member(block)?;
        }
        let Some(&declaration) = self.symbols.get(name) else {
            return self.built_in_variable(name);
        };
        match declaration.kind {
            NameKind::Constant(constant) => {
                self.emit_name(name);
                return Ok(Expr { start, ty: declaration.ty, constant });
            }
            NameKind::Uniform => self.emit_as(name, Role::UniformRead),
            NameKind::InputOrOutput(linked_name) => self.emit_name(linked_name),
            NameKind::UnmatchedInput => return Err(self.unmatched_input_error(name)),
            _ => self.emit_name(name),
        }
        self.variable_reads += 1;
        Ok(Expr::new(start, declaration.ty))
    }

    /// Reads the `.member` after an instance of an `in` or `out` block, and returns the name of the
    /// variable that stands for that member.
    fn block_member(&mut self, block: Symbol) -> ParseResult<Symbol> {
        self.skip_expected(sym!("."))?;
        let member = self.take_field_name()?;
        let name = self.block_member_name(block, member);
        if self.symbols.get(name).is_none() {
            bail!(self.line, "`{}` has no member `{}`", self.text(block), self.text(member));
        }
        Ok(name)
    }

    fn unmatched_input_error(&self, name: Symbol) -> Box<Diagnostic> {
        let name = self.display_name(name);
        let message = match self.interface.varyings.iter().find(|output| output.name == name) {
            Some(output) => format!("`{name}` is a `{}` in the vertex shader", output.ty),
            None => format!("the vertex shader has no output `{name}` to read"),
        };
        self.line.error(format_args!("{message}"))
    }

    /// A name that the shader has not declared. If it is not built in either, the driver says so.
    fn built_in_variable(&mut self, name: Symbol) -> ParseResult<Expr> {
        let start = self.out.len();
        let text = self.interner.text(name);
        if let Some(value) = builtins::constant(text) {
            self.emit_code(format_args!("({value})"))?;
            return Ok(self.scalar_constant(start, Scalar::Int, value.into()));
        }
        let ty = builtins::variable_type(text).map_or(FullType::VOID, FullType::of);
        if text.starts_with("gl_") {
            self.variable_reads += 1;
        }
        self.emit_built_in(name);
        match name {
            sym!("true" | "false") => {
                return Ok(self.scalar_constant(
                    start,
                    Scalar::Bool,
                    (name == sym!("true")).into(),
                ));
            }
            sym!("gl_FragColor" | "gl_FragData" | "gl_PointCoord")
                if self.stage == Stage::Vertex =>
            {
                let text = self.text(name);
                bail!(
                    self.line,
                    "`{text}` is for the fragment shader; are the two shaders swapped?"
                )
            }
            sym!("gl_PointCoord") => self.entry_point.uses_point_coord = true,
            sym!("gl_FragColor") => self.entry_point.uses_frag_color = true,
            sym!("gl_FragData") => self.frag_data_subscript()?,
            _ => {}
        }
        Ok(Expr::new(start, ty))
    }

    /// The `[…]` after `gl_FragData`, which decides how many outputs the stage has.
    fn frag_data_subscript(&mut self) -> ParseResult {
        self.copy_expected(sym!("["))?;
        let len = match self.constant_integer()? {
            Some(index @ 0..=MAX_FRAG_DATA_INDEX) => index as usize + 1,
            _ => builtins::DRAW_BUFFERS,
        };
        self.entry_point.frag_data_len = self.entry_point.frag_data_len.max(len);
        self.copy_expected(sym!("]"))
    }

    /// Emits a built-in variable or function under the name that it has in the translation.
    pub(super) fn emit_built_in(&mut self, name: Symbol) {
        let text = self.interner.text(name);
        let role = if builtins::needs_polyfill(text) { Role::Polyfill } else { Role::Verbatim };
        let symbol = names::alias(text).map_or(name, |alias| self.interner.intern(alias));
        self.emit_as(symbol, role);
    }
}
