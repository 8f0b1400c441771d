//! How large a terrain is.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3};

use super::levels::{Levels, MAX_LEVEL};
use crate::error::{Result, fail};
use crate::{Bounds, HeightMap, Warning};

/// The longer side of a terrain whose size is not given.
const DEFAULT_SIDE: f32 = 100.0;
/// If nothing gives a terrain's height, it is chosen so that its slopes average this rise over run.
const AVERAGE_SLOPE: f32 = 0.25;
/// The limits of such a height, as a share of the longer side.
const RELATIVE_HEIGHTS: RangeInclusive<f32> = 0.02..=0.2;
/// That share for a painted map of plains and cliffs, whose slopes tell nothing.
const PAINTED_RELATIVE_HEIGHT: f32 = 0.1;
/// A slope counts as a cliff if it would climb the whole height within a sixteenth of the side.
const CLIFF_SLOPE: f32 = 16.0;
/// Slopes are measured at about this many places along the longer side.
const SLOPE_GRID: i32 = 128;

/// The box that a [`Terrain`](super::Terrain) fills, before its transform.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TerrainOptions {
    /// The extent along X and Z, centred on the origin. By default the longer side is 100, and
    /// cells have the shape of the map's [`cell_size`](HeightMap::cell_size), or are square.
    pub size: Option<Vec2>,
    /// The Y of the map's lowest and highest samples. `Some(map.range())` keeps the map's own
    /// units. By default the range starts at 0. It is in true proportion if the map has a cell
    /// size, and is otherwise chosen so that the slopes look like those of hills.
    pub heights: Option<RangeInclusive<f32>>,
}

impl TerrainOptions {
    /// Keeps the map's own units along all three axes. For most surveys that is metres, with the
    /// sea at Y = 0.
    ///
    /// If the map has no [`cell_size`](HeightMap::cell_size), a cell is one unit wide.
    pub fn life_size(map: &HeightMap) -> Self {
        Self { size: Some(true_size(map)), heights: Some(map.range()) }
    }

    /// The terrain's box before its transform.
    pub(super) fn bounds(&self, levels: &Levels, warnings: &mut Vec<Warning>) -> Result<Bounds> {
        let map = &levels.map;
        if let Some(cell) = map.cell_size().filter(|&cell| !is_usable(cell)) {
            fail!(Terrain, "The map's cell size is {cell}; both sides must be finite and above 0.");
        }
        let true_size = true_size(map);
        let size = self.size.unwrap_or(true_size / true_size.max_element() * DEFAULT_SIDE);
        if !is_usable(size / levels.last.as_vec2()) {
            fail!(Terrain, "The terrain's size is {size}; both sides must be finite and above 0.");
        }

        let heights = match &self.heights {
            Some(heights) => heights.clone(),
            None => 0.0..=default_height(levels, size, warnings),
        };
        let (&bottom, &top) = (heights.start(), heights.end());
        if !((top - bottom).is_finite() && bottom <= top) {
            fail!(
                Terrain,
                "The terrain's heights are {heights:?}; they must be finite, lowest first."
            );
        }
        let half = size / 2.0;
        Ok(Bounds { min: Vec3::new(-half.x, bottom, -half.y), max: Vec3::new(half.x, top, half.y) })
    }
}

fn is_usable(cell: Vec2) -> bool {
    cell.is_finite() && cell.min_element() >= f32::MIN_POSITIVE
}

fn true_size(map: &HeightMap) -> Vec2 {
    let (columns, rows) = map.size();
    Vec2::new((columns - 1) as f32, (rows - 1) as f32) * map.cell_size().unwrap_or(Vec2::ONE)
}

fn default_height(levels: &Levels, size: Vec2, warnings: &mut Vec<Warning>) -> f32 {
    let map = &levels.map;
    let side = size.max_element();
    let span = map.range().end() - map.range().start();
    if map.cell_size().is_some() || span == 0.0 {
        return span * (side / true_size(map).max_element());
    }
    let height = side * plausible_relative_height(levels, size / side);
    let message = format!(
        "The map has no cell size, so its height of {height:.2} on a side of {side} is a guess. \
         Set `TerrainOptions::heights` to choose it."
    );
    warnings.push(Warning::new(&map.name, message));
    height
}

/// The height that looks like hills, for a terrain whose longer side in `size` is 1.
///
/// Slopes are measured on a coarse grid, so that neither resolution nor noise changes the answer.
fn plausible_relative_height(levels: &Levels, size: Vec2) -> f32 {
    let stride = (levels.last.max_element() / SLOPE_GRID).max(1);
    let run = size / levels.last.as_vec2() * stride as f32;

    // These are the slopes that the terrain would have with a height of 1.
    let mut slope_sum = 0.0;
    let mut cliff_sum = 0.0;
    let mut places = 0.0;
    let mut sloping_places = 0.0;
    for z in (0..levels.last.y).step_by(stride as usize) {
        for x in (0..levels.last.x).step_by(stride as usize) {
            let next = Vec2::new(levels.at(x + stride, z), levels.at(x, z + stride));
            let slope = ((next - levels.at(x, z)) / MAX_LEVEL / run).length();
            slope_sum += slope;
            if slope > CLIFF_SLOPE {
                cliff_sum += slope;
            }
            places += 1.0;
            sloping_places += f32::from(slope > 0.0);
        }
    }
    // Noise is steep everywhere, but a painted map is flat between its cliffs.
    let is_painted = cliff_sum > slope_sum * 0.75 && sloping_places < places * 0.75;
    if is_painted || slope_sum == 0.0 {
        return PAINTED_RELATIVE_HEIGHT;
    }
    // Seas and plains are left out of the average, or they would make the rest too steep.
    let height = AVERAGE_SLOPE * sloping_places / slope_sum;
    height.clamp(*RELATIVE_HEIGHTS.start(), *RELATIVE_HEIGHTS.end())
}
