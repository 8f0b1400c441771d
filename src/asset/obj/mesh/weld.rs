//! Vertex welding: giving a part one vertex for each distinct position, uv and normal.
//!
//! The vertices at each position form a linked list. A position has few vertices, and consecutive
//! faces use nearby positions. So these lists stay in the cache, where a hash table would miss the
//! cache at every corner.

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;

/// The indices of a vertex's attributes in the [`Pool`](super::pool::Pool), or 0 for none.
/// It has the layout of a parsed corner.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Key {
    pub position: u32,
    pub uv: u32,
    pub normal: u32,
}

const NONE: u32 = u32::MAX;

/// Further vertices at one position, such as the tip of a faceted cone, go into a hash table.
const MAX_LIST_LENGTH: usize = 12;

#[derive(Clone, Copy)]
pub struct Vertex {
    pub key: Key,
    /// The part's previous vertex at the same position.
    previous: u32,
}

impl Vertex {
    pub fn new(key: Key) -> Self {
        Self { key, previous: NONE }
    }
}

/// The start of a position's list: its newest vertex, in the last part that used the position.
#[derive(Clone, Copy)]
struct Head {
    part: u32,
    vertex: u32,
}

#[derive(Default)]
pub struct Welder {
    /// One for each position.
    heads: Vec<Head>,
    /// The heads that another part has displaced, by part and position.
    displaced: FxHashMap<[u32; 2], u32>,
    /// The vertices that did not fit in their position's list, by part and key.
    overflow: FxHashMap<(u32, Key), u32>,
}

impl Welder {
    /// Makes room for position indices below `length`.
    pub fn grow(&mut self, length: usize) {
        self.heads.resize(length, Head { part: NONE, vertex: NONE });
    }

    /// The index of `key` in `vertices`, which belong to `part`. It is added if it is new.
    #[inline(always)]
    pub fn weld(&mut self, part: u32, vertices: &mut Vec<Vertex>, key: Key) -> u32 {
        let head = &mut self.heads[key.position as usize];
        if head.part != part {
            if head.part != NONE {
                head.vertex = swap_head(&mut self.displaced, *head, part, key.position);
            }
            head.part = part;
        }
        let mut index = head.vertex;
        for _ in 0..MAX_LIST_LENGTH {
            let Some(vertex) = vertices.get(index as usize) else {
                // The index is `NONE`, so the list has ended with no match.
                let previous = std::mem::replace(&mut head.vertex, vertices.len() as u32);
                vertices.push(Vertex { key, previous });
                return head.vertex;
            };
            if vertex.key.uv == key.uv && vertex.key.normal == key.normal {
                return index;
            }
            index = vertex.previous;
        }
        self.weld_overflow(part, vertices, key)
    }

    #[cold]
    fn weld_overflow(&mut self, part: u32, vertices: &mut Vec<Vertex>, key: Key) -> u32 {
        *self.overflow.entry((part, key)).or_insert_with(|| {
            vertices.push(Vertex::new(key));
            vertices.len() as u32 - 1
        })
    }
}

/// Sets aside the `old` head of a position, and returns the one that `part` had there.
#[cold]
fn swap_head(displaced: &mut FxHashMap<[u32; 2], u32>, old: Head, part: u32, position: u32) -> u32 {
    displaced.insert([old.part, position], old.vertex);
    displaced.remove(&[part, position]).unwrap_or(NONE)
}
