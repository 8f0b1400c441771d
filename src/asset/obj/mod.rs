//! Wavefront OBJ and MTL files.
//!
//! `load` takes a file through three stages to an [`Obj`]: `parse` turns text into numbers, `mesh`
//! builds indexed parts, and `mtl` reads the materials. `pipeline` shares the first two stages
//! between threads. Finally, `convert` can make a `ModelData` of the `Obj`.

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
