//! Giving each distinct position, uv and normal of a part one vertex.
//!
//! A position has few vertices, and faces that follow each other use nearby positions. So a short
//! chain per position stays in the cache, where a hash table would miss it on every corner.

use rustc_hash::FxHashMap;

/// Indices of a position, a uv and a normal in the [`Pool`](super::pool::Pool).
pub type Key = [u32; 3];

const NONE: u32 = u32::MAX;

/// Further vertices at one position, such as the tip of a faceted cone, go into a hash table.
const LONGEST_CHAIN: usize = 12;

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

/// The latest vertex at a position, in the last part that used the position.
#[derive(Clone, Copy)]
struct Head {
    part: u32,
    vertex: u32,
}

#[derive(Default)]
pub struct Welder {
    heads: Vec<Head>,
    /// The heads of other parts, by part and position.
    displaced: FxHashMap<[u32; 2], u32>,
    crowded: FxHashMap<(u32, Key), u32>,
}

impl Welder {
    /// Makes room for position indices below `length`.
    pub fn grow(&mut self, length: usize) {
        self.heads.resize(length, Head { part: NONE, vertex: NONE });
    }

    /// The index of `key` in `vertices`, which belong to `part`. It is added if it is new.
    #[inline(always)]
    pub fn weld(&mut self, part: u32, vertices: &mut Vec<Vertex>, key: Key) -> u32 {
        let head = &mut self.heads[key[0] as usize];
        if head.part != part {
            if head.part != NONE {
                head.vertex = swap_head(&mut self.displaced, *head, part, key[0]);
            }
            head.part = part;
        }
        let mut at = head.vertex;
        for _ in 0..LONGEST_CHAIN {
            let Some(vertex) = vertices.get(at as usize) else {
                let previous = std::mem::replace(&mut head.vertex, vertices.len() as u32);
                vertices.push(Vertex { key, previous });
                return head.vertex;
            };
            if vertex.key[1] == key[1] && vertex.key[2] == key[2] {
                return at;
            }
            at = vertex.previous;
        }
        self.weld_crowded(part, vertices, key)
    }

    #[cold]
    fn weld_crowded(&mut self, part: u32, vertices: &mut Vec<Vertex>, key: Key) -> u32 {
        *self.crowded.entry((part, key)).or_insert_with(|| {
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
