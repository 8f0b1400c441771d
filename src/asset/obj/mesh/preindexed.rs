//! The fast path for a file that is already an indexed mesh, as most large scans are.
//!
//! While a file has one part, of faces whose corners are all like `7/7/7`, `7/7`, `7//7` or `7`,
//! its own indices serve and nothing is welded. If that lasts, the pool becomes the part.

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
    /// The form of the first corner.
    pub fn like([_, uv, normal]: Key) -> Self {
        let mask = |index: u32| if index == 0 { 0 } else { u32::MAX };
        Self { uv_mask: mask(uv), normal_mask: mask(normal) }
    }

    pub fn fits(self, keys: &[Key]) -> bool {
        let difference = |&[position, uv, normal]: &Key| {
            (uv ^ (position & self.uv_mask)) | (normal ^ (position & self.normal_mask))
        };
        keys.iter().fold(0, |any, key| any | difference(key)) == 0
    }

    /// Gives up the fast path, and welds the faces that took it.
    pub fn weld(self, part: &mut PartBuilder, welder: &mut Welder) {
        for index in &mut part.indices {
            let position = *index + 1;
            let key = [position, position & self.uv_mask, position & self.normal_mask];
            *index = welder.weld(0, &mut part.vertices, key);
        }
    }

    /// Whether the pool can become `part`: every position must be valid and in use.
    pub fn covers(part: &PartBuilder, pool: &Pool) -> bool {
        let mut is_used = vec![false; pool.positions.len() - 1];
        part.indices.iter().for_each(|&index| is_used[index as usize] = true);
        !pool.has_broken_values && !is_used.contains(&false)
    }

    /// The whole pool as one geometry. It may lack normals.
    pub fn take_geometry(self, pool: &mut Pool) -> Geometry {
        /// The first `count` values after the placeholder at 0.
        fn first<T>(mut values: Vec<T>, count: usize) -> Vec<T> {
            values.truncate(count + 1);
            values.remove(0);
            values.shrink_to_fit();
            values
        }
        let count = pool.positions.len() - 1;
        let count_if = |is_present: bool| if is_present { count } else { 0 };
        let colored = count_if(!pool.colors.is_empty()) as u32;
        Geometry {
            colors: (1..=colored).map(|index| pool.color(index).unwrap_or(Vec4::ONE)).collect(),
            positions: first(pool.positions.take(), count),
            uvs: first(mem::take(&mut pool.uvs), count_if(self.uv_mask != 0)),
            normals: first(mem::take(&mut pool.normals), count_if(self.normal_mask != 0)),
            ..Geometry::default()
        }
    }
}
