//! The positions, uvs, normals and colours of the whole file.

use glam::{DVec3, Vec2, Vec3, Vec4};

use crate::asset::colors;
use crate::asset::obj::parse::Chunk;
use crate::asset::positions::Positions;

/// Attributes under the file's own indices, which start at 1. Index 0 stands for none.
pub struct Pool {
    pub positions: Positions,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    /// Of the first positions only, and NaN where one has none.
    pub colors: Vec<Vec4>,
    /// Whether any position is not finite, or any normal zero.
    pub has_broken_values: bool,
    polypaint: Vec<Vec4>,
}

impl Pool {
    pub fn new() -> Self {
        Self {
            positions: Positions::starting_with(Vec3::NAN),
            uvs: vec![Vec2::ZERO],
            normals: vec![Vec3::ZERO],
            colors: Vec::new(),
            has_broken_values: false,
            polypaint: Vec::new(),
        }
    }

    /// How many positions, uvs and normals there are.
    pub fn counts(&self) -> [u32; 3] {
        [self.positions.len(), self.uvs.len(), self.normals.len()].map(|length| length as u32 - 1)
    }

    pub fn add(&mut self, chunk: &Chunk) {
        let start = self.positions.len();
        self.positions.extend(&chunk.positions);
        self.uvs.extend_from_slice(&chunk.uvs);
        self.normals.extend_from_slice(&chunk.normals);
        self.polypaint.extend_from_slice(&chunk.polypaint);
        self.has_broken_values |= chunk.has_broken_values;
        if !chunk.colors.is_empty() {
            self.colors.resize(start, Vec4::NAN);
            self.colors.extend_from_slice(&chunk.colors);
        }
    }

    #[inline(always)]
    pub fn exact(&self, index: u32) -> DVec3 {
        self.positions.exact(index)
    }

    /// Brings colours into the range from 0 to 1, and returns a warning if that took a guess.
    pub fn normalize_colors(&mut self) -> Option<&'static str> {
        if self.colors.is_empty() && !self.polypaint.is_empty() {
            self.colors.push(Vec4::NAN);
            self.colors.append(&mut self.polypaint);
        }
        colors::normalize(&mut self.colors)
    }

    pub fn color(&self, index: u32) -> Option<Vec4> {
        self.colors.get(index as usize).copied().filter(|color| !color.is_nan())
    }
}
