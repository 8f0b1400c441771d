//! The second stage: parsed blocks to indexed parts, in the file's order.
//!
//! For each block, the `mesher` adds the attributes to the `pool`, `resolve`s the indices, `weld`s
//! the corners into vertices, and adds their `indices` to a `part_builder`. A `preindexed` file
//! skips the welding. At the end, `assemble` copies the attributes into the parts.

mod assemble;
mod indices;
mod mesher;
mod part_builder;
mod pool;
mod preindexed;
mod resolve;
mod weld;

pub(super) use mesher::Mesher;
