//! What clip-space positions say about a draw.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use glam::Vec4;

use super::probe::Positions;
use crate::geometry::Primitive;

/// A bit for each side of the view that a position lies beyond: its Cohen–Sutherland outcode.
const SIDES: u8 = 0b00_1111;
const TOO_NEAR: u8 = 0b01_0000;
const TOO_FAR: u8 = 0b10_0000;

fn outcode(position: Vec4) -> u8 {
    let [x, y, z, w] = position.to_array();
    let beyond = [x < -w, x > w, y < -w, y > w, z < -w, z > w];
    (0..).zip(beyond).map(|(bit, is_beyond)| u8::from(is_beyond) << bit).sum()
}

/// How many of a draw's primitives are lost for each reason. Each counts under the first that fits.
#[derive(Default)]
pub struct Clipping {
    pub total: usize,
    pub not_finite: usize,
    /// With w = 0 at every corner.
    pub zero_w: usize,
    pub behind: usize,
    pub beside: usize,
    pub too_near: usize,
    pub too_far: usize,
}

impl Clipping {
    /// How many may reach the view.
    pub fn surviving(&self) -> usize {
        self.total
            - self.not_finite
            - self.zero_w
            - self.behind
            - self.beside
            - self.too_near
            - self.too_far
    }
}

impl Positions {
    /// The position of each vertex that is drawn.
    pub fn drawn(&self) -> impl Iterator<Item = Vec4> + Clone {
        let instances = self.instances.iter();
        instances.flat_map(|instance| self.order.iter().flatten().map(|&vertex| instance[vertex]))
    }

    /// The least and the greatest finite value of a function of position.
    pub fn range(&self, value: impl Fn(Vec4) -> f32) -> RangeInclusive<f32> {
        let values = || self.drawn().map(&value).filter(|value| value.is_finite());
        values().fold(f32::INFINITY, f32::min)..=values().fold(f32::NEG_INFINITY, f32::max)
    }

    /// The range of one axis after the perspective division, for what is in front of the camera.
    pub fn range_in_front(&self, axis: usize) -> RangeInclusive<f32> {
        self.range(|position| if position.w > 0.0 { position[axis] / position.w } else { f32::NAN })
    }

    pub fn any_in_view(&self) -> bool {
        self.drawn().any(|position| position.w > 0.0 && outcode(position) == 0)
    }

    /// The vertices of each primitive. Points and lines repeat one to make three.
    fn primitives(&self, primitive: Primitive) -> Vec<[usize; 3]> {
        let mut primitives = Vec::new();
        for strip in self.order.split(Option::is_none) {
            let strip: Vec<usize> = strip.iter().flatten().copied().collect();
            let padded = |corners: &[usize]| [0, 1, 2].map(|at| corners[at.min(corners.len() - 1)]);
            match primitive {
                Primitive::Points => primitives.extend(strip.chunks(1).map(padded)),
                Primitive::Lines => primitives.extend(strip.chunks_exact(2).map(padded)),
                Primitive::Triangles => primitives.extend(strip.chunks_exact(3).map(padded)),
                Primitive::LineStrip | Primitive::LineLoop => {
                    primitives.extend(strip.windows(2).map(padded))
                }
                Primitive::TriangleStrip => primitives.extend(strip.windows(3).map(padded)),
                Primitive::TriangleFan => {
                    primitives
                        .extend(strip.windows(3).map(|window| [strip[0], window[1], window[2]]));
                }
            }
        }
        primitives
    }

    pub fn clipping(&self, primitive: Primitive) -> Clipping {
        let primitives = self.primitives(primitive);
        let mut clipping = Clipping::default();
        for instance in &self.instances {
            for corners in primitives.iter().map(|corners| corners.map(|vertex| instance[vertex])) {
                let all_beyond = corners.iter().fold(u8::MAX, |code, &it| code & outcode(it));
                clipping.total += 1;
                if corners.iter().any(|corner| !corner.is_finite()) {
                    clipping.not_finite += 1;
                } else if corners.iter().all(|corner| corner.w == 0.0) {
                    clipping.zero_w += 1;
                } else if corners.iter().all(|corner| corner.w <= 0.0) {
                    clipping.behind += 1;
                } else if all_beyond & SIDES != 0 {
                    clipping.beside += 1;
                } else if all_beyond & TOO_NEAR != 0 {
                    clipping.too_near += 1;
                } else if all_beyond & TOO_FAR != 0 {
                    clipping.too_far += 1;
                }
            }
        }
        clipping
    }

    /// Whether the first instance's triangles enclose a volume: every edge is shared.
    pub fn is_closed(&self, primitive: Primitive) -> bool {
        let positions = &self.instances[0];
        // Vertices that differ only in normals or by rounding are one corner.
        let extent = positions.iter().fold(0.0, |most, it| it.abs().max_element().max(most));
        let corner =
            |vertex: usize| (positions[vertex] / extent * 4096.0).round().as_ivec4().to_array();
        let mut edges = HashMap::new();
        for [a, b, c] in self.primitives(primitive).into_iter().map(|corners| corners.map(corner)) {
            for (from, to) in [(a, b), (b, c), (c, a)].into_iter().filter(|(from, to)| from != to) {
                *edges.entry((from.min(to), from.max(to))).or_insert(0) += 1;
            }
        }
        let open_edges = edges.values().filter(|&&uses| uses % 2 == 1).count();
        // A tetrahedron has six edges. One in fifty may be open, since two copies of a corner can
        // round differently.
        edges.len() >= 6 && 50 * open_edges < edges.len()
    }
}
