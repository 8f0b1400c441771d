//! Sorting elements into parts by object, group and material.

use std::mem;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::weld::Vertex;
use crate::geometry::Primitive;

/// Added to the index of a normal that is not the file's, but a flat face's.
pub const FLAT: u32 = 1 << 30;
/// Added to the index of a normal that was made from the faces around its position.
pub const SMOOTH: u32 = 2 << 30;

/// A part whose vertices are still indices into the pool.
#[derive(Default)]
pub struct PartBuilder {
    pub object: Arc<str>,
    pub group: Arc<str>,
    pub material: Option<usize>,
    pub primitive: Primitive,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// Each smoothing group, with the number of indices before it starts.
    pub smoothing: Vec<(usize, u32)>,
}

#[derive(Default)]
pub struct PartBuilders {
    pub list: Vec<PartBuilder>,
    /// The names of the materials in use, each with the line that chose it.
    pub materials: Vec<(u64, String)>,
    /// The last `s` statement.
    pub smoothing: Option<u32>,
    object: Arc<str>,
    group: Arc<str>,
    group_has_elements: bool,
    material: Option<usize>,
    /// A `usemtl` that no element has followed yet.
    chosen: Option<(u64, String)>,
    material_indices: FxHashMap<String, usize>,
    /// The current group's index among those of the current object. The unnamed one is 0.
    group_index: usize,
    group_indices: FxHashMap<Arc<str>, usize>,
    /// The parts of the current object, by group, material and primitive.
    indices: FxHashMap<(usize, Option<usize>, Primitive), u32>,
    current: Option<(Primitive, u32)>,
}

impl PartBuilders {
    pub fn set_object(&mut self, name: String) {
        // `g` may come just before its `o`; only a group with elements ends with its object.
        if mem::take(&mut self.group_has_elements) {
            self.group = Arc::default();
        }
        self.object = name.into();
        // Dropped, not cleared: clearing costs as much as the largest object ever needed.
        (self.group_indices, self.indices, self.group_index, self.current) = Default::default();
    }

    pub fn set_group(&mut self, name: String) {
        self.group_has_elements = false;
        if *name != *self.group {
            if self.group_indices.is_empty() {
                self.group_indices.insert(self.group.clone(), 0);
            }
            let next = self.group_indices.len();
            self.group = name.into();
            self.group_index = *self.group_indices.entry(self.group.clone()).or_insert(next);
            self.current = None;
        }
    }

    pub fn set_material(&mut self, name: String, line: u64) {
        (self.chosen, self.current) = (Some((line, name)), None);
    }

    /// The part that the next element belongs to, and its number.
    #[inline]
    pub fn current(&mut self, primitive: Primitive) -> (u32, &mut PartBuilder) {
        let index = match self.current {
            Some((current, index)) if current == primitive => index,
            _ => self.select(primitive),
        };
        self.group_has_elements = true;
        let builder = &mut self.list[index as usize];
        if let Some(group) = self.smoothing
            && builder.smoothing.last().is_none_or(|last| last.1 != group)
        {
            builder.smoothing.push((builder.indices.len(), group));
        }
        (index, builder)
    }

    fn select(&mut self, primitive: Primitive) -> u32 {
        if let Some((line, name)) = self.chosen.take() {
            self.material = Some(*self.material_indices.entry(name).or_insert_with_key(|name| {
                self.materials.push((line, name.clone()));
                self.materials.len() - 1
            }));
        }
        let material = self.material;
        let index =
            *self.indices.entry((self.group_index, material, primitive)).or_insert_with(|| {
                let (object, group) = (self.object.clone(), self.group.clone());
                self.list.push(PartBuilder {
                    object,
                    group,
                    material,
                    primitive,
                    ..PartBuilder::default()
                });
                self.list.len() as u32 - 1
            });
        self.current = Some((primitive, index));
        index
    }
}
