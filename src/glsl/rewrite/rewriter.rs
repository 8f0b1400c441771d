//! The state of the pass, and its means to read tokens and write pieces.

use std::fmt;
use std::ops::Range;

use super::scope::{Overload, Scopes};
use super::shape::{Shape, Struct};
use crate::glsl::fault::{Fault, Parsed, Place, reject};
use crate::glsl::interface::Interface;
use crate::glsl::interner::{Atom, AtomMap, Interner, Kind, t};
use crate::glsl::lexer::Token;
use crate::glsl::piece::{Piece, Role};
use crate::glsl::preprocess::Version;
use crate::glsl::{Stage, limits};

pub struct Rewriter<'a> {
    pub stage: Stage,
    pub version: Version,
    pub interner: &'a mut Interner,
    pub interface: &'a mut Interface,
    pub tokens: &'a [Token],
    /// The index of the next token, which never passes the end mark.
    pub next: usize,
    /// That of the token taken last, where output and faults go.
    pub place: Place,
    pub out: Vec<Piece>,
    pub seen: Seen,
}

/// What has been learnt of the stage so far.
#[derive(Default)]
pub struct Seen {
    pub scopes: Scopes,
    pub structs: Vec<Struct>,
    /// The overloads of each function.
    pub functions: Vec<Vec<Overload>>,
    /// Which family of built-ins each name that was called is in, to search for it only once.
    pub families: AtomMap,
    /// What the function that is being read returns.
    pub result: Shape,
    /// The components of every value that has been worked out.
    pub constants: Vec<f64>,
    /// Those in the arguments of the calls that are being read.
    pub sampler_indices: Vec<SamplerIndex>,
    /// What runs before the user's `main`.
    pub setup: Vec<Piece>,
    /// The first piece of the statement that began last.
    pub statement: usize,
    /// How many names have been read whose value is not a constant.
    pub variable_reads: usize,
    /// Within a constant expression, where a built-in function's name cannot mean an overload.
    pub in_constant: bool,
    /// The built-in functions that the shader overloads.
    pub overloaded: Vec<Atom>,
    /// Those names, and each overload as `name(vec2,float,`.
    pub overloads: AtomMap,
    /// Fragment outputs with no location yet: their index, and that of a piece to put it in.
    pub unplaced_outputs: Vec<(usize, usize)>,
    pub writes_frag_color: bool,
    /// How many elements of `gl_FragData` are in use.
    pub frag_data_len: usize,
    pub reads_point_coord: bool,
    pub has_main: bool,

    /// Bytes of output that do not come straight from a token.
    pub generated_bytes: usize,
    pub depth: usize,
    /// The longest chain of operators within the expression that is being read.
    pub operators: usize,
    pub else_ifs: usize,
}

/// An index into an array of samplers that is not a constant.
pub struct SamplerIndex {
    /// The pieces between the brackets.
    pub pieces: Range<usize>,
    pub len: usize,
}

// The small methods are kept out of line because they have hundreds of callers, and every page
// that uses the library downloads them all.
impl Rewriter<'_> {
    pub fn peek(&self) -> Atom {
        self.ahead(0).atom
    }

    /// The token `n` after the next one.
    #[inline(never)]
    pub fn ahead(&self, n: usize) -> &Token {
        &self.tokens[(self.next + n).min(self.tokens.len() - 1)]
    }

    pub fn at_word(&self) -> bool {
        self.interner.kind(self.peek()) == Kind::Word
    }

    pub fn text(&self, atom: Atom) -> &str {
        self.interner.text(atom)
    }

    /// Takes the next token and writes nothing.
    #[inline(never)]
    pub fn take(&mut self) -> Atom {
        let &Token { atom, place, .. } = self.ahead(0);
        if atom != t!("") {
            (self.next, self.place) = (self.next + 1, place);
        }
        atom
    }

    /// Takes the next token if it is `atom`, and writes nothing.
    #[inline(never)]
    pub fn skip(&mut self, atom: Atom) -> bool {
        self.peek() == atom && self.take() == atom
    }

    /// Copies the next token.
    #[inline(never)]
    pub fn copy(&mut self) {
        let atom = self.take();
        self.write(atom);
    }

    /// Copies the next token if it is `atom`.
    #[inline(never)]
    pub fn accept(&mut self, atom: Atom) -> bool {
        let found = self.peek() == atom;
        if found {
            self.copy();
        }
        found
    }

    /// Copies the next token, which must be `atom`.
    #[inline(never)]
    pub fn expect(&mut self, atom: Atom) -> Parsed {
        if self.accept(atom) {
            return Ok(());
        }
        // Punctuation is missed behind the last token, which may be lines above the next one.
        let mut fault = self.expected(&format!("`{}`", self.text(atom)));
        fault.place = self.place;
        Err(fault)
    }

    /// A fault at the next token, which is not `what` it should be.
    #[inline(never)]
    pub fn expected(&self, what: &str) -> Box<Fault> {
        let &Token { atom, place, .. } = self.ahead(0);
        match self.text(atom) {
            "" => self.place.fault(format_args!("expected {what}, but the shader ends")),
            found => place.fault(format_args!("expected {what} before `{found}`")),
        }
    }

    #[inline(never)]
    pub fn write_as(&mut self, atom: Atom, role: Role) {
        self.out.push(Piece { atom, role, place: self.place });
    }

    pub fn write(&mut self, atom: Atom) {
        self.write_as(atom, Role::Code);
    }

    /// Writes code of our own.
    #[inline(never)]
    pub fn generate(&mut self, code: fmt::Arguments) -> Parsed {
        let code = fmt::format(code);
        let atom = self.interner.intern(&code);
        self.write(atom);
        self.spend(code.len())
    }

    /// Writes pieces once more.
    pub fn repeat(&mut self, pieces: &[Piece]) -> Parsed {
        for &piece in pieces {
            self.spend(self.text(piece.atom).len() + 1)?;
            self.out.push(piece);
        }
        Ok(())
    }

    #[inline(never)]
    pub fn spend(&mut self, bytes: usize) -> Parsed {
        self.seen.generated_bytes += bytes;
        let total = self.seen.generated_bytes;
        self.place.within(total, limits::EXPANDED_BYTES, "bytes of generated code")
    }

    /// Goes one level down, until the caller takes one off `depth`.
    #[inline(never)]
    pub fn descend(&mut self) -> Parsed {
        self.seen.depth += 1;
        let what = "brackets or statements within each other";
        self.place.within(self.seen.depth, limits::NESTING, what)
    }

    /// The next token, unless the shader has made a name of it. GLSL ES 1.00 has fewer keywords
    /// than its successors.
    pub fn keyword(&self) -> Option<Atom> {
        Some(self.peek()).filter(|&atom| self.seen.scopes.get(atom).is_none())
    }

    /// Takes a name that is being declared.
    pub fn new_name(&mut self) -> Parsed<Atom> {
        let name = self.peek();
        let is_keyword = matches!(
            name,
            t!("attribute" | "const" | "uniform" | "varying" | "in" | "out" | "inout" | "struct")
                | t!("void" | "precision" | "lowp" | "mediump" | "highp" | "invariant")
                | t!("if" | "else" | "for" | "while" | "do" | "break" | "continue" | "return")
                | t!("discard" | "true" | "false" | "float" | "int" | "bool")
        );
        let is_type = self.version != Version::Es100 && self.interner.ty(name).is_some();
        if !self.at_word() || is_keyword || is_type {
            return Err(self.expected("a name"));
        }
        self.take();
        if self.text(name).starts_with("gl_") {
            reject!(self.place, "names that start with `gl_` cannot be declared");
        }
        Ok(name)
    }

    /// Takes and writes a name that is being declared.
    pub fn declared_name(&mut self) -> Parsed<Atom> {
        let name = self.new_name()?;
        self.write_as(name, Role::Name);
        Ok(name)
    }
}
