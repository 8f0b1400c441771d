//! A model as plain data, whatever format it came from.

mod check;
mod clip;
mod data;
mod material;
mod node;
mod part;
mod tangents;

pub use clip::{Clip, Interpolation, Track, TrackProperty};
pub use data::ModelData;
pub use material::{AlphaMode, Material, TextureMap};
pub use node::{Node, NodeCamera, NodeLens, NodeLight, NodeLightKind, Skin};
pub use part::{MorphTarget, Part};
