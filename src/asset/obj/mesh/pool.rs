//! The positions, uvs, normals and colours of the whole file.

use glam::{DVec3, Vec2, Vec3, Vec4};

use super::resolve::Counts;
use super::weld::Key;
use crate::asset::colors;
use crate::asset::obj::parse::ParsedBlock;
use crate::asset::positions::Positions;

/// Attributes under the file's own indices, which start at 1. Index 0 stands for none.
pub struct Pool {
    pub positions: Positions,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    /// A colour for each position up to the last that has one, with NaN for those that have none.
    pub colors: Vec<Vec4>,
    /// Whether any position is not finite, or any normal zero.
    pub has_broken_values: bool,
    /// ZBrush's vertex colours, which are used if there are no others.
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
    pub fn counts(&self) -> Counts {
        [self.positions.len(), self.uvs.len(), self.normals.len()].map(|length| length as u32 - 1)
    }

    pub fn add(&mut self, parsed: &ParsedBlock) {
        let start = self.positions.len();
        self.positions.extend(&parsed.positions);
        self.uvs.extend_from_slice(&parsed.uvs);
        self.normals.extend_from_slice(&parsed.normals);
        self.polypaint.extend_from_slice(&parsed.polypaint);
        self.has_broken_values |= parsed.has_broken_values;
        if !parsed.colors.is_empty() {
            self.colors.resize(start, Vec4::NAN);
            self.colors.extend_from_slice(&parsed.colors);
        }
    }

    /// The position of a vertex, in double precision.
    #[inline(always)]
    pub fn exact(&self, key: &Key) -> DVec3 {
        self.positions.exact(key.position)
    }

    /// Scales colours to the range from 0 to 1. Returns a warning if their range was in doubt.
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
