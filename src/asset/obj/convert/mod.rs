//! The last stage: converting an `Obj` to a `ModelData`.
//!
//! MTL files leave much undefined, and all the heuristics for how a model should look are here.

mod alpha;
mod bump;
mod model;
mod phong;
mod textures;

pub(in crate::asset) use model::convert;
