//! Image files, and the images of a model.

#[cfg(all(feature = "models", target_arch = "wasm32"))]
mod browser;
mod complete;
mod decode;
mod format;
#[cfg(feature = "ktx2")]
mod ktx2;
mod size;
#[cfg(feature = "models")]
mod source;

pub use decode::decode_image;
pub(crate) use decode::{decode_at_most, into_rgba8};
pub(super) use decode::{decode_named, make_opaque, may_have_alpha};
#[cfg(feature = "models")]
pub use source::{Image, ImageSource};
