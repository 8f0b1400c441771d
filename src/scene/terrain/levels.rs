//! A height map in *map space*, where x counts columns, z counts rows, and y is a *level*: a height
//! that is scaled to fit 16 bits, from 0 at the lowest sample to [`MAX_LEVEL`] at the highest.

use glam::IVec2;

use crate::HeightMap;

/// The level of a map's highest sample.
pub(super) const MAX_LEVEL: f32 = u16::MAX as f32;

/// A height map, and how its heights convert to levels.
pub(super) struct Levels {
    pub map: HeightMap,
    /// The last column and row.
    pub last: IVec2,
    lowest: f32,
    /// Levels for each unit of the map's heights. It is 0 for a flat map.
    pub per_unit: f32,
}

impl Levels {
    pub fn new(map: HeightMap) -> Self {
        let (columns, rows) = map.size();
        let last = IVec2::new(columns as i32, rows as i32) - 1;
        let (lowest, highest) = map.range().into_inner();
        let per_unit = MAX_LEVEL / (highest - lowest);
        let per_unit = if per_unit.is_finite() { per_unit } else { 0.0 };
        Self { map, last, lowest, per_unit }
    }

    /// The level of a sample. Past the map's edge, the last column and row repeat.
    pub fn at(&self, x: i32, z: i32) -> f32 {
        self.of(self.map.row(z.min(self.last.y) as usize)[x.min(self.last.x) as usize])
    }

    /// The level of a height in the map's own units.
    #[inline]
    pub fn of(&self, height: f32) -> f32 {
        min((height - self.lowest) * self.per_unit, MAX_LEVEL)
    }
}

/// One instruction, where `f32::min` takes several to handle NaN.
#[inline]
pub(super) fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline]
pub(super) fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
