//! Sorts the triangles around one vertex into sets that share a normal, by union-find.

use glam::{Vec3, Vec3A};

use super::math::try_normalize;

/// Triangles whose normals have a lower cosine than this lie back to back.
const BACK_TO_BACK_COSINE: f32 = -0.999;

/// An edge of a two-sided surface has four triangles. Looking no further keeps the cost linear.
const MAX_FACES_PER_EDGE: usize = 4;

/// A triangle, as seen from one of its corners.
pub(super) struct IncidentFace {
    pub corner: u32,
    /// The triangle's unit normal.
    pub normal: Vec3A,
    /// Its angle at the corner, in radians.
    pub angle: f32,
    /// Its smoothing group.
    pub group: Option<u32>,
    pub next_vertex: u32,
    pub previous_vertex: u32,
}

/// A corner, and the index of its normal.
#[derive(Clone, Copy)]
pub(super) struct CornerNormal {
    pub corner: u32,
    pub normal: u32,
}

/// The triangles around a vertex. It keeps its memory for the next vertex.
#[derive(Default)]
pub(super) struct VertexFan {
    nodes: Vec<Node>,
    edges: Vec<HalfEdge>,
    /// The smoothing group of each face that has one, with the index of its node.
    groups: Vec<(u32, usize)>,
}

/// A face in the union-find forest.
struct Node {
    face: IncidentFace,
    /// An earlier node of the same set, or this one if it is the set's root.
    parent: usize,
    /// The face's normal times its angle. At a root, this becomes the sum over the set.
    weighted_normal: Vec3A,
    /// The index of the set's normal, once it has one.
    normal_index: u32,
}

/// An edge of a face, from or to the fan's vertex. Sorting brings those that coincide together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct HalfEdge {
    far_vertex: u32,
    node: usize,
    is_outgoing: bool,
}

impl VertexFan {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.edges.clear();
        self.groups.clear();
    }

    pub fn add(&mut self, face: IncidentFace) {
        let node = self.nodes.len();
        self.edges.push(HalfEdge { far_vertex: face.next_vertex, node, is_outgoing: true });
        self.edges.push(HalfEdge { far_vertex: face.previous_vertex, node, is_outgoing: false });
        if let Some(group) = face.group {
            self.groups.push((group, node));
        }
        let weighted_normal = face.normal * face.angle;
        self.nodes.push(Node { face, parent: node, weighted_normal, normal_index: 0 });
    }

    /// Joins the faces of each smoothing group. Faces with no group are joined across the edges
    /// where the cosine between their normals is at least `min_cosine`.
    pub fn join_smooth_faces(&mut self, min_cosine: f32) {
        let mut is_two_sided = false;
        self.edges.sort_unstable();
        for index in 1..self.edges.len() {
            for earlier in index.saturating_sub(MAX_FACES_PER_EDGE - 1)..index {
                let (edge, other) = (self.edges[index], self.edges[earlier]);
                // Neighbours with the same winding run along their edge in opposite directions.
                let are_twins =
                    edge.far_vertex == other.far_vertex && edge.is_outgoing != other.is_outgoing;
                let (a, b) = (&self.nodes[edge.node].face, &self.nodes[other.node].face);
                if !are_twins || a.group != b.group {
                    continue;
                }
                let cosine = a.normal.dot(b.normal);
                if cosine < BACK_TO_BACK_COSINE {
                    is_two_sided = true;
                } else if a.group.is_some() || cosine >= min_cosine {
                    self.union(edge.node, other.node);
                }
            }
        }
        // The normals of a sheet's two sides would cancel out, so there only edges join faces.
        if !is_two_sided {
            self.join_groups();
        }
    }

    /// Joins the faces of each smoothing group, even those that share no edge.
    fn join_groups(&mut self) {
        self.groups.sort_unstable();
        for index in 1..self.groups.len() {
            let (group, node) = self.groups[index];
            let (previous_group, previous_node) = self.groups[index - 1];
            if group == previous_group {
                self.union(previous_node, node);
            }
        }
    }

    fn union(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find_root(a), self.find_root(b));
        self.nodes[a.max(b)].parent = a.min(b);
    }

    /// Shortens the path as it goes, by path halving.
    fn find_root(&mut self, mut node: usize) -> usize {
        while self.nodes[node].parent != node {
            let grandparent = self.nodes[self.nodes[node].parent].parent;
            self.nodes[node].parent = grandparent;
            node = grandparent;
        }
        node
    }

    /// Stores one normal for each set. The first replaces `normals[vertex]`. The others are
    /// appended, and the corners that get them are added to `creased_corners`.
    pub fn write_normals(
        &mut self,
        vertex: u32,
        normals: &mut Vec<Vec3>,
        creased_corners: &mut Vec<CornerNormal>,
    ) {
        // Parents come before their children, so going backwards leaves each set's sum at its root.
        for index in (0..self.nodes.len()).rev() {
            let Node { parent, weighted_normal, .. } = self.nodes[index];
            if parent != index {
                self.nodes[parent].weighted_normal += weighted_normal;
            }
        }
        for index in 0..self.nodes.len() {
            let node = &self.nodes[index];
            let mean = || try_normalize(node.weighted_normal).unwrap_or(node.face.normal).into();
            let normal = if node.parent != index {
                self.nodes[node.parent].normal_index
            } else if index == 0 {
                normals[vertex as usize] = mean();
                vertex
            } else {
                normals.push(mean());
                normals.len() as u32 - 1
            };
            if normal != vertex {
                creased_corners.push(CornerNormal { corner: node.face.corner, normal });
            }
            self.nodes[index].normal_index = normal;
        }
    }
}
