//! The whole model, and its bounds when no clip plays.

use std::borrow::Cow;

use glam::{DVec3, Mat4, Vec3};

use super::clip::Clip;
use super::material::Material;
use super::node::{Node, NodeCamera, NodeLight, Skin};
use super::part::Part;
use crate::asset::image::Image;
use crate::asset::warning::Warning;
use crate::geometry::{Bounds, Geometry};

/// A model as plain data: read from a file of any format, or built by hand. It needs no context.
///
/// ```
/// use mini3d::prelude::*;
///
/// let base_color = vec4(1.0, 0.8, 0.3, 1.0);
/// let gold = Material { base_color, metallic: 1.0, ..Default::default() };
/// let ring = ModelData::new(Geometry::torus(1.0, 0.2, [48, 16])?, gold);
/// assert_eq!(ring.triangle_count(), 48 * 16 * 2);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ModelData {
    /// The tree of nodes that positions everything. A parent comes before its children.
    pub nodes: Vec<Node>,
    /// The shapes. Only those that a node lists are drawn.
    pub parts: Vec<Part>,
    /// The materials that the parts use.
    pub materials: Vec<Material>,
    /// The images that the materials use.
    pub images: Vec<Image>,
    /// The skins that the nodes use.
    pub skins: Vec<Skin>,
    /// The animations.
    pub clips: Vec<Clip>,
    /// The file's own cameras.
    pub cameras: Vec<NodeCamera>,
    /// The file's own lights.
    pub lights: Vec<NodeLight>,
    /// Add this to a position to get the file's coordinates. It is zero unless an OBJ, PLY or text
    /// STL file has coordinates that are too far from zero for `f32`.
    pub origin: DVec3,
    /// What was repaired or left out when the file was read.
    pub warnings: Vec<Warning>,
}

impl ModelData {
    /// Makes a model of one shape with one material.
    pub fn new(geometry: Geometry, material: Material) -> Self {
        let part = Part { material: Some(0), ..geometry.into() };
        Self::from_parts(vec![part], vec![material])
    }

    /// Makes a model with one node, which draws all of `parts`.
    pub fn from_parts(parts: Vec<Part>, materials: Vec<Material>) -> Self {
        let root = Node { parts: (0..parts.len()).collect(), ..Default::default() };
        Self { nodes: vec![root], parts, materials, ..Default::default() }
    }

    /// Returns each node's matrix from its coordinates to the model's, when no clip plays.
    pub fn node_matrices(&self) -> Vec<Mat4> {
        let mut matrices: Vec<Mat4> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let parent = node.parent.and_then(|parent| matrices.get(parent));
            matrices.push(*parent.unwrap_or(&Mat4::IDENTITY) * node.transform.matrix());
        }
        matrices
    }

    /// Counts the triangles that are drawn. A part that is drawn twice counts twice.
    pub fn triangle_count(&self) -> u64 {
        let in_node = |node: &Node| {
            let once: u64 = self.parts_of(node).map(Part::triangle_count).sum();
            once * node.instances.len().max(1) as u64
        };
        self.nodes.iter().map(in_node).sum()
    }

    /// Computes the box around the vertices that are drawn, with skins and morph weights applied
    /// and no clip playing. It is relative to [`origin`](Self::origin).
    pub fn bounds(&self) -> Bounds {
        let matrices = self.node_matrices();
        let mut bounds = Bounds::EMPTY;
        // Many nodes may draw one rigid part, so its shape is kept.
        let mut rigid_shapes = vec![None; self.parts.len()];
        for (node, &node_matrix) in self.nodes.iter().zip(&matrices) {
            let skin = node.skin.and_then(|skin| self.skins.get(skin));
            let joints = skin.map_or_else(Vec::new, |skin| joint_matrices(skin, &matrices));
            let instances =
                if node.instances.is_empty() { &[Mat4::IDENTITY] } else { &node.instances[..] };
            for &index in &node.parts {
                let Some(part) = self.parts.get(index) else { continue };
                let is_skinned = skin.is_some() && !part.joints.is_empty();
                let posed;
                let shape = if is_skinned || !part.morph_targets.is_empty() {
                    let positions = posed_positions(part, &node.morph_weights, is_skinned, &joints);
                    posed = Shape::of(positions.into(), part);
                    &posed
                } else {
                    &*rigid_shapes[index]
                        .get_or_insert_with(|| Shape::of((&part.geometry.positions).into(), part))
                };
                for &instance in instances {
                    // A skinned part follows its joints, and not its node.
                    let matrix = if is_skinned { instance } else { node_matrix * instance };
                    bounds = shape.extend(bounds, matrix);
                }
            }
        }
        bounds
    }

    fn parts_of<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = &'a Part> {
        node.parts.iter().filter_map(|&part| self.parts.get(part))
    }
}

impl From<Geometry> for ModelData {
    fn from(geometry: Geometry) -> Self {
        Self::new(geometry, Material::default())
    }
}

fn joint_matrices(skin: &Skin, node_matrices: &[Mat4]) -> Vec<Mat4> {
    let matrix = |(&node, &inverse_bind): (&usize, &Mat4)| {
        node_matrices.get(node).map_or(Mat4::IDENTITY, |&matrix| matrix * inverse_bind)
    };
    skin.joints.iter().zip(&skin.inverse_bind_matrices).map(matrix).collect()
}

/// The positions of `part`, morphed and then skinned.
fn posed_positions(
    part: &Part,
    morph_weights: &[f32],
    is_skinned: bool,
    joint_matrices: &[Mat4],
) -> Vec<Vec3> {
    let mut positions = part.geometry.positions.clone();
    for (target, &weight) in part.morph_targets.iter().zip(morph_weights) {
        for (position, &offset) in positions.iter_mut().zip(&target.positions) {
            *position += offset * weight;
        }
    }
    if is_skinned {
        let influences = part.joints.iter().zip(&part.weights);
        for (position, (joints, weights)) in positions.iter_mut().zip(influences) {
            let mut skinned = Vec3::ZERO;
            for (&joint, weight) in joints.iter().zip(weights.to_array()) {
                if let Some(matrix) = joint_matrices.get(usize::from(joint)) {
                    skinned += matrix.transform_point3(*position) * weight;
                }
            }
            *position = skinned;
        }
    }
    positions
}

/// The positions that a part draws, and the box around them.
#[derive(Clone)]
struct Shape<'a> {
    points: Cow<'a, [Vec3]>,
    bounds: Bounds,
}

impl<'a> Shape<'a> {
    /// Keeps only those of `points` that the part's indices use.
    fn of(mut points: Cow<'a, [Vec3]>, part: &Part) -> Self {
        let indices = &part.geometry.indices;
        let mut is_used = vec![indices.is_empty(); points.len()];
        for &index in indices {
            if let Some(is_used) = is_used.get_mut(index as usize) {
                *is_used = true;
            }
        }
        if is_used.contains(&false) {
            let mut is_used = is_used.into_iter();
            points.to_mut().retain(|_| is_used.next() == Some(true));
        }
        Self { bounds: Bounds::from_points(points.iter().copied()), points }
    }

    /// Grows `bounds` to hold this shape where `matrix` puts it.
    fn extend(&self, bounds: Bounds, matrix: Mat4) -> Bounds {
        if matrix == Mat4::IDENTITY {
            return bounds.union(self.bounds);
        }
        // Among many instances, most are already inside, and their vertices can be skipped.
        if bounds.union(self.bounds.transformed(matrix)) == bounds {
            return bounds;
        }
        let points = self.points.iter().map(|&point| matrix.transform_point3(point));
        bounds.union(Bounds::from_points(points))
    }
}
