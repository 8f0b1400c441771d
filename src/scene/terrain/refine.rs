//! The triangles for one view: as few as keep the ground within a tolerance on the screen.

use glam::{Mat4, Vec3, Vec4};

use super::tree::{Node, Tree, max, min};

/// A new vertex starts on the edge that it halves, and has risen to its own height by the time
/// that its error on the screen has grown by this share. That is why nothing pops.
const MORPH: f32 = 0.3;

/// A camera, as the map sees it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct View {
    /// From map space to clip space.
    pub matrix: Mat4,
    pub eye: Vec3,
    /// The length in the world of one unit along each axis of map space.
    pub scale: Vec3,
    /// The error that is allowed at a distance of 1 or, without perspective, at any distance.
    pub tolerance: f32,
    pub perspective: bool,
}

/// Triangles in map space, nearest first, and counter-clockwise from above.
#[derive(Default)]
pub(super) struct Surface {
    pub vertices: Vec<Vec3>,
    pub indices: Vec<u32>,
}

impl Surface {
    /// Replaces the triangles with those that `view` needs.
    pub fn refine(&mut self, tree: &Tree, view: &View) {
        self.vertices.clear();
        self.indices.clear();
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| view.matrix.row(row));
        let planes = [w + x, w - x, w + y, w - y, w + z, w - z];
        let mut refiner = Refiner { tree, view, planes, surface: self };

        let side = tree.side;
        let [a, b, c, d] = [(0, 0), (0, side), (side, side), (side, 0)]
            .map(|(x, z)| refiner.add_corner(x, z, tree.height(x, z)));
        let mut halves = [(b, c, a), (d, a, c)];
        if view.eye.x > view.eye.z {
            halves.reverse();
        }
        for (apex, left, right) in halves {
            refiner.visit(apex, left, right, ALL_PLANES | MAP_EDGE);
        }
    }

    /// The indices that draw the edges of the triangles as lines.
    pub fn edges(&self) -> Vec<u32> {
        let triangles = self.indices.as_chunks().0.iter();
        triangles.flat_map(|&[a, b, c]| [a, b, b, c, c, a]).collect()
    }
}

/// A set of the limits that a triangle may cross. What its parent is inside of, it is too.
type Limits = u32;
const ALL_PLANES: Limits = 0b11_1111;
const MAP_EDGE: Limits = 0b100_0000;

#[derive(Clone, Copy)]
struct Corner {
    x: i32,
    z: i32,
    y: f32,
    index: u32,
}

struct Refiner<'a> {
    tree: &'a Tree,
    view: &'a View,
    planes: [Vec4; 6],
    surface: &'a mut Surface,
}

impl Refiner<'_> {
    /// Draws the triangle whose long side runs from `left` to `right`, or its halves, or nothing.
    fn visit(&mut self, apex: Corner, left: Corner, right: Corner, mut limits: Limits) {
        if limits & MAP_EDGE != 0 {
            let [last_x, last_z] = self.tree.last;
            if apex.x.min(left.x).min(right.x) >= last_x
                || apex.z.min(left.z).min(right.z) >= last_z
            {
                return;
            }
            if apex.x.max(left.x).max(right.x) <= last_x
                && apex.z.max(left.z).max(right.z) <= last_z
            {
                limits &= !MAP_EDGE;
            }
        }
        if (left.x ^ right.x) & 1 != 0 {
            return self.draw([apex, left, right], limits);
        }
        let (x, z) = ((left.x + right.x) >> 1, (left.z + right.z) >> 1);
        let step = (x | z) & -(x | z);
        let node = self.tree.node(x, z, step);
        if limits & ALL_PLANES != 0 {
            match self.cull([apex, left, right], node, limits) {
                Some(crossed) => limits = crossed,
                None => return,
            }
        }
        let Some(risen) = self.rise(x, z, step, node) else {
            return self.draw([apex, left, right], limits);
        };
        let on_edge = (left.y + right.y) * 0.5;
        let middle = self.add_corner(x, z, on_edge + (self.tree.height(x, z) - on_edge) * risen);

        // Drawing the nearer half first lets the depth test skip the shading of hidden ground.
        let eye = self.view.eye;
        let towards_left =
            (eye.x - x as f32) * (left.x - x) as f32 + (eye.z - z as f32) * (left.z - z) as f32;
        if towards_left > 0.0 {
            self.visit(middle, apex, left, limits);
            self.visit(middle, right, apex, limits);
        } else {
            self.visit(middle, right, apex, limits);
            self.visit(middle, apex, left, limits);
        }
    }

    /// How far a vertex has risen from its edge, up to 1, or `None` if the view does not need it.
    ///
    /// No term here is larger for a vertex than for those it needs, even after rounding.
    #[inline(always)]
    fn rise(&self, x: i32, z: i32, step: i32, node: Node) -> Option<f32> {
        let View { eye, scale, tolerance, perspective, .. } = *self.view;
        // However rough the ground is, triangles stop at about the size of the tolerance.
        let error = min(node.error * scale.y, step as f32 * max(scale.x, scale.z));
        let mut allowed = tolerance;
        if perspective {
            // All that descend from the vertex are within this of it.
            let reach = if x & z & step != 0 { 3 * step - 2 } else { 2 * step - 2 };
            let gap = |low: f32, high: f32, eye: f32| max(max(low - eye, eye - high), 0.0);
            let dx = gap((x - reach) as f32, (x + reach) as f32, eye.x) * scale.x;
            let dz = gap((z - reach) as f32, (z + reach) as f32, eye.z) * scale.z;
            let dy = gap(node.low, node.high, eye.y) * scale.y;
            allowed *= (dx * dx + dy * dy + dz * dz).sqrt();
        }
        (error > allowed).then(|| min((error / allowed - 1.0) * (1.0 / MORPH), 1.0))
    }

    /// The limits that a triangle or its parts may still cross, or `None` if it is out of sight.
    #[inline(always)]
    fn cull(&self, corners: [Corner; 3], node: Node, mut limits: Limits) -> Option<Limits> {
        let [a, b, c] = corners;
        let low = min(min(a.y, b.y), min(c.y, node.low));
        let high = max(max(a.y, b.y), max(c.y, node.high));
        let mut untested = limits & ALL_PLANES;
        while untested != 0 {
            let index = untested.trailing_zeros();
            untested &= untested - 1;
            let [nx, ny, nz, offset] = self.planes[index as usize].to_array();
            let inside = |it: Corner| nx * it.x as f32 + nz * it.z as f32 + offset;
            let (a, b, c) = (inside(a), inside(b), inside(c));
            if max(a, max(b, c)) + max(ny * low, ny * high) < 0.0 {
                return None;
            }
            if min(a, min(b, c)) + min(ny * low, ny * high) > 0.0 {
                limits &= !(1 << index);
            }
        }
        Some(limits)
    }

    #[inline(always)]
    fn add_corner(&mut self, x: i32, z: i32, y: f32) -> Corner {
        let index = self.surface.vertices.len() as u32;
        self.surface.vertices.push(Vec3::new(x as f32, y, z as f32));
        Corner { x, z, y, index }
    }

    #[inline(always)]
    fn draw(&mut self, [a, b, c]: [Corner; 3], limits: Limits) {
        if limits & MAP_EDGE == 0 {
            self.surface.indices.extend_from_slice(&[a.index, b.index, c.index]);
        } else {
            self.draw_trimmed([a, b, c]);
        }
    }

    /// Draws the part of a triangle that is on the map.
    #[cold]
    fn draw_trimmed(&mut self, corners: [Corner; 3]) {
        let [last_x, last_z] = self.tree.last;
        let polygon = self.trim(&corners, |corner| corner.x - last_x);
        let polygon = self.trim(&polygon, |corner| corner.z - last_z);
        for pair in polygon.windows(2).skip(1) {
            self.surface.indices.extend([polygon[0].index, pair[0].index, pair[1].index]);
        }
    }

    /// The part of a polygon where `excess` is not positive.
    fn trim(&mut self, polygon: &[Corner], excess: impl Fn(Corner) -> i32) -> Vec<Corner> {
        let mut kept = Vec::with_capacity(5);
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            if excess(from) <= 0 {
                kept.push(from);
            }
            // Always from the inside out, so that both triangles of an edge get the same point.
            let (inner, outer) = if excess(from) < 0 { (from, to) } else { (to, from) };
            if excess(inner) < 0 && excess(outer) > 0 {
                // Edges run along an axis or a diagonal, so they cross at a whole sample.
                let (part, whole) = (-excess(inner), excess(outer) - excess(inner));
                let x = inner.x + (outer.x - inner.x) * part / whole;
                let z = inner.z + (outer.z - inner.z) * part / whole;
                let y = inner.y + (outer.y - inner.y) * (part as f32 / whole as f32);
                kept.push(self.add_corner(x, z, y));
            }
        }
        kept
    }
}
