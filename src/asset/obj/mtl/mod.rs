//! The third stage: materials, from the MTL files that an OBJ file names.

mod definition;
mod libraries;
mod map_options;
mod material;
mod names;

pub(super) use libraries::load;
pub use material::{Channel, Map, Material};
