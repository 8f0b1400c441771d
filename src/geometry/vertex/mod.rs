//! How vertices are laid out in a buffer.

mod element;
mod format;
mod semantic;
mod vertices;

pub use element::{AttribType, Element};
pub(crate) use format::Attrib;
pub use format::VertexFormat;
pub use semantic::VertexSemantic;
pub use vertices::Vertices;
