//! The one lighting model, which models and terrain share.

mod cascades;
mod environment;
mod lighting;
mod prefilter;
mod scenery;
mod settings;
mod shadow_map;
mod sky;
mod srgb;

pub(crate) use cascades::Cascades;
pub use environment::Environment;
pub(crate) use lighting::{LightFeatures, Lighting};
pub(crate) use scenery::Scenery;
pub use settings::{Lamp, LampKind, Light, ToneMapping};
pub(crate) use shadow_map::ShadowMap;
pub(crate) use srgb::{linear_to_srgb, srgb_to_linear};
