//! Merged draws, by vertex pulling.
//!
//! Small meshes are copied into one texture, the `storage`. Each draw's uniforms become a *row* of
//! another, in the `stream`. A `variant` of the user's shader fetches both, so one list of indices
//! can draw many meshes. `merger` decides when all that pays, from the counts in `demand`.

mod demand;
mod layers;
mod merger;
mod storage;
mod stream;
mod variant;
mod word_texture;

pub use merger::Merger;
pub use storage::is_storable;
pub use stream::StreamedBatch;
