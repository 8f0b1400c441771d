//! The last stage: an OBJ file as `ModelData`. All guesses about how it should look are here.

mod alpha;
mod bump;
mod model;
mod phong;
mod textures;

pub(in crate::asset) use model::convert;
