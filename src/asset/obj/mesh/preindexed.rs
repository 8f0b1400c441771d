//! The fast path for a file that is already an indexed mesh, as most large scans are.
//!
//! While a file has one part, of faces whose corners are all like `7/7/7`, `7/7`, `7//7` or `7`,
//! its own indices can be used and nothing is welded. If that holds until the end of the file, the
//! pool becomes the part without being copied.

use std::mem;

use glam::Vec4;

use super::part_builder::PartBuilder;
use super::pool::Pool;
use super::weld::{Key, Welder};
use crate::geometry::Geometry;

/// Which attributes the corners have. Each mask has all bits set if they do, and none otherwise.
#[derive(Clone, Copy)]
pub struct Preindexed {
    uv_mask: u32,
    normal_mask: u32,
}

impl Preindexed {
    /// Takes the form of the file's first corner.
    pub fn like(Key { uv, normal, .. }: Key) -> Self {
        let mask = |index: u32| if index == 0 { 0 } else { u32::MAX };
        Self { uv_mask: mask(uv), normal_mask: mask(normal) }
    }

    /// Whether all `keys` have this form. With no early exit, this compiles to SIMD.
    pub fn fits(self, keys: &[Key]) -> bool {
        let difference = |&Key { position, uv, normal }: &Key| {
            (uv ^ (position & self.uv_mask)) | (normal ^ (position & self.normal_mask))
        };
        keys.iter().fold(0, |any, key| any | difference(key)) == 0
    }

    /// Gives up the fast path, and welds the faces that took it.
    pub fn weld(self, part: &mut PartBuilder, welder: &mut Welder) {
        for index in &mut part.indices {
            let position = *index + 1;
            let key =
                Key { position, uv: position & self.uv_mask, normal: position & self.normal_mask };
            *index = welder.weld(0, &mut part.vertices, key);
        }
    }

    /// Whether the pool can become `part`: every position must be valid and in use.
    pub fn covers(part: &PartBuilder, pool: &Pool) -> bool {
        let mut is_used = vec![false; pool.positions.len() - 1];
        for &index in &part.indices {
            is_used[index as usize] = true;
        }
        !pool.has_broken_values && !is_used.contains(&false)
    }

    /// The whole pool as one geometry. It may lack normals.
    pub fn take_geometry(self, pool: &mut Pool) -> Geometry {
        /// The first `count` values after the placeholder at 0.
        fn used_values<T>(mut values: Vec<T>, count: usize) -> Vec<T> {
            values.truncate(count + 1);
            values.remove(0);
            values.shrink_to_fit();
            values
        }
        let count = pool.positions.len() - 1;
        let count_if = |is_present: bool| if is_present { count } else { 0 };
        let color_count = count_if(!pool.colors.is_empty()) as u32;
        Geometry {
            colors: (1..=color_count).map(|index| pool.color(index).unwrap_or(Vec4::ONE)).collect(),
            positions: used_values(pool.positions.take(), count),
            uvs: used_values(mem::take(&mut pool.uvs), count_if(self.uv_mask != 0)),
            normals: used_values(mem::take(&mut pool.normals), count_if(self.normal_mask != 0)),
            ..Geometry::default()
        }
    }
}
