//! The hierarchy of patches over a map: a right-triangulated irregular network (RTIN) in which
//! each triangle stands for a patch of [`SEGMENTS`]² smaller ones.
//!
//! A square of 2ⁿ cells covers the map. It is cut along a diagonal, and each patch can be split
//! through the middle of its long side. The two patches that share a long side make a *diamond*,
//! and are split together. A diamond is known by its middle, whose *step* is the largest power of
//! two that divides both coordinates. It is either the *centre* of a square of twice that side, or
//! the middle of such a square's *edge*.
//!
//! A diamond's [`Node`] bounds the error and the levels of every diamond that can only be split
//! after it. So whenever a view splits a diamond, it also splits all that must come first, and the
//! mesh has no cracks.

use std::array;

use glam::IVec2;

use super::levels::{Levels, max, min};

/// How many segments each side of a patch has. Fewer would follow the ground more closely, and
/// leave more work to the CPU.
pub(super) const SEGMENTS: i32 = 8;

/// Geomorphing: a split's new vertices move to their heights while the allowed error shrinks by
/// this factor.
pub(super) const MORPH_RANGE: f32 = 1.15;

/// A diamond and all that descend from it. Its numbers are in levels.
#[derive(Clone, Copy)]
pub(super) struct Node {
    /// How much the ground changes when it is split. This is [`MORPH_RANGE`] times any child's
    /// or more, so a split is complete before the next begins.
    pub error: f32,
    pub low: u16,
    pub high: u16,
}

impl Node {
    /// Grows the node to bound a child.
    fn include(&mut self, child: Self) {
        // The extra thousandth keeps rounding from breaking that order.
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

/// The nodes of one step, in a grid of that spacing. The places of larger steps are unused.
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

    /// Builds the layer of `step` from the layer below it.
    fn build_layer(&self, step: i32, level_height: f32) -> Layer {
        let blocks = (self.levels.last - 1) / step + 1;
        // The grid holds whole squares of 2 × 2 blocks, and their far edges.
        let size = (blocks + 1) / 2 * 2 + 1;
        let index = |place: IVec2| (place.y * size.x + place.x) as usize;
        let count = size.element_product() as usize;
        let mut nodes = vec![Node { error: 0.0, low: u16::MAX, high: 0 }; count];
        let mut errors = vec![SplitError::default(); count];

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
            errors[index(centre)].merge(heights.centre_error());
            for (edge, error) in edges.into_iter().zip(heights.edge_errors()) {
                errors[index(edge)].merge(error);
                nodes[index(edge)].include(inside);
            }
        }
        for (node, error) in nodes.iter_mut().zip(errors) {
            node.error = max(node.error, error.weighted((step / SEGMENTS) as f32, level_height));
        }
        // The four edges of a square can be split only after its centre.
        for centre in places(size / 2).map(|square| square * 2 + 1) {
            for direction in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
                let edge = nodes[index(centre + direction)];
                nodes[index(centre)].include(edge);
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
    fn centre_error(&self) -> SplitError {
        let levels = &self.0;
        let mut errors = SplitError::default();
        for z in (1..POINTS).step_by(2) {
            for x in (1..POINTS).step_by(2) {
                let (start, end) = match has_main_diagonal(x as i32 / 2, z as i32 / 2) {
                    true => (levels[z - 1][x - 1], levels[z + 1][x + 1]),
                    false => (levels[z - 1][x + 1], levels[z + 1][x - 1]),
                };
                errors.add(start, levels[z][x], end);
            }
        }
        errors
    }

    /// Splitting an edge's diamond adds a vertex on each side of those 2 × 2 cells. This gives the
    /// errors of two diamonds, which lie on either side of the block's diagonal.
    fn edge_errors(&self) -> [SplitError; 2] {
        let levels = &self.0;
        let mut errors = [SplitError::default(); 2];
        for even in (0..POINTS).step_by(2) {
            let row = &levels[even];
            for odd in (1..POINTS).step_by(2) {
                let side = usize::from(odd > even);
                errors[1 - side].add(row[odd - 1], row[odd], row[odd + 1]);
                errors[side].add(levels[odd - 1][even], levels[odd][even], levels[odd + 1][even]);
            }
        }
        errors
    }
}

/// How far the new vertices of a split lie from the edges that they halve.
#[derive(Clone, Copy, Default)]
struct SplitError {
    largest: f32,
    sum_of_squares: f32,
    count: f32,
}

impl SplitError {
    fn add(&mut self, start: f32, middle: f32, end: f32) {
        let error = (middle - (start + end) * 0.5).abs();
        self.merge(Self { largest: error, sum_of_squares: error * error, count: 1.0 });
    }

    fn merge(&mut self, other: Self) {
        self.largest = max(self.largest, other.largest);
        self.sum_of_squares += other.sum_of_squares;
        self.count += other.count;
    }

    /// One number for the split, in levels. It follows the root mean square, which decides how many
    /// pixels are wrong, but the largest error counts too, so that a lone peak is kept.
    ///
    /// An error shows more where the lighting has contrast. So it weighs more on rough ground, and
    /// where many samples lie between vertices that are `spacing` apart. The constants are fitted
    /// so that under 1% of the pixels are wrong in `bench-terrain`.
    fn weighted(self, spacing: f32, level_height: f32) -> f32 {
        let typical = (self.sum_of_squares / max(self.count, 1.0)).sqrt();
        let roughness = typical * level_height / spacing;
        let weight = (2.7 * (roughness * min(spacing, 8.0)).sqrt()).clamp(0.8, 3.0);
        max(weight * typical, 0.3 * self.largest)
    }
}
