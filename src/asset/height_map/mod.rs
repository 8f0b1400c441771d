//! Grids of heights, and the files that hold them.
//!
//! `read` detects the format, whose reader returns a `grid`. In that, a *void* is a sample for
//! which the survey has no data. `markers` finds the voids that a file does not declare, `voids`
//! fills them all, and the result is a `map`.

mod earth;
#[cfg(feature = "tiff")]
mod geo_tags;
#[cfg(feature = "tiff")]
mod geotiff;
mod grid;
mod map;
mod markers;
mod options;
mod pixels;
mod read;
mod rgb_tile;
mod srtm;
mod tiles;
mod voids;

pub use map::HeightMap;
pub use options::{HeightEncoding, HeightMapOptions, NoData};
