//! Samples for which a survey has no data: finding them, and filling them in.

/// Which samples of a [`HeightMap`](super::HeightMap) are voids. A void takes its height from the
/// ground around it, where it would otherwise be a pit or a spike.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias = "nodata")]
pub enum NoData {
    /// Transparent pixels and, unless the image has 8 bits, the usual markers where they lie far
    /// from a varied landscape: −9999, −32767 and −32768 (also as `u16`), 65535 and `f32::MIN`,
    /// and 0 if it is rare.
    #[default]
    Auto,
    /// Transparent pixels, and samples of this value, which may be NaN.
    Value(f32),
    /// None: every sample is a height.
    None,
}

impl NoData {
    /// Whether the user has named this value.
    pub(super) fn names(self, height: f32) -> bool {
        matches!(self, Self::Value(void) if void == height || void.is_nan() && height.is_nan())
    }
}

const MARKERS: [f32; 9] =
    [0.0, -9999.0, -32767.0, -32768.0, 55537.0, 32769.0, 32768.0, 65535.0, f32::MIN];

/// Sets each void to NaN.
pub(super) fn mark(samples: &mut [f32], no_data: NoData) {
    let values = match no_data {
        NoData::Auto => stray_markers(samples),
        NoData::Value(value) => vec![value],
        NoData::None => Vec::new(),
    };
    for value in values {
        samples.iter_mut().filter(|height| **height == value).for_each(|it| *it = f32::NAN);
    }
}

/// The markers that cannot be part of the landscape that the other samples make.
fn stray_markers(samples: &[f32]) -> Vec<f32> {
    let is_height = |height: f32| !MARKERS.iter().fold(false, |is, &it| is | (it == height));
    let (lowest, highest) = extremes(samples, is_height);
    let span = highest - lowest;
    let gap = |marker: f32| (lowest - marker).max(marker - highest);
    let is_stray = |&marker: &f32| {
        let count = || samples.iter().filter(|&&height| height == marker).count();
        // Much of 0 is the sea, but a little of it far below all else is a hole.
        match marker {
            0.0 => gap(marker) > span / 10.0 && (1..=samples.len() / 100).contains(&count()),
            _ => gap(marker) > span * 1.1 && samples.contains(&marker),
        }
    };
    let strays: Vec<f32> = MARKERS.into_iter().filter(is_stray).collect();
    // A landscape has heights all through its range; a drawing of a few levels is meant as it is.
    let is_varied = || {
        let heights = samples.iter().filter(|&&height| is_height(height));
        let bands =
            heights.map(|height| 1u64 << (((height - lowest) / span * 63.0) as u32).min(63));
        bands.fold(0, |all, band| all | band).count_ones() >= 24
    };
    if !strays.is_empty() && is_varied() { strays } else { Vec::new() }
}

/// The lowest and the highest of the samples that `count`, leaving out NaN.
pub(super) fn extremes(samples: &[f32], count: impl Fn(f32) -> bool) -> (f32, f32) {
    let (mut lowest, mut highest) = (f32::INFINITY, f32::NEG_INFINITY);
    for &height in samples {
        // Few samples are a new extreme, so this branch is cheaper than `min` and `max`.
        if (height < lowest || height > highest) && count(height) {
            (lowest, highest) = (lowest.min(height), highest.max(height));
        }
    }
    (lowest, highest)
}

/// Fills each NaN from a copy of half the size, which is filled in the same way first.
/// At least one sample must be a number.
pub(super) fn fill(samples: &mut [f32], columns: usize, (lowest, highest): (f32, f32)) {
    if !samples.iter().any(|height| height.is_nan()) {
        return;
    }
    let half_columns = columns.div_ceil(2);
    let mut half: Vec<f32> = Vec::with_capacity(samples.len() / 4 + columns);
    for rows in samples.chunks(columns * 2) {
        let (upper, lower) = (&rows[..columns], &rows[rows.len() - columns..]);
        half.extend(upper.chunks(2).zip(lower.chunks(2)).map(|(upper, lower)| {
            let known = upper.iter().chain(lower).filter(|height| !height.is_nan());
            let (sum, count) =
                known.fold((0.0, 0.0), |(sum, n), &it| (sum + f64::from(it), n + 1.0));
            (sum / count) as f32
        }));
    }
    fill(&mut half, half_columns, (lowest, highest));

    // The two coarse samples that a fine one lies between, with their weights.
    let between = |fine: usize, count: usize| {
        let other = if fine % 2 == 1 { fine / 2 + 1 } else { (fine / 2).saturating_sub(1) };
        [(fine / 2, 0.75), (other.min(count - 1), 0.25)]
    };
    for (index, height) in samples.iter_mut().enumerate().filter(|it| it.1.is_nan()) {
        let across = between(index % columns, half_columns);
        let down = between(index / columns, half.len() / half_columns);
        let blend = down.map(|(z, v)| across.map(|(x, u)| half[z * half_columns + x] * u * v));
        *height = blend.as_flattened().iter().sum::<f32>().clamp(lowest, highest);
    }
}
