//! A one-pass, recursive-descent parser that emits the translation as it reads.
//!
//! There is no syntax tree. Most tokens are copied straight to the output, and a rule that has to
//! change something edits the tokens that were just emitted. The parser tracks scopes and the types
//! of expressions so that it can make implicit conversions explicit, but it does not check types:
//! an expression of a wrong or unknown type is passed on for the driver to judge.
//!
//! `rewriter` holds the state, and most other files add grammar rules to it. A rule's method is
//! named after what it parses. Reading can start at `Rewriter::translation_unit` below.

mod call;
mod constructor;
mod declaration;
mod entry_point;
mod expr;
mod forwarder;
mod full_type;
mod function;
mod input_output;
mod operand;
mod operator;
mod qualifier;
mod rewriter;
mod sampler_index;
mod statement;
mod structs;
mod symbol_table;
mod type_specifier;
mod uniform;
mod zero;

use self::declaration::Position;
use self::rewriter::Rewriter;
use super::diagnostic::{Line, ParseResult};
use super::interface::Interface;
use super::interner::{Interner, Symbol, sym};
use super::preprocess::Preprocessed;
use super::stage::Stage;
use super::token::{OutputToken, Role, Token};

/// Translates one stage, and adds what it declares to `interface`.
pub fn rewrite(
    input: &Preprocessed,
    stage: Stage,
    interface: &mut Interface,
    interner: &mut Interner,
) -> ParseResult<Vec<OutputToken>> {
    let mut rewriter = Rewriter::new(input, stage, interface, interner);
    rewriter.translation_unit(&input.extensions)?;
    Ok(rewriter.out)
}

impl Rewriter<'_> {
    fn translation_unit(&mut self, extensions: &[Token]) -> ParseResult {
        for extension in extensions {
            self.line = extension.line;
            self.emit_as(extension.symbol, Role::Directive);
        }
        self.line = Line::NONE;
        self.emit(sym!("@prelude"));
        // Some generated declarations must come first, but are known only at the end.
        let placeholder = self.out.len();
        self.emit(Symbol::EMPTY);

        while self.peek() != Symbol::END {
            // GLSL 3.30 has no empty declaration, as in `void f() {};`.
            if !self.skip_if(sym!(";")) {
                self.declaration(Position::Global)?;
            }
        }

        self.line = Line::NONE;
        let mut declarations = self.overloaded_built_ins.forwarders(self.interner);
        self.emit_entry_point(&mut declarations)?;
        self.out[placeholder].symbol = self.interner.intern(&declarations);
        Ok(())
    }
}
