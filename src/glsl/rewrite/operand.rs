//! Operands: numbers, names and brackets, with the indices and members that follow them.

use super::rewriter::{Rewriter, SamplerIndex};
use super::scope::Meaning;
use super::shape::{Len, Shape};
use super::value::Value;
use crate::glsl::constant::Literal;
use crate::glsl::fault::{Parsed, reject};
use crate::glsl::interner::{Atom, Kind, t};
use crate::glsl::piece::Role;
use crate::glsl::{Scalar, Stage, Type, builtins, limits, names};

/// No device has more samplers.
const MAX_SAMPLERS: usize = 32;

impl Rewriter<'_> {
    /// An operand, and how many postfix operators follow it.
    pub(super) fn operand(&mut self) -> Parsed<(Value, usize)> {
        let earlier_indices = self.seen.sampler_indices.len();
        let mut value = self.primary()?;
        let mut applied = 0;
        loop {
            value = if self.accept(t!("[")) {
                self.index(value)?
            } else if self.accept(t!(".")) {
                self.member_of(value)?
            } else if self.accept(t!("++")) || self.accept(t!("--")) {
                Value { constant: None, ..value }
            } else {
                break;
            };
            applied += 1;
        }
        if !self.has_sampler(value.shape) {
            self.seen.sampler_indices.truncate(earlier_indices);
        }
        Ok((value, applied))
    }

    fn primary(&mut self) -> Parsed<Value> {
        let start = self.out.len();
        match self.interner.kind(self.peek()) {
            Kind::Number => self.number(),
            Kind::Word if self.starts_constructor() => self.constructor(),
            Kind::Word if self.ahead(1).atom == t!("(") => self.call(),
            Kind::Word => self.variable(),
            _ if self.accept(t!("(")) => Ok(Value { start, ..self.expression_until(t!(")"))? }),
            _ => Err(self.expected("a value")),
        }
    }

    fn number(&mut self) -> Parsed<Value> {
        let (start, atom) = (self.out.len(), self.take());
        let text = self.text(atom);
        let Some(literal) = Literal::parse(text) else {
            reject!(self.place, "this line has a malformed number");
        };
        // Browsers refuse very long tokens, and those digits change nothing.
        let Literal { scalar, digits, exponent } = literal;
        match scalar {
            _ if text.len() <= limits::NAME_LENGTH => self.write(atom),
            Scalar::Float => self.generate(format_args!("{digits}.0e{exponent}"))?,
            Scalar::Uint => self.generate(format_args!("{digits}u"))?,
            _ => self.generate(format_args!("{digits}"))?,
        }
        Ok(self.scalar_constant(start, scalar, literal.value()))
    }

    /// What follows a `[`.
    fn index(&mut self, whole: Value) -> Parsed<Value> {
        let reads = self.seen.variable_reads;
        let index = self.expression_until(t!("]"))?;
        if let Len::Array(len @ ..=MAX_SAMPLERS) = whole.shape.len
            && self.seen.variable_reads > reads
        {
            let pieces = index.start..self.out.len() - 1;
            self.seen.sampler_indices.push(SamplerIndex { pieces, len });
        }
        let position = self.as_integer(index).and_then(|it| usize::try_from(it).ok());
        let (shape, skipped) = self.part(whole.shape, position.unwrap_or(0));
        Ok(self.select(whole, (shape, position.map_or(usize::MAX, |_| skipped))))
    }

    /// What follows a `.`: a member, a swizzle or `length()`.
    fn member_of(&mut self, whole: Value) -> Parsed<Value> {
        let name = self.member_name()?;
        if self.peek() == t!("(") {
            return self.method(whole, name);
        }
        self.write_as(name, Role::Name);
        if let Some(member) = self.member(whole.shape, name) {
            return Ok(self.select(whole, (member.shape, member.components_before)));
        }
        let Some(Type::Data { scalar, rows, .. }) = whole.shape.basic() else {
            return Ok(Value { shape: Shape::VOID, constant: None, ..whole });
        };
        if !names::is_swizzle(self.text(name)) {
            // It is a member of `gl_DepthRange`, or a mistake.
            return Ok(Value { shape: Shape::vector(scalar, 1), constant: None, ..whole });
        }
        if rows == 1 {
            // Only GLSL 4.20 can swizzle a scalar.
            self.wrap(whole.start, self.out.len() - 2, Type::vector(scalar, 2))?;
        }
        let shape = Shape::vector(scalar, self.text(name).len() as u8);
        Ok(self.fold(whole.start, shape, &|this, index| {
            let letter = this.text(name).as_bytes()[index];
            this.component(whole, b"xyzwrgbastpq".iter().position(|&it| it == letter)? % 4)
        }))
    }

    fn method(&mut self, whole: Value, name: Atom) -> Parsed<Value> {
        self.write(name);
        self.copy();
        self.expect(t!(")"))?;
        let len = match (whole.shape.len, whole.shape.size()) {
            (Len::Array(len), _) => len,
            (Len::Single, (columns, rows @ 2..)) if name == t!("length") => {
                // Only GLSL 4.20 gives the length of a vector or a matrix.
                let len = if columns > 1 { columns } else { rows };
                self.out.truncate(whole.start);
                self.seen.sampler_indices.retain(|index| index.pieces.start < whole.start);
                self.generate(format_args!("{len}"))?;
                len.into()
            }
            _ => {
                return Ok(Value { shape: Shape::vector(Scalar::Int, 1), constant: None, ..whole });
            }
        };
        Ok(self.scalar_constant(whole.start, Scalar::Int, len as f64))
    }

    fn member_name(&mut self) -> Parsed<Atom> {
        if self.at_word() { Ok(self.take()) } else { Err(self.expected("a name")) }
    }

    /// Writes the next name as the driver knows it.
    fn variable(&mut self) -> Parsed<Value> {
        let (start, mut name) = (self.out.len(), self.take());
        let mut declared = self.seen.scopes.get(name).copied();
        if let Some(Meaning::VaryingBlock(block)) = declared.map(|it| it.meaning) {
            self.expect(t!("."))?;
            self.out.pop();
            let member = self.member_name()?;
            name = self.varying_name(block, member);
            declared = self.seen.scopes.get(name).copied();
            if declared.is_none() {
                reject!(self.place, "`{}` has no member `{}`", self.text(block), self.text(member));
            }
        }
        let Some(declared) = declared else {
            return self.built_in_variable(name);
        };
        let value = Value { start, shape: declared.shape, constant: None };
        match declared.meaning {
            Meaning::Constant(constant) => {
                self.write_as(name, Role::Name);
                return Ok(Value { constant, ..value });
            }
            Meaning::Uniform => self.write_as(name, Role::Uniform),
            Meaning::Varying(driver_name) => self.write_as(driver_name, Role::Name),
            Meaning::Unconnected => {
                let name = names::restore(&names::gl_name(self.text(name)), "");
                match self.interface.varyings.iter().find(|output| output.name == name) {
                    Some(output) => {
                        reject!(self.place, "`{name}` is a `{}` in the vertex shader", output.ty)
                    }
                    None => reject!(self.place, "the vertex shader has no output `{name}` to read"),
                }
            }
            _ => self.write_as(name, Role::Name),
        }
        self.seen.variable_reads += 1;
        Ok(value)
    }

    /// A name that the shader has not declared. If the driver has not either, it will say so.
    fn built_in_variable(&mut self, name: Atom) -> Parsed<Value> {
        let (start, text) = (self.out.len(), self.interner.text(name));
        if let Some(limit) = builtins::limit(text) {
            self.generate(format_args!("({limit})"))?;
            return Ok(self.scalar_constant(start, Scalar::Int, limit.into()));
        }
        let shape = builtins::variable_type(text).map_or(Shape::VOID, Shape::of);
        self.seen.variable_reads += usize::from(text.starts_with("gl_"));
        self.write_built_in(name);
        match (name, self.stage) {
            (t!("true" | "false"), _) => {
                return Ok(self.scalar_constant(start, Scalar::Bool, (name == t!("true")).into()));
            }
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
        Ok(Value { start, shape, constant: None })
    }

    /// Writes a built-in variable or function under the name that the driver has for it.
    pub(super) fn write_built_in(&mut self, name: Atom) {
        let text = self.interner.text(name);
        let role = if builtins::needs_stand_in(text) { Role::StandIn } else { Role::Code };
        let atom = names::alias(text).map_or(name, |alias| self.interner.intern(alias));
        self.write_as(atom, role);
    }
}
