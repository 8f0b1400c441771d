//! The value of a track at any time, as glTF defines it.

use std::ops::{Add, Mul};

use glam::{Quat, Vec3, Vec4};

use crate::{Interpolation, Track};

/// The two keyframes of a track around a time. Outside the track, both are its first or last.
pub(super) struct Keyframes<'a> {
    track: &'a Track,
    before: usize,
    after: usize,
    /// From 0 at `before` to 1 at `after`.
    t: f32,
}

impl<'a> Keyframes<'a> {
    pub fn new(track: &'a Track, time: f32) -> Self {
        let times = &track.times;
        let passed = times.partition_point(|&keyframe| keyframe <= time);
        let before = passed.saturating_sub(1);
        let after = passed.min(times.len() - 1);
        let holds = before == after || track.interpolation == Interpolation::Step;
        let t = if holds { 0.0 } else { (time - times[before]) / (times[after] - times[before]) };
        Self { track, before, after, t }
    }

    pub fn vector(&self) -> Vec3 {
        self.interpolate(|index| Vec3::from_slice(&self.track.values[index * 3..]))
    }

    pub fn rotation(&self) -> Quat {
        let value = |index: usize| Vec4::from_slice(&self.track.values[index * 4..]);
        let unit = |value: Vec4| Quat::from_vec4(value.normalize_or(Vec4::W));
        match self.track.interpolation {
            Interpolation::CubicSpline => unit(self.interpolate(value)),
            _ => unit(value(self.before)).slerp(unit(value(self.after)), self.t),
        }
    }

    /// The weight of one of `count` morph targets.
    pub fn weight(&self, target: usize, count: usize) -> f32 {
        self.interpolate(|index| self.track.values[index * count + target])
    }

    fn interpolate<T>(&self, value: impl Fn(usize) -> T) -> T
    where
        T: Add<Output = T> + Mul<f32, Output = T>,
    {
        let Self { before, after, t, .. } = *self;
        if self.track.interpolation != Interpolation::CubicSpline {
            return value(before) * (1.0 - t) + value(after) * t;
        }
        // A cubic Hermite spline. Each keyframe holds its in-tangent, its value and its
        // out-tangent.
        let start = value(3 * before + 1);
        let out_tangent = value(3 * before + 2);
        let in_tangent = value(3 * after);
        let end = value(3 * after + 1);
        let seconds = self.track.times[after] - self.track.times[before];
        let smooth_t = t * t * (3.0 - 2.0 * t);
        start * (1.0 - smooth_t)
            + end * smooth_t
            + out_tangent * (t * (1.0 - t) * (1.0 - t) * seconds)
            + in_tangent * (t * t * (t - 1.0) * seconds)
    }
}
