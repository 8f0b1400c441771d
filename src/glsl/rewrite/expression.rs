//! Expressions: brackets are matched and names resolved. The rest is copied.

use std::ops::Range;

use super::Rewriter;
use super::scope::Meaning;
use super::shape::{Element, Len, Shape};
use crate::glsl::constant::{self, Known, Value};
use crate::glsl::fault::{Parsed, reject};
use crate::glsl::lexer::Kind;
use crate::glsl::template::{Gap, Role};
use crate::glsl::{Stage, builtins, names};

/// An index into an array of samplers that is not a constant.
struct SamplerIndex {
    /// The pieces between the brackets.
    pieces: Range<usize>,
    len: usize,
}

impl<'a> Rewriter<'a, '_> {
    /// Expressions with commas between them, or none, and then `end`.
    pub(super) fn expression_until(&mut self, end: &'static str) -> Parsed {
        self.list(end).map(drop)
    }

    fn list(&mut self, end: &'static str) -> Parsed<Vec<SamplerIndex>> {
        let mut indices = Vec::new();
        let mut more = self.peek().text != end;
        while more {
            self.scan(&mut indices)?;
            more = self.accept(",");
        }
        self.expect(end)?;
        Ok(indices)
    }

    /// One expression, up to a comma or to whatever cannot continue it.
    pub(super) fn operands(&mut self) -> Parsed {
        self.scan(&mut Vec::new())
    }

    fn scan(&mut self, indices: &mut Vec<SamplerIndex>) -> Parsed {
        self.descend()?;
        loop {
            while matches!(self.peek().text, "+" | "-" | "!" | "~" | "++" | "--") {
                self.copy();
            }
            self.operand(indices)?;
            let next = self.peek();
            match next.text {
                "?" => {
                    self.copy();
                    self.expression_until(":")?;
                }
                ")" | "]" | "{" | "}" | "," | ";" | ":" => break,
                _ if next.kind == Kind::Symbol => self.copy(),
                _ => break,
            }
        }
        self.depth -= 1;
        Ok(())
    }

    /// A number, a name or a bracket, with the calls, indices and members after it.
    fn operand(&mut self, indices: &mut Vec<SamplerIndex>) -> Parsed {
        let start = self.out.len();
        // Known only while the operand may still lead to a sampler.
        let mut shape = None;
        match self.peek().kind {
            Kind::Word => shape = self.name()?,
            Kind::Number => self.copy(),
            _ if self.accept("(") => self.expression_until(")")?,
            _ => return Err(self.expected("a value")),
        }
        let earlier = indices.len();
        loop {
            if self.accept("(") {
                let arguments = self.list(")")?;
                self.choose_sampler(start, &arguments)?;
                shape = None;
                indices.truncate(earlier);
            } else if self.accept("[") {
                let (first, reads) = (self.out.len(), self.variable_reads);
                self.expression_until("]")?;
                if let Some(Shape { len: Len::Array(len), .. }) = shape
                    && self.variable_reads > reads
                {
                    indices.push(SamplerIndex { pieces: first..self.out.len() - 1, len });
                }
                shape = shape.map(|array| Shape::single(array.element));
            } else if self.accept(".") {
                let member = self.member_name()?;
                self.write_as(
                    member,
                    if self.peek().text == "(" { Role::Code } else { Role::Name },
                );
                shape = shape.and_then(|outer| Some(outer.member(member)?.0.clone()));
            } else if !self.accept("++") && !self.accept("--") {
                break;
            }
        }
        if !shape.is_some_and(|shape| shape.has_sampler()) {
            indices.truncate(earlier);
        }
        Ok(())
    }

    fn member_name(&mut self) -> Parsed<&'a str> {
        if self.peek().kind != Kind::Word {
            return Err(self.expected("a name"));
        }
        Ok(self.take().text)
    }

    /// GLSL ES 1.00 lets a loop index an array of samplers, and its successors do not. So the
    /// call that starts at piece `start` is repeated with each constant index, behind `?:`.
    fn choose_sampler(&mut self, start: usize, indices: &[SamplerIndex]) -> Parsed {
        if indices.is_empty() {
            return Ok(());
        }
        let call = self.out.split_off(start);
        let pieces = |index: &SamplerIndex| index.pieces.start - start..index.pieces.end - start;
        let cases = indices.iter().fold(1, |cases, index| index.len.saturating_mul(cases));
        self.write("(");
        for case in 0..cases {
            let values: Vec<usize> = indices
                .iter()
                .scan(case, |rest, index| {
                    Some(std::mem::replace(rest, *rest / index.len) % index.len)
                })
                .collect();
            if case + 1 < cases {
                for (n, (index, value)) in indices.iter().zip(&values).enumerate() {
                    self.write(if n == 0 { "int(" } else { "&& int(" });
                    self.repeat(&call[pieces(index)])?;
                    self.generate(format!(") == {value}"), Role::Code)?;
                }
                self.write("?");
            }
            let mut copied = 0;
            for (index, value) in indices.iter().zip(&values) {
                self.repeat(&call[copied..pieces(index).start])?;
                self.generate(value.to_string(), Role::Code)?;
                copied = pieces(index).end;
            }
            self.repeat(&call[copied..])?;
            self.write(if case + 1 < cases { ":" } else { ")" });
        }
        Ok(())
    }

    /// Writes the next name as the driver knows it. Returns its shape if it holds samplers.
    fn name(&mut self) -> Parsed<Option<Shape<'a>>> {
        let token = self.take();
        let name = token.text;
        let is_call = self.peek().text == "(";
        let meaning = self.scopes.get(name).filter(|meaning| match meaning {
            Meaning::Struct(_) => true,
            Meaning::Function => !self.in_constant,
            _ => !is_call,
        });
        let Some(meaning) = meaning.cloned() else {
            return self.built_in(name).map(|()| None);
        };
        self.variable_reads +=
            usize::from(!matches!(meaning, Meaning::Constant(..) | Meaning::Struct(_)));
        match meaning {
            Meaning::Uniform(shape, uniforms) => return self.uniform(name, shape, uniforms),
            Meaning::Variable(shape) => {
                self.write_as(name, Role::Name);
                return Ok(shape.has_sampler().then_some(shape));
            }
            Meaning::VaryingBlock(block) => {
                self.expect(".")?;
                self.out.pop();
                let member = self.member_name()?;
                self.generate(format!("{block}.{member}"), Role::Name)?;
            }
            Meaning::VaryingMember(full_name) => self.write_as(full_name, Role::Name),
            Meaning::Unconnected => {
                reject!(
                    token.place,
                    "`{name}` is read here, but the vertex shader has no output of that name"
                )
            }
            Meaning::Constant(..) | Meaning::Struct(_) | Meaning::Function => {
                self.write_as(name, Role::Name)
            }
        }
        Ok(None)
    }

    /// Writes a uniform and the members after it as one piece, which merging can replace.
    fn uniform(
        &mut self,
        name: &str,
        mut shape: Shape<'a>,
        uniforms: Range<usize>,
    ) -> Parsed<Option<Shape<'a>>> {
        let mut path = names::gl_name(name);
        let mut index = uniforms.start;
        while shape.len == Len::Single
            && self.peek().text == "."
            && let Some((member, before)) = shape.member(self.ahead(1).text)
        {
            self.take();
            path.push('.');
            names::push_gl_name(&mut path, self.take().text);
            index += before;
            shape = member.clone();
        }
        if matches!((&shape.element, shape.len), (Element::Struct(_), Len::Single)) {
            // A struct that is used whole needs all its members where they were declared.
            self.interface.used_whole[index] = self.interface.used_whole[index].max(shape.leaves());
        }
        let role = if shape.basic().is_some() {
            Role::Gap(Gap::Uniform(index as u32))
        } else {
            Role::Code
        };
        self.generate(path, role)?;
        Ok(shape.has_sampler().then_some(shape))
    }

    /// A name that the shader has not declared. If the driver has not either, it will say so.
    fn built_in(&mut self, name: &'a str) -> Parsed {
        if let Some(limit) = builtins::limit(name) {
            return self.generate(format!("({limit})"), Role::Code);
        }
        self.variable_reads += usize::from(name.starts_with("gl_"));
        let role = match (name, self.stage) {
            ("gl_InstanceID", Stage::Vertex) => Role::Gap(Gap::InstanceId),
            _ if builtins::needs_stand_in(name) => Role::Gap(Gap::StandIn),
            _ => Role::Code,
        };
        self.write_as(names::modern(name), role);
        match (name, self.stage) {
            ("gl_FragColor", Stage::Fragment) => self.writes_frag_color = true,
            ("gl_FragData", Stage::Fragment) => {
                self.expect("[")?;
                let len = match self.integer()? {
                    Some(index @ 0..=15) => index as usize + 1,
                    _ => builtins::DRAW_BUFFERS,
                };
                self.frag_data_len = self.frag_data_len.max(len);
                self.expect("]")?;
            }
            _ => {}
        }
        Ok(())
    }

    /// An expression that should be a constant integer. If its value can be worked out, that is
    /// what is written, so that the driver cannot come to another.
    pub(super) fn integer(&mut self) -> Parsed<Option<i64>> {
        let (first, start) = (self.next, self.out.len());
        let was_in_constant = std::mem::replace(&mut self.in_constant, true);
        self.operands()?;
        self.in_constant = was_in_constant;
        let value = self.value_since(first).and_then(Value::integer);
        if let Some(value) = value {
            self.out.truncate(start);
            self.generate(value.to_string(), Role::Code)?;
        }
        Ok(value)
    }

    /// The value of the tokens taken since the one at `first`.
    pub(super) fn value_since(&self, first: usize) -> Option<Value> {
        constant::evaluate(&self.tokens[first..self.next], &|name| match (
            self.scopes.get(name),
            name,
        ) {
            (Some(Meaning::Constant(_, Some(value))), _) => Some(Known::Value(*value)),
            (
                Some(
                    Meaning::Constant(shape, _)
                    | Meaning::Variable(shape)
                    | Meaning::Uniform(shape, _),
                ),
                _,
            ) => match shape.len {
                Len::Array(len) => Some(Known::Array(len)),
                _ => None,
            },
            (_, "true" | "false") => Some(Known::Value(Value::int((name == "true").into()))),
            _ => builtins::limit(name).map(|limit| Known::Value(Value::int(limit))),
        })
    }
}
