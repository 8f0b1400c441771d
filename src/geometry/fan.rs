//! Sorts the triangles around one vertex into sets that share a normal, by union-find.

use glam::{Vec3, Vec3A};

use super::math::unit;

/// Triangles whose normals have a lower cosine than this lie back to back.
const BACK_TO_BACK: f32 = -0.999;

/// The triangles around a vertex. It keeps its memory for the next vertex.
#[derive(Default)]
pub(super) struct Fan {
    faces: Vec<IncidentFace>,
    edges: Vec<Edge>,
    /// The smoothing group of each face that has one, with the face's index.
    groups: Vec<(u32, usize)>,
}

struct IncidentFace {
    /// Its corner at the vertex, as a place in the geometry's indices.
    corner: u32,
    group: Option<u32>,
    normal: Vec3A,
    /// The normal times the angle at the corner.
    weighted_normal: Vec3A,
    /// An earlier face of the same set, or this one if it is the set's root.
    parent: usize,
    /// The index of the set's normal, once it has one.
    normal_index: u32,
}

/// An edge of a face, from or to the fan's vertex. Sorting brings shared edges together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    far_vertex: u32,
    face: usize,
    is_outgoing: bool,
}

impl Fan {
    pub fn clear(&mut self) {
        self.faces.clear();
        self.edges.clear();
        self.groups.clear();
    }

    /// Adds a triangle, whose other two vertices are `next` and `previous`.
    pub fn add(
        &mut self,
        corner: u32,
        normal: Vec3A,
        angle: f32,
        group: Option<u32>,
        [next, previous]: [u32; 2],
    ) {
        let face = self.faces.len();
        self.faces.push(IncidentFace {
            corner,
            group,
            normal,
            weighted_normal: normal * angle,
            parent: face,
            normal_index: 0,
        });
        self.edges.push(Edge { far_vertex: next, face, is_outgoing: true });
        self.edges.push(Edge { far_vertex: previous, face, is_outgoing: false });
        if let Some(group) = group {
            self.groups.push((group, face));
        }
    }

    /// Joins the faces of a smoothing group, and others across edges that do not bend too much.
    pub fn join(&mut self, min_cosine: f32) {
        let mut is_two_sided = false;
        self.edges.sort_unstable();
        for index in 1..self.edges.len() {
            // A two-sided surface has four triangles on an edge; a bound keeps the cost linear.
            for earlier in index.saturating_sub(3)..index {
                let (edge, other) = (self.edges[index], self.edges[earlier]);
                let is_shared =
                    edge.far_vertex == other.far_vertex && edge.is_outgoing != other.is_outgoing;
                let (a, b) = (&self.faces[edge.face], &self.faces[other.face]);
                if !is_shared || a.group != b.group {
                    continue;
                }
                let cosine = a.normal.dot(b.normal);
                if cosine < BACK_TO_BACK {
                    is_two_sided = true;
                } else if a.group.is_some() || cosine >= min_cosine {
                    self.union(edge.face, other.face);
                }
            }
        }
        // The two sides of a sheet would cancel out, so there only edges count.
        if !is_two_sided {
            self.join_groups();
        }
    }

    fn join_groups(&mut self) {
        self.groups.sort_unstable();
        for index in 1..self.groups.len() {
            let (group, face) = self.groups[index];
            let (previous_group, previous_face) = self.groups[index - 1];
            if group == previous_group {
                self.union(previous_face, face);
            }
        }
    }

    fn union(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find_root(a), self.find_root(b));
        self.faces[a.max(b)].parent = a.min(b);
    }

    fn find_root(&mut self, mut face: usize) -> usize {
        while self.faces[face].parent != face {
            let grandparent = self.faces[self.faces[face].parent].parent;
            self.faces[face].parent = grandparent;
            face = grandparent;
        }
        face
    }

    /// Stores one normal per set: the first at the index `vertex`, and the others at the end of
    /// `normals`. Corners that get one of those are added to `creased`, with its index.
    pub fn write(&mut self, vertex: u32, normals: &mut Vec<Vec3>, creased: &mut Vec<(u32, u32)>) {
        // Parents come before their children, so going backwards leaves each sum at its root.
        for face in (0..self.faces.len()).rev() {
            let IncidentFace { parent, weighted_normal, .. } = self.faces[face];
            if parent != face {
                self.faces[parent].weighted_normal += weighted_normal;
            }
        }
        for face in 0..self.faces.len() {
            let IncidentFace { corner, normal, weighted_normal, parent, .. } = self.faces[face];
            let mean = || unit(weighted_normal).unwrap_or(normal).into();
            let normal_index = if parent != face {
                self.faces[parent].normal_index
            } else if face == 0 {
                normals[vertex as usize] = mean();
                vertex
            } else {
                normals.push(mean());
                normals.len() as u32 - 1
            };
            self.faces[face].normal_index = normal_index;
            if normal_index != vertex {
                creased.push((corner, normal_index));
            }
        }
    }
}
