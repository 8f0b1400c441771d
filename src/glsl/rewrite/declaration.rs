//! Declarations: which kind one is, and those of variables.

use super::expr::Expr;
use super::full_type::{ArraySize, FullType};
use super::qualifier::Storage;
use super::rewriter::Rewriter;
use super::symbol_table::NameKind;
use crate::glsl::diagnostic::{ParseResult, bail};
use crate::glsl::interner::{Symbol, sym};
use crate::glsl::preprocess::Language;
use crate::glsl::token::Token;

/// Where a declaration stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Position {
    Global,
    /// In braces, where more statements can follow it.
    InBlock,
    /// At the start of a `for`, or as the whole body of an `if` or a loop.
    Alone,
}

/// What the variables of one declaration share.
struct Common {
    base_type: FullType,
    storage: Storage,
    position: Position,
    /// Whether the type was written as `float[]`, with no size.
    is_unsized_array: bool,
}

impl Rewriter<'_> {
    /// Whether the next statement is a declaration. The caller has ruled out keywords like
    /// `return`.
    pub(super) fn at_declaration(&self) -> bool {
        let (first, second) = (self.lookahead(0), self.lookahead(1));
        let is_keyword = matches!(
            first.symbol,
            sym!("const" | "lowp" | "mediump" | "highp" | "precision" | "struct")
        );
        let is_type = match self.symbols.kind(first.symbol) {
            Some(kind) => matches!(kind, NameKind::Struct),
            None => self.interner.basic_type(first.symbol).is_some(),
        };
        let is_constructor = second.symbol == sym!("(");
        // This catches a misspelt type. Two words on different lines more likely lack a `;`.
        let is_two_words =
            self.at_word() && self.interner.is_word(second.symbol) && second.line == first.line;
        is_keyword || (is_type && !is_constructor) || is_two_words
    }

    pub(super) fn declaration(&mut self, position: Position) -> ParseResult {
        let first = *self.lookahead(0);
        let is_invariant_statement = first.symbol == sym!("invariant")
            && matches!(self.lookahead(2).symbol, sym!(";" | ","));
        if first.symbol == sym!("precision") || is_invariant_statement {
            return self.skip_precision_or_invariant(position);
        }

        let start = self.out.len();
        let qualifiers = self.qualifiers()?;
        let storage = qualifiers.storage;
        if !matches!(storage, Storage::None | Storage::Const) {
            self.check_interface_declaration(first, position)?;
            // Qualifiers alone set a default, as in `layout(std140) uniform;`.
            if self.copy_if(sym!(";")) {
                return Ok(());
            }
            let is_block = self.peek_second() == sym!("{") && self.peek() != sym!("struct");
            match storage {
                Storage::Uniform if is_block => return self.uniform_block(),
                Storage::Uniform => {}
                _ if is_block => return self.input_or_output_block(start, storage),
                _ => return self.inputs_or_outputs(start, qualifiers, None),
            }
        }

        let type_start = self.out.len();
        let base_type = self.type_specifier()?;
        if position == Position::Global && self.peek_second() == sym!("(") {
            return self.function(base_type);
        }
        let has_runtime_initializer = self.variables(base_type, storage, position)?;
        if storage == Storage::Const && has_runtime_initializer {
            // From GLSL 4.20 on, `const` can merely mean read-only. That `const` is removed.
            self.out[type_start - 1].symbol = Symbol::EMPTY;
        }
        Ok(())
    }

    /// Fails if a uniform, an input or an output that starts with `first` cannot be declared here.
    fn check_interface_declaration(&self, first: Token, position: Position) -> ParseResult {
        if position != Position::Global {
            bail!(first.line, "this belongs outside any function; is a `}}` missing above?");
        }
        let needs_es300 = matches!(first.symbol, sym!("in" | "out" | "layout" | "flat"));
        if needs_es300 && self.language == Language::Es100 {
            let word = self.text(first.symbol);
            bail!(first.line, "`{word}` needs `#version 300 es` as the shader's first line");
        }
        Ok(())
    }

    /// Drops `precision lowp float;`, since everything is `highp`. Drops `invariant a, b;` too:
    /// GLSL 3.30 wants both stages to agree on a varying's invariance, and GLSL ES 3.00 forbids it.
    fn skip_precision_or_invariant(&mut self, position: Position) -> ParseResult {
        let keyword = self.take();
        if keyword == sym!("precision") {
            if !matches!(self.peek(), sym!("lowp" | "mediump" | "highp")) {
                return Err(self.expected("`lowp`, `mediump` or `highp`"));
            }
            self.take();
        }
        while self.at_word() {
            self.take();
            if !self.skip_if(sym!(",")) {
                break;
            }
        }
        self.skip_expected(sym!(";"))?;
        // In a function an empty statement stays, in case this was the body of an `if`.
        if position != Position::Global {
            self.emit(sym!(";"));
        }
        Ok(())
    }

    /// The variables after a type, up to the semicolon. Returns whether any has an initialiser that
    /// is not a constant expression.
    fn variables(
        &mut self,
        base_type: FullType,
        storage: Storage,
        position: Position,
    ) -> ParseResult<bool> {
        let outer_deferred = self.deferred.len();
        // After `struct S { … }` with no `;`, the next declaration is not a variable of `S`.
        let follows_struct = self.tokens[self.next - 1].symbol == sym!("}");
        let lacks_semicolon = follows_struct && self.at_declaration();

        // In `float[] a = …, b = …` each variable has its own size, so the `[]` moves behind each.
        let is_unsized_array = matches!(self.out[..], [.., open, _] if open.symbol == sym!("["));
        if is_unsized_array {
            self.out.truncate(self.out.len() - 2);
        }
        let common = Common { base_type, storage, position, is_unsized_array };

        // The grammar lets the first name be left out, as in `struct S { … }, s;`.
        self.skip_if(sym!(","));
        let mut has_runtime_initializer = false;
        let mut has_more = self.peek() != sym!(";") && !lacks_semicolon;
        while has_more {
            has_runtime_initializer |= self.declarator(&common)?;
            has_more = self.copy_if(sym!(","));
        }
        self.copy_expected(sym!(";"))?;

        // Structs and arrays are zeroed by statements. Those for a global wait for `main`.
        if position == Position::InBlock {
            self.emit_deferred(outer_deferred);
        }
        if position != Position::Global {
            self.deferred.truncate(outer_deferred);
        }
        Ok(has_runtime_initializer)
    }

    /// One variable with its initialiser. Returns whether that is not a constant expression.
    fn declarator(&mut self, common: &Common) -> ParseResult<bool> {
        let name = self.copy_new_name()?;
        let mut ty = self.array_specifier(common.base_type)?;
        if common.is_unsized_array {
            self.emit(sym!("["));
            self.emit(sym!("]"));
        }
        let equals_sign = self.out.len();
        let reads_before = self.variable_reads;

        let mut initializer = None;
        let mut constant = None;
        let mut is_runtime = false;
        if self.copy_if(sym!("=")) {
            self.in_constant = common.storage != Storage::None;
            let expr = self.initializer(ty)?;
            self.in_constant = false;
            self.infer_array_size(&mut ty, expr, equals_sign);
            initializer = Some(expr);
            constant = expr.constant.filter(|_| expr.ty == ty);
            is_runtime = constant.is_none() && self.variable_reads > reads_before;
        } else if common.storage == Storage::None {
            self.zero_initialize(name, ty)?;
        }

        if common.storage == Storage::Uniform {
            // GLSL ES has no initialisers for uniforms, so the library sets the value instead.
            self.out.truncate(equals_sign);
            self.declare_uniform(name, ty, initializer)?;
            return Ok(is_runtime);
        }
        if common.position == Position::Global && is_runtime {
            // Browsers let GLSL ES 1.00 initialise a global from a uniform or a call, which
            // GLSL ES 3.00 forbids.
            self.defer_initializer(name, equals_sign);
        }
        let is_constant = common.storage == Storage::Const && !is_runtime;
        let kind = if is_constant { NameKind::Constant(constant) } else { NameKind::Variable };
        self.symbols.declare(name, kind, ty);
        Ok(is_runtime)
    }

    /// Gives `float a[] = …` the size of its initialiser, which follows the token `equals_sign`.
    fn infer_array_size(&mut self, ty: &mut FullType, initializer: Expr, equals_sign: usize) {
        let (ArraySize::Unknown, ArraySize::Known(len)) = (ty.array, initializer.ty.array) else {
            return;
        };
        ty.array = ArraySize::Known(len);
        // The declaration may yet lose its initialiser, and then needs the size in its brackets.
        if let [.., open, close] = &mut self.out[..equals_sign]
            && open.symbol == sym!("[")
            && close.symbol == sym!("]")
        {
            close.symbol = self.interner.intern_fmt(format_args!("{len}]"));
        }
    }

    /// Turns the `= value` that was emitted from `equals_sign` into a deferred `name = value;`.
    fn defer_initializer(&mut self, name: Symbol, equals_sign: usize) {
        self.emit_name(name);
        self.defer_from(self.out.len() - 1);
        self.emit(sym!(";"));
        self.defer_from(equals_sign);
    }
}
