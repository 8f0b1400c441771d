//! Vertex colours in formats that do not define their range or colour space.

use std::sync::LazyLock;

use glam::{Vec3, Vec4};

/// A value up to this is a float that slightly exceeds 1, and not a nearly black byte.
const MAX_OVERSHOOT: f32 = 2.0;

/// Scales colours of an unknown range to the range from 0 to 1. NaN means no colour, and is kept.
///
/// If the values turn out to be normals, the list is emptied. Returns a warning if the range was in
/// doubt.
pub(super) fn normalize(colors: &mut Vec<Vec4>) -> Option<&'static str> {
    let present = || colors.iter().filter(|color| !color.is_nan());
    let highest = present().fold(Vec4::ZERO, |highest, &color| highest.max(color));
    let brightest = highest.truncate().max_element();
    let has_negatives = present().any(|color| color.truncate().min_element() < -0.05);
    let is_unit_vector = |color: &Vec4| (color.truncate().length() - 1.0).abs() < 0.02;
    if has_negatives && present().all(is_unit_vector) {
        colors.clear();
        return Some("the numbers after each position are normals, not colours; they are left out");
    }

    let are_integers = || present().all(|color| color.truncate() == color.truncate().round());
    let are_mostly_large = || {
        let large = present().filter(|color| color.truncate().max_element() > MAX_OVERSHOOT);
        2 * large.count() > present().count()
    };
    let clamped = Some("some colours are outside the range from 0 to 1; they are clamped to it");
    let (range, warning) = match brightest {
        ..=MAX_OVERSHOOT if has_negatives => (1.0, clamped),
        ..=MAX_OVERSHOOT => (1.0, None),
        _ if !are_integers() && !are_mostly_large() => (1.0, clamped),
        ..=256.0 => (255.0, None),
        _ => (65_535.0, Some("colours go past 255; their range is taken to be from 0 to 65,535")),
    };
    let alpha_range = if highest.w > MAX_OVERSHOOT { f32::max(range, 255.0) } else { 1.0 };
    let ranges = Vec3::splat(range).extend(alpha_range);
    for color in colors.iter_mut().filter(|color| !color.is_nan()) {
        *color = (*color / ranges).clamp(Vec4::ZERO, Vec4::ONE);
    }
    repair_alpha(colors);
    warning
}

/// Makes the colours opaque if every alpha is 0, since nobody exports an invisible model.
pub(super) fn repair_alpha(colors: &mut [Vec4]) {
    if !colors.iter().any(|color| color.w > 0.0) {
        for color in colors {
            color.w = 1.0;
        }
    }
}

pub(super) fn srgb_to_linear(color: Vec3) -> Vec3 {
    color.map(|value| match value {
        ..0.04045 => value / 12.92,
        _ => ((value + 0.055) / 1.055).powf(2.4),
    })
}

/// [`srgb_to_linear`] for millions of colours from 0 to 1, by interpolating in a lookup table.
/// It is exact for colours that were bytes.
pub(super) fn make_linear(colors: &mut [Vec4]) {
    // The last entry lets 255 be interpolated like any other byte.
    static TABLE: LazyLock<[f32; 257]> = LazyLock::new(|| {
        std::array::from_fn(|byte| srgb_to_linear(Vec3::splat(byte as f32 / 255.0)).x)
    });
    let table = &*TABLE;
    let convert = |value: f32| {
        let level = value * 255.0;
        let below = usize::from(level as u8);
        table[below] + (table[below + 1] - table[below]) * (level - below as f32)
    };
    for color in colors {
        *color = color.truncate().map(convert).extend(color.w);
    }
}

pub(super) fn has_alpha(colors: &[Vec4]) -> bool {
    colors.iter().any(|color| color.w < 1.0)
}
