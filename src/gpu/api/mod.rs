//! The public types: a context, and handles to the resources in it.

#[cfg(feature = "adopt")]
mod adopt;
mod blit;
mod buffer;
mod clear;
mod context;
mod explain;
mod frame_watch;
mod handle;
mod images;
mod mesh;
mod present;
mod query;
mod read;
mod readback;
mod render;
mod render_target;
mod screen;
mod shader;
mod shared;
#[cfg(test)]
mod tests;
mod texture;

#[cfg(feature = "adopt")]
pub use adopt::AdoptOptions;
pub use blit::BlitOptions;
pub use buffer::{Buffer, BufferRange};
pub use context::Context;
pub(crate) use frame_watch::{FrameWatch, Pace};
pub use mesh::Mesh;
pub use query::{Query, QueryKind, QueryResult};
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use read::unpremultiply;
pub use readback::Readback;
pub use render::DrawOptions;
pub use render_target::{Attachment, RenderTarget};
pub use shader::{Shader, UniformValue};
pub use texture::Texture;
