//! Joining tiles into one map, and cutting tiles out of one.

use super::grid::{Grid, check_size};
use super::map::HeightMap;
use super::options::NoData;
use crate::error::{Result, fail};

impl HeightMap {
    /// Joins tiles into one map. They are listed row after row, with `across` tiles in each row.
    ///
    /// Where neighbours repeat each other's edges, as SRTM tiles do, each edge is taken once.
    ///
    /// It fails if the tiles differ in size or do not make whole rows, or if a side of the result
    /// would exceed [`MAX_SIDE`](Self::MAX_SIDE).
    ///
    /// ```
    /// use mini3d::prelude::*;
    ///
    /// let west = HeightMap::from_floats((2, 2), [1.0, 2.0, 5.0, 6.0])?;
    /// let east = HeightMap::from_floats((2, 2), [3.0, 4.0, 7.0, 8.0])?;
    /// let both = HeightMap::join(2, &[west, east])?;
    /// assert_eq!(both.samples(), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias("mosaic", "stitch", "merge"))]
    pub fn join(across: usize, tiles: &[Self]) -> Result<Self> {
        let count = tiles.len();
        if count == 0 || !count.is_multiple_of(across) {
            fail!(Terrain, "{count} tiles do not make whole rows of {across}.");
        }
        let first = &tiles[0];
        if let Some(other) = tiles.iter().find(|tile| tile.size() != first.size()) {
            fail!(Terrain, "Tiles of {:?} and {:?} cannot be joined.", first.size(), other.size());
        }
        let (columns, rows) = (first.size().0 as usize, first.size().1 as usize);
        let overlap = usize::from(share_edges(across, tiles));
        let joined_side = |side: usize, tile_count: usize| {
            let samples = (side - overlap).saturating_mul(tile_count).saturating_add(overlap);
            u32::try_from(samples).unwrap_or(u32::MAX)
        };
        let size = (joined_side(columns, across), joined_side(rows, count / across));
        check_size(size)?;

        let mut samples = Vec::with_capacity(size.0 as usize * size.1 as usize);
        // Every tile but the first in each direction skips the edge that it shares.
        for (band_index, band) in tiles.chunks_exact(across).enumerate() {
            for row in overlap.min(band_index)..rows {
                for (tile_index, tile) in band.iter().enumerate() {
                    samples.extend_from_slice(&tile.row(row)[overlap.min(tile_index)..]);
                }
            }
        }
        // Cells narrow towards the poles, so the tiles' own sizes differ, and their mean is used.
        let cell_sizes = tiles.iter().map(|tile| Some(tile.cell_size()? / count as f32));
        let mut map =
            first.derive(Grid { cell_size: cell_sizes.sum(), ..Grid::new(size, samples) })?;
        map.voids = tiles.iter().map(Self::voids).sum();
        map.warnings = tiles.iter().flat_map(Self::warnings).cloned().collect();
        Ok(map)
    }

    /// Cuts out a map of `size` columns and rows, whose first column and row are at `corner`.
    ///
    /// It fails if that area leaves the map, or is smaller than 2 × 2.
    pub fn crop(&self, corner: (u32, u32), size: (u32, u32)) -> Result<Self> {
        check_size(size)?;
        let (left, top) = corner;
        let (columns, rows) = self.size();
        if left.saturating_add(size.0) > columns || top.saturating_add(size.1) > rows {
            fail!(Terrain, "{size:?} samples from {corner:?} leave the map of {columns} × {rows}.");
        }
        let part = |row: u32| &self.row(row as usize)[left as usize..][..size.0 as usize];
        let samples = Vec::from_iter((top..top + size.1).map(part)).concat();
        self.derive(Grid { cell_size: self.cell_size(), ..Grid::new(size, samples) })
    }

    /// A map of other samples from the same source.
    fn derive(&self, grid: Grid) -> Result<Self> {
        Self::from_grid(Grid { eight_bits: self.eight_bits, ..grid }, &self.name, NoData::None)
    }
}

/// Whether each tile ends with the column and the row with which its neighbours begin.
fn share_edges(across: usize, tiles: &[HeightMap]) -> bool {
    let (columns, rows) = tiles[0].size();
    let mut compared = 0;
    let mut equal = 0;
    let mut compare = |a: Option<f32>, b: Option<f32>| {
        compared += 1;
        equal += usize::from(a == b);
    };
    for (index, tile) in tiles.iter().enumerate() {
        let is_last_in_row = (index + 1).is_multiple_of(across);
        if !is_last_in_row {
            for row in 0..rows {
                compare(tile.get(columns - 1, row), tiles[index + 1].get(0, row));
            }
        }
        if let Some(below) = tiles.get(index + across) {
            for column in 0..columns {
                compare(tile.get(column, rows - 1), below.get(column, 0));
            }
        }
    }
    // A void on an edge is filled differently in each tile, so a tenth may differ.
    equal >= compared - compared / 10
}
