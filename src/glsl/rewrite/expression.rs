//! Expressions: brackets are matched and names resolved. The rest is copied.

use std::ops::Range;

use super::Rewriter;
use super::scope::Meaning;
use super::shape::{Len, Shape};
use crate::glsl::atoms::{Atom, Kind, t};
use crate::glsl::constant::{self, Value};
use crate::glsl::fault::{Parsed, reject};
use crate::glsl::output::{Piece, Role};
use crate::glsl::{Stage, builtins, limits, names};

/// No device has more samplers.
const MAX_SAMPLERS: usize = 32;

/// What comes before a condition, after it, and before the next one.
const TERNARY: [&str; 3] = ["", "?", ":"];
const IF_ELSE: [&str; 3] = ["if", "", "; else"];

/// An index into an array of samplers that is not a constant.
struct SamplerIndex {
    /// The pieces between the brackets.
    pieces: Range<usize>,
    len: usize,
}

impl Rewriter<'_> {
    /// Expressions with commas between them, or none, and then `end`.
    pub(super) fn expression_until(&mut self, end: Atom) -> Parsed {
        self.list(end, &mut Vec::new())
    }

    /// One expression, up to a comma or to whatever cannot continue it.
    pub(super) fn operands(&mut self) -> Parsed {
        self.scan(&mut Vec::new())
    }

    fn list(&mut self, end: Atom, indices: &mut Vec<SamplerIndex>) -> Parsed {
        let mut more = self.peek() != end;
        while more {
            self.scan(indices)?;
            more = self.accept(t!(","));
        }
        self.expect(end)
    }

    fn scan(&mut self, indices: &mut Vec<SamplerIndex>) -> Parsed {
        self.descend()?;
        let (beside, mut own) = (std::mem::take(&mut self.seen.operators), 0);
        loop {
            let mut applied = 0;
            while let t!("+" | "-" | "!" | "~" | "++" | "--") = self.peek() {
                self.copy();
                applied += 1;
            }
            // The first on each operand is free, or `-v.x + -v.y + …` would count three times.
            own += (applied + self.operand(indices)?).saturating_sub(1);
            let chain = self.seen.operators + own;
            self.place.within(chain, limits::CHAIN, "operators in one expression")?;
            match self.peek() {
                t!("?") => {
                    self.copy();
                    self.expression_until(t!(":"))?;
                }
                t!(")" | "]" | "{" | "}" | "," | ";" | ":") => break,
                next if self.atoms.kind(next) == Kind::Symbol => self.copy(),
                _ => break,
            }
            own += 1;
        }
        self.seen.operators = beside.max(self.seen.operators + own);
        self.seen.depth -= 1;
        Ok(())
    }

    /// A number, a name or a bracket. Returns how many calls, indices and members follow it.
    fn operand(&mut self, indices: &mut Vec<SamplerIndex>) -> Parsed<usize> {
        let (start, earlier) = (self.out.len(), indices.len());
        let mut shape = Shape::VOID;
        match self.atoms.kind(self.peek()) {
            Kind::Word => self.name(&mut shape)?,
            Kind::Number => self.copy(),
            _ if self.accept(t!("(")) => self.expression_until(t!(")"))?,
            _ => return Err(self.expected("a value")),
        }
        let mut applied = 0;
        loop {
            if self.accept(t!("(")) {
                let mut arguments = Vec::new();
                self.list(t!(")"), &mut arguments)?;
                if !arguments.is_empty() {
                    let mut call = self.out.split_off(start);
                    // WebGL2 has no `?:` for a call that returns nothing.
                    let is_statement = start == self.seen.statement && self.peek() == t!(";");
                    let glue = if is_statement { &IF_ELSE } else { &TERNARY };
                    self.write(if is_statement { t!("") } else { t!("(") });
                    self.choose_sampler(&mut call, start, &arguments, glue)?;
                    self.write(if is_statement { t!("") } else { t!(")") });
                }
                shape = Shape::VOID;
            } else if self.accept(t!("[")) {
                let (first, reads) = (self.out.len(), self.seen.variable_reads);
                self.expression_until(t!("]"))?;
                if let Len::Array(len @ ..=MAX_SAMPLERS) = shape.len
                    && self.seen.variable_reads > reads
                {
                    indices.push(SamplerIndex { pieces: first..self.out.len() - 1, len });
                }
                shape.len = Len::Single;
            } else if self.accept(t!(".")) {
                let name = self.member_name()?;
                self.write_as(name, if self.peek() == t!("(") { Role::Code } else { Role::Name });
                shape = self.member(shape, name).map_or(Shape::VOID, |member| member.shape);
            } else if !self.accept(t!("++")) && !self.accept(t!("--")) {
                break;
            }
            applied += 1;
        }
        if !self.has_sampler(shape) {
            indices.truncate(earlier);
        }
        Ok(applied)
    }

    fn member_name(&mut self) -> Parsed<Atom> {
        if self.at_word() { Ok(self.take()) } else { Err(self.expected("a name")) }
    }

    /// GLSL ES 1.00 lets a loop index an array of samplers, and its successors do not. So the
    /// `call`, which was written from piece `start`, is repeated with each index.
    fn choose_sampler(
        &mut self,
        call: &mut [Piece],
        start: usize,
        indices: &[SamplerIndex],
        glue @ [before, after, between]: &[&str; 3],
    ) -> Parsed {
        let Some((SamplerIndex { pieces, len }, others)) = indices.split_first() else {
            return self.repeat(call);
        };
        self.descend()?;
        let pieces = pieces.start - start..pieces.end - start;
        let index = call[pieces.clone()].to_vec();
        for value in 0..*len {
            let is_last = value + 1 == *len;
            if !is_last {
                self.generate(format_args!("{before} ({value} == int("))?;
                self.repeat(&index)?;
                self.generate(format_args!(")) {after}"))?;
            }
            let mut atom = self.atoms.intern(&format!("{value}"));
            for piece in &mut call[pieces.clone()] {
                (piece.atom, piece.role, atom) = (atom, Role::Code, t!(""));
            }
            self.choose_sampler(call, start, others, glue)?;
            if !is_last {
                self.generate(format_args!("{between}"))?;
            }
        }
        call[pieces].copy_from_slice(&index);
        self.seen.depth -= 1;
        Ok(())
    }

    /// Writes the next name as the driver knows it, and gives its shape.
    fn name(&mut self, shape: &mut Shape) -> Parsed {
        let name = self.take();
        let declared = self.seen.scopes.get(name).filter(|declared| match declared.meaning {
            Meaning::Struct => true,
            Meaning::Function => !self.seen.in_constant,
            _ => self.peek() != t!("("),
        });
        let Some(declared) = declared else {
            return self.built_in(name);
        };
        *shape = declared.shape;
        let name = match declared.meaning {
            Meaning::Constant(_) | Meaning::Struct => {
                self.write_as(name, Role::Name);
                return Ok(());
            }
            Meaning::Uniform => {
                self.seen.variable_reads += 1;
                self.write_as(name, Role::Uniform);
                return Ok(());
            }
            Meaning::VaryingBlock(block) => {
                self.expect(t!("."))?;
                self.out.pop();
                let member = self.member_name()?;
                self.varying_name(block, member)
            }
            Meaning::VaryingMember(block) => self.varying_name(block, name),
            Meaning::Variable | Meaning::Function => name,
            Meaning::Unconnected => {
                let name = self.text(name);
                match self.interface.varyings.iter().find(|output| output.name == name) {
                    Some(output) => {
                        reject!(self.place, "`{name}` is a `{}` in the vertex shader", output.ty)
                    }
                    None => reject!(self.place, "the vertex shader has no output `{name}` to read"),
                }
            }
        };
        self.seen.variable_reads += 1;
        self.write_as(name, Role::Name);
        Ok(())
    }

    /// A name that the shader has not declared. If the driver has not either, it will say so.
    fn built_in(&mut self, name: Atom) -> Parsed {
        let text = self.atoms.text(name);
        if let Some(limit) = builtins::limit(text) {
            return self.generate(format_args!("({limit})"));
        }
        self.seen.variable_reads += usize::from(text.starts_with("gl_"));
        let role = if builtins::needs_stand_in(text) { Role::StandIn } else { Role::Code };
        let atom = names::alias(text).map_or(name, |alias| self.atoms.intern(alias));
        self.write_as(atom, role);
        match (name, self.stage) {
            (t!("gl_FragColor" | "gl_FragData" | "gl_PointCoord"), Stage::Vertex) => reject!(
                self.place,
                "`{}` is for the fragment shader; are the two shaders swapped?",
                self.text(name)
            ),
            (t!("gl_PointCoord"), _) => self.seen.reads_point_coord = true,
            (t!("gl_FragColor"), _) => self.seen.writes_frag_color = true,
            (t!("gl_FragData"), _) => {
                self.expect(t!("["))?;
                let len = match self.integer()? {
                    Some(index @ 0..=15) => index as usize + 1,
                    _ => builtins::DRAW_BUFFERS,
                };
                self.seen.frag_data_len = self.seen.frag_data_len.max(len);
                self.expect(t!("]"))?;
            }
            _ => {}
        }
        Ok(())
    }

    /// An expression that should be a constant integer. If its value can be worked out, that is
    /// what is written, so that the driver cannot come to another.
    pub(super) fn integer(&mut self) -> Parsed<Option<i32>> {
        let (first, start) = (self.next, self.out.len());
        let was_in_constant = std::mem::replace(&mut self.seen.in_constant, true);
        self.operands()?;
        self.seen.in_constant = was_in_constant;
        let value = self.value_since(first).and_then(Value::integer);
        if let Some(value) = value {
            self.out.truncate(start);
            self.generate(format_args!("{value}"))?;
        }
        Ok(value)
    }

    /// The value of the tokens taken since the one at `first`.
    pub(super) fn value_since(&self, first: usize) -> Option<Value> {
        let lookup = |name, wants_length| match (self.seen.scopes.get(name), name) {
            (Some(declared), _) => match (declared.meaning, declared.shape.len) {
                (_, Len::Array(len)) if wants_length => Some(Value::int(len as i32)),
                (Meaning::Constant(value), _) if !wants_length => value,
                _ => None,
            },
            (None, t!("true" | "false")) => Some(Value::int((name == t!("true")).into())),
            (None, _) => builtins::limit(self.text(name)).map(Value::int),
        };
        constant::evaluate(&self.tokens[first..self.next], self.atoms, &lookup)
    }
}
