//! The parser's state, and its primitives for reading and emitting tokens.

use std::fmt;
use std::ops::Range;

use super::forwarder::OverloadedBuiltIns;
use super::full_type::FullType;
use super::structs::Structs;
use super::symbol_table::{Overload, SymbolTable};
use crate::glsl::diagnostic::{Diagnostic, Line, ParseResult, bail};
use crate::glsl::interface::Interface;
use crate::glsl::interner::{Interner, Symbol, SymbolMap, sym};
use crate::glsl::limits;
use crate::glsl::preprocess::{Language, Preprocessed};
use crate::glsl::stage::Stage;
use crate::glsl::token::{OutputToken, Role, Token};

pub struct Rewriter<'a> {
    pub stage: Stage,
    pub language: Language,
    pub interner: &'a mut Interner,
    pub interface: &'a mut Interface,

    pub tokens: &'a [Token],
    /// The index of the next token. It never passes the last one, [`Symbol::END`].
    pub next: usize,
    /// The line of the token that was read last. Errors and emitted tokens are put on it.
    pub line: Line,
    pub out: Vec<OutputToken>,
    /// Where in `out` the statement that began last starts.
    pub statement_start: usize,
    /// Statements that cannot stand where they arise, such as those that zero a global array. Those
    /// for locals and parameters are emitted soon after, and the rest in the generated `main`.
    pub deferred: Vec<OutputToken>,

    pub symbols: SymbolTable,
    pub structs: Structs,
    /// The overloads of each function.
    pub functions: Vec<Vec<Overload>>,
    pub overloaded_built_ins: OverloadedBuiltIns,
    /// For each name that was called, where it is in the table of built-ins' signatures.
    pub signature_cache: SymbolMap,
    /// That of the function that is being parsed.
    pub return_type: FullType,

    /// The components of every constant that has been folded.
    pub constants: Vec<f64>,
    /// Whether the grammar asks for a constant expression here.
    pub in_constant: bool,
    /// How often the code has read something that is not a constant. An expression that leaves this
    /// as it was is a constant, even if it could not be folded.
    pub variable_reads: usize,
    /// Those in the arguments of the calls that are being parsed.
    pub sampler_indices: Vec<SamplerIndex>,

    pub entry_point: EntryPoint,
    pub counts: Counts,
}

/// An index into an array of samplers that is not a constant.
pub struct SamplerIndex {
    /// The output tokens between the brackets.
    pub tokens: Range<usize>,
    pub array_len: usize,
}

/// What has been found that the generated `main` depends on.
#[derive(Default)]
pub struct EntryPoint {
    pub has_user_main: bool,
    pub uses_frag_color: bool,
    /// How many elements of `gl_FragData` are in use.
    pub frag_data_len: usize,
    pub uses_point_coord: bool,
    pub unassigned_outputs: Vec<UnassignedOutput>,
}

/// A fragment output that was declared without a location.
pub struct UnassignedOutput {
    /// Its index in the interface's outputs.
    pub index: usize,
    /// The empty output token that its `layout(location = N)` will replace.
    pub placeholder: usize,
}

/// What is checked against the [`limits`].
#[derive(Default)]
pub struct Counts {
    /// Bytes of output that do not come straight from a token.
    pub generated_bytes: usize,
    pub nesting: usize,
    /// The longest chain of operators so far in the expression that is being parsed.
    pub operator_chain: usize,
    pub else_if_chain: usize,
}

// The small methods are kept out of line because they have hundreds of callers, and every web page
// that uses the library downloads them all.
impl<'a> Rewriter<'a> {
    pub fn new(
        input: &'a Preprocessed,
        stage: Stage,
        interface: &'a mut Interface,
        interner: &'a mut Interner,
    ) -> Self {
        Self {
            stage,
            language: input.version.language,
            interner,
            interface,
            tokens: &input.tokens,
            next: 0,
            line: Line::NONE,
            out: Vec::new(),
            statement_start: 0,
            deferred: Vec::new(),
            symbols: SymbolTable::default(),
            structs: Structs::default(),
            functions: Vec::new(),
            overloaded_built_ins: OverloadedBuiltIns::default(),
            signature_cache: SymbolMap::default(),
            return_type: FullType::VOID,
            constants: Vec::new(),
            in_constant: false,
            variable_reads: 0,
            sampler_indices: Vec::new(),
            entry_point: EntryPoint::default(),
            counts: Counts::default(),
        }
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        self.interner.text(symbol)
    }

    /// The token `n` after the next one.
    #[inline(never)]
    pub fn lookahead(&self, n: usize) -> &Token {
        &self.tokens[(self.next + n).min(self.tokens.len() - 1)]
    }

    /// The next token.
    pub fn peek(&self) -> Symbol {
        self.lookahead(0).symbol
    }

    /// The token after the next one.
    pub fn peek_second(&self) -> Symbol {
        self.lookahead(1).symbol
    }

    /// The next token, unless the shader has declared it as a name. GLSL ES 1.00 has fewer keywords
    /// than its successors, so a variable may be called `switch` or `flat`.
    pub fn peek_keyword(&self) -> Option<Symbol> {
        let symbol = self.peek();
        self.symbols.get(symbol).is_none().then_some(symbol)
    }

    #[inline(never)]
    pub fn at_word(&self) -> bool {
        self.interner.is_word(self.peek())
    }

    /// Reads the next token, and emits nothing.
    #[inline(never)]
    pub fn take(&mut self) -> Symbol {
        let &Token { symbol, line, .. } = self.lookahead(0);
        if symbol != Symbol::END {
            self.next += 1;
            self.line = line;
        }
        symbol
    }

    /// Reads the next token if it is `symbol`, and emits nothing.
    #[inline(never)]
    pub fn skip_if(&mut self, symbol: Symbol) -> bool {
        let is_next = self.peek() == symbol;
        if is_next {
            self.take();
        }
        is_next
    }

    /// Reads the next token, which must be `symbol`, and emits nothing.
    #[inline(never)]
    pub fn skip_expected(&mut self, symbol: Symbol) -> ParseResult {
        if self.skip_if(symbol) {
            return Ok(());
        }
        let mut error = self.expected(&format!("`{}`", self.text(symbol)));
        // A missing `;` or `)` belongs after the last token, which may be lines above the next one.
        error.line = self.line;
        Err(error)
    }

    /// Reads the next token and emits it.
    #[inline(never)]
    pub fn copy(&mut self) {
        let symbol = self.take();
        self.emit(symbol);
    }

    /// Reads the next token and emits it, if it is `symbol`.
    #[inline(never)]
    pub fn copy_if(&mut self, symbol: Symbol) -> bool {
        let is_next = self.peek() == symbol;
        if is_next {
            self.copy();
        }
        is_next
    }

    /// Reads the next token, which must be `symbol`, and emits it.
    #[inline(never)]
    pub fn copy_expected(&mut self, symbol: Symbol) -> ParseResult {
        self.skip_expected(symbol)?;
        self.emit(symbol);
        Ok(())
    }

    /// Reads a name that is being declared, and emits nothing.
    pub fn take_new_name(&mut self) -> ParseResult<Symbol> {
        let name = self.peek();
        let is_keyword = matches!(
            name,
            sym!("attribute" | "const" | "uniform" | "varying" | "in" | "out" | "inout" | "struct")
                | sym!("void" | "precision" | "lowp" | "mediump" | "highp" | "invariant")
                | sym!("if" | "else" | "for" | "while" | "do" | "break" | "continue" | "return")
                | sym!("discard" | "true" | "false" | "float" | "int" | "bool")
        );
        // GLSL ES 1.00 lacks types such as `uint`, so there they may be names.
        let is_type = self.language != Language::Es100 && self.interner.basic_type(name).is_some();
        if !self.at_word() || is_keyword || is_type {
            return Err(self.expected("a name"));
        }
        self.take();
        if self.text(name).starts_with("gl_") {
            bail!(self.line, "names that start with `gl_` cannot be declared");
        }
        Ok(name)
    }

    /// Reads a name that is being declared, and emits it.
    pub fn copy_new_name(&mut self) -> ParseResult<Symbol> {
        let name = self.take_new_name()?;
        self.emit_name(name);
        Ok(name)
    }

    /// The error for a next token that is not `what` the grammar asks for.
    #[inline(never)]
    pub fn expected(&self, what: &str) -> Box<Diagnostic> {
        let found = self.lookahead(0);
        match found.symbol {
            Symbol::END => self.line.error(format_args!("expected {what}, but the shader ends")),
            symbol => {
                found.line.error(format_args!("expected {what} before `{}`", self.text(symbol)))
            }
        }
    }

    #[inline(never)]
    pub fn emit_as(&mut self, symbol: Symbol, role: Role) {
        self.out.push(OutputToken { symbol, role, line: self.line });
    }

    pub fn emit(&mut self, symbol: Symbol) {
        self.emit_as(symbol, Role::Verbatim);
    }

    /// Emits a name that the shader declares.
    pub fn emit_name(&mut self, name: Symbol) {
        self.emit_as(name, Role::Name);
    }

    /// Emits generated code as one token.
    #[inline(never)]
    pub fn emit_code(&mut self, code: fmt::Arguments) -> ParseResult {
        let symbol = self.interner.intern_fmt(code);
        self.emit(symbol);
        self.count_generated(self.text(symbol).len())
    }

    /// Emits a further copy of some output tokens.
    pub fn emit_again(&mut self, tokens: &[OutputToken]) -> ParseResult {
        for &token in tokens {
            self.count_generated(self.text(token.symbol).len() + 1)?;
            self.out.push(token);
        }
        Ok(())
    }

    /// Moves the output tokens from `start` on to the end of `deferred`.
    pub fn defer_from(&mut self, start: usize) {
        self.deferred.extend_from_slice(&self.out[start..]);
        self.out.truncate(start);
    }

    /// Emits the tokens in `deferred` from `start` on.
    #[inline(never)]
    pub fn emit_deferred(&mut self, start: usize) {
        self.out.extend_from_slice(&self.deferred[start..]);
    }

    /// Counts generated code against its limit.
    #[inline(never)]
    pub fn count_generated(&mut self, bytes: usize) -> ParseResult {
        self.counts.generated_bytes += bytes;
        let total = self.counts.generated_bytes;
        self.line.check_limit(total, limits::EXPANDED_BYTES, "bytes of generated code")
    }

    /// Every rule that can recurse calls this first, so that no shader overflows the stack.
    #[inline(never)]
    pub fn enter_nested(&mut self) -> ParseResult {
        self.counts.nesting += 1;
        let what = "brackets or statements within each other";
        self.line.check_limit(self.counts.nesting, limits::NESTING, what)
    }

    pub fn leave_nested(&mut self) {
        self.counts.nesting -= 1;
    }
}
