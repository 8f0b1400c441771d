//! glTF 2.0, as JSON or as a binary GLB file.
//!
//! `container` gives the `schema`'s structs and `buffers` their bytes, which an `accessor` reads.
//! From those come each `material`, `primitive`, the `scene` and each `animation`.

mod accessor;
mod animation;
mod budget;
mod buffers;
mod container;
#[cfg(feature = "draco")]
mod draco;
mod extensions;
mod fault;
mod material;
#[cfg(feature = "meshopt")]
mod meshopt;
mod primitive;
mod read;
mod scene;
mod schema;

pub(super) use read::read;
