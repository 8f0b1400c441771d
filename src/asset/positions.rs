//! Positions as `f32`, moved to their centre if they are too far out for that, as in surveys.

use std::ops::Deref;

use glam::{DVec3, Vec3};

use crate::geometry::Bounds;

/// From here on, the steps between `f32` values are wider than a thousandth.
const FAR: f32 = 16384.0;

/// The positions of a file. It dereferences to the rounded ones.
pub(super) struct Positions {
    rounded: Vec<Vec3>,
    /// What rounding took from the first positions. It is kept only while the origin may move.
    remainders: Vec<Vec3>,
    bounds: Bounds,
}

impl Positions {
    pub fn with_capacity(count: usize) -> Self {
        Self { rounded: Vec::with_capacity(count), remainders: Vec::new(), bounds: Bounds::EMPTY }
    }

    /// For a format that counts from 1, and so needs a `placeholder` at 0.
    pub fn starting_with(placeholder: Vec3) -> Self {
        Self { rounded: vec![placeholder], ..Self::with_capacity(0) }
    }

    pub fn extend(&mut self, positions: &[DVec3]) {
        let start = self.rounded.len();
        self.rounded.extend(positions.iter().map(|position| position.as_vec3()));

        self.bounds = self.bounds.union(Bounds::from_points(self.rounded[start..].iter().copied()));
        if !positions.is_empty() && (distance(self.bounds) >= FAR || is_off_center(self.bounds)) {
            let remainder = |exact: &DVec3| (exact - exact.as_vec3().as_dvec3()).as_vec3();
            self.remainders.resize(start, Vec3::ZERO);
            self.remainders.extend(positions.iter().map(remainder));
        }
    }

    /// A position with all its digits, where they matter.
    #[inline(always)]
    pub fn exact(&self, index: u32) -> DVec3 {
        let rounded = self.rounded[index as usize].as_dvec3();
        self.remainders
            .get(index as usize)
            .map_or(rounded, |remainder| rounded + remainder.as_dvec3())
    }

    /// Moves the origin to the middle of the `used` positions if rounding would show, and gives it.
    pub fn recenter(&mut self, used: impl Iterator<Item = u32> + Clone) -> DVec3 {
        if self.remainders.is_empty() {
            return DVec3::ZERO;
        }
        let bounds = Bounds::from_points(used.clone().map(|index| self.rounded[index as usize]));
        let lost = (used.filter_map(|index| self.remainders.get(index as usize)))
            .fold(0.0, |lost, remainder| remainder.abs().max_element().max(lost));
        if !is_off_center(bounds) || lost <= (bounds.size().max_element() * 1e-4).min(1e-3) {
            return DVec3::ZERO;
        }
        let origin = bounds.center().as_dvec3();
        for index in 0..self.rounded.len() {
            self.rounded[index] = (self.exact(index as u32) - origin).as_vec3();
        }
        self.remainders = Vec::new();
        origin
    }

    /// Takes the rounded positions out.
    pub fn take(&mut self) -> Vec<Vec3> {
        self.remainders = Vec::new();
        std::mem::take(&mut self.rounded)
    }
}

impl Deref for Positions {
    type Target = [Vec3];

    #[inline(always)]
    fn deref(&self) -> &[Vec3] {
        &self.rounded
    }
}

fn distance(bounds: Bounds) -> f32 {
    bounds.min.abs().max(bounds.max.abs()).max_element()
}

/// Whether moving the origin would gain at least four bits.
fn is_off_center(bounds: Bounds) -> bool {
    distance(bounds) > 8.0 * bounds.size().max_element()
}
