//! A vertex and a fragment shader, translated together.

use super::diagnostic::ParseResult;
use super::interface::{Block, Interface, Uniform, Variable};
use super::interner::Interner;
use super::preprocess::{Version, preprocess};
use super::rewrite::rewrite;
use super::source::Source;
use super::stage::Stage;
use super::token::OutputToken;
use crate::Result;

/// A vertex and a fragment shader, parsed and ready to be written in either dialect.
pub(crate) struct Program {
    pub(super) interner: Interner,
    pub(super) interface: Interface,
    /// By [`Stage`].
    pub(super) stages: [TranslatedStage; 2],
}

pub(super) struct TranslatedStage {
    /// It is kept to quote lines in errors.
    pub source: Source,
    pub version: Version,
    pub tokens: Vec<OutputToken>,
}

impl Program {
    /// Fails if either stage has a syntax error or is over a limit, or if they do not match.
    pub(crate) fn new(vertex: &Source, fragment: &Source) -> Result<Self> {
        let mut interner = Interner::with_known_symbols();
        let mut interface = Interface::default();
        let mut translate = |source: &Source, stage| {
            TranslatedStage::new(source, stage, &mut interface, &mut interner)
                .map_err(|diagnostic| source.error(&diagnostic))
        };
        let stages = [translate(vertex, Stage::Vertex)?, translate(fragment, Stage::Fragment)?];
        Ok(Self { interner, interface, stages })
    }

    /// Every uniform that either stage declares outside a block, once.
    pub(crate) fn uniforms(&self) -> &[Uniform] {
        &self.interface.uniforms
    }

    /// Every uniform block that either stage declares, once.
    pub(crate) fn blocks(&self) -> &[Block] {
        &self.interface.blocks
    }

    /// The vertex stage's inputs.
    pub(crate) fn attributes(&self) -> &[Variable] {
        &self.interface.attributes
    }

    /// The vertex stage's outputs, including `gl_Position` and `gl_PointSize`.
    pub(crate) fn varyings(&self) -> &[Variable] {
        &self.interface.varyings
    }

    /// The fragment stage's outputs, each with its location.
    pub(crate) fn outputs(&self) -> &[Variable] {
        &self.interface.outputs
    }

    pub(super) fn stage(&self, stage: Stage) -> &TranslatedStage {
        &self.stages[stage as usize]
    }
}

impl TranslatedStage {
    fn new(
        source: &Source,
        stage: Stage,
        interface: &mut Interface,
        interner: &mut Interner,
    ) -> ParseResult<Self> {
        let input = preprocess(source, stage, interner)?;
        let tokens = rewrite(&input, stage, interface, interner)?;
        Ok(Self { source: source.clone(), version: input.version, tokens })
    }
}
