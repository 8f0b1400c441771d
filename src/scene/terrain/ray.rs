//! Finding the ground at the map's full resolution, in map space.
//!
//! A ray descends a quadtree from front to back, and skips each square whose range of levels it
//! passes over or under.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::levels::MAX_LEVEL;
use super::tree::{SEGMENTS, Tree, has_main_diagonal};

/// How far past its edge, as a share of its side, a point still counts as on the map.
/// That is about what rounding to `f32` can move a corner.
const MARGIN: f64 = 1e-6;

// The indices of a vector's coordinates.
const X: usize = 0;
const Y: usize = 1;
const Z: usize = 2;

/// The start and the end of a part of a ray, as multiples of its direction.
type Span = (f64, f64);

/// The ground at one point.
pub(super) struct Ground {
    pub level: f64,
    /// How the level changes along x and along z.
    pub slope: DVec2,
}

impl Tree {
    /// The ground at an x and z, or `None` outside the map.
    pub fn ground(&self, point: DVec2) -> Option<Ground> {
        let last = self.levels.last.as_dvec2();
        let on_map = point.clamp(DVec2::ZERO, last);
        if !on_map.abs_diff_eq(point, MARGIN * f64::from(self.side)) {
            return None;
        }
        let cell = on_map.floor().min(last - 1.0).as_ivec2();
        Some(self.ground_in_cell(cell.x, cell.y, on_map))
    }

    fn ground_in_cell(&self, x: i32, z: i32, point: DVec2) -> Ground {
        let [a, b, c, d] = [(0, 0), (1, 0), (0, 1), (1, 1)]
            .map(|(dx, dz)| f64::from(self.levels.at(x + dx, z + dz)));
        let DVec2 { x: u, y: v } = point - DVec2::new(x.into(), z.into());
        // The height of the triangle's plane at the cell's first corner, and its slopes.
        let (base, along_x, along_z) = match has_main_diagonal(x, z) {
            true if u > v => (a, b - a, d - b),
            true => (a, d - c, c - a),
            false if u + v < 1.0 => (a, b - a, c - a),
            false => (b + c - d, d - c, d - b),
        };
        Ground { level: base + along_x * u + along_z * v, slope: DVec2::new(along_x, along_z) }
    }

    /// The least multiple of `direction` that leads from `origin` to the ground, from either side.
    pub fn cast(&self, origin: DVec3, direction: DVec3) -> Option<f64> {
        if direction.xz() == DVec2::ZERO {
            let distance = (self.ground(origin.xz())?.level - origin.y) / direction.y;
            return (distance >= 0.0 && distance.is_finite()).then_some(distance);
        }
        let cast = RayCast { tree: self, origin, direction };
        let span = cast.clip(Y, -1.0, f64::from(MAX_LEVEL) + 1.0, (0.0, f64::MAX))?;
        cast.hit_square(0, 0, self.side, span)
    }
}

struct RayCast<'a> {
    tree: &'a Tree,
    origin: DVec3,
    direction: DVec3,
}

impl RayCast<'_> {
    /// The slab test: the part of `span` in which one coordinate is from `low` to `high`.
    fn clip(&self, axis: usize, low: f64, high: f64, span: Span) -> Option<Span> {
        let (origin, direction) = (self.origin[axis], self.direction[axis]);
        if direction == 0.0 {
            return (low..=high).contains(&origin).then_some(span);
        }
        let (a, b) = ((low - origin) / direction, (high - origin) / direction);
        let (start, end) = (a.min(b).max(span.0), a.max(b).min(span.1));
        (start <= end).then_some((start, end))
    }

    /// The first hit in the square whose lowest corner is at `x`, `z`.
    fn hit_square(&self, x: i32, z: i32, side: i32, span: Span) -> Option<f64> {
        let [last_x, last_z] = self.tree.levels.last.to_array();
        if x >= last_x || z >= last_z {
            return None;
        }
        let span = self.clip(X, x.into(), (x + side).into(), span)?;
        let span = self.clip(Z, z.into(), (z + side).into(), span)?;
        if side == 1 {
            return self.hit_cell(x, z, span);
        }
        let half = side / 2;
        if half >= SEGMENTS {
            let node = self.tree.node(IVec2::new(x, z) + half);
            self.clip(Y, f64::from(node.low) - 1.0, f64::from(node.high) + 1.0, span)?;
        }

        // The quarters are visited in the order in which the ray can pass through them.
        let in_order = |direction: f64| if direction < 0.0 { [half, 0] } else { [0, half] };
        let ([x0, x1], [z0, z1]) = (in_order(self.direction.x), in_order(self.direction.z));
        let quarters = [(x0, z0), (x1, z0), (x0, z1), (x1, z1)];
        quarters.into_iter().find_map(|(dx, dz)| self.hit_square(x + dx, z + dz, half, span))
    }

    /// The first hit in one cell. On each side of the cell's diagonal, the ray's height over the
    /// ground changes linearly, so a change of its sign is a hit.
    fn hit_cell(&self, x: i32, z: i32, (start, end): Span) -> Option<f64> {
        /// Far less than one level, and far more than the rounding between neighbouring cells.
        const TOUCHING: f64 = 1e-6;

        let corner = DVec2::new(x.into(), z.into());
        // The diagonal is the line where `normal.dot(point - corner)` is `offset`.
        let (normal, offset) =
            if has_main_diagonal(x, z) { (DVec2::new(1.0, -1.0), 0.0) } else { (DVec2::ONE, 1.0) };
        let at_diagonal =
            (offset - normal.dot(self.origin.xz() - corner)) / normal.dot(self.direction.xz());
        let at_diagonal = at_diagonal.max(start).min(end);

        let clearance = |t: f64| {
            let point = self.origin + self.direction * t;
            point.y - self.tree.ground_in_cell(x, z, point.xz()).level
        };
        [(start, at_diagonal), (at_diagonal, end)].into_iter().find_map(|(from, to)| {
            let (before, after) = (clearance(from), clearance(to));
            if before.abs() <= TOUCHING {
                return Some(from);
            }
            let crosses = before * after < 0.0 || after.abs() <= TOUCHING;
            crosses.then(|| from + (to - from) * (before / (before - after)).min(1.0))
        })
    }
}
