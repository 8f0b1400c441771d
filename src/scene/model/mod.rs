//! Models on the GPU: uploading, posing, drawing and picking them.

// A `ModelData` becomes a `Model`: its parts are joined into each `batch`, and its images become
// `maps`. To draw, each `instance` is flattened into `items`, which `order` turns into steps for
// a `pass` of the built-in shader or for an `own_shader`.
mod atlas;
mod batch;
mod bleed;
mod build;
mod bvh;
mod deform;
mod instance;
mod items;
mod keyframes;
mod list;
mod maps;
#[allow(clippy::module_inception)]
mod model;
mod order;
mod own_shader;
mod pass;
mod pick;
mod plain_maps;
mod pose;
mod render;
mod thumbnail;
mod uniform_names;
mod variants;

pub use instance::ModelInstance;
pub use list::DrawList;
pub use model::Model;
pub use pick::ModelHit;
pub use pose::{ClipRef, Pose};
pub use thumbnail::ThumbnailOptions;
