//! What merged draws need: a variant of each program, stored meshes, and streamed rows and indices.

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
