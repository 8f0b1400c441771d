//! Sorting the triangles around one vertex into sets that share a normal.

use glam::Vec3A;

use super::normals::{Smoothed, unit};

/// Triangles whose normals have a lower cosine than this lie back to back.
const FOLDED: f32 = -0.999;

/// Keeps its memory for the next vertex.
#[derive(Default)]
pub(super) struct Fan {
    blades: Vec<Blade>,
    /// The far end of each edge, its blade, and whether the blade's outline runs towards that end.
    edges: Vec<(u32, usize, bool)>,
    groups: Vec<(u32, usize)>,
}

struct Blade {
    corner: u32,
    group: Option<u32>,
    normal: Vec3A,
    weighted: Vec3A,
    /// An earlier blade of the same set, or this one if it is the first.
    leader: usize,
    /// The index of the set's normal, once it has one.
    slot: u32,
}

impl Fan {
    pub fn clear(&mut self) {
        self.blades.clear();
        self.edges.clear();
        self.groups.clear();
    }

    /// Adds a triangle, whose other two vertices are `ends`.
    pub fn add(
        &mut self,
        corner: u32,
        normal: Vec3A,
        angle: f32,
        group: Option<u32>,
        ends: [u32; 2],
    ) {
        let leader = self.blades.len();
        self.blades.push(Blade {
            corner,
            group,
            normal,
            weighted: normal * angle,
            leader,
            slot: 0,
        });
        self.edges.extend([(ends[0], leader, true), (ends[1], leader, false)]);
        self.groups.extend(group.map(|group| (group, leader)));
    }

    /// Joins the blades of a smoothing group, and others across edges that do not bend too much.
    pub fn join(&mut self, min_cosine: f32) {
        let mut is_two_sided = false;
        self.edges.sort_unstable();
        for at in 1..self.edges.len() {
            let (end, blade, leaves) = self.edges[at];
            // A two-sided surface has four triangles on an edge; a bound keeps the cost linear.
            for before in at.saturating_sub(3)..at {
                let (other_end, other, other_leaves) = self.edges[before];
                let (a, b) = (&self.blades[blade], &self.blades[other]);
                if end == other_end && leaves != other_leaves && a.group == b.group {
                    let cosine = a.normal.dot(b.normal);
                    is_two_sided |= cosine < FOLDED;
                    if cosine >= FOLDED && (a.group.is_some() || cosine >= min_cosine) {
                        self.unite(blade, other);
                    }
                }
            }
        }
        // The two sides of a sheet would cancel out, so there only edges count.
        if !is_two_sided {
            self.groups.sort_unstable();
            for at in 1..self.groups.len() {
                if self.groups[at - 1].0 == self.groups[at].0 {
                    self.unite(self.groups[at - 1].1, self.groups[at].1);
                }
            }
        }
    }

    fn unite(&mut self, a: usize, b: usize) {
        let (a, b) = (self.first_of_set(a), self.first_of_set(b));
        self.blades[a.max(b)].leader = a.min(b);
    }

    fn first_of_set(&mut self, mut blade: usize) -> usize {
        while self.blades[blade].leader != blade {
            self.blades[blade].leader = self.blades[self.blades[blade].leader].leader;
            blade = self.blades[blade].leader;
        }
        blade
    }

    /// Stores one normal per set, the first in the vertex's own place.
    pub fn write(&mut self, vertex: u32, Smoothed { normals, creased, .. }: &mut Smoothed) {
        for blade in (0..self.blades.len()).rev() {
            let Blade { leader, weighted, .. } = self.blades[blade];
            if leader != blade {
                self.blades[leader].weighted += weighted;
            }
        }
        for index in 0..self.blades.len() {
            let Blade { corner, normal, weighted, leader, .. } = self.blades[index];
            let normal = || unit(weighted).unwrap_or(normal).into();
            let slot = if leader != index {
                self.blades[leader].slot
            } else if index == 0 {
                normals[vertex as usize] = normal();
                vertex
            } else {
                normals.push(normal());
                normals.len() as u32 - 1
            };
            self.blades[index].slot = slot;
            if slot != vertex {
                creased.push((corner, slot));
            }
        }
    }
}
