//! Shader text to shader text: from what WebGL takes to what every driver takes.
//!
//! A [`Source`] is cut into tokens and preprocessed. One pass over the tokens notes the
//! declarations and rewrites the code into pieces, which are then spelled for each dialect and for
//! merged draws.

mod builtins;
mod constant;
mod fault;
mod inspect;
mod interface;
mod interner;
mod lexer;
mod limits;
mod log;
mod merge;
mod names;
mod output;
mod piece;
mod preprocess;
mod program;
mod rewrite;
mod signature;
mod source;
mod stage;
mod types;
mod usage;

pub(crate) use self::interface::{Block, Uniform, Variable};
pub(crate) use self::merge::{MergeRequest, MergedProgram, TEXTURE_WIDTH};
pub(crate) use self::output::Edits;
pub(crate) use self::program::Program;
pub(crate) use self::source::Source;
pub(crate) use self::stage::{Dialect, Stage};
pub(crate) use self::types::{SamplerShape, Scalar, Type};
pub(crate) use self::usage::Usage;
