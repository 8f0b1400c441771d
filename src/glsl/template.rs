//! A translated stage, with gaps for what depends on the dialect and on merging.

use std::fmt::Write;
use std::ops::Range;

use super::fault::Place;
use super::{Dialect, Merged, Scalar, Stage, Type, Uniform, builtins, names};

/// How a piece of output is spelled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// As it stands.
    Code,
    /// A name that the shader declares.
    Name,
    /// As it stands, unless the dialect or merging calls for something else.
    Gap(Gap),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    /// Where declarations of our own go.
    Prelude,
    /// A read of the uniform with this index.
    Uniform(u32),
    InstanceId,
    /// The name of a function that GLSL 3.30 lacks.
    StandIn,
    /// Where the vertex stage hands merged uniforms on.
    HandOn,
}

#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub text: &'a str,
    pub role: Role,
    pub place: Place,
}

pub struct Template {
    /// Everything after the `#version` line.
    text: String,
    gaps: Vec<(Range<usize>, Gap)>,
    /// The sampler types in use, most of which have no default precision.
    samplers: Vec<Type>,
    /// Where each line of the translation comes from. Filling a gap never adds one.
    pub lines: Vec<Place>,
}

/// A uniform that has become per-instance data.
pub struct Instanced<'a> {
    pub merged: &'a Merged,
    pub uniform: &'a Uniform,
    pub read_by_fragments: bool,
}

impl Instanced<'_> {
    /// Attributes and varyings cannot be bools.
    fn carrier(&self) -> Type {
        match self.uniform.ty {
            Type::Data { scalar: Scalar::Bool, rows, .. } => Type::vector(Scalar::Int, rows),
            ty => ty,
        }
    }
}

impl Template {
    pub fn new(extensions: &[(String, Place)], pieces: &[Piece], samplers: Vec<Type>) -> Self {
        let mut text = String::with_capacity(pieces.len() * 6);
        let mut lines = vec![Place::default()];
        for (extension, place) in extensions {
            text.extend(["\n#extension ", extension]);
            lines.push(*place);
        }
        let mut gaps = Vec::new();
        let mut current = None;
        for piece in pieces {
            if current.replace(piece.place) == Some(piece.place) {
                text.push(' ');
            } else {
                text.push('\n');
                lines.push(piece.place);
            }
            let start = text.len();
            match piece.role {
                Role::Name => names::push_gl_name(&mut text, piece.text),
                _ => text.push_str(piece.text),
            }
            if let Role::Gap(gap) = piece.role {
                gaps.push((start..text.len(), gap));
            }
        }
        text.push('\n');
        Self { text, gaps, samplers, lines }
    }

    pub fn has(&self, wanted: Gap) -> bool {
        self.gaps.iter().any(|(_, gap)| *gap == wanted)
    }

    pub fn fill(&self, stage: Stage, dialect: Dialect, instanced: &[Instanced]) -> String {
        let mut out = String::with_capacity(self.text.len() + 256);
        out.push_str(match dialect {
            Dialect::Gl330 => "#version 330 core",
            Dialect::Es300 => "#version 300 es",
        });
        let mut copied = 0;
        for (range, gap) in &self.gaps {
            out.push_str(&self.text[copied..range.start]);
            copied = range.start;
            match *gap {
                Gap::Prelude => self.write_prelude(&mut out, stage, dialect, instanced),
                Gap::Uniform(index) => {
                    if let Some(one) =
                        instanced.iter().find(|one| one.merged.uniform == index as usize)
                    {
                        let carrier = if stage == Stage::Vertex { "m3dA" } else { "m3dV" };
                        let _ = match one.uniform.ty {
                            ty if ty == one.carrier() => write!(out, "{carrier}{index}"),
                            ty => write!(out, "{ty}({carrier}{index})"),
                        };
                        copied = range.end;
                    }
                }
                Gap::InstanceId if !instanced.is_empty() => {
                    out.push('0');
                    copied = range.end;
                }
                Gap::StandIn if dialect == Dialect::Gl330 => out.push_str(names::STAND_IN_PREFIX),
                Gap::HandOn => {
                    for one in instanced.iter().filter(|one| one.read_by_fragments) {
                        let _ = write!(out, "m3dV{0} = m3dA{0};", one.merged.uniform);
                    }
                }
                Gap::InstanceId | Gap::StandIn => {}
            }
        }
        out + &self.text[copied..]
    }

    fn write_prelude(
        &self,
        out: &mut String,
        stage: Stage,
        dialect: Dialect,
        instanced: &[Instanced],
    ) {
        match dialect {
            Dialect::Es300 => {
                out.push_str("precision highp float; precision highp int; ");
                for sampler in &self.samplers {
                    let _ = write!(out, "precision highp {sampler}; ");
                }
            }
            Dialect::Gl330 if self.has(Gap::StandIn) => out.extend(builtins::stand_ins()),
            Dialect::Gl330 => {}
        }
        out.push_str("layout(std140) uniform;");
        if stage == Stage::Vertex {
            // Two passes over one mesh must agree in depth, even if only one of them is merged.
            out.push_str(" invariant gl_Position;");
        }
        for one in instanced {
            let (ty, Merged { uniform, location }) = (one.carrier(), one.merged);
            if stage == Stage::Vertex {
                let _ = write!(out, " layout(location = {location}) in {ty} m3dA{uniform};");
            }
            if one.read_by_fragments {
                let direction = if stage == Stage::Vertex { "out" } else { "in" };
                let _ = write!(out, " flat {direction} {ty} m3dV{uniform};");
            }
        }
    }
}
