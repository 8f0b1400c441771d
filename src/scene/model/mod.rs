//! Models on the GPU: uploading, posing, drawing and picking them.
//!
//! | Step | Files |
//! |---|---|
//! | A `ModelData` becomes a `Model`. | `build` joins its parts into each `batch`, and uploads its `textures`. |
//! | A model is placed and animated. | An `instance` has a transform and a `pose`, which may `deform` its vertices. |
//! | Instances are drawn. | `render` flattens them into `items`, which `order` sorts into steps. A `pass` draws those with `variants` of the built-in shader, or `custom_shader` with the user's. |
//! | A ray is tested. | `pick` searches a `bvh` for each part. |

mod alpha_bleed;
mod atlas_tiles;
mod batch;
mod build;
mod bvh;
mod custom_shader;
mod custom_textures;
mod deform;
mod instance;
mod items;
mod keyframes;
mod list;
#[allow(clippy::module_inception)]
mod model;
mod order;
mod pass;
mod pick;
mod pose;
mod render;
mod textures;
mod uniform_names;
mod variants;

pub use instance::ModelInstance;
pub use list::DrawList;
pub use model::Model;
pub use pick::ModelHit;
pub use pose::{ClipRef, Pose};
