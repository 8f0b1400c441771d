//! The data of a shape.

use glam::{Vec2, Vec3, Vec4};

/// How vertices are assembled into points, lines or triangles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Primitive {
    /// One point per vertex.
    Points,
    /// One line per two vertices.
    Lines,
    /// A line through all vertices.
    LineStrip,
    /// A line through all vertices and back to the first.
    LineLoop,
    /// One triangle per three vertices.
    #[default]
    Triangles,
    /// A triangle from each vertex and the two before it.
    TriangleStrip,
    /// A triangle from each vertex, the one before it and the first.
    TriangleFan,
}

/// A shape as plain `Vec`s of vertex attributes and indices. It needs no context, and
/// [`Mesh::from_geometry`](crate::Mesh::from_geometry) uploads it for drawing.
///
/// ```
/// use mini3d::prelude::*;
///
/// let mut ring = Geometry::torus(10.0, 2.0, [48, 16])?;
/// ring.fit(1.0);
/// ring.generate_tangents()?;
/// assert!((ring.bounds().size().x - 1.0).abs() < 1e-6);
/// assert_eq!(ring.triangles().count(), 48 * 16 * 2);
/// # Ok::<(), Error>(())
/// ```
///
/// # Validity
///
/// A geometry is valid if each attribute is either empty or as long as `positions`, and each index
/// is less than that length. The index `u32::MAX` is allowed too: it starts a new strip or fan.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Geometry {
    /// How the vertices are assembled. The default is a list of triangles.
    pub primitive: Primitive,
    /// The position of each vertex.
    pub positions: Vec<Vec3>,
    /// Unit normals.
    pub normals: Vec<Vec3>,
    /// Tangents for normal mapping. `xyz` is the unit direction in which u grows, and `w` is 1 or
    /// -1. The bitangent is `w * cross(normal, xyz)`.
    pub tangents: Vec<Vec4>,
    /// RGBA colours from 0 to 1.
    pub colors: Vec<Vec4>,
    /// Texture coordinates, with (0, 0) at the bottom left.
    pub uvs: Vec<Vec2>,
    /// Indices into the attributes. If it is empty, the vertices are used in their own order.
    pub indices: Vec<u32>,
}
