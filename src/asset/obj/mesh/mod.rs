//! The second stage: parsed blocks to indexed parts, in the file's order.
//!
//! The `mesher` adds each block's attributes to the `pool`, `weld`s its corners into vertices and
//! adds their `indices` to a `part_builder`. At the end, `assemble` fills in the parts.

mod assemble;
mod indices;
mod mesher;
mod part_builder;
mod pool;
mod preindexed;
mod weld;

pub(super) use mesher::Mesher;
