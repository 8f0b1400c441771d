//! Joining tiles into one map, and cutting tiles out of one.

use super::grid::{Grid, check_size};
use super::map::HeightMap;
use super::options::NoData;
use crate::error::{Result, fail};

impl HeightMap {
    /// One map from tiles of one size, given row after row with `across` in a row.
    ///
    /// Where neighbours repeat each other's edges, as SRTM tiles do, each edge is taken once.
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
        let Some(first) = tiles.first().filter(|_| count.checked_rem(across) == Some(0)) else {
            fail!(Terrain, "{count} tiles do not make whole rows of {across}.");
        };
        if let Some(other) = tiles.iter().find(|tile| tile.size() != first.size()) {
            fail!(Terrain, "Tiles of {:?} and {:?} cannot be joined.", first.size(), other.size());
        }
        let (columns, rows) = (first.size().0 as usize, first.size().1 as usize);
        let overlap = usize::from(share_edges(across, tiles));
        let joined = |side: usize, tiles: usize| {
            u32::try_from((side - overlap).saturating_mul(tiles).saturating_add(overlap))
        };
        let size = [joined(columns, across), joined(rows, count / across)];
        let size = size.map(|side| side.unwrap_or(u32::MAX)).into();
        check_size(size)?;

        let mut samples = Vec::with_capacity(size.0 as usize * size.1 as usize);
        for (band_index, band) in tiles.chunks_exact(across).enumerate() {
            for row in overlap.min(band_index)..rows {
                for (tile_index, tile) in band.iter().enumerate() {
                    samples.extend_from_slice(&tile.row(row)[overlap.min(tile_index)..]);
                }
            }
        }
        // Cells narrow towards the poles, so the tiles' own sizes differ.
        let cell_sizes = tiles.iter().map(|tile| Some(tile.cell_size()? / count as f32));
        let mut map =
            first.derive(Grid { cell_size: cell_sizes.sum(), ..Grid::new(size, samples) })?;
        map.voids = tiles.iter().map(Self::voids).sum();
        map.warnings = tiles.iter().flat_map(Self::warnings).cloned().collect();
        Ok(map)
    }

    /// The part of `size` samples whose first column and row are at `corner`.
    pub fn crop(&self, corner: (u32, u32), size: (u32, u32)) -> Result<Self> {
        check_size(size)?;
        let ((left, top), (columns, rows)) = (corner, self.size());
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
    let (mut compared, mut equal) = (0, 0);
    let mut compare = |a: Option<f32>, b: Option<f32>| {
        compared += 1;
        equal += usize::from(a == b);
    };
    for (index, tile) in tiles.iter().enumerate() {
        if (index + 1) % across != 0 {
            (0..rows).for_each(|z| compare(tile.get(columns - 1, z), tiles[index + 1].get(0, z)));
        }
        if let Some(below) = tiles.get(index + across) {
            (0..columns).for_each(|x| compare(tile.get(x, rows - 1), below.get(x, 0)));
        }
    }
    // A void on an edge is filled differently in each tile.
    equal >= compared - compared / 10
}
