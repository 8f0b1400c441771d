//! Shader text to shader text: from what WebGL takes to what every driver takes.
//!
//! A [`Source`] is cut into tokens and preprocessed. One pass over the tokens notes the
//! declarations and rewrites the code into pieces, which are then spelled for each dialect and for
//! merged draws.

mod atoms;
mod builtins;
mod constant;
mod fault;
mod interface;
mod lexer;
mod limits;
mod log;
mod merge;
mod names;
mod output;
mod preprocess;
mod rewrite;
mod signature;
mod source;
mod types;
mod usage;

use self::atoms::Atoms;
use self::interface::Interface;
pub(crate) use self::interface::{Block, Uniform, Variable};
pub(crate) use self::merge::{MergeRequest, MergedProgram, TEXTURE_WIDTH};
pub(crate) use self::output::Edits;
use self::output::Piece;
use self::preprocess::Version;
pub(crate) use self::source::Source;
pub(crate) use self::types::{SamplerShape, Scalar, Type};
pub(crate) use self::usage::{Family, Usage};
use crate::Result;

/// The language that the driver is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Gl330,
    /// For OpenGL ES and WebGL2.
    Es300,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Vertex,
    Fragment,
}

/// A vertex and a fragment shader, read and ready to be written in any dialect.
pub(crate) struct Program {
    atoms: Atoms,
    interface: Interface,
    /// By [`Stage`].
    units: [Unit; 2],
}

/// One stage, as it was written and as it is translated.
struct Unit {
    source: Source,
    version: Version,
    /// Its version has features that the targets lack.
    is_newer: bool,
    pieces: Vec<Piece>,
}

impl Program {
    pub(crate) fn new(vertex: &Source, fragment: &Source) -> Result<Self> {
        let (mut atoms, mut interface) = (Atoms::new(), Interface::default());
        let mut read = |source: &Source, stage| {
            let unit = preprocess::preprocess(source, stage, &mut atoms).and_then(|input| {
                let pieces = rewrite::rewrite(&input, stage, &mut interface, &mut atoms)?;
                let (version, is_newer) = (input.version, input.is_newer);
                Ok(Unit { source: source.clone(), version, is_newer, pieces })
            });
            unit.map_err(|fault| source.error(&fault))
        };
        let units = [read(vertex, Stage::Vertex)?, read(fragment, Stage::Fragment)?];
        Ok(Self { atoms, interface, units })
    }

    /// Every uniform that either stage declares outside a block, once.
    pub(crate) fn uniforms(&self) -> &[Uniform] {
        &self.interface.uniforms
    }

    pub(crate) fn blocks(&self) -> &[Block] {
        &self.interface.blocks
    }

    /// The vertex stage's inputs.
    pub(crate) fn attributes(&self) -> &[Variable] {
        &self.interface.attributes
    }

    /// The vertex stage's outputs, with `gl_Position` and `gl_PointSize`.
    pub(crate) fn varyings(&self) -> &[Variable] {
        &self.interface.varyings
    }

    /// The fragment stage's outputs, each with its location.
    pub(crate) fn outputs(&self) -> &[Variable] {
        &self.interface.outputs
    }

    fn stage(&self, stage: Stage) -> &Unit {
        &self.units[stage as usize]
    }
}
