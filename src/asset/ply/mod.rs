//! PLY files: tables of numbers, of which those with the usual names are a mesh or a point cloud.

mod build;
mod elements;
mod header;
mod read;
mod values;

pub(super) use read::read;
