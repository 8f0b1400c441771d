//! Directives, carried out as WebGL would, so that the driver sees neither conditions nor macros.

mod condition;
mod directive;
mod include;
mod macros;
mod shadertoy;
mod state;

use self::state::Preprocessor;
pub use self::state::{Preprocessed, Version};
use super::fault::Parsed;
use super::interner::{Interner, t};
use super::source::Source;
use super::stage::Stage;

pub fn preprocess(source: &Source, stage: Stage, interner: &mut Interner) -> Parsed<Preprocessed> {
    source.check_size()?;
    let mut first_pass = Preprocessor::new(source, interner, false);
    first_pass.run()?;
    let has_main_image =
        first_pass.wrote_function(t!("mainImage")) || first_pass.is_defined(t!("mainImage"));
    if stage == Stage::Vertex || first_pass.wrote_function(t!("main")) || !has_main_image {
        return Ok(first_pass.output);
    }

    // Shadertoy has another default version, so conditions may come out differently.
    let mut second_pass = Preprocessor::new(source, interner, true);
    second_pass.input = shadertoy::generated(shadertoy::MAIN, second_pass.interner)?;
    second_pass.input.reverse();
    second_pass.run()?;
    let mut output = second_pass.output;
    output.tokens = shadertoy::declare_inputs(&output.tokens, interner)?;
    Ok(output)
}
