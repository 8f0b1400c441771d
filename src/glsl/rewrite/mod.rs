//! One pass over a stage's tokens, which notes its declarations and writes its translation.
//!
//! It follows declarations, statements, scopes and the types of expressions, so that it can spell
//! out implicit conversions. A type that is wrong is left for the driver to report.

mod call;
mod constructor;
mod declaration;
mod entry;
mod expression;
mod function;
mod linkage;
mod operand;
mod qualifier;
mod scope;
mod shape;
mod statement;
mod value;

use std::fmt;

use self::call::{Overload, SamplerIndex};
use self::scope::Scopes;
use self::shape::{Shape, Struct};
use super::atoms::{Atom, AtomMap, Atoms, Kind, t};
use super::fault::{Fault, Parsed, Place, reject};
use super::interface::Interface;
use super::lexer::Token;
use super::output::{Piece, Role};
use super::preprocess::{Preprocessed, Version};
use super::{Stage, limits};

struct Rewriter<'a> {
    stage: Stage,
    version: Version,
    atoms: &'a mut Atoms,
    interface: &'a mut Interface,
    tokens: &'a [Token],
    /// The index of the next token, which never passes the end mark.
    next: usize,
    /// That of the token taken last, where output and faults go.
    place: Place,
    out: Vec<Piece>,
    seen: Seen,
}

/// What has been learnt of the stage so far.
#[derive(Default)]
struct Seen {
    scopes: Scopes,
    structs: Vec<Struct>,
    /// The overloads of each function.
    functions: Vec<Vec<Overload>>,
    /// What the function that is being read returns.
    result: Shape,
    /// The components of every value that has been worked out.
    constants: Vec<f64>,
    /// Those in the arguments of the calls that are being read.
    sampler_indices: Vec<SamplerIndex>,
    /// What runs before the user's `main`.
    setup: Vec<Piece>,
    /// The first piece of the statement that began last.
    statement: usize,
    /// How many names have been read whose value is not a constant.
    variable_reads: usize,
    /// Within a constant expression, where a built-in function's name cannot mean an overload.
    in_constant: bool,
    /// The built-in functions that the shader overloads.
    overloaded: Vec<Atom>,
    /// Those names, and each overload as `name(vec2,float,`.
    overloads: AtomMap,
    /// Fragment outputs with no location yet: their index, and that of a piece to put it in.
    unplaced_outputs: Vec<(usize, usize)>,
    writes_frag_color: bool,
    /// How many elements of `gl_FragData` are in use.
    frag_data_len: usize,
    reads_point_coord: bool,
    has_main: bool,

    /// Bytes of output that do not come straight from a token.
    generated_bytes: usize,
    depth: usize,
    /// The longest chain of operators within the expression that is being read.
    operators: usize,
    else_ifs: usize,
}

pub fn rewrite(
    input: &Preprocessed,
    stage: Stage,
    interface: &mut Interface,
    atoms: &mut Atoms,
) -> Parsed<Vec<Piece>> {
    let mut rewriter = Rewriter {
        stage,
        version: input.version,
        atoms,
        interface,
        tokens: &input.tokens,
        next: 0,
        place: Place::default(),
        out: Vec::new(),
        seen: Seen::default(),
    };
    rewriter.shader(&input.extensions)?;
    Ok(rewriter.out)
}

// The small methods are kept out of line because they have hundreds of callers, and every page
// that uses the library downloads them all.
impl Rewriter<'_> {
    fn peek(&self) -> Atom {
        self.ahead(0).atom
    }

    /// The token `n` after the next one.
    #[inline(never)]
    fn ahead(&self, n: usize) -> &Token {
        &self.tokens[(self.next + n).min(self.tokens.len() - 1)]
    }

    fn at_word(&self) -> bool {
        self.atoms.kind(self.peek()) == Kind::Word
    }

    fn text(&self, atom: Atom) -> &str {
        self.atoms.text(atom)
    }

    /// Takes the next token and writes nothing.
    #[inline(never)]
    fn take(&mut self) -> Atom {
        let &Token { atom, place, .. } = self.ahead(0);
        if atom != t!("") {
            (self.next, self.place) = (self.next + 1, place);
        }
        atom
    }

    /// Takes the next token if it is `atom`, and writes nothing.
    #[inline(never)]
    fn skip(&mut self, atom: Atom) -> bool {
        self.peek() == atom && self.take() == atom
    }

    /// Copies the next token.
    #[inline(never)]
    fn copy(&mut self) {
        let atom = self.take();
        self.write(atom);
    }

    /// Copies the next token if it is `atom`.
    #[inline(never)]
    fn accept(&mut self, atom: Atom) -> bool {
        let found = self.peek() == atom;
        if found {
            self.copy();
        }
        found
    }

    /// Copies the next token, which must be `atom`.
    #[inline(never)]
    fn expect(&mut self, atom: Atom) -> Parsed {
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
    fn expected(&self, what: &str) -> Box<Fault> {
        let &Token { atom, place, .. } = self.ahead(0);
        match self.text(atom) {
            "" => self.place.fault(format_args!("expected {what}, but the shader ends")),
            found => place.fault(format_args!("expected {what} before `{found}`")),
        }
    }

    #[inline(never)]
    fn write_as(&mut self, atom: Atom, role: Role) {
        self.out.push(Piece { atom, role, place: self.place });
    }

    fn write(&mut self, atom: Atom) {
        self.write_as(atom, Role::Code);
    }

    /// Writes code of our own.
    #[inline(never)]
    fn generate(&mut self, code: fmt::Arguments) -> Parsed {
        let code = fmt::format(code);
        let atom = self.atoms.intern(&code);
        self.write(atom);
        self.spend(code.len())
    }

    /// Writes pieces once more.
    fn repeat(&mut self, pieces: &[Piece]) -> Parsed {
        for &piece in pieces {
            self.spend(self.text(piece.atom).len() + 1)?;
            self.out.push(piece);
        }
        Ok(())
    }

    #[inline(never)]
    fn spend(&mut self, bytes: usize) -> Parsed {
        self.seen.generated_bytes += bytes;
        let total = self.seen.generated_bytes;
        self.place.within(total, limits::EXPANDED_BYTES, "bytes of generated code")
    }

    /// Goes one level down, until the caller takes one off `depth`.
    #[inline(never)]
    fn descend(&mut self) -> Parsed {
        self.seen.depth += 1;
        let what = "brackets or statements within each other";
        self.place.within(self.seen.depth, limits::NESTING, what)
    }

    /// The next token, unless the shader has made a name of it. GLSL ES 1.00 has fewer keywords
    /// than its successors.
    fn keyword(&self) -> Option<Atom> {
        Some(self.peek()).filter(|&atom| self.seen.scopes.get(atom).is_none())
    }

    /// Takes a name that is being declared.
    fn new_name(&mut self) -> Parsed<Atom> {
        let name = self.peek();
        let is_keyword = matches!(
            name,
            t!("attribute" | "const" | "uniform" | "varying" | "in" | "out" | "inout" | "struct")
                | t!("void" | "precision" | "lowp" | "mediump" | "highp" | "invariant")
                | t!("if" | "else" | "for" | "while" | "do" | "break" | "continue" | "return")
                | t!("discard" | "true" | "false" | "float" | "int" | "bool")
        );
        let is_type = self.version != Version::Es100 && self.atoms.ty(name).is_some();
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
    fn declared_name(&mut self) -> Parsed<Atom> {
        let name = self.new_name()?;
        self.write_as(name, Role::Name);
        Ok(name)
    }
}
