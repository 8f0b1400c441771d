//! The one lighting model, which models and terrain share.

mod cascades;
mod environment;
mod lighting;
mod prefilter;
mod settings;
mod shadow_map;
mod sky;
mod srgb;

pub(crate) use cascades::Cascades;
pub use environment::Environment;
pub(crate) use lighting::{LightFeatures, Lighting, Scenery};
pub use settings::{Lamp, LampKind, Light, ToneMapping};
pub(crate) use shadow_map::render_shadows;
pub(crate) use srgb::{linear_to_srgb, srgb_to_linear};
