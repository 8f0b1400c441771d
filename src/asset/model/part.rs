//! A shape with one material.

use glam::{Vec2, Vec3, Vec4};

use crate::geometry::{Geometry, Primitive};

/// A shape with one material: what one draw call draws.
///
/// Like the attributes of `geometry`, each list is either empty or has a value for every vertex.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Part {
    /// The name of its object or mesh, or of its OBJ group if the object has none. It may be empty.
    pub name: String,
    /// The name of its OBJ group (`g`). It may be empty.
    pub group: String,
    /// An index into the materials. Without one, the part has the default material.
    pub material: Option<usize>,
    /// Triangles, lines or points. Without indices, the vertices are drawn in order. Triangles
    /// without normals are shaded flat. In a [`ModelData`](crate::ModelData), colours are linear.
    pub geometry: Geometry,
    /// The texture coordinates for maps whose `uv_set` is 1.
    pub second_uvs: Vec<Vec2>,
    /// The four joints that move each vertex, as indices into the `joints` of its node's skin.
    pub joints: Vec<[u16; 4]>,
    /// The weight of each of those joints. The four add up to 1.
    pub weights: Vec<Vec4>,
    /// The shapes that it can morph towards.
    pub morph_targets: Vec<MorphTarget>,
}

impl Part {
    /// Counts its triangles. Lines and points count as none.
    pub fn triangle_count(&self) -> u64 {
        let geometry = &self.geometry;
        let corners = match geometry.indices.len() {
            0 => geometry.positions.len() as u64,
            count => count as u64,
        };
        match geometry.primitive {
            Primitive::Triangles => corners / 3,
            Primitive::TriangleStrip | Primitive::TriangleFan => corners.saturating_sub(2),
            _ => 0,
        }
    }

    /// The highest index in `joints`, if it has any.
    pub(in crate::asset) fn highest_joint(&self) -> Option<u16> {
        self.joints.as_flattened().iter().copied().max()
    }
}

/// Offsets that are multiplied by the target's weight and added to the vertices of a part.
#[derive(Clone, Debug, Default, PartialEq)]
#[doc(alias("blend shape", "shape key"))]
pub struct MorphTarget {
    /// The target's name, which may be empty.
    pub name: String,
    /// An offset for each position. The list may be empty.
    pub positions: Vec<Vec3>,
    /// An offset for each normal. The list may be empty.
    pub normals: Vec<Vec3>,
    /// An offset for each tangent. The list may be empty.
    pub tangents: Vec<Vec3>,
}

impl From<Geometry> for Part {
    fn from(geometry: Geometry) -> Self {
        Self { geometry, ..Default::default() }
    }
}
