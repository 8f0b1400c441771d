//! A shape with one material.

use glam::{Vec2, Vec3, Vec4};

use crate::geometry::{Geometry, Primitive};

/// A shape with one material: what one draw call draws.
///
/// Like those of `geometry`, each attribute is either empty or as long as the positions.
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
    /// How much each of those joints counts. The four add up to 1.
    pub weights: Vec<Vec4>,
    /// The shapes that it can blend towards.
    pub morph_targets: Vec<MorphTarget>,
}

impl Part {
    /// How many triangles it has. Lines and points count as none.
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
}

/// What is added to each vertex of a part, times the target's weight.
#[derive(Clone, Debug, Default, PartialEq)]
#[doc(alias("blend shape", "shape key"))]
pub struct MorphTarget {
    /// Its name. It may be empty.
    pub name: String,
    /// Offsets of the positions, or empty.
    pub positions: Vec<Vec3>,
    /// Offsets of the normals, or empty.
    pub normals: Vec<Vec3>,
    /// Offsets of the tangents, or empty.
    pub tangents: Vec<Vec3>,
}

impl From<Geometry> for Part {
    fn from(geometry: Geometry) -> Self {
        Self { geometry, ..Default::default() }
    }
}
