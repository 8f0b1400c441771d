//! Triangulating a flat outline by ear clipping, with a k-d tree to speed up the ear test.
//!
//! An ear is a convex corner whose triangle contains no other corner, so it can be cut off.
//!
//! An outline of n corners always gives n - 2 triangles. So no corner is lost, even in the middle
//! of a straight side, where a neighbouring face needs it. The time is bounded for any input.

use std::collections::VecDeque;

use glam::DVec2;

/// The budget of search steps for an outline, per corner. Only one that crosses itself uses it up.
const STEPS_PER_CORNER: usize = 2000;

/// The most points in a leaf of the tree.
const LEAF_SIZE: usize = 8;

#[derive(Clone, Copy)]
struct Corner {
    point: DVec2,
    /// The neighbours on the remaining outline, which is a doubly linked list.
    previous: u32,
    next: u32,
    /// How often it is in the queue. Only its last entry counts.
    times_queued: u32,
    is_clipped: bool,
    /// Whether the outline goes right or straight on here. Only such a corner can block an ear.
    is_reflex: bool,
}

/// It reuses its memory from one outline to the next.
#[derive(Default)]
pub struct EarClipper {
    corners: Vec<Corner>,
    /// The corners that may be ears. Those beside a clipped one go to the back, which keeps
    /// triangles small.
    queue: VecDeque<u32>,
    /// The k-d tree: the corners, ordered so that each half, quarter and so on is a node. It is
    /// empty for a convex outline.
    tree: Vec<u32>,
    /// The bounding box of each node. The children of node `i` are `2i + 1` and `2i + 2`.
    boxes: Vec<[DVec2; 2]>,
    steps_left: usize,
    triangles: Vec<u32>,
}

impl EarClipper {
    /// Triangulates a counter-clockwise outline of three or more points, and returns indices into
    /// them. The outline may touch itself, as it does where an edge leads to a hole and back.
    pub fn triangulate(&mut self, points: impl ExactSizeIterator<Item = DVec2>) -> &[u32] {
        let triangle_count = points.len() - 2;
        self.start(points);
        let mut on_outline = 0;
        for _ in 0..triangle_count {
            let ear = self.choose_ear(on_outline);
            on_outline = self.clip(ear);
        }
        &self.triangles
    }

    /// The next corner to clip. `on_outline` is any corner that has not been clipped.
    fn choose_ear(&mut self, on_outline: u32) -> u32 {
        if let Some(ear) = self.pop_ear() {
            return ear;
        }
        if self.steps_left > 0 {
            // A corner that was blocked earlier may be free now.
            self.requeue_all(on_outline);
            if let Some(ear) = self.pop_ear() {
                return ear;
            }
        }
        // An outline that crosses itself has no right answer, and may have no ear.
        if self.steps_left > 0 { self.first_convex(on_outline) } else { on_outline }
    }

    /// Takes corners off the queue until one is an ear.
    #[inline(always)]
    fn pop_ear(&mut self) -> Option<u32> {
        while let Some(index) = self.queue.pop_front() {
            let corner = &mut self.corners[index as usize];
            corner.times_queued -= 1;
            if corner.times_queued == 0 && !corner.is_clipped && self.is_ear(index) {
                return Some(index);
            }
        }
        None
    }

    fn start(&mut self, points: impl ExactSizeIterator<Item = DVec2>) {
        let count = points.len() as u32;
        self.corners.clear();
        self.corners.extend((0..).zip(points).map(|(index, point)| Corner {
            point,
            previous: if index == 0 { count - 1 } else { index - 1 },
            next: if index + 1 == count { 0 } else { index + 1 },
            times_queued: 0,
            is_clipped: false,
            is_reflex: false,
        }));
        self.queue.clear();
        self.tree.clear();
        self.triangles.clear();
        self.steps_left = STEPS_PER_CORNER * count as usize;
        for index in 0..count {
            self.requeue(index);
        }
        if self.corners.iter().any(|corner| corner.is_reflex) {
            self.tree.extend(0..count);
            self.boxes.resize(count as usize, Default::default());
            self.build_tree(0, 0, count as usize);
        }
    }

    fn triangle(&self, index: u32) -> [DVec2; 3] {
        let Corner { previous, next, .. } = self.corners[index as usize];
        [previous, index, next].map(|index| self.corners[index as usize].point)
    }

    /// Works out whether a corner is reflex, and puts it at the back of the queue.
    fn requeue(&mut self, index: u32) {
        let [a, b, c] = self.triangle(index);
        let corner = &mut self.corners[index as usize];
        corner.is_reflex = left_of(a, b, c) <= 0.0;
        corner.times_queued += 1;
        self.queue.push_back(index);
    }

    fn requeue_all(&mut self, first: u32) {
        let mut index = first;
        loop {
            self.steps_left = self.steps_left.saturating_sub(LEAF_SIZE);
            self.requeue(index);
            index = self.corners[index as usize].next;
            if index == first {
                return;
            }
        }
    }

    /// Adds a corner's triangle and takes the corner off the outline. Returns one that remains.
    fn clip(&mut self, index: u32) -> u32 {
        let corner = &mut self.corners[index as usize];
        corner.is_clipped = true;
        corner.is_reflex = false;
        let Corner { previous, next, .. } = *corner;
        self.corners[previous as usize].next = next;
        self.corners[next as usize].previous = previous;
        self.triangles.extend([previous, index, next]);
        self.requeue(previous);
        self.requeue(next);
        next
    }

    /// The first convex corner from `first` on, or `first` itself if there is none.
    fn first_convex(&self, first: u32) -> u32 {
        let mut index = first;
        while self.corners[index as usize].is_reflex {
            index = self.corners[index as usize].next;
            if index == first {
                break;
            }
        }
        index
    }

    fn is_ear(&mut self, index: u32) -> bool {
        let triangle @ [a, b, c] = self.triangle(index);
        if self.corners[index as usize].is_reflex {
            // A corner that is repeated, or at the tip of a spike with no width, covers nothing.
            return left_of(a, b, c) == 0.0 && (b - a).dot(c - b) <= 0.0;
        }
        self.tree.is_empty() || !self.is_blocked(&triangle, 0, 0, self.tree.len())
    }

    /// Makes `tree[start..end]` a node, and splits it at the median of its longer axis.
    fn build_tree(&mut self, node: usize, start: usize, end: usize) {
        let point = |index: &u32| self.corners[*index as usize].point;
        let members = &mut self.tree[start..end];
        let mut low = DVec2::MAX;
        let mut high = DVec2::MIN;
        for index in members.iter() {
            low = low.min(point(index));
            high = high.max(point(index));
        }
        self.boxes[node] = [low, high];
        if members.len() > LEAF_SIZE {
            let axis = (high - low).max_position();
            let half = members.len() / 2;
            members.select_nth_unstable_by(half, |a, b| point(a)[axis].total_cmp(&point(b)[axis]));
            self.build_tree(2 * node + 1, start, start + half);
            self.build_tree(2 * node + 2, start + half, end);
        }
    }

    /// Whether a reflex corner of the node `tree[start..end]` lies inside the triangle or on a
    /// side. One that coincides with a corner of the triangle does not count.
    fn is_blocked(&mut self, triangle: &[DVec2; 3], node: usize, start: usize, end: usize) -> bool {
        if self.steps_left == 0 || !overlaps(triangle, self.boxes[node]) {
            return false;
        }
        self.steps_left -= 1;
        if end - start > LEAF_SIZE {
            let middle = start + (end - start) / 2;
            return self.is_blocked(triangle, 2 * node + 1, start, middle)
                || self.is_blocked(triangle, 2 * node + 2, middle, end);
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

/// Whether a counter-clockwise triangle and a box have any point in common, by the separating
/// axis test.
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
