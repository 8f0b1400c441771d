//! Cameras, models and terrain, built on the public API alone.

mod terrain;

pub use terrain::*;
