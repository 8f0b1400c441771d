//! The hierarchy of patches over a map: a right-triangulated irregular network (RTIN) in which
//! each triangle stands for a patch of [`SEGMENTS`]² smaller ones.
//!
//! A square of 2ⁿ cells covers the map. It is cut along a diagonal, and each patch can be split
//! through the middle of its long side. The two patches that share a long side make a *diamond*,
//! and are split together. A diamond is known by its middle, whose *step* is the largest power of
//! two that divides both coordinates. It is either the *centre* of a square of twice that side, or
//! the middle of such a square's *edge*.
//!
//! A diamond's [`Node`] covers all diamonds that can only be split once it is. Hence a test that
//! passes for a node passes for all those that it needs, and the mesh has no cracks.

use std::array;

use glam::IVec2;

use super::levels::{Levels, max, min};

/// How many segments each side of a patch has. Fewer would follow the ground more closely, and
/// leave more work to the CPU.
pub(super) const SEGMENTS: i32 = 8;

/// The vertices of a split rise to their places while the allowed error shrinks by this factor.
pub(super) const MORPH_RANGE: f32 = 1.15;

/// A diamond and all that descend from it. Its numbers are levels.
#[derive(Clone, Copy)]
pub(super) struct Node {
    /// How much the ground changes when it is split. This is [`MORPH_RANGE`] times any child's
    /// or more, so a split is complete before the next begins.
    pub error: f32,
    pub low: u16,
    pub high: u16,
}

impl Node {
    fn cover(&mut self, child: Self) {
        // The little extra outweighs rounding.
        self.error = max(self.error, child.error * (MORPH_RANGE * 1.001));
        self.low = self.low.min(child.low);
        self.high = self.high.max(child.high);
    }
}

/// Whether the diagonal of a square runs from its lowest x and z to its highest, given its place
/// among the squares of its size.
pub(super) fn has_main_diagonal(column: i32, row: i32) -> bool {
    (column ^ row) & 1 == 0
}

/// The nodes of one step, in a grid of that spacing. Places of larger steps are unused.
struct Layer {
    columns: i32,
    nodes: Vec<Node>,
}

pub(super) struct Tree {
    pub levels: Levels,
    /// The side of the square that covers the map.
    pub side: i32,
    /// For steps of one, two, four and so on times [`SEGMENTS`].
    layers: Vec<Layer>,
}

impl Tree {
    /// `level_height` is the height of one level, in cells.
    pub fn new(levels: Levels, level_height: f32) -> Self {
        let side = (levels.last.max_element().max(2 * SEGMENTS) as u32).next_power_of_two() as i32;
        let mut tree = Self { levels, side, layers: Vec::new() };
        for shift in SEGMENTS.ilog2()..side.ilog2() {
            let layer = tree.build_layer(1 << shift, level_height);
            tree.layers.push(layer);
        }
        tree
    }

    /// The node of a diamond that overlaps the map. Its step is [`SEGMENTS`] or more.
    #[inline]
    pub fn node(&self, middle: IVec2) -> Node {
        let shift = (middle.x | middle.y).trailing_zeros();
        let layer = &self.layers[(shift - SEGMENTS.ilog2()) as usize];
        layer.nodes[((middle.y >> shift) * layer.columns + (middle.x >> shift)) as usize]
    }

    fn build_layer(&self, step: i32, level_height: f32) -> Layer {
        let blocks = (self.levels.last - 1) / step + 1;
        let size = (blocks + 1) / 2 * 2 + 1;
        let index = |place: IVec2| (place.y * size.x + place.x) as usize;
        let count = size.element_product() as usize;
        let mut nodes = vec![Node { error: 0.0, low: u16::MAX, high: 0 }; count];
        let mut changes = vec![Changes::default(); count];

        // A block is a quarter of a square. One of its corners is the square's centre, and the
        // two beside that are the middles of edges.
        for block in places(blocks) {
            let centre = block | 1;
            let corner = (block + 1) & !1;
            let edges = [corner.with_x(centre.x), corner.with_y(centre.y)];
            let heights = Block::read(&self.levels, corner * step, (centre - corner) * step);
            let inside = match step {
                SEGMENTS => heights.bounds(),
                _ => self.node(block * step + step / 2),
            };
            changes[index(centre)].merge(heights.centre_changes());
            for (edge, change) in edges.into_iter().zip(heights.edge_changes()) {
                changes[index(edge)].merge(change);
                nodes[index(edge)].cover(inside);
            }
        }
        for (node, change) in nodes.iter_mut().zip(changes) {
            node.error = max(node.error, change.error((step / SEGMENTS) as f32, level_height));
        }
        for centre in places(size / 2).map(|square| square * 2 + 1) {
            for direction in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
                let edge = nodes[index(centre + direction)];
                nodes[index(centre)].cover(edge);
            }
        }
        Layer { columns: size.x, nodes }
    }
}

/// Every place in a grid of this size, row after row.
fn places(size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.y).flat_map(move |row| (0..size.x).map(move |column| IVec2::new(column, row)))
}

const POINTS: usize = SEGMENTS as usize + 1;

/// The levels in a block, at the spacing of its patches. The rows and columns run from the corner
/// of the block's square towards its centre.
struct Block([[f32; POINTS]; POINTS]);

impl Block {
    fn read(levels: &Levels, corner: IVec2, to_centre: IVec2) -> Self {
        let place = |index| (corner + to_centre / SEGMENTS * index as i32).min(levels.last);
        let columns: [usize; POINTS] = array::from_fn(|index| place(index).x as usize);
        let mut block = [[0.0; POINTS]; POINTS];
        for (index, row) in block.iter_mut().enumerate() {
            let heights = levels.map.row(place(index).y as usize);
            for (level, &column) in row.iter_mut().zip(&columns) {
                *level = levels.of(heights[column]);
            }
        }
        Self(block)
    }

    fn bounds(&self) -> Node {
        let levels = self.0.as_flattened().iter().copied();
        let low = levels.clone().fold(f32::MAX, min);
        let high = levels.fold(0.0, max);
        Node { error: 0.0, low: low as u16, high: (high + 1.0) as u16 }
    }

    /// Splitting a centre's diamond adds a vertex on the diagonal of every 2 × 2 cells.
    fn centre_changes(&self) -> Changes {
        let (levels, mut changes) = (&self.0, Changes::default());
        for z in (1..POINTS).step_by(2) {
            for x in (1..POINTS).step_by(2) {
                let (start, end) = match has_main_diagonal(x as i32 / 2, z as i32 / 2) {
                    true => (levels[z - 1][x - 1], levels[z + 1][x + 1]),
                    false => (levels[z - 1][x + 1], levels[z + 1][x - 1]),
                };
                changes.add(start, levels[z][x], end);
            }
        }
        changes
    }

    /// Splitting an edge's diamond adds a vertex on each side of those. The block's diagonal
    /// parts the diamond that lies along x from the one along z.
    fn edge_changes(&self) -> [Changes; 2] {
        let (levels, mut changes) = (&self.0, [Changes::default(); 2]);
        for even in (0..POINTS).step_by(2) {
            for odd in (1..POINTS).step_by(2) {
                let (row, other) = (&levels[even], usize::from(odd > even));
                changes[1 - other].add(row[odd - 1], row[odd], row[odd + 1]);
                changes[other].add(levels[odd - 1][even], levels[odd][even], levels[odd + 1][even]);
            }
        }
        changes
    }
}

/// How far the new vertices of a split lie from the edges that they halve.
#[derive(Clone, Copy, Default)]
struct Changes {
    largest: f32,
    sum_of_squares: f32,
    count: f32,
}

impl Changes {
    fn add(&mut self, start: f32, middle: f32, end: f32) {
        let change = (middle - (start + end) * 0.5).abs();
        self.merge(Self { largest: change, sum_of_squares: change * change, count: 1.0 });
    }

    fn merge(&mut self, other: Self) {
        self.largest = max(self.largest, other.largest);
        self.sum_of_squares += other.sum_of_squares;
        self.count += other.count;
    }

    /// The root mean square decides how many pixels are off. The largest keeps a lone peak.
    ///
    /// A shift shows more where the light has contrast, so it weighs more on rough ground, and
    /// where many samples lie between vertices that are `spacing` apart. The constants are fitted
    /// to keep under 1% of the pixels off in `bench-terrain`.
    fn error(self, spacing: f32, level_height: f32) -> f32 {
        let typical = (self.sum_of_squares / max(self.count, 1.0)).sqrt();
        let roughness = typical * level_height / spacing;
        let weight = (2.7 * (roughness * min(spacing, 8.0)).sqrt()).clamp(0.8, 3.0);
        max(weight * typical, 0.3 * self.largest)
    }
}
