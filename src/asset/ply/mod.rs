//! PLY files. Each is a set of tables, which the format calls elements, with columns that it calls
//! properties. Those with the conventional names describe a mesh or a point cloud.
//!
//! The `header` declares the tables, and `layout` works out what their columns mean. `tables` reads
//! their `values`, and `build` makes parts of them.

mod build;
mod header;
mod layout;
mod read;
mod tables;
mod values;

pub(super) use read::read;
