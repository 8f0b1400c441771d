//! The preprocessor. It carries out directives and expands macros as WebGL would, so that the
//! driver sees neither conditions nor macros.
//!
//! Its input is a stack of tokens. An `#include` pushes a file's tokens onto it and a macro pushes
//! its replacement, so both are rescanned like any other code.

mod condition;
mod directive;
mod include;
mod macros;
mod preprocessor;
mod shadertoy;
mod version;

pub use self::preprocessor::Preprocessed;
use self::preprocessor::Preprocessor;
pub use self::version::{Language, Version};
use super::diagnostic::ParseResult;
use super::interner::{Interner, sym};
use super::source::Source;
use super::stage::Stage;

pub fn preprocess(
    source: &Source,
    stage: Stage,
    interner: &mut Interner,
) -> ParseResult<Preprocessed> {
    source.check_size()?;
    let mut first_pass = Preprocessor::new(source, interner);
    first_pass.run()?;
    let has_main = first_pass.output.has_function(sym!("main"));
    let has_main_image = first_pass.output.has_function(sym!("mainImage"))
        || first_pass.is_defined(sym!("mainImage"));
    let is_shadertoy = stage == Stage::Fragment && has_main_image && !has_main;
    if !is_shadertoy {
        return Ok(first_pass.output);
    }

    // Shadertoy has another default version, so conditions may come out differently.
    let mut second_pass = Preprocessor::new(source, interner);
    second_pass.run_as_shadertoy()?;
    Ok(second_pass.output)
}
