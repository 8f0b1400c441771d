//! Storing a file's positions as `f32` without losing the detail of a model far from the origin.
//!
//! A survey may have coordinates in the millions, where `f32` has steps of half a unit. For such a
//! file the rounding errors are kept until the end, and then the origin is moved to the model.

use std::ops::Deref;

use glam::{DVec3, Vec3};

use crate::geometry::Bounds;

/// Beyond this distance, the steps between `f32` values are wider than a thousandth.
const FAR: f32 = 16384.0;

/// The positions of a file. It dereferences to the rounded ones.
pub(super) struct Positions {
    rounded: Vec<Vec3>,
    /// The rounding error of each position. It is recorded only while the origin may have to move,
    /// so this list can be shorter than `rounded`.
    errors: Vec<Vec3>,
    bounds: Bounds,
}

impl Positions {
    pub fn with_capacity(count: usize) -> Self {
        Self { rounded: Vec::with_capacity(count), errors: Vec::new(), bounds: Bounds::EMPTY }
    }

    /// Starts with a `placeholder` at index 0, for a format that counts from 1.
    pub fn starting_with(placeholder: Vec3) -> Self {
        Self { rounded: vec![placeholder], ..Self::with_capacity(0) }
    }

    pub fn extend(&mut self, positions: &[DVec3]) {
        let start = self.rounded.len();
        self.rounded.extend(positions.iter().map(|position| position.as_vec3()));

        self.bounds = self.bounds.union(Bounds::from_points(self.rounded[start..].iter().copied()));
        let may_move = distance(self.bounds) >= FAR || is_off_center(self.bounds);
        if may_move && !positions.is_empty() {
            let error = |exact: &DVec3| (exact - exact.as_vec3().as_dvec3()).as_vec3();
            self.errors.resize(start, Vec3::ZERO);
            self.errors.extend(positions.iter().map(error));
        }
    }

    /// A position with its rounding error added back, if that was recorded.
    #[inline(always)]
    pub fn exact(&self, index: u32) -> DVec3 {
        let rounded = self.rounded[index as usize].as_dvec3();
        self.errors.get(index as usize).map_or(rounded, |error| rounded + error.as_dvec3())
    }

    /// Moves the origin to the middle of the `used` positions if rounding would be visible.
    /// Returns the origin in the file's coordinates.
    pub fn recenter(&mut self, used: impl Iterator<Item = u32> + Clone) -> DVec3 {
        if self.errors.is_empty() {
            return DVec3::ZERO;
        }
        let bounds = Bounds::from_points(used.clone().map(|index| self.rounded[index as usize]));
        let mut worst_error = 0.0;
        for error in used.filter_map(|index| self.errors.get(index as usize)) {
            worst_error = error.abs().max_element().max(worst_error);
        }
        let tolerance = (bounds.size().max_element() * 1e-4).min(1e-3);
        if !is_off_center(bounds) || worst_error <= tolerance {
            return DVec3::ZERO;
        }
        let origin = bounds.center().as_dvec3();
        for index in 0..self.rounded.len() {
            self.rounded[index] = (self.exact(index as u32) - origin).as_vec3();
        }
        self.errors = Vec::new();
        origin
    }

    /// Takes the rounded positions out.
    pub fn take(&mut self) -> Vec<Vec3> {
        self.errors = Vec::new();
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

/// The largest coordinate in the box, without its sign.
fn distance(bounds: Bounds) -> f32 {
    bounds.min.abs().max(bounds.max.abs()).max_element()
}

/// Whether moving the origin would gain at least four bits of precision.
fn is_off_center(bounds: Bounds) -> bool {
    distance(bounds) > 8.0 * bounds.size().max_element()
}
