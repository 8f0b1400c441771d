//! A translated stage, and its text for each dialect and each set of merged uniforms.

use std::fmt::Write;

use super::atoms::{Atom, t};
use super::fault::Place;
use super::{Dialect, Merged, Program, Scalar, Stage, Type, builtins, names};

/// A word of the translation, or a stretch of generated code.
#[derive(Clone, Copy)]
pub struct Piece {
    pub atom: Atom,
    pub role: Role,
    pub place: Place,
}

/// How a piece is spelled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Code,
    /// Code that needs a line to itself.
    Directive,
    /// A name that the shader declares.
    Name,
    /// The name of a function that GLSL 3.30 lacks.
    StandIn,
    /// A read of the uniform with this index, which merging can replace.
    Uniform(u16),
}

/// The pieces on each line after the `#version`. They all come from one line of the source.
pub fn lines(pieces: &[Piece]) -> impl Iterator<Item = &[Piece]> {
    pieces.chunk_by(|a, b| a.place == b.place && a.role != Role::Directive)
}

/// Attributes and varyings cannot be bools.
fn carrier(ty: Type) -> Type {
    match ty {
        Type::Data { scalar: Scalar::Bool, rows, .. } => Type::vector(Scalar::Int, rows),
        ty => ty,
    }
}

impl Program {
    /// The text to compile. With anything `merged`, `gl_InstanceID` reads as 0.
    pub(crate) fn translate(&self, stage: Stage, dialect: Dialect, merged: &[Merged]) -> String {
        let pieces = &self.stage(stage).pieces;
        let is_es = dialect == Dialect::Es300;
        let mut out = String::from(if is_es { "#version 300 es" } else { "#version 330 core" });
        for line in lines(pieces) {
            out.push('\n');
            for &Piece { atom, role, .. } in line {
                let text = self.atoms.text(atom);
                match (role, atom) {
                    (Role::Name, _) => out.extend([names::prefix(text), text]),
                    (Role::StandIn, _) if !is_es => out.extend([names::PREFIX, text]),
                    (Role::Uniform(index), _) => self.read(index.into(), stage, merged, &mut out),
                    (_, t!("@prelude")) => {
                        if !is_es && pieces.iter().any(|piece| piece.role == Role::StandIn) {
                            builtins::write_stand_ins(&mut out);
                        }
                        self.prelude(stage, merged, &mut out);
                    }
                    (_, t!("@hand-on")) => self.hand_on(merged, &mut out),
                    // Most samplers have no default precision on ES, and none takes one in 3.30.
                    (_, t!("@highp")) => out.push_str(if is_es { "highp" } else { "" }),
                    (_, t!("gl_InstanceID")) if !merged.is_empty() => out.push('0'),
                    _ => out.push_str(text),
                }
                out.push(' ');
            }
        }
        out + "\n"
    }

    fn prelude(&self, stage: Stage, merged: &[Merged], out: &mut String) {
        out.push_str("precision highp float; precision highp int; layout(std140) uniform;");
        if stage == Stage::Vertex {
            // Two passes over one mesh must agree in depth, even if only one of them is merged.
            out.push_str(" invariant gl_Position;");
        }
        for &Merged { uniform: index, location } in merged {
            let uniform = &self.uniforms()[index];
            let ty = carrier(uniform.ty);
            if stage == Stage::Vertex {
                let _ = write!(out, " layout(location = {location}) in {ty} m3dA{index};");
            }
            if uniform.read_by_fragments {
                let direction = if stage == Stage::Vertex { "out" } else { "in" };
                let _ = write!(out, " flat {direction} {ty} m3dV{index};");
            }
        }
    }

    fn hand_on(&self, merged: &[Merged], out: &mut String) {
        for &Merged { uniform: index, .. } in merged {
            if self.uniforms()[index].read_by_fragments {
                let _ = write!(out, "m3dV{index} = m3dA{index};");
            }
        }
    }

    fn read(&self, index: usize, stage: Stage, merged: &[Merged], out: &mut String) {
        let uniform = &self.uniforms()[index];
        let name = if stage == Stage::Vertex { "m3dA" } else { "m3dV" };
        let _ = match uniform.ty {
            _ if merged.iter().all(|it| it.uniform != index) => out.write_str(&uniform.gl_name),
            ty if ty == carrier(ty) => write!(out, "{name}{index}"),
            ty => write!(out, "{ty}({name}{index})"),
        };
    }
}
