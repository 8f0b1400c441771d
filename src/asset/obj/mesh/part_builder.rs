//! Sorting elements into parts by object, group and material.

use std::mem;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::weld::Vertex;
use crate::geometry::Primitive;

// The top two bits of a key's normal index say which list it refers to. With neither of these
// flags, that is the file's own normals.
/// The normal was generated for a face that is shaded flat.
pub const FLAT: u32 = 1 << 30;
/// The normal was generated from the faces around its position.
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
    pub smoothing_runs: Vec<SmoothingRun>,
}

/// Consecutive faces of one smoothing group.
pub struct SmoothingRun {
    /// Where the run starts in its part's `indices`.
    pub start: usize,
    pub group: u32,
}

/// All parts of a file, and the state that decides which of them gets the next element.
#[derive(Default)]
pub struct PartBuilders {
    pub list: Vec<PartBuilder>,
    /// The names of the materials in use, each after the line that first chose it.
    pub materials: Vec<(u64, String)>,
    /// The last `s` statement.
    pub smoothing: Option<u32>,
    object: Arc<str>,
    group: Arc<str>,
    group_has_elements: bool,
    material: Option<usize>,
    /// A `usemtl` that no element has followed yet.
    pending_material: Option<(u64, String)>,
    material_indices: FxHashMap<String, usize>,
    /// The current group's index among those of the current object. The unnamed one is 0.
    group_index: usize,
    group_indices: FxHashMap<Arc<str>, usize>,
    /// The parts of the current object, by group, material and primitive.
    part_indices: FxHashMap<(usize, Option<usize>, Primitive), u32>,
    /// The primitive and the part of the last element, until the state changes.
    current: Option<(Primitive, u32)>,
}

impl PartBuilders {
    pub fn set_object(&mut self, name: String) {
        // A `g` may come just before its `o`, so a new object ends only a group that has elements.
        if mem::take(&mut self.group_has_elements) {
            self.group = Arc::default();
        }
        self.object = name.into();
        // The maps are replaced because clearing one costs as much as its largest size ever did.
        self.group_indices = FxHashMap::default();
        self.part_indices = FxHashMap::default();
        self.group_index = 0;
        self.current = None;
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
        self.pending_material = Some((line, name));
        self.current = None;
    }

    /// The index and the builder of the part that the next element belongs to.
    #[inline]
    pub fn current(&mut self, primitive: Primitive) -> (u32, &mut PartBuilder) {
        let index = match self.current {
            Some((current, index)) if current == primitive => index,
            _ => self.select(primitive),
        };
        self.group_has_elements = true;
        let builder = &mut self.list[index as usize];
        if let Some(group) = self.smoothing
            && builder.smoothing_runs.last().is_none_or(|run| run.group != group)
        {
            builder.smoothing_runs.push(SmoothingRun { start: builder.indices.len(), group });
        }
        (index, builder)
    }

    /// Finds or adds the part for the current state, and returns its index.
    fn select(&mut self, primitive: Primitive) -> u32 {
        if let Some((line, name)) = self.pending_material.take() {
            self.material = Some(self.material_index(line, name));
        }
        let key = (self.group_index, self.material, primitive);
        let new_index = self.list.len() as u32;
        let index = *self.part_indices.entry(key).or_insert(new_index);
        if index == new_index {
            self.list.push(PartBuilder {
                object: self.object.clone(),
                group: self.group.clone(),
                material: self.material,
                primitive,
                ..PartBuilder::default()
            });
        }
        self.current = Some((primitive, index));
        index
    }

    fn material_index(&mut self, line: u64, name: String) -> usize {
        if let Some(&index) = self.material_indices.get(&name) {
            return index;
        }
        let index = self.materials.len();
        self.material_indices.insert(name.clone(), index);
        self.materials.push((line, name));
        index
    }
}
