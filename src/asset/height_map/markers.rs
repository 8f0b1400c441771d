//! Heuristics for samples that are not what they seem: values that mark voids, such as -9999, and
//! negative heights that have wrapped around in an unsigned image.
//!
//! Black, mid-grey and white can be markers, but people also paint with them. So it takes more
//! evidence to remove those. With too little, they stay, and a warning says how to remove them.

use super::grid::{Grid, extremes};

/// Values that nobody paint_colors: the usual negative markers, also as a `u16` holds them.
const SURVEY_MARKERS: [f32; 6] = [-9999.0, -32767.0, -32768.0, 55537.0, 32769.0, f32::MIN];
const BLACK: f32 = 0.0;
/// This is also −32768 as a `u16` holds it.
const MID_GREY: f32 = 32768.0;
const WHITE: f32 = 65535.0;
/// No ground on Earth is higher, in metres. A painted 16-bit map seldom stays below this.
const EVEREST: f32 = 9000.0;

fn is_survey_marker(height: f32) -> bool {
    SURVEY_MARKERS.contains(&height)
}

/// Whether the levels of a 16-bit image are signed numbers: the ground then runs as smoothly from
/// 0 to 65535 as it does anywhere else.
pub(super) fn looks_signed(grid: &Grid) -> bool {
    let is_height = |level: f32| level != MID_GREY && !is_survey_marker(level);
    // Signed heights in metres leave the middle of the range empty.
    let is_in_middle = |&level: &f32| (20_000.0..50_000.0).contains(&level) && is_height(level);
    if grid.samples.iter().any(is_in_middle) {
        return false;
    }
    // One level alone is a plateau or a marker.
    let (lowest, highest) = extremes(&grid.samples, |level| level > MID_GREY && is_height(level));
    if lowest >= highest {
        return false;
    }
    let mut across_zero = Mean::default();
    let mut elsewhere = Mean::default();
    grid.for_each_pair(|a, b| {
        let step = (a - b).abs();
        if step > 0.0 && is_height(a) && is_height(b) {
            if step > MID_GREY {
                across_zero.add(65_536.0 - step);
            } else {
                elsewhere.add(step);
            }
        }
    });
    across_zero.value() < 8.0 * elsewhere.value()
}

/// Turns the markers that cannot be ground into voids, and warns of those that may be either.
pub(super) fn mark_undeclared_voids(grid: &mut Grid) {
    let is_marker = |height| is_survey_marker(height) || [BLACK, MID_GREY, WHITE].contains(&height);
    let (lowest, highest) = extremes(&grid.samples, |height| !is_marker(height));
    let span = highest - lowest;
    // This is how far a marker lies outside the range of the other heights.
    let gap = |marker: f32| (lowest - marker).max(marker - highest);

    let paint_colors = if grid.declares_voids { &[][..] } else { &[MID_GREY, WHITE, BLACK] };
    let mut suspects = [&SURVEY_MARKERS, paint_colors].concat();
    suspects.retain(|&marker| {
        (marker == BLACK || gap(marker) > span * 1.1) && grid.samples.contains(&marker)
    });
    if suspects.is_empty() {
        return;
    }
    let is_landscape = fills_its_range(&grid.samples, lowest, highest);
    let in_metres = highest < EVEREST;
    for marker in suspects {
        // A drawing of a few levels is meant as it is. But even that has no negative markers.
        if marker >= 0.0 && !is_landscape {
            continue;
        }
        let area = Area::of(grid, marker);
        let is_hole = area.is_rare && (in_metres || area.is_scattered);
        let is_void = match marker {
            BLACK => is_hole && !grid.eight_bits && gap(BLACK) > span / 10.0,
            MID_GREY => is_hole || in_metres,
            WHITE => is_hole || (in_metres && area.has_corner),
            _ => true,
        };
        let count = area.count;
        if is_void {
            grid.mark(marker);
            grid.warnings.push(format!(
                "{count} samples of {marker:?} lie far from all others, and were taken for voids. \
                 If they are ground, use `NoData::None`."
            ));
        } else if area.edge_step > span / 10.0 {
            grid.warnings.push(format!(
                "{count} samples of {marker:?} end in a cliff, and were kept as ground. If they \
                 are voids, use `NoData::Value({marker:?})`."
            ));
        }
    }
}

/// Whether the heights are spread over their whole range, as those of a landscape are.
fn fills_its_range(samples: &[f32], lowest: f32, highest: f32) -> bool {
    // The range is cut into 64 bands, each with a bit that is set once a height falls into it.
    const ENOUGH_BANDS: u32 = 24;
    let mut bands = 0_u64;
    for height in samples.iter().filter(|&height| (lowest..=highest).contains(height)) {
        let band = ((height - lowest) / (highest - lowest) * 63.0) as u32;
        bands |= 1 << band.min(63);
        if bands.count_ones() >= ENOUGH_BANDS {
            return true;
        }
    }
    false
}

/// All the samples that have one value.
struct Area {
    count: usize,
    /// Whether it is at most 1% of the map.
    is_rare: bool,
    /// Whether it is scattered in spots of a few samples.
    is_scattered: bool,
    /// Whether it covers a corner of the map, as the margin of a reprojected survey does.
    has_corner: bool,
    /// The mean difference in height along its outline.
    edge_step: f32,
}

impl Area {
    fn of(grid: &Grid, value: f32) -> Self {
        let count = grid.samples.iter().filter(|&&height| height == value).count();
        let mut outline = Mean::default();
        grid.for_each_pair(|a, b| {
            if (a == value) != (b == value) && !(a - b).is_nan() {
                outline.add((a - b).abs());
            }
        });
        let all = grid.samples.len();
        let columns = grid.columns();
        let corners = [0, columns - 1, all - columns, all - 1];
        Self {
            count,
            is_rare: count <= all / 100,
            is_scattered: outline.count >= count,
            has_corner: corners.iter().any(|&index| grid.samples[index] == value),
            edge_step: outline.value(),
        }
    }
}

#[derive(Default)]
struct Mean {
    sum: f64,
    count: usize,
}

impl Mean {
    fn add(&mut self, value: f32) {
        self.sum += f64::from(value);
        self.count += 1;
    }

    /// NaN if nothing was added, which fails every comparison.
    fn value(&self) -> f32 {
        (self.sum / self.count as f64) as f32
    }
}
