//! Vertex colours, as formats without a rule for them write them.

use std::sync::LazyLock;

use glam::{Vec3, Vec4};

/// Values up to this are a little overshoot, not nearly black bytes.
const OVERSHOOT: f32 = 2.0;

/// Brings colours of an unknown range into that from 0 to 1, and passes over those that are NaN.
/// Gives a warning if the range was in doubt.
pub(super) fn normalize(colors: &mut Vec<Vec4>) -> Option<&'static str> {
    let given = || colors.iter().filter(|color| !color.is_nan());
    let highest = given().fold(Vec4::ZERO, |highest, &color| highest.max(color));
    let brightest = highest.truncate().max_element();
    let has_negatives = given().any(|color| color.truncate().min_element() < -0.05);
    if has_negatives && given().all(|color| (color.truncate().length() - 1.0).abs() < 0.02) {
        colors.clear();
        return Some("the numbers after each position are normals, not colours; they are left out");
    }

    let is_whole = || given().all(|color| color.truncate() == color.truncate().round());
    let is_mostly_large = || {
        let large = given().filter(|color| color.truncate().max_element() > OVERSHOOT);
        2 * large.count() > given().count()
    };
    let clamped = Some("some colours are outside the range from 0 to 1; they are clamped to it");
    let (range, warning) = match brightest {
        ..=OVERSHOOT if has_negatives => (1.0, clamped),
        ..=OVERSHOOT => (1.0, None),
        _ if !is_whole() && !is_mostly_large() => (1.0, clamped),
        ..=256.0 => (255.0, None),
        _ => (65_535.0, Some("colours go past 255; their range is taken to be from 0 to 65,535")),
    };
    let alpha_range = if highest.w > OVERSHOOT { f32::max(range, 255.0) } else { 1.0 };
    for color in colors.iter_mut().filter(|color| !color.is_nan()) {
        *color = (*color / Vec3::splat(range).extend(alpha_range)).clamp(Vec4::ZERO, Vec4::ONE);
    }
    repair_alpha(colors);
    warning
}

/// Nobody exports a model that is wholly invisible.
pub(super) fn repair_alpha(colors: &mut [Vec4]) {
    if !colors.iter().any(|color| color.w > 0.0) {
        colors.iter_mut().for_each(|color| color.w = 1.0);
    }
}

/// From sRGB to linear light.
pub(super) fn linear(color: Vec3) -> Vec3 {
    color.map(|value| match value {
        ..0.04045 => value / 12.92,
        _ => ((value + 0.055) / 1.055).powf(2.4),
    })
}

/// [`linear`] for millions of colours from 0 to 1. It is exact for those that were bytes.
pub(super) fn make_linear(colors: &mut [Vec4]) {
    static TABLE: LazyLock<[f32; 257]> =
        LazyLock::new(|| std::array::from_fn(|byte| linear(Vec3::splat(byte as f32 / 255.0)).x));
    let table = &*TABLE;
    let convert = |value: f32| {
        let place = value * 255.0;
        let below = usize::from(place as u8);
        table[below] + (table[below + 1] - table[below]) * (place - below as f32)
    };
    for color in colors {
        *color = color.truncate().map(convert).extend(color.w);
    }
}

pub(super) fn has_alpha(colors: &[Vec4]) -> bool {
    colors.iter().any(|color| color.w < 1.0)
}
