//! A grid of heights with no voids left in it.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::Vec2;

use super::grid::{self, Grid, check_size, extremes};
use super::options::NoData;
use super::{markers, voids};
use crate::asset::Warning;
use crate::error::{Result, fail};

/// A grid of heights in the source's own units, with the top row first. Clones share the samples.
///
/// A survey may have *voids*, which are samples with no data. They are filled in from the ground
/// around them when the map is made, as [`NoData`] describes.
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
    cell_size: Option<Vec2>,
    pub(super) voids: usize,
    pub(super) warnings: Vec<Warning>,
    /// The file's name, which may be empty.
    pub(crate) name: String,
    /// Whether the samples are the levels of an 8-bit image.
    pub(crate) eight_bits: bool,
}

impl HeightMap {
    /// The most samples along a side. A device's `max_texture_size` may be lower.
    pub const MAX_SIDE: u32 = grid::MAX_SIDE;

    /// Makes a map of `size` columns and rows from heights that are listed row after row.
    ///
    /// It fails if a side is not from 2 to [`MAX_SIDE`](Self::MAX_SIDE), if the number of heights
    /// does not match the size, or if a height is not finite.
    pub fn from_floats(size: (u32, u32), heights: impl Into<Vec<f32>>) -> Result<Self> {
        Self::from_floats_with(size, heights, NoData::None)
    }

    /// Like [`from_floats`](Self::from_floats), with a choice of which heights are voids.
    /// It also fails if all of them are.
    pub fn from_floats_with(
        size: (u32, u32),
        heights: impl Into<Vec<f32>>,
        no_data: NoData,
    ) -> Result<Self> {
        check_size(size)?;
        let grid = Grid::new(size, heights.into());
        let (columns, rows) = size;
        if grid.samples.len() != columns as usize * rows as usize {
            let (wanted, given) = (columns * rows, grid.samples.len());
            fail!(Terrain, "A map of {columns} × {rows} takes {wanted} heights, not {given}.");
        }
        grid.check_finite(no_data)?;
        Self::from_grid(grid, "", no_data)
    }

    /// Finds the voids that the reader has not marked, and fills them all.
    pub(super) fn from_grid(mut grid: Grid, name: &str, no_data: NoData) -> Result<Self> {
        match no_data {
            NoData::Auto => markers::mark_undeclared_voids(&mut grid),
            NoData::Value(value) => grid.mark(value),
            NoData::None => {}
        }
        let Grid { size, mut samples, cell_size, eight_bits, mut warnings, .. } = grid;
        let voids = samples.iter().filter(|height| height.is_nan()).count();
        if voids == samples.len() {
            fail!(Terrain, "Every sample of the height map is a void.");
        }
        let (lowest, highest) = extremes(&samples, |_| true);
        if !(highest - lowest).is_finite() {
            fail!(Terrain, "Heights from {lowest:e} to {highest:e} are too far apart for f32.");
        }
        if voids > 0 {
            voids::fill(&mut samples, size.0 as usize, (lowest, highest));
            warnings.push(format!("{voids} voids were filled from the ground around them."));
        }
        Ok(Self {
            size,
            samples: Arc::new(samples),
            lowest,
            highest,
            cell_size,
            voids,
            warnings: warnings.into_iter().map(|message| Warning::new(name, message)).collect(),
            name: name.into(),
            eight_bits,
        })
    }

    /// Returns the numbers of columns and rows.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// Returns the range from the lowest sample to the highest.
    pub fn range(&self) -> RangeInclusive<f32> {
        self.lowest..=self.highest
    }

    /// Returns the distances between columns and between rows, in the unit of the heights, if they
    /// are known.
    #[doc(alias("resolution", "spacing"))]
    pub fn cell_size(&self) -> Option<Vec2> {
        self.cell_size
    }

    /// Sets the [`cell_size`](Self::cell_size), which gives the map its true proportions.
    #[must_use]
    pub fn with_cell_size(self, cell_size: Vec2) -> Self {
        Self { cell_size: Some(cell_size), ..self }
    }

    /// Returns one sample, or `None` outside the map.
    pub fn get(&self, column: u32, row: u32) -> Option<f32> {
        let (columns, rows) = self.size;
        (column < columns && row < rows).then(|| self.samples[(row * columns + column) as usize])
    }

    /// Returns all samples, row after row.
    pub fn samples(&self) -> &[f32] {
        &self.samples
    }

    /// One row of samples, which must exist.
    pub(crate) fn row(&self, row: usize) -> &[f32] {
        let columns = self.size.0 as usize;
        &self.samples[row * columns..][..columns]
    }

    /// Returns how many samples were voids, and were filled in from those around them.
    pub fn voids(&self) -> usize {
        self.voids
    }

    /// Lists what was assumed or repaired when the map was read.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

impl fmt::Debug for HeightMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut map = f.debug_struct("HeightMap");
        map.field("size", &self.size).field("range", &self.range()).finish_non_exhaustive()
    }
}
