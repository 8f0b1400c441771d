//! glTF 2.0, as JSON or as a binary GLB file.
//!
//! `container` parses the file into the structs of `schema`, and `buffers` loads their bytes, which
//! an `accessor` reads as numbers. `material`, `primitive`, `scene` and `animation` each convert
//! their share of that, and `read` runs them in order.

mod accessor;
mod animation;
mod budget;
mod buffers;
mod camera_and_light;
mod container;
#[cfg(feature = "draco")]
mod draco;
mod extensions;
mod fault;
mod images;
mod material;
#[cfg(feature = "meshopt")]
mod meshopt;
mod primitive;
mod read;
mod scene;
mod schema;
mod transform;

pub(super) use read::read;
