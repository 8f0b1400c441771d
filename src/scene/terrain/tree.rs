//! The hierarchy of right triangles over a map, and what is known about each of its vertices.
//!
//! A square of 2ⁿ cells covers the map. It is cut along a diagonal, and each triangle can be
//! halved through the middle of its long side, down to half a cell. So each sample is a vertex of
//! one *step*, the largest power of two that divides both its coordinates: it is the centre of a
//! square of twice that side, or the middle of such a square's edge.
//!
//! A vertex's [`Node`] covers all the vertices that can only exist once it does. Hence a test of a
//! node that passes for a vertex passes for all those it needs, and the mesh has no cracks.
//!
//! Everything here is in *map space*: x and z count samples, and y runs from 0 to [`TOP`].

use super::HeightMap;

/// The height of a map's highest sample.
pub(super) const TOP: f32 = u16::MAX as f32;

/// A vertex and all that descend from it.
#[derive(Clone, Copy)]
pub(super) struct Node {
    /// The furthest that any of them lies from the edge that it halves.
    pub error: f32,
    pub low: f32,
    pub high: f32,
}

impl Node {
    #[inline(always)]
    fn of_edge(start: f32, middle: f32, end: f32) -> Self {
        Self {
            error: (middle - (start + end) * 0.5).abs(),
            low: min(middle, min(start, end)),
            high: max(middle, max(start, end)),
        }
    }

    #[inline(always)]
    fn with(self, other: Self) -> Self {
        Self {
            error: max(self.error, other.error),
            low: min(self.low, other.low),
            high: max(self.high, other.high),
        }
    }

    /// Rounded outwards.
    #[inline(always)]
    fn pack(self) -> [u16; 3] {
        let up =
            |value: f32| (value as u16).saturating_add(u16::from((value as u16 as f32) < value));
        [up(self.error), self.low as u16, up(self.high)]
    }

    #[inline(always)]
    fn unpack([error, low, high]: [u16; 3]) -> Self {
        Self { error: error.into(), low: low.into(), high: high.into() }
    }
}

/// `f32::min` without its care for NaN, which makes that several instructions.
#[inline(always)]
pub(super) fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(super) fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Whether the diagonal of a square runs from its lowest x and z to its highest, given its place
/// among the squares of its size.
#[inline(always)]
pub(super) fn has_main_diagonal(column: i32, row: i32) -> bool {
    (column ^ row) & 1 == 0
}

/// The nodes of one step, in a grid of that spacing. Places of larger steps are unused.
struct Level {
    columns: i32,
    nodes: Vec<[u16; 3]>,
}

pub(super) struct Tree {
    pub map: HeightMap,
    /// The last column and row.
    pub last: [i32; 2],
    /// The side of the square that covers the map.
    pub side: i32,
    lowest: f32,
    scale: f32,
    /// For steps 2, 4, 8 and so on. Three vertices in four have step 1, and their nodes are worked
    /// out when they are needed.
    levels: Vec<Level>,
}

impl Tree {
    pub fn new(map: HeightMap) -> Self {
        let last = <[u32; 2]>::from(map.size()).map(|count| count as i32 - 1);
        let side = (last[0].max(last[1]).max(2) as u32).next_power_of_two() as i32;
        let (lowest, highest) = map.range().into_inner();
        let scale = Some(TOP / (highest - lowest)).filter(|it| it.is_finite()).unwrap_or(0.0);
        let mut tree = Self { map, last, side, lowest, scale, levels: Vec::new() };
        for shift in 1..side.ilog2() {
            tree.add_level(shift);
        }
        tree
    }

    fn add_level(&mut self, shift: u32) {
        let step = 1 << shift;
        let [columns, rows] = self.last.map(|last| ((last - 1) / (2 * step) + 1) * 2 + 1);
        let nodes = vec![[0; 3]; (columns * rows) as usize];
        self.levels.push(Level { columns, nodes });

        // Edges first: they are the children of the centres.
        for centres in [false, true] {
            for row in (i32::from(centres)..rows).step_by(if centres { 2 } else { 1 }) {
                let first = if centres { 1 } else { 1 - row % 2 };
                for column in (first..columns).step_by(2) {
                    let (x, z) = (column << shift, row << shift);
                    let node =
                        if centres { self.centre(x, z, step) } else { self.edge(x, z, step) };
                    let level = &mut self.levels[shift as usize - 1];
                    level.nodes[(row * columns + column) as usize] = node.pack();
                }
            }
        }
    }

    /// The height of a sample. The last column and row go on unchanged past the map's edge.
    #[inline(always)]
    pub fn height(&self, x: i32, z: i32) -> f32 {
        let [last_x, last_z] = self.last;
        let index = z.min(last_z) * (last_x + 1) + x.min(last_x);
        self.level_of(self.map.samples()[index as usize])
    }

    /// A height in the map's own units, in map space.
    #[inline(always)]
    pub fn level_of(&self, sample: f32) -> f32 {
        min((sample - self.lowest) * self.scale, TOP)
    }

    /// The node of a vertex of a square that overlaps the map.
    #[inline(always)]
    pub fn node(&self, x: i32, z: i32, step: i32) -> Node {
        match (step, x & z & 1) {
            (1, 0) => self.halved_edge(x, z, 1),
            (1, _) => self.smallest_centre(x, z),
            _ => {
                let shift = step.trailing_zeros();
                let level = &self.levels[shift as usize - 1];
                Node::unpack(level.nodes[((z >> shift) * level.columns + (x >> shift)) as usize])
            }
        }
    }

    #[inline(always)]
    fn halved_edge(&self, x: i32, z: i32, step: i32) -> Node {
        let (dx, dz) = (x & step, z & step);
        Node::of_edge(self.height(x - dx, z - dz), self.height(x, z), self.height(x + dx, z + dz))
    }

    /// The middle of an edge needs the centres of the four squares of half the size around it.
    #[inline(always)]
    fn edge(&self, x: i32, z: i32, step: i32) -> Node {
        let half = step / 2;
        let mut node = self.halved_edge(x, z, step);
        for (x, z) in
            [(x - half, z - half), (x + half, z - half), (x - half, z + half), (x + half, z + half)]
        {
            if (0..self.last[0]).contains(&(x - half)) && (0..self.last[1]).contains(&(z - half)) {
                node = node.with(self.node(x, z, half));
            }
        }
        node
    }

    /// The centre of a square covers the middles of its edges.
    #[inline(always)]
    fn centre(&self, x: i32, z: i32, step: i32) -> Node {
        let shift = step.trailing_zeros() + 1;
        let dz = if has_main_diagonal(x >> shift, z >> shift) { step } else { -step };
        let (start, end) = (self.height(x - step, z - dz), self.height(x + step, z + dz));
        Node::of_edge(start, self.height(x, z), end)
            .with(self.node(x - step, z, step))
            .with(self.node(x + step, z, step))
            .with(self.node(x, z - step, step))
            .with(self.node(x, z + step, step))
    }

    /// [`centre`](Self::centre) for step 1, which reads each of its nine samples once.
    #[inline(always)]
    fn smallest_centre(&self, x: i32, z: i32) -> Node {
        let ([last_x, last_z], samples) = (self.last, self.map.samples());
        let (left, right) = (x as usize - 1, (x + 1).min(last_x) as usize);
        let mut rows = [[0.0; 3]; 3];
        for (row, z) in rows.iter_mut().zip([z - 1, z, (z + 1).min(last_z)]) {
            let samples = &samples[(z * (last_x + 1)) as usize..][left..=right];
            *row = [samples[0], samples[1], samples[right - left]].map(|it| self.level_of(it));
        }
        let [[a, b, c], [d, e, f], [g, h, i]] = rows;
        let (start, end) = if has_main_diagonal(x >> 1, z >> 1) { (a, i) } else { (c, g) };
        Node::of_edge(start, e, end)
            .with(Node::of_edge(a, b, c))
            .with(Node::of_edge(g, h, i))
            .with(Node::of_edge(a, d, g))
            .with(Node::of_edge(c, f, i))
    }
}
