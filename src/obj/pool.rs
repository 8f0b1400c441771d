//! The positions, uvs, normals and colours of the whole file.

use glam::{DVec3, Vec2, Vec3, Vec4};

use super::chunk::Chunk;
use crate::geometry::Bounds;

/// From here on, the steps between `f32` values are wider than a thousandth.
const FAR: f32 = 16384.0;

/// Attributes under the file's own indices, which start at 1. Index 0 stands for none.
pub(super) struct Pool {
    pub positions: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    /// Of the first positions only, and NaN where one has none.
    pub colors: Vec<Vec4>,
    /// Whether any position is not finite, or any normal zero.
    pub has_broken_values: bool,
    polypaint: Vec<Vec4>,
    /// What rounding took from the first positions. It is kept only while the origin may move.
    remainders: Vec<Vec3>,
    bounds: Bounds,
}

impl Pool {
    pub fn new() -> Self {
        Self {
            positions: vec![Vec3::NAN],
            uvs: vec![Vec2::ZERO],
            normals: vec![Vec3::ZERO],
            colors: Vec::new(),
            has_broken_values: false,
            polypaint: Vec::new(),
            remainders: Vec::new(),
            bounds: Bounds::EMPTY,
        }
    }

    /// How many positions, uvs and normals there are.
    pub fn counts(&self) -> [u32; 3] {
        [self.positions.len(), self.uvs.len(), self.normals.len()].map(|length| length as u32 - 1)
    }

    pub fn add(&mut self, chunk: &Chunk) {
        let start = self.positions.len();
        self.positions.extend(chunk.positions.iter().map(|position| position.as_vec3()));
        self.uvs.extend_from_slice(&chunk.uvs);
        self.normals.extend_from_slice(&chunk.normals);
        self.polypaint.extend_from_slice(&chunk.polypaint);
        self.has_broken_values |= chunk.has_broken_values;
        if !chunk.colors.is_empty() {
            self.colors.resize(start, Vec4::NAN);
            self.colors.extend_from_slice(&chunk.colors);
        }

        self.bounds =
            self.bounds.union(Bounds::from_points(self.positions[start..].iter().copied()));
        if !chunk.positions.is_empty()
            && (distance(self.bounds) >= FAR || is_off_center(self.bounds))
        {
            let remainder = |exact: &DVec3| (exact - exact.as_vec3().as_dvec3()).as_vec3();
            self.remainders.resize(start, Vec3::ZERO);
            self.remainders.extend(chunk.positions.iter().map(remainder));
        }
    }

    /// A position with all its digits, where they matter.
    #[inline(always)]
    pub fn exact(&self, index: u32) -> DVec3 {
        let rounded = self.positions[index as usize].as_dvec3();
        self.remainders
            .get(index as usize)
            .map_or(rounded, |remainder| rounded + remainder.as_dvec3())
    }

    /// Moves the origin to the middle of the `used` positions if rounding would show, and gives it.
    pub fn settle_origin(&mut self, used: impl Iterator<Item = u32> + Clone) -> DVec3 {
        if self.remainders.is_empty() {
            return DVec3::ZERO;
        }
        let bounds = Bounds::from_points(used.clone().map(|index| self.positions[index as usize]));
        let lost = (used.filter_map(|index| self.remainders.get(index as usize)))
            .fold(0.0, |lost, remainder| remainder.abs().max_element().max(lost));
        if !is_off_center(bounds) || lost <= (bounds.size().max_element() * 1e-4).min(1e-3) {
            return DVec3::ZERO;
        }
        let origin = bounds.center().as_dvec3();
        for index in 0..self.positions.len() {
            self.positions[index] = (self.exact(index as u32) - origin).as_vec3();
        }
        self.remainders = Vec::new();
        origin
    }

    /// Brings colours into the range from 0 to 1.
    pub fn settle_colors(&mut self) {
        if self.colors.is_empty() && !self.polypaint.is_empty() {
            self.colors.push(Vec4::NAN);
            self.colors.append(&mut self.polypaint);
        }
        let given = || self.colors.iter().filter(|color| !color.is_nan());
        let highest = given().fold(Vec4::ZERO, |highest, &color| highest.max(color));
        // Values a little over 1 are overshoot, not nearly black bytes.
        let range = |highest: f32| if highest > 2.0 { 255.0 } else { 1.0 };
        let range = Vec3::splat(range(highest.truncate().max_element())).extend(range(highest.w));
        for color in self.colors.iter_mut().filter(|color| !color.is_nan()) {
            *color = (*color / range).clamp(Vec4::ZERO, Vec4::ONE);
            // Nobody exports a model that is wholly invisible.
            if highest.w == 0.0 {
                color.w = 1.0;
            }
        }
    }

    pub fn color(&self, index: u32) -> Option<Vec4> {
        self.colors.get(index as usize).copied().filter(|color| !color.is_nan())
    }
}

fn distance(bounds: Bounds) -> f32 {
    bounds.min.abs().max(bounds.max.abs()).max_element()
}

/// Whether moving the origin would gain at least four bits.
fn is_off_center(bounds: Bounds) -> bool {
    distance(bounds) > 8.0 * bounds.size().max_element()
}
