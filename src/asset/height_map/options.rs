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
    /// A grey image is `Grey`, or `Signed` if its ground wraps smoothly from level 0 to level
    /// 65535. A colour image is `Terrarium` if its path contains that word, and `Mapbox` if it
    /// contains `mapbox` or `terrain-rgb`. Any other colour image is an error.
    #[default]
    Auto,
    /// The height is the grey level, from 0 to 255 or to 65535.
    Grey,
    /// The 16-bit grey level is a signed number, so that 65535 is −1.
    Signed,
    /// The height in metres is `red × 256 + green + blue / 256 − 32768`.
    Terrarium,
    /// The height in metres is `(red × 65536 + green × 256 + blue) / 10 − 10000`.
    #[doc(alias = "TerrainRGB")]
    Mapbox,
}

/// Which samples of a [`HeightMap`](super::HeightMap) are voids, for which there is no data.
///
/// A void would be a pit or a spike, so it takes its height from the ground around it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias = "nodata")]
pub enum NoData {
    /// Voids are transparent pixels and the no-data value that the file declares. So are the usual
    /// markers, such as −9999, where they cannot be part of the landscape.
    #[default]
    Auto,
    /// Voids are transparent pixels, the no-data value that the file declares, and this value,
    /// which may be NaN.
    Value(f32),
    /// There are no voids: every sample is a height.
    None,
}

impl NoData {
    /// Whether the user has named this value.
    pub(super) fn names(self, height: f32) -> bool {
        matches!(self, Self::Value(void) if void == height || void.is_nan() && height.is_nan())
    }
}
