//! The first stage: text to numbers. Any thread can do it for any block of the file.

mod blocks;
mod chunk;
mod element;
mod scan;

pub(super) use blocks::{BLOCK_BYTES, Blocks};
pub(super) use chunk::{Chunk, Unknown};
pub(super) use element::{Change, Corner, Element, Elements, Place};
