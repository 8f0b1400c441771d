//! The value of a track at any time, as glTF defines it.

use std::ops::{Add, Mul};

use glam::{Quat, Vec3, Vec4};

use crate::{Interpolation, Track};

/// A time between two keyframes of a track. Outside the track, both are its first or last.
pub(super) struct Moment<'a> {
    track: &'a Track,
    before: usize,
    after: usize,
    /// From 0 at `before` to 1 at `after`.
    share: f32,
}

impl<'a> Moment<'a> {
    pub fn new(track: &'a Track, time: f32) -> Self {
        let times = &track.times;
        let passed = times.partition_point(|&keyframe| keyframe <= time);
        let (before, after) = (passed.saturating_sub(1), passed.min(times.len() - 1));
        let holds = before == after || track.interpolation == Interpolation::Step;
        let share =
            if holds { 0.0 } else { (time - times[before]) / (times[after] - times[before]) };
        Self { track, before, after, share }
    }

    pub fn vector(&self) -> Vec3 {
        self.interpolate(|index| Vec3::from_slice(&self.track.values[index * 3..]))
    }

    pub fn rotation(&self) -> Quat {
        let value = |index: usize| Vec4::from_slice(&self.track.values[index * 4..]);
        let unit = |value: Vec4| Quat::from_vec4(value.normalize_or(Vec4::W));
        match self.track.interpolation {
            Interpolation::CubicSpline => unit(self.interpolate(value)),
            _ => unit(value(self.before)).slerp(unit(value(self.after)), self.share),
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
        let (before, after, t) = (self.before, self.after, self.share);
        if self.track.interpolation != Interpolation::CubicSpline {
            return value(before) * (1.0 - t) + value(after) * t;
        }
        // A Hermite spline. Each keyframe holds a tangent, its value, and another tangent.
        let seconds = self.track.times[after] - self.track.times[before];
        let rise = t * t * (3.0 - 2.0 * t);
        value(3 * before + 1) * (1.0 - rise)
            + value(3 * after + 1) * rise
            + value(3 * before + 2) * (t * (1.0 - t) * (1.0 - t) * seconds)
            + value(3 * after) * (t * t * (t - 1.0) * seconds)
    }
}
