//! Grids of heights, and the files that hold them.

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
