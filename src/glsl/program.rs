//! Both stages of a shader, and what they declare.

use super::interface::{Block, Interface, Uniform, Variable};
use super::interner::Interner;
use super::piece::Piece;
use super::preprocess::{Version, preprocess};
use super::rewrite::rewrite;
use super::source::Source;
use super::stage::Stage;
use crate::Result;

/// A vertex and a fragment shader, read and ready to be written in any dialect.
pub(crate) struct Program {
    pub(super) interner: Interner,
    pub(super) interface: Interface,
    /// By [`Stage`].
    pub(super) units: [Unit; 2],
}

/// One stage, as it was written and as it is translated.
pub(super) struct Unit {
    pub(super) source: Source,
    pub(super) version: Version,
    /// Its version has features that the targets lack.
    pub(super) is_newer: bool,
    pub(super) pieces: Vec<Piece>,
}

impl Program {
    pub(crate) fn new(vertex: &Source, fragment: &Source) -> Result<Self> {
        let (mut interner, mut interface) = (Interner::new(), Interface::default());
        let mut read = |source: &Source, stage| {
            let unit = preprocess(source, stage, &mut interner).and_then(|input| {
                let pieces = rewrite(&input, stage, &mut interface, &mut interner)?;
                let (version, is_newer) = (input.version, input.is_newer);
                Ok(Unit { source: source.clone(), version, is_newer, pieces })
            });
            unit.map_err(|fault| source.error(&fault))
        };
        let units = [read(vertex, Stage::Vertex)?, read(fragment, Stage::Fragment)?];
        Ok(Self { interner, interface, units })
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

    pub(super) fn stage(&self, stage: Stage) -> &Unit {
        &self.units[stage as usize]
    }
}
