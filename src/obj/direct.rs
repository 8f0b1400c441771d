//! The short cut for a file that is already an indexed mesh, as most large scans are.
//!
//! While a file has one part, of faces whose corners are all like `7/7/7`, `7/7`, `7//7` or `7`,
//! its own indices serve and nothing is welded. If that lasts, the pool becomes the part.

use std::mem;

use glam::Vec4;

use super::mesher::Mesher;
use super::weld::Key;
use crate::geometry::Geometry;

/// Which attributes the corners have: all bits set for each that they do.
#[derive(Clone, Copy)]
pub(super) struct Form {
    uv: u32,
    normal: u32,
}

impl Form {
    pub fn of([_, uv, normal]: Key) -> Self {
        let mask = |index: u32| if index == 0 { 0 } else { u32::MAX };
        Self { uv: mask(uv), normal: mask(normal) }
    }

    pub fn fits(self, keys: &[Key]) -> bool {
        let difference = |&[position, uv, normal]: &Key| {
            (uv ^ position & self.uv) | (normal ^ position & self.normal)
        };
        keys.iter().fold(0, |any, key| any | difference(key)) == 0
    }

    fn key(self, index: u32) -> Key {
        [index + 1, (index + 1) & self.uv, (index + 1) & self.normal]
    }
}

impl Mesher {
    /// Gives up the short cut, and welds the faces that took it.
    pub fn leave_direct(&mut self) {
        self.welder.grow(self.pool.positions.len());
        if let Some(form) = self.direct.take() {
            let draft = &mut self.drafts.list[0];
            for index in &mut draft.indices {
                *index = self.welder.weld(0, &mut draft.vertices, form.key(*index));
            }
        }
    }

    /// At the end of the file, gives up the short cut unless every position is sound and in use.
    pub fn settle_direct(&mut self) {
        if self.direct.is_some() {
            let mut is_used = vec![false; self.pool.positions.len() - 1];
            self.drafts.list[0].indices.iter().for_each(|&index| is_used[index as usize] = true);
            if self.pool.has_broken_values || is_used.contains(&false) {
                self.leave_direct();
            }
        }
    }

    /// The whole file as one geometry, if it took the short cut. It may lack normals.
    pub fn take_direct(&mut self) -> Option<Geometry> {
        let (form, pool) = (self.direct?, &mut self.pool);
        let count = pool.positions.len() - 1;
        fn take<T>(values: &mut Vec<T>, count: usize) -> Vec<T> {
            values.truncate(count + 1);
            values.remove(0);
            values.shrink_to_fit();
            mem::take(values)
        }
        let colored = if pool.colors.is_empty() { 0 } else { count as u32 };
        Some(Geometry {
            colors: (1..=colored).map(|index| pool.color(index).unwrap_or(Vec4::ONE)).collect(),
            positions: take(&mut pool.positions, count),
            uvs: take(&mut pool.uvs, count & form.uv as usize),
            normals: take(&mut pool.normals, count & form.normal as usize),
            ..Geometry::default()
        })
    }
}
