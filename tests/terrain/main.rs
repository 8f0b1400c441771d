//! Height maps and terrain. All of these run on GL, on GLES and in the browser.

mod detail;
#[cfg(feature = "tiff")]
mod geotiff;
mod ground;
mod looks;
mod maps;
mod scenery;
#[path = "../render/support.rs"]
mod support;
mod surveys;
mod tiles;
mod tutorial;
