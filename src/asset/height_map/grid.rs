//! Heights as a file's reader returns them, before their voids are filled.

use glam::Vec2;

use super::options::NoData;
use crate::error::{Result, fail};

pub(super) const MAX_SIDE: u32 = 16_384;

/// Heights in which NaN stands for a void.
#[derive(Default)]
pub(super) struct Grid {
    pub size: (u32, u32),
    /// The heights, row after row from the top.
    pub samples: Vec<f32>,
    /// The distances between columns and between rows, in the unit of the heights.
    pub cell_size: Option<Vec2>,
    /// Whether the samples are the levels of an 8-bit image.
    pub eight_bits: bool,
    /// Whether the format or the file says how it marks voids.
    pub declares_voids: bool,
    /// A sentence for each thing that was assumed or repaired.
    pub warnings: Vec<String>,
}

impl Grid {
    pub fn new(size: (u32, u32), samples: Vec<f32>) -> Self {
        Self { size, samples, ..Self::default() }
    }

    pub fn columns(&self) -> usize {
        self.size.0 as usize
    }

    /// Turns each sample of this value into a void.
    pub fn mark(&mut self, value: f32) {
        for height in &mut self.samples {
            *height = if *height == value { f32::NAN } else { *height };
        }
    }

    /// Calls `visit` with each pair of neighbouring samples, in a row or in a column.
    pub fn for_each_pair(&self, mut visit: impl FnMut(f32, f32)) {
        for row in self.samples.chunks_exact(self.columns()) {
            for pair in row.windows(2) {
                visit(pair[0], pair[1]);
            }
        }
        let below = &self.samples[self.columns()..];
        for (&upper, &lower) in self.samples.iter().zip(below) {
            visit(upper, lower);
        }
    }

    /// Refuses a sample that is neither finite nor named as a void.
    pub fn check_finite(&self, no_data: NoData) -> Result<()> {
        let is_bad = |&height: &f32| !height.is_finite() && !no_data.names(height);
        if let Some(index) = self.samples.iter().position(is_bad) {
            let height = self.samples[index];
            let (column, row) = (index % self.columns(), index / self.columns());
            fail!(
                Terrain,
                "The height at column {column}, row {row} is {height}, and heights must be \
                 finite. If that marks a void, name it with `NoData::Value`."
            );
        }
        Ok(())
    }
}

pub(super) fn check_size((columns, rows): (u32, u32)) -> Result<()> {
    if columns.min(rows) < 2 {
        fail!(Terrain, "The height map is {columns} × {rows}; it must be at least 2 × 2.");
    }
    if columns.max(rows) > MAX_SIDE {
        fail!(
            Limit,
            "The height map is {columns} × {rows}, and the limit is {MAX_SIDE} a side; scale it \
             down."
        );
    }
    Ok(())
}

/// The lowest and the highest of the samples for which `is_included` holds, leaving out NaN.
pub(super) fn extremes(samples: &[f32], is_included: impl Fn(f32) -> bool) -> (f32, f32) {
    let mut lowest = f32::INFINITY;
    let mut highest = f32::NEG_INFINITY;
    for &height in samples {
        // Few samples are a new extreme, so this branch is cheaper than `min` and `max`.
        if (height < lowest || height > highest) && is_included(height) {
            lowest = lowest.min(height);
            highest = highest.max(height);
        }
    }
    (lowest, highest)
}
