//! How to read a height map.

use crate::asset::Progress;

/// How to read a [`HeightMap`](super::HeightMap) from a file.
#[derive(Clone, Debug, Default)]
pub struct HeightMapOptions {
    /// What the pixels of an image mean.
    pub encoding: HeightEncoding,
    /// Which samples are voids.
    pub no_data: NoData,
    /// Keep a clone of this to watch the load.
    pub progress: Progress,
}

/// How the pixels of an image stand for heights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum HeightEncoding {
    /// `Grey`, or `Signed` where the ground runs smoothly from 0 to 65535. An image in colour is
    /// `Terrarium` if its path has that word, and `Mapbox` if it has `mapbox` or `terrain-rgb`.
    #[default]
    Auto,
    /// The grey level, from 0 to 255 or to 65535.
    Grey,
    /// Sixteen bits of grey that hold a signed number, so that 65535 is −1.
    Signed,
    /// Metres, as `red × 256 + green + blue / 256 − 32768`.
    Terrarium,
    /// Metres, as `(red × 65536 + green × 256 + blue) / 10 − 10000`.
    #[doc(alias = "TerrainRGB")]
    Mapbox,
}

/// Which samples of a [`HeightMap`](super::HeightMap) are voids. A void takes its height from the
/// ground around it, where it would otherwise be a pit or a spike.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias = "nodata")]
pub enum NoData {
    /// Transparent pixels, the value that the file names, and the usual markers, such as −9999,
    /// where they cannot be part of the landscape.
    #[default]
    Auto,
    /// Transparent pixels, the value that the file names, and this one, which may be NaN.
    Value(f32),
    /// None: every sample is a height.
    None,
}

impl NoData {
    /// Whether the user has named this value.
    pub(super) fn names(self, height: f32) -> bool {
        matches!(self, Self::Value(void) if void == height || void.is_nan() && height.is_nan())
    }
}
