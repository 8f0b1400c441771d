//! Textures of every kind and format.

mod entry;
mod format;
mod kind;
mod mipmaps;
mod options;
mod pixels;

pub use entry::TextureEntry;
pub use format::{Class, TextureFormat};
pub use kind::TextureKind;
pub use options::TextureOptions;
pub use pixels::unpack;
