//! A grid of heights, from an image or from numbers.

use std::fmt;
use std::io::Cursor;
use std::ops::RangeInclusive;
use std::sync::Arc;

use image::{DynamicImage, ImageReader};

use super::pixels::{grey_levels, mark_transparent};
use super::voids::{self, NoData};
use crate::error::{Result, fail};
use crate::{Context, Texture, TextureFormat, TextureOptions, Wrap, decode_image};

/// A grid of heights in the source's own units, top row first. Clones share the samples.
///
/// ```
/// use mini3d::prelude::*;
///
/// let map = HeightMap::from_floats((3, 2), [410.0, 420.0, 450.0, 415.0, 430.0, 977.0])?;
/// assert_eq!(map.get(2, 0), Some(450.0));
/// assert_eq!(map.range(), 410.0..=977.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, PartialEq)]
#[doc(alias("heightfield", "DEM", "elevation"))]
pub struct HeightMap {
    size: (u32, u32),
    samples: Arc<Vec<f32>>,
    lowest: f32,
    highest: f32,
    voids: usize,
    /// Whether the samples are the levels of an 8-bit image.
    pub(super) eight_bits: bool,
}

impl HeightMap {
    /// The most samples along a side. A device's `max_texture_size` may be lower.
    pub const MAX_SIDE: u32 = 16_384;

    /// The map in an image file. See [`decode_image`] for the formats.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        // The header is enough to refuse a size. What it cannot tell, decoding will.
        if let Ok(size) =
            ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.into_dimensions()
        {
            check_size(size)?;
        }
        Self::from_image(&decode_image(bytes)?)
    }

    /// The grey levels of an image, at its full depth, with voids filled as [`NoData::Auto`] says.
    pub fn from_image(image: &DynamicImage) -> Result<Self> {
        Self::from_image_with(image, NoData::Auto)
    }

    /// The grey levels of an image, with a choice of what counts as a void.
    pub fn from_image_with(image: &DynamicImage, no_data: NoData) -> Result<Self> {
        let size = (image.width(), image.height());
        check_size(size)?;
        let mut samples = grey_levels(image)?;
        check_finite(&samples, size.0, no_data)?;
        if no_data != NoData::None {
            mark_transparent(image, &mut samples)?;
        }
        // Eight-bit maps are painted rather than surveyed, so black and white are heights.
        let eight_bits = image.color().bytes_per_pixel() == image.color().channel_count();
        if !(eight_bits && no_data == NoData::Auto) {
            voids::mark(&mut samples, no_data);
        }
        Ok(Self { eight_bits, ..Self::filled(size, samples)? })
    }

    /// The heights as they are, row after row. Each must be finite.
    pub fn from_floats(size: (u32, u32), heights: impl Into<Vec<f32>>) -> Result<Self> {
        Self::from_floats_with(size, heights, NoData::None)
    }

    /// The heights, row after row, with a choice of what counts as a void.
    pub fn from_floats_with(
        size: (u32, u32),
        heights: impl Into<Vec<f32>>,
        no_data: NoData,
    ) -> Result<Self> {
        check_size(size)?;
        let (mut samples, (columns, rows)) = (heights.into(), size);
        if samples.len() != columns as usize * rows as usize {
            let (wanted, given) = (columns * rows, samples.len());
            fail!(Terrain, "A map of {columns} × {rows} takes {wanted} heights, not {given}.");
        }
        check_finite(&samples, columns, no_data)?;
        voids::mark(&mut samples, no_data);
        Self::filled(size, samples)
    }

    /// Takes samples in which NaN stands for a void.
    fn filled(size: (u32, u32), mut samples: Vec<f32>) -> Result<Self> {
        let voids = samples.iter().filter(|height| height.is_nan()).count();
        if voids == samples.len() {
            fail!(Terrain, "Every sample of the height map is a void.");
        }
        let (lowest, highest) = voids::extremes(&samples, |_| true);
        if !(highest - lowest).is_finite() {
            fail!(Terrain, "Heights from {lowest:e} to {highest:e} are too far apart for f32.");
        }
        if voids > 0 {
            log::info!("Filled {voids} voids in a height map.");
            voids::fill(&mut samples, size.0 as usize, (lowest, highest));
        }
        Ok(Self { size, samples: Arc::new(samples), lowest, highest, voids, eight_bits: false })
    }

    /// The number of columns and rows.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// The lowest and the highest sample.
    pub fn range(&self) -> RangeInclusive<f32> {
        self.lowest..=self.highest
    }

    /// One sample, or `None` outside the map.
    pub fn get(&self, column: u32, row: u32) -> Option<f32> {
        let (columns, rows) = self.size;
        (column < columns && row < rows).then(|| self.samples[(row * columns + column) as usize])
    }

    /// All samples, row after row.
    pub fn samples(&self) -> &[f32] {
        &self.samples
    }

    /// How many samples were voids, and now take their height from those around them.
    pub fn voids(&self) -> usize {
        self.voids
    }

    /// An unfiltered [`R32F`](TextureFormat::R32F) texture for a shader of your own: 0 at the
    /// lowest sample and 1 at the highest, with the top row at v = 0.
    ///
    /// It keeps every bit of a 16-bit image, where [`Texture::decode`] keeps eight.
    pub fn to_texture(&self, gl: &Context) -> Result<Texture> {
        let span = (self.highest - self.lowest).max(f32::MIN_POSITIVE);
        let shares: Vec<f32> = self.samples.iter().map(|it| (it - self.lowest) / span).collect();
        let options = TextureOptions { wrap: [Wrap::Clamp; 3], ..Default::default() };
        Texture::from_pixels(gl, self.size, TextureFormat::R32F, &shares, options)
    }
}

impl fmt::Debug for HeightMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut map = f.debug_struct("HeightMap");
        map.field("size", &self.size).field("range", &self.range()).finish_non_exhaustive()
    }
}

fn check_size((columns, rows): (u32, u32)) -> Result<()> {
    if columns.min(rows) < 2 {
        fail!(Terrain, "The height map is {columns} × {rows}; it must be at least 2 × 2.");
    }
    if columns.max(rows) > HeightMap::MAX_SIDE {
        fail!(
            Limit,
            "The height map is {columns} × {rows}, and the limit is {} a side; scale it down.",
            HeightMap::MAX_SIDE
        );
    }
    Ok(())
}

fn check_finite(samples: &[f32], columns: u32, no_data: NoData) -> Result<()> {
    let is_bad = |&height: &f32| !height.is_finite() && !no_data.names(height);
    if let Some(index) = samples.iter().position(is_bad) {
        let (height, column, row) =
            (samples[index], index as u32 % columns, index as u32 / columns);
        fail!(
            Terrain,
            "The height at column {column}, row {row} is {height}, and heights must be finite. \
             If that marks a void, name it with `NoData::Value`."
        );
    }
    Ok(())
}
