//! STL files: lists of triangles, in binary or as text.

mod binary;
mod colors;
mod facets;
mod text;

pub(super) use binary::{COUNT_BYTES, has_binary_length, read as read_binary};
pub(super) use text::read as read_text;
