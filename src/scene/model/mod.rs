//! Models on the GPU: uploading, posing, drawing and picking them.

// A `ModelData` becomes a `Model`: its parts are joined into each `batch`, and its images become
// `maps`. To draw, each `instance` is flattened into `items`, which `order` turns into steps for
// the built-in `shaders` or for an `own_shader`.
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
mod pick;
mod plain_maps;
mod pose;
mod render;
mod shaders;
mod thumbnail;
mod uniform_names;

pub use instance::ModelInstance;
pub use list::DrawList;
pub use model::Model;
pub use pick::ModelHit;
pub use pose::{ClipRef, Pose};
pub use thumbnail::ThumbnailOptions;
