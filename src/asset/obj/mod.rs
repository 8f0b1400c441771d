//! Wavefront OBJ and MTL files.
//!
//! `load` takes a file through `parse`, `mesh` and `mtl` to an [`Obj`], with `pipeline` sharing
//! the first two stages between threads. `convert` makes a `ModelData` of that.

mod convert;
mod data;
mod load;
mod mesh;
mod mtl;
mod parse;
mod pipeline;
mod statement;

pub(super) use convert::convert;
pub use data::Obj;
pub(super) use load::read;
pub use mtl::{Channel, Map, Material};
