//! How large a terrain is.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3};

use super::levels::{Levels, TOP};
use crate::error::{Result, fail};
use crate::{Bounds, HeightMap, Warning};

/// The longer side of a terrain whose size is not given.
const SIDE: f32 = 100.0;
/// Where nothing tells the heights, the ground's slopes average this rise over run...
const SLOPE: f32 = 0.25;
/// ...as long as its height stays within these shares of its longer side.
const TALLNESS: RangeInclusive<f32> = 0.02..=0.2;
/// The share for a map that is mostly cliffs, whose slopes say nothing.
const PAINTED_TALLNESS: f32 = 0.1;

/// The box that a [`Terrain`](super::Terrain) fills, before its transform.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TerrainOptions {
    /// The extent along X and Z, centred on the origin. By default the longer side is 100, and
    /// cells have the shape of the map's [`cell_size`](HeightMap::cell_size), or are square.
    pub size: Option<Vec2>,
    /// The Y of the map's lowest and highest samples. `Some(map.range())` keeps the map's own
    /// units. By default it starts at 0, and is in true proportion if the map has a cell size.
    /// Otherwise it ends where the slopes look like those of hills.
    pub heights: Option<RangeInclusive<f32>>,
}

impl TerrainOptions {
    /// The map's own units along all three axes: for most surveys, metres, with the sea at Y = 0.
    /// If the map has no [`cell_size`](HeightMap::cell_size), a cell is one unit wide.
    pub fn life_size(map: &HeightMap) -> Self {
        Self { size: Some(true_size(map)), heights: Some(map.range()) }
    }

    pub(super) fn bounds(&self, levels: &Levels, warnings: &mut Vec<Warning>) -> Result<Bounds> {
        let map = &levels.map;
        if let Some(cell) = map.cell_size().filter(|&cell| !is_usable(cell)) {
            fail!(Terrain, "The map's cell size is {cell}; both sides must be finite and above 0.");
        }
        let true_size = true_size(map);
        let size = self.size.unwrap_or(true_size / true_size.max_element() * SIDE);
        if !is_usable(size / levels.last.as_vec2()) {
            fail!(Terrain, "The terrain's size is {size}; both sides must be finite and above 0.");
        }

        let span = map.range().end() - map.range().start();
        let heights = match &self.heights {
            Some(heights) => heights.clone(),
            None if map.cell_size().is_some() || span == 0.0 => {
                0.0..=span * (size.max_element() / true_size.max_element())
            }
            None => {
                let height = plausible_height(levels, size);
                let message = format!(
                    "The map has no cell size, so its height of {height:.2} on a side of {} is a \
                     guess. Set `TerrainOptions::heights` to choose it.",
                    size.max_element()
                );
                warnings.push(Warning::new(&map.name, message));
                0.0..=height
            }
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

/// Measures slopes on a coarse grid, so that neither resolution nor noise changes the answer.
fn plausible_height(levels: &Levels, size: Vec2) -> f32 {
    let side = size.max_element();
    let stride = (levels.last.max_element() / 128).max(1);
    let run = size / side / levels.last.as_vec2() * stride as f32;
    let places = |last| (0..last).step_by(stride as usize);

    // These are the slopes of a terrain that is as tall as it is long.
    let (mut sum, mut sum_of_cliffs, mut count) = (0.0, 0.0, 0.0);
    for z in places(levels.last.y) {
        for x in places(levels.last.x) {
            let next = Vec2::new(levels.at(x + stride, z), levels.at(x, z + stride));
            let slope = ((next - levels.at(x, z)) / TOP / run).length();
            sum += slope;
            // Seas and plains would make the rest too steep.
            count += f32::from(slope > 0.0);
            // A cliff climbs all of the height within a sixteenth of the side.
            sum_of_cliffs += if slope > 16.0 { slope } else { 0.0 };
        }
    }
    // Noise is steep everywhere, and a painted map is flat between its cliffs.
    let total = (places(levels.last.x).count() * places(levels.last.y).count()) as f32;
    let is_painted = sum_of_cliffs > sum * 0.75 && count < total * 0.75;
    let share = if is_painted || sum == 0.0 { PAINTED_TALLNESS } else { SLOPE * count / sum };
    side * share.clamp(*TALLNESS.start(), *TALLNESS.end())
}
