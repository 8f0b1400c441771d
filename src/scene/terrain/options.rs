//! How large a terrain is.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3};

use super::tree::{TOP, Tree};
use crate::Bounds;
use crate::error::{Result, fail};

/// The longer side of a terrain whose size is not given.
const SIDE: f32 = 100.0;
/// Where heights are not given, the ground's slopes average this rise over run...
const SLOPE: f32 = 0.25;
/// ...unless that would make it taller than this share of its longer side.
const TALLEST: f32 = 0.2;

/// The box that a [`Terrain`](super::Terrain) fills, before its transform.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TerrainOptions {
    /// The extent along X and Z, centred on the origin. By default the longer side is 100, and
    /// cells are square.
    pub size: Option<Vec2>,
    /// The Y of the map's lowest and highest samples. `Some(map.range())` keeps the map's own
    /// units. By default it starts at 0, and ends where the slopes look like those of hills.
    pub heights: Option<RangeInclusive<f32>>,
}

impl TerrainOptions {
    pub(super) fn bounds(&self, tree: &Tree) -> Result<Bounds> {
        let cells = Vec2::from(tree.last.map(|last| last as f32));
        let size = self.size.unwrap_or(cells / cells.max_element() * SIDE);
        if !(size.is_finite() && (size / cells).min_element() >= f32::MIN_POSITIVE) {
            fail!(Terrain, "The terrain's size is {size}; both sides must be finite and above 0.");
        }
        let heights = self.heights.clone().unwrap_or_else(|| 0.0..=natural_height(tree, size));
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

/// Measures slopes on a coarse grid, so that neither resolution nor noise changes the answer.
fn natural_height(tree: &Tree, size: Vec2) -> f32 {
    let [last_x, last_z] = tree.last;
    let stride = (last_x.max(last_z) / 128).max(1);
    let run = size / Vec2::new(last_x as f32, last_z as f32) * stride as f32;
    let places = |last| (0..last).step_by(stride as usize);
    let (mut sum, mut count) = (0.0, 0.0);
    for (x, z) in places(last_z).flat_map(|z| places(last_x).map(move |x| (x, z))) {
        let next = Vec2::new(tree.height(x + stride, z), tree.height(x, z + stride));
        let slope = ((next - tree.height(x, z)) / TOP / run).as_dvec2().length();
        // Seas and plains would make the rest too steep.
        if slope > 0.0 {
            (sum, count) = (sum + slope, count + 1.0);
        }
    }
    (SLOPE * (count / sum) as f32).min(TALLEST * size.max_element())
}
