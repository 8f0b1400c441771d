//! Shader text to shader text: from what WebGL takes to what every driver takes.
//!
//! A [`Source`] is preprocessed into tokens. One pass over them notes the declarations and
//! rewrites the code into a template, whose few gaps are filled for each dialect and for each
//! set of merged uniforms.

mod arena;
mod builtins;
mod constant;
mod fault;
mod interface;
mod lexer;
mod limits;
mod log;
mod names;
mod preprocess;
mod rewrite;
mod source;
mod template;
mod types;

use self::arena::{Arena, Texts};
use self::interface::Interface;
pub(crate) use self::interface::{Block, Uniform, Variable};
pub(crate) use self::source::Source;
use self::template::{Gap, Instanced, Template};
pub(crate) use self::types::{SamplerShape, Scalar, Type};
use crate::{Error, Result};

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

/// A uniform to be read from a per-instance attribute. Bools arrive as ints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Merged {
    /// Its index in [`Program::uniforms`].
    pub uniform: usize,
    /// The first attribute slot. A matrix takes one per column.
    pub location: u32,
}

/// Text for the driver.
pub(crate) struct Translated {
    pub vertex: String,
    pub fragment: String,
}

/// A vertex and a fragment shader, read and ready to be written in any dialect.
pub(crate) struct Program {
    interface: Interface,
    vertex: (Source, Template),
    fragment: (Source, Template),
}

impl Program {
    pub(crate) fn new(vertex: &Source, fragment: &Source) -> Result<Self> {
        let mut interface = Interface::default();
        let mut read = |source: &Source, stage| {
            let mut arena = Arena::default();
            let texts = Texts::new(&mut arena);
            preprocess::preprocess(source, &texts)
                .and_then(|input| rewrite::rewrite(&input, stage, &mut interface, &texts))
                .map(|template| (source.clone(), template))
                .map_err(|fault| source.error(&fault))
        };
        let vertex = read(vertex, Stage::Vertex)?;
        let fragment = read(fragment, Stage::Fragment)?;
        Ok(Self { interface, vertex, fragment })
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

    /// The text to compile. With anything `merged`, `gl_InstanceID` reads as 0.
    pub(crate) fn translate(&self, dialect: Dialect, merged: &[Merged]) -> Translated {
        let instanced: Vec<Instanced> = merged
            .iter()
            .map(|merged| Instanced {
                merged,
                uniform: &self.uniforms()[merged.uniform],
                read_by_fragments: self.fragment.1.has(Gap::Uniform(merged.uniform as u32)),
            })
            .collect();
        Translated {
            vertex: self.vertex.1.fill(Stage::Vertex, dialect, &instanced),
            fragment: self.fragment.1.fill(Stage::Fragment, dialect, &instanced),
        }
    }

    /// The driver's log for one stage, with the user's files, lines and names.
    pub(crate) fn compile_error(&self, stage: Stage, log: &str) -> Error {
        let (source, template) = match stage {
            Stage::Vertex => &self.vertex,
            Stage::Fragment => &self.fragment,
        };
        Error::Shader(log::explain_compile(log, source, &template.lines))
    }

    /// The driver's log for the program, with the user's names.
    pub(crate) fn link_error(&self, log: &str) -> Error {
        let [vertex, fragment] =
            [&self.vertex, &self.fragment].map(|(source, _)| &source.files[0].name);
        Error::Shader(format!("{vertex} and {fragment} do not link: {}", log::retell(log)))
    }
}
