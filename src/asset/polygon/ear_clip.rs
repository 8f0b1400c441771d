//! Cutting a flat outline into triangles, by clipping its ears.
//!
//! An outline of n corners always gives n - 2 triangles. So no corner is lost, even in the middle
//! of a straight side, where a neighbouring face needs it; and the time is bounded for any input.

use std::collections::VecDeque;

use glam::DVec2;

/// How much searching an outline gets, per corner. Only one that crosses itself uses it all up.
const STEPS_PER_CORNER: usize = 2000;

/// The most points in a leaf of the tree.
const LEAF: usize = 8;

#[derive(Clone, Copy)]
struct Corner {
    point: DVec2,
    before: u32,
    after: u32,
    /// How often it is in the queue. Only its last entry counts.
    queued: u32,
    is_clipped: bool,
    /// Whether the outline does not turn left here. Only such a corner can be in an ear's way.
    is_reflex: bool,
}

/// Keeps its memory for the next outline.
#[derive(Default)]
pub struct EarClipper {
    corners: Vec<Corner>,
    /// The corners that may be ears. Those beside a clipped one go to the back, which keeps
    /// triangles small.
    queue: VecDeque<u32>,
    /// The corners, in an order in which each half, quarter and so on lies close together.
    tree: Vec<u32>,
    /// The box around each of those stretches. The halves of box `i` are `2i + 1` and `2i + 2`.
    boxes: Vec<[DVec2; 2]>,
    steps_left: usize,
    triangles: Vec<u32>,
}

impl EarClipper {
    /// The triangles of a counter-clockwise outline of three or more points, as indices of those.
    /// It may touch itself, as it does where an edge leads to a hole and back.
    pub fn cut(&mut self, points: impl ExactSizeIterator<Item = DVec2>) -> &[u32] {
        let count = points.len() as u32;
        self.start(points);
        let (mut unclipped, mut is_stuck) = (0, false);
        while self.triangles.len() < 3 * (count as usize - 2) {
            let ear = match self.queue.pop_front() {
                Some(index) => {
                    let corner = &mut self.corners[index as usize];
                    corner.queued -= 1;
                    if corner.queued > 0 || corner.is_clipped || !self.is_ear(index) {
                        continue;
                    }
                    index
                }
                None if self.steps_left == 0 => unclipped,
                // An outline that crosses itself has no right answer, and may have no ear.
                None if is_stuck => self.first_convex(unclipped),
                None => {
                    is_stuck = true;
                    self.queue_all(unclipped);
                    continue;
                }
            };
            (unclipped, is_stuck) = (self.clip(ear), false);
        }
        &self.triangles
    }

    fn start(&mut self, points: impl ExactSizeIterator<Item = DVec2>) {
        let count = points.len() as u32;
        self.corners.clear();
        self.corners.extend((0..).zip(points).map(|(index, point)| Corner {
            point,
            before: if index == 0 { count } else { index } - 1,
            after: if index + 1 == count { 0 } else { index + 1 },
            queued: 0,
            is_clipped: false,
            is_reflex: false,
        }));
        self.queue.clear();
        self.tree.clear();
        self.triangles.clear();
        self.steps_left = STEPS_PER_CORNER * count as usize;
        (0..count).for_each(|index| self.reconsider(index));
        if self.corners.iter().any(|corner| corner.is_reflex) {
            self.tree.extend(0..count);
            self.boxes.resize(count as usize, Default::default());
            self.build_tree(0, 0, count as usize);
        }
    }

    fn triangle(&self, index: u32) -> [DVec2; 3] {
        let Corner { before, after, .. } = self.corners[index as usize];
        [before, index, after].map(|index| self.corners[index as usize].point)
    }

    fn reconsider(&mut self, index: u32) {
        let [a, b, c] = self.triangle(index);
        let corner = &mut self.corners[index as usize];
        corner.is_reflex = left_of(a, b, c) <= 0.0;
        corner.queued += 1;
        self.queue.push_back(index);
    }

    /// Takes a corner off the outline, and returns one that is still on it.
    fn clip(&mut self, index: u32) -> u32 {
        let corner = &mut self.corners[index as usize];
        (corner.is_clipped, corner.is_reflex) = (true, false);
        let Corner { before, after, .. } = *corner;
        self.corners[before as usize].after = after;
        self.corners[after as usize].before = before;
        self.triangles.extend([before, index, after]);
        self.reconsider(before);
        self.reconsider(after);
        after
    }

    fn queue_all(&mut self, first: u32) {
        let mut index = first;
        loop {
            self.steps_left = self.steps_left.saturating_sub(LEAF);
            self.reconsider(index);
            index = self.corners[index as usize].after;
            if index == first {
                return;
            }
        }
    }

    fn first_convex(&self, first: u32) -> u32 {
        let after =
            |&index: &u32| Some(self.corners[index as usize].after).filter(|&it| it != first);
        let mut outline = std::iter::successors(Some(first), after);
        outline.find(|&index| !self.corners[index as usize].is_reflex).unwrap_or(first)
    }

    fn is_ear(&mut self, index: u32) -> bool {
        let triangle @ [a, b, c] = self.triangle(index);
        if self.corners[index as usize].is_reflex {
            // A corner that is repeated, or at the tip of a spike with no width, covers nothing.
            return left_of(a, b, c) == 0.0 && (b - a).dot(c - b) <= 0.0;
        }
        self.tree.is_empty() || !self.has_dent(&triangle, 0, 0, self.tree.len())
    }

    fn build_tree(&mut self, node: usize, start: usize, end: usize) {
        let point = |index: &u32| self.corners[*index as usize].point;
        let stretch = &mut self.tree[start..end];
        let [low, high] = (stretch.iter().map(point))
            .fold([DVec2::MAX, DVec2::MIN], |[low, high], point| [low.min(point), high.max(point)]);
        self.boxes[node] = [low, high];
        if stretch.len() > LEAF {
            let (axis, half) = ((high - low).max_position(), stretch.len() / 2);
            stretch.select_nth_unstable_by(half, |a, b| point(a)[axis].total_cmp(&point(b)[axis]));
            self.build_tree(2 * node + 1, start, start + half);
            self.build_tree(2 * node + 2, start + half, end);
        }
    }

    /// Whether a dent of `tree[start..end]` is in the triangle or on a side, but not at a corner.
    fn has_dent(&mut self, triangle: &[DVec2; 3], node: usize, start: usize, end: usize) -> bool {
        if self.steps_left == 0 || !overlaps(triangle, self.boxes[node]) {
            return false;
        }
        self.steps_left -= 1;
        if end - start > LEAF {
            let middle = start + (end - start) / 2;
            return self.has_dent(triangle, 2 * node + 1, start, middle)
                || self.has_dent(triangle, 2 * node + 2, middle, end);
        }
        self.tree[start..end].iter().any(|&index| {
            let Corner { point, is_reflex, .. } = self.corners[index as usize];
            is_reflex && !triangle.contains(&point) && overlaps(triangle, [point; 2])
        })
    }
}

/// Positive if `point` is to the left of the line from `a` to `b`, and zero if it is on it.
#[inline(always)]
fn left_of(a: DVec2, b: DVec2, point: DVec2) -> f64 {
    (b - a).perp_dot(point - a)
}

/// Whether a counter-clockwise triangle and a box have any point in common.
#[inline(always)]
fn overlaps(&[a, b, c]: &[DVec2; 3], [low, high]: [DVec2; 2]) -> bool {
    let reaches_inside = |from: DVec2, to: DVec2| {
        let leftmost = DVec2::select((to - from).perp().cmpgt(DVec2::ZERO), high, low);
        left_of(from, to, leftmost) >= 0.0
    };
    a.min(b).min(c).cmple(high).all()
        && a.max(b).max(c).cmpge(low).all()
        && reaches_inside(a, b)
        && reaches_inside(b, c)
        && reaches_inside(c, a)
}
