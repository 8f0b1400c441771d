//! The triangles for one view: as few as keep the ground within a tolerance on the screen.

use std::hint::select_unpredictable;

use glam::{Mat4, Vec3, Vec3A, Vec4};

use super::tree::{Tree, max, min};

/// A vertex appears, on the edge that it halves, when the square of its error is this share of
/// what is allowed. It reaches its own height as the error reaches the limit, so nothing pops.
const MORPH_START: f32 = 0.75;

/// A camera, as the map sees it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct View {
    /// From map space to clip space.
    pub matrix: Mat4,
    pub eye: Vec3A,
    /// The length of one unit along each axis of map space. The longer side of a cell is 1.
    pub scale: Vec3A,
    /// The error that is allowed at a distance of 1 or, without perspective, at any distance.
    pub tolerance: f32,
    pub perspective: bool,
}

impl View {
    /// The view that decides the triangles. With no tolerance it takes in the whole map, and so
    /// does not change with the camera.
    pub fn for_mesh(self) -> Self {
        if self.tolerance > 0.0 {
            return self;
        }
        Self { matrix: Mat4::from_diagonal(Vec4::W), eye: Vec3A::ZERO, perspective: false, ..self }
    }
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
        let mut refiner =
            Refiner { tree, view: *view, planes, surface: self, recent: [(u32::MAX, 0); 1 << 10] };

        let side = tree.side;
        let [a, b, c, d] = [(0, 0), (0, side), (side, side), (side, 0)]
            .map(|(x, z)| refiner.add_corner(x, z, tree.height(x, z)));
        let mut halves = [(b, c, a), (d, a, c)];
        if view.eye.x > view.eye.z {
            halves.reverse();
        }
        for (apex, left, right) in halves {
            refiner.visit([&apex, &left, &right], ALL_PLANES | MAP_EDGE);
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

/// The place and step of the vertex that halves a long side, unless that is one cell's diagonal.
#[inline(always)]
fn middle_of(left: &Corner, right: &Corner) -> Option<(i32, i32, i32)> {
    let (x, z) = ((left.x + right.x) >> 1, (left.z + right.z) >> 1);
    ((left.x ^ right.x) & 1 == 0).then_some((x, z, (x | z) & -(x | z)))
}

struct Refiner<'a> {
    tree: &'a Tree,
    view: View,
    planes: [Vec4; 6],
    surface: &'a mut Surface,
    /// The places and indices of vertices that were added lately, by a hash of the place.
    recent: [(u32, u32); 1 << 10],
}

impl Refiner<'_> {
    /// Draws the triangle whose long side runs from `left` to `right`, or its halves, or nothing.
    fn visit(&mut self, corners: [&Corner; 3], limits: Limits) {
        let [apex, left, right] = corners;
        let Some(limits) = self.cull(corners, limits) else { return };
        match self.halve(left, right, 0.0) {
            None => self.draw(corners, limits),
            Some((middle, least)) if limits == 0 => self.visit_halves(corners, &middle, least),
            Some((middle, _)) => {
                for [left, right] in self.nearer_first([apex, left, right], &middle) {
                    self.visit([&middle, left, right], limits);
                }
            }
        }
    }

    /// The same for the halves of a triangle that crosses no limit, as nearly all do.
    fn visit_halves(&mut self, corners: [&Corner; 3], middle: &Corner, least: f32) {
        let [first, second] = self.nearer_first(corners, middle);
        self.visit_half(middle, first, least);
        self.visit_half(middle, second, least);
    }

    #[inline(always)]
    fn visit_half(&mut self, apex: &Corner, [left, right]: [&Corner; 2], least: f32) {
        match self.halve(left, right, least) {
            Some((middle, least)) => self.visit_halves([apex, left, right], &middle, least),
            None => self.draw([apex, left, right], 0),
        }
    }

    /// The long sides of a triangle's halves. In this order the depth test spares hidden ground
    /// its shading.
    #[inline(always)]
    fn nearer_first<'c>(
        &self,
        [apex, left, right]: [&'c Corner; 3],
        middle: &Corner,
    ) -> [[&'c Corner; 2]; 2] {
        let (eye, Corner { x, z, .. }) = (self.view.eye, *middle);
        let leftward =
            (eye.x - x as f32) * (left.x - x) as f32 + (eye.z - z as f32) * (left.z - z) as f32;
        let pick = |a, b| select_unpredictable(leftward > 0.0, a, b);
        [[pick(apex, right), pick(left, apex)], [pick(right, apex), pick(apex, left)]]
    }

    /// Adds the vertex in the middle of a long side, if there is one and the view needs it.
    ///
    /// With it comes the square of the least error at which the view needs it. That is no smaller
    /// for its descendants, even after rounding, so most of them can be turned down by `least`.
    #[inline(always)]
    fn halve(&mut self, left: &Corner, right: &Corner, least: f32) -> Option<(Corner, f32)> {
        let (x, z, step) = middle_of(left, right)?;
        let node = self.tree.node(x, z, step);
        let View { eye, scale, tolerance, perspective, .. } = self.view;
        // However rough the ground is, triangles stop at about the size of the tolerance.
        let error = min(node.error * scale.y, step as f32).powi(2);
        if error <= least {
            return None;
        }
        let mut least = tolerance * tolerance * MORPH_START;
        if perspective {
            // All that descend from the vertex are within this of it.
            let reach = 2 * step + (x & z & step) - 2;
            let low = Vec3A::new((x - reach) as f32, node.low, (z - reach) as f32);
            let high = Vec3A::new((x + reach) as f32, node.high, (z + reach) as f32);
            least *= ((low - eye).max(eye - high).max(Vec3A::ZERO) * scale).length_squared();
        }
        if error <= least {
            return None;
        }
        let sunk = max(least / error - MORPH_START, 0.0) * (1.0 / (1.0 - MORPH_START));
        let height = self.tree.height(x, z);
        let y = height + ((left.y + right.y) * 0.5 - height) * sunk;
        Some((self.add_corner(x, z, y), least))
    }

    /// The limits that a triangle or its parts may still cross, or `None` if it is out of sight.
    fn cull(&self, [a, b, c]: [&Corner; 3], mut limits: Limits) -> Option<Limits> {
        let [last_x, last_z] = self.tree.last;
        if a.x.min(b.x).min(c.x) >= last_x || a.z.min(b.z).min(c.z) >= last_z {
            return None;
        }
        if a.x.max(b.x).max(c.x) <= last_x && a.z.max(b.z).max(c.z) <= last_z {
            limits &= !MAP_EDGE;
        }
        let Some((x, z, step)) = middle_of(b, c) else { return Some(limits) };
        let node = self.tree.node(x, z, step);
        let low = min(min(a.y, b.y), min(c.y, node.low));
        let high = max(max(a.y, b.y), max(c.y, node.high));
        let mut untested = limits & ALL_PLANES;
        while untested != 0 {
            let index = untested.trailing_zeros();
            untested &= untested - 1;
            let [nx, ny, nz, offset] = self.planes[index as usize].to_array();
            let inside = |it: &Corner| nx * it.x as f32 + nz * it.z as f32 + offset;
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
        // The two triangles of a long side mostly come close together, and then share its vertex.
        let Surface { vertices, .. } = self.surface;
        let key = (x << 16 | z) as u32;
        let recent = &mut self.recent[(key.wrapping_mul(0x9e37_79b1) >> 22) as usize];
        let (known, count) = (recent.0 == key, vertices.len());
        let index = select_unpredictable(known, recent.1, count as u32);
        *recent = (key, index);
        vertices.push(Vec3::new(x as f32, y, z as f32));
        vertices.truncate(count + usize::from(!known));
        Corner { x, z, y, index }
    }

    #[inline(always)]
    fn draw(&mut self, [a, b, c]: [&Corner; 3], limits: Limits) {
        if limits & MAP_EDGE == 0 {
            self.surface.indices.extend_from_slice(&[a.index, b.index, c.index]);
        } else {
            self.draw_trimmed([*a, *b, *c]);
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
                kept.push(Corner { x, z, y, index: self.surface.vertices.len() as u32 });
                self.surface.vertices.push(Vec3::new(x as f32, y, z as f32));
            }
        }
        kept
    }
}
