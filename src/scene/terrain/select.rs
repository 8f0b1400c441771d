//! Level of detail: choosing the fewest patches that keep the ground within a tolerance on the
//! screen. It walks the tree from the top, with frustum culling, and sets each patch's geomorphing.

use std::f32::consts::SQRT_2;

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Vec2, Vec3A, Vec3Swizzles, Vec4};

use super::levels::{max, min};
use super::tree::{MORPH_RANGE, Node, SEGMENTS, Tree};
use super::view::View;

/// How many cells one instance of the skirt spans.
pub(super) const SKIRT_CELLS: i32 = 16;

/// A patch or a piece of skirt, as `terrain.vert` describes them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Instance {
    /// Its first sample.
    origin: [i16; 2],
    /// From there to its next vertex, in samples.
    step: [i16; 2],
    /// Geomorphing: how far its newest vertices have moved to their true heights, from 0 to 1.
    morph: f32,
}

impl Instance {
    fn new(origin: IVec2, step: IVec2, morph: f32) -> Self {
        let narrow = |vector: IVec2| [vector.x as i16, vector.y as i16];
        Self { origin: narrow(origin), step: narrow(step), morph }
    }
}

#[derive(Default)]
pub(super) struct Selection {
    /// Nearest first, so that the depth test saves shading the ground that is hidden.
    pub patches: Vec<Instance>,
    /// Walls from the edge of the map as it is drawn to its true edge, where other tiles meet it.
    pub skirts: Vec<Instance>,
}

impl Selection {
    /// Replaces the instances with those that `view` needs.
    pub fn choose(&mut self, tree: &Tree, view: &View) {
        self.patches.clear();
        self.skirts.clear();
        // The frustum's planes, by the method of Gribb and Hartmann.
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| view.to_clip.row(row));
        let planes = [w + x, w - x, w + y, w - y, w + z, w - z];
        let mut traversal = Traversal { tree, view, planes, selection: self };

        let side = tree.side;
        let mut halves = [
            Patch { apex: IVec2::Y * side, leg: IVec2::X * side },
            Patch { apex: IVec2::X * side, leg: IVec2::NEG_X * side },
        ];
        if view.eye.x > view.eye.z {
            halves.reverse();
        }
        for patch in halves {
            traversal.visit(patch, tree.node(patch.middle()), 1.0, ALL_PLANES | MAP_EDGE);
        }
    }
}

/// A right isosceles triangle, in samples.
#[derive(Clone, Copy)]
struct Patch {
    /// The corner with the right angle.
    apex: IVec2,
    /// From there to the next corner, counter-clockwise from above.
    leg: IVec2,
}

impl Patch {
    fn corners(self) -> [IVec2; 3] {
        [self.apex, self.apex + self.leg, self.apex - self.leg.perp()]
    }

    /// The middle of the long side.
    fn middle(self) -> IVec2 {
        self.apex + ((self.leg - self.leg.perp()) >> 1)
    }

    #[inline]
    fn halves_nearest_first(self, eye: Vec2) -> [Self; 2] {
        let middle = self.middle();
        let to_apex = self.apex - middle;
        let first = Self { apex: middle, leg: to_apex };
        let second = Self { apex: middle, leg: to_apex.perp() };
        let is_second_nearer = (eye - middle.as_vec2()).dot(second.leg.as_vec2()) > 0.0;
        if is_second_nearer { [second, first] } else { [first, second] }
    }
}

/// The boundaries that a patch may cross: six bits for the frustum's planes, and one for the map's
/// edge. A patch that lies inside a boundary clears its bit, so its halves need no test.
type ClipMask = u32;
const ALL_PLANES: ClipMask = 0b11_1111;
const MAP_EDGE: ClipMask = 0b100_0000;

struct Traversal<'a> {
    tree: &'a Tree,
    view: &'a View,
    planes: [Vec4; 6],
    selection: &'a mut Selection,
}

impl Traversal<'_> {
    /// Selects a patch, or its halves, or nothing. `morph` is the progress of the split that made
    /// it.
    fn visit(&mut self, patch: Patch, parent: Node, morph: f32, mut mask: ClipMask) {
        if mask != 0 {
            let Some(crossed) = self.cull(patch, parent, mask) else { return };
            mask = crossed;
        }
        let middle = patch.middle();
        let is_finest = (middle.x | middle.y) & (SEGMENTS - 1) != 0;
        // While one split is under way, the next cannot have begun.
        if !is_finest && morph == 1.0 {
            let node = self.tree.node(middle);
            if let Some(morph) = self.split_progress(middle, node) {
                for half in patch.halves_nearest_first(self.view.eye.xz()) {
                    self.visit(half, node, morph, mask);
                }
                return;
            }
        }
        self.selection.patches.push(Instance::new(patch.apex, patch.leg / SEGMENTS, morph));
        if mask & MAP_EDGE != 0 {
            self.add_skirts(patch, morph);
        }
    }

    /// How far a diamond's split has come, from 0 to 1, or `None` if the view does not need it.
    fn split_progress(&self, middle: IVec2, node: Node) -> Option<f32> {
        let View { eye, scale, tolerance, .. } = *self.view;
        let step = 1 << (middle.x | middle.y).trailing_zeros();
        let is_centre = middle.x & middle.y & step != 0;

        // All that descend from the diamond lie in this box.
        let reach = if is_centre { 3 * step } else { 2 * step } - SEGMENTS;
        let first = (middle - reach).as_vec2();
        let last = (middle + reach).as_vec2();
        let low = Vec3A::new(first.x, node.low.into(), first.y);
        let high = Vec3A::new(last.x, node.high.into(), last.y);
        let distance = ((low - eye).max(eye - high).max(Vec3A::ZERO) * scale).length();
        let allowed = tolerance.at(distance);

        // However rough the ground is, triangles stop at about the size of the tolerance.
        let spacing = (step / SEGMENTS) as f32 * if is_centre { SQRT_2 } else { 1.0 };
        let error = min(node.error * scale.y, spacing);
        let progress = MORPH_RANGE - allowed / error;
        (progress > 0.0).then(|| min(progress / (MORPH_RANGE - 1.0), 1.0))
    }

    /// The boundaries that a patch may still cross, or `None` if it is outside the frustum or the
    /// map.
    fn cull(&self, patch: Patch, node: Node, mut mask: ClipMask) -> Option<ClipMask> {
        let [a, b, c] = patch.corners();
        if mask & MAP_EDGE != 0 {
            let (first, last) = (a.min(b).min(c), a.max(b).max(c));
            if first.cmpge(self.tree.levels.last).any() {
                return None;
            }
            if first.min_element() > 0 && last.cmplt(self.tree.levels.last).all() {
                mask &= !MAP_EDGE;
            } else if last.cmpgt(self.tree.levels.last).any() {
                // The part past the edge is drawn on it, which may be outside the triangle.
                let last = last.min(self.tree.levels.last);
                let corners = [first, last, first.with_x(last.x), last.with_x(first.x)];
                return self.cull_prism(corners, node, mask);
            }
        }
        self.cull_prism([a, b, c, c], node, mask)
    }

    /// Tests the prism over `corners`, between the node's lowest and highest levels.
    fn cull_prism(&self, corners: [IVec2; 4], node: Node, mut mask: ClipMask) -> Option<ClipMask> {
        let x = Vec4::from(corners.map(|corner| corner.x as f32));
        let z = Vec4::from(corners.map(|corner| corner.y as f32));
        let mut untested = mask & ALL_PLANES;
        while untested != 0 {
            let index = untested.trailing_zeros();
            untested &= untested - 1;
            let plane = self.planes[index as usize];
            // The distance of each corner inside the plane, without the part that its level adds.
            let inside = x * plane.x + z * plane.z + plane.w;
            let (low, high) = (plane.y * f32::from(node.low), plane.y * f32::from(node.high));
            if inside.max_element() + max(low, high) < 0.0 {
                return None;
            }
            if inside.min_element() + min(low, high) > 0.0 {
                mask &= !(1 << index);
            }
        }
        Some(mask)
    }

    /// Adds the skirts for those parts of the map's four edges that run through a patch.
    fn add_skirts(&mut self, patch: Patch, morph: f32) {
        let last = self.tree.levels.last;
        let spacing = patch.leg.abs().max_element() / SEGMENTS;
        // A patch whose legs are diagonal has only every other vertex on an edge.
        let morph = if patch.leg.element_product() == 0 { morph } else { 0.0 };
        for along in [IVec2::X, IVec2::Y] {
            let across = IVec2::ONE - along;
            let corners =
                patch.corners().map(|corner| IVec2::new(corner.dot(along), corner.dot(across)));
            for edge in [0, last.dot(across)] {
                let Some((start, end)) = crossing(corners, edge) else { continue };
                let first = start - start.rem_euclid(SKIRT_CELLS);
                let end = end.min(last.dot(along));
                for place in (first..end).step_by(SKIRT_CELLS as usize) {
                    let origin = along * place + across * edge;
                    self.selection.skirts.push(Instance::new(origin, along * spacing, morph));
                }
            }
        }
    }
}

/// The range of x in which a patch covers the line at `y`, if that is more than a point.
fn crossing([a, b, c]: [IVec2; 3], y: i32) -> Option<(i32, i32)> {
    let (mut start, mut end) = (i32::MAX, i32::MIN);
    for (from, to) in [(a, b), (b, c), (c, a)] {
        if (from.y.min(to.y)..=from.y.max(to.y)).contains(&y) {
            // Sides run along an axis or a diagonal.
            let x = from.x + (to.x - from.x).signum() * (y - from.y).abs();
            start = start.min(x);
            end = end.max(x);
        }
    }
    (start < end).then_some((start, end))
}
