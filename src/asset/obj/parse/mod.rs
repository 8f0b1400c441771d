//! The first stage: text to numbers.
//!
//! The file is cut into `blocks`, and any thread can turn any of them into a `parsed_block`.

mod blocks;
mod element;
mod parsed_block;
mod scan;

pub(super) use blocks::{BLOCK_BYTES, Blocks};
pub(super) use element::{Corner, Element, Elements, Offset, SMOOTHING_OFF, StateChange};
pub(super) use parsed_block::{ParsedBlock, UnknownStatements};
