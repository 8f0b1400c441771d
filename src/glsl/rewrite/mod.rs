//! One pass over a stage's tokens, which notes its declarations and writes its translation.
//!
//! It follows declarations, statements and scopes. Expressions are only scanned for names, and
//! types are left for the driver to check.

mod declaration;
mod entry;
mod expression;
mod function;
mod linkage;
mod scope;
mod shape;
mod statement;

use self::scope::Scopes;
use super::arena::Texts;
use super::fault::{Fault, Parsed, Place, reject};
use super::interface::Interface;
use super::lexer::{Kind, Token};
use super::preprocess::{Preprocessed, Version};
use super::template::{Piece, Role, Template};
use super::{Stage, Type, limits};

struct Rewriter<'a, 'r> {
    stage: Stage,
    version: Version,
    tokens: &'r [Token<'a>],
    /// The index of the next token, which never passes the end mark.
    next: usize,
    texts: &'r Texts<'a>,
    interface: &'r mut Interface,
    scopes: Scopes<'a>,
    out: Vec<Piece<'a>>,
    /// Bytes of output that do not come straight from a token.
    generated_bytes: usize,
    depth: usize,

    /// What runs before the user's `main`.
    setup: Vec<Piece<'a>>,
    /// How many names have been read whose value is not a constant.
    variable_reads: usize,
    /// Within a constant expression, where a call can only mean a built-in.
    in_constant: bool,
    samplers: Vec<Type>,
    /// The built-ins that the shader overloads, each with the parameter lists that it gives them.
    overloads: Vec<(&'a str, Vec<Vec<Type>>)>,
    /// Fragment outputs with no location yet: their index, and that of a piece to put it in.
    unplaced_outputs: Vec<(usize, usize)>,
    writes_frag_color: bool,
    /// How many elements of `gl_FragData` are in use.
    frag_data_len: usize,
    has_main: bool,
}

pub fn rewrite<'a>(
    input: &Preprocessed<'a>,
    stage: Stage,
    interface: &mut Interface,
    texts: &Texts<'a>,
) -> Parsed<Template> {
    let mut rewriter = Rewriter {
        stage,
        version: input.version,
        tokens: &input.tokens,
        next: 0,
        texts,
        interface,
        scopes: Scopes::default(),
        out: Vec::with_capacity(input.tokens.len() + 32),
        generated_bytes: 0,
        depth: 0,
        setup: Vec::new(),
        variable_reads: 0,
        in_constant: false,
        samplers: Vec::new(),
        overloads: Vec::new(),
        unplaced_outputs: Vec::new(),
        writes_frag_color: false,
        frag_data_len: 0,
        has_main: false,
    };
    while rewriter.peek().kind != Kind::End {
        // GLSL 3.30 has no empty declaration, as in `void f() {};`.
        if !rewriter.skip(";") {
            rewriter.declaration(declaration::Position::Global)?;
        }
    }
    rewriter.finish()?;
    Ok(Template::new(&input.extensions, &rewriter.out, rewriter.samplers))
}

impl<'a> Rewriter<'a, '_> {
    fn peek(&self) -> Token<'a> {
        self.tokens[self.next]
    }

    /// The token `n` after the next one.
    fn ahead(&self, n: usize) -> Token<'a> {
        self.tokens[(self.next + n).min(self.tokens.len() - 1)]
    }

    /// The token taken last.
    fn previous(&self) -> Token<'a> {
        self.tokens[self.next.saturating_sub(1)]
    }

    /// Takes the next token and writes nothing.
    fn take(&mut self) -> Token<'a> {
        let token = self.peek();
        self.next += usize::from(token.kind != Kind::End);
        token
    }

    /// Takes the next token if it is `text`, and writes nothing.
    fn skip(&mut self, text: &str) -> bool {
        let found = self.peek().text == text;
        self.next += usize::from(found);
        found
    }

    /// Copies the next token.
    fn copy(&mut self) {
        let token = self.take();
        self.write(token.text);
    }

    /// Copies the next token if it is `text`.
    fn accept(&mut self, text: &'a str) -> bool {
        let found = self.skip(text);
        if found {
            self.write(text);
        }
        found
    }

    /// Copies the next token, which must be `text`.
    fn expect(&mut self, text: &'a str) -> Parsed {
        if self.accept(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    /// What is missing belongs behind the last token, which may be lines above the next one.
    fn expected(&self, what: &str) -> Box<Fault> {
        let Token { text: previous, place, .. } = self.previous();
        match self.peek().text {
            "" => {
                place.fault(format_args!("expected {what} after `{previous}`, but the shader ends"))
            }
            found => {
                place.fault(format_args!("expected {what} after `{previous}`, found `{found}`"))
            }
        }
    }

    /// Writes on the line of the token taken last.
    fn write_as(&mut self, text: &'a str, role: Role) {
        self.out.push(Piece { text, role, place: self.previous().place });
    }

    fn write(&mut self, text: &'a str) {
        self.write_as(text, Role::Code);
    }

    fn generate(&mut self, text: String, role: Role) -> Parsed {
        self.spend(text.len())?;
        self.write_as(self.texts.keep(text), role);
        Ok(())
    }

    /// Writes pieces once more.
    fn repeat(&mut self, pieces: &[Piece<'a>]) -> Parsed {
        self.spend(pieces.iter().map(|piece| piece.text.len() + 1).sum())?;
        self.out.extend(pieces);
        Ok(())
    }

    fn spend(&mut self, bytes: usize) -> Parsed {
        self.generated_bytes += bytes;
        self.within(self.generated_bytes, limits::EXPANDED_BYTES, "bytes of generated code")
    }

    fn within(&self, count: usize, limit: usize, what: &str) -> Parsed {
        self.previous().place.within(count, limit, what)
    }

    /// Goes one level down, until the caller takes one off `depth`.
    fn descend(&mut self) -> Parsed {
        self.depth += 1;
        self.within(self.depth, limits::NESTING, "brackets or statements within each other")
    }

    /// The next token's text, unless the shader has made a name of it. GLSL ES 1.00 has fewer
    /// keywords than its successors.
    fn keyword(&self) -> &'a str {
        let token = self.peek();
        if token.kind == Kind::Word && self.scopes.get(token.text).is_some() {
            ""
        } else {
            token.text
        }
    }

    /// Takes a name that is being declared.
    fn new_name(&mut self) -> Parsed<Token<'a>> {
        let name = self.peek();
        let is_keyword = matches!(
            name.text,
            "attribute"
                | "const"
                | "uniform"
                | "varying"
                | "in"
                | "out"
                | "inout"
                | "struct"
                | "void"
                | "precision"
                | "if"
                | "else"
                | "for"
                | "while"
                | "do"
                | "break"
                | "continue"
                | "return"
                | "discard"
                | "true"
                | "false"
                | "float"
                | "int"
                | "bool"
                | "lowp"
                | "mediump"
                | "highp"
                | "invariant"
        );
        let is_type = self.version != Version::Es100 && Type::parse(name.text).is_some();
        if name.kind != Kind::Word || is_keyword || is_type {
            return Err(self.expected("a name"));
        }
        if name.text.starts_with("gl_") {
            reject!(
                name.place,
                "`{}` cannot be declared: names that start with `gl_` are reserved",
                name.text
            );
        }
        Ok(self.take())
    }
}

/// A piece that belongs to no line of the user's.
fn generated(text: &str, role: Role) -> Piece<'_> {
    Piece { text, role, place: Place::default() }
}
