//! How vertices are laid out in a buffer.

mod element;
mod format;
mod interleave;
mod semantic;

pub use element::{AttribType, Element};
pub(crate) use format::Attrib;
pub use format::VertexFormat;
pub use interleave::Vertices;
pub use semantic::VertexSemantic;
