//! A shape as plain vectors.

use glam::{Vec2, Vec3, Vec4};

/// How vertices join up.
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

/// A shape as plain vectors. Each attribute is either empty or as long as `positions`.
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
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Geometry {
    /// How the vertices join up.
    pub primitive: Primitive,
    /// Where the vertices are.
    pub positions: Vec<Vec3>,
    /// Unit normals.
    pub normals: Vec<Vec3>,
    /// Unit tangents along +u. The bitangent is `w * cross(normal, tangent)`.
    pub tangents: Vec<Vec4>,
    /// RGBA colours from 0 to 1.
    pub colors: Vec<Vec4>,
    /// Texture coordinates, with (0, 0) at the bottom left.
    pub uvs: Vec<Vec2>,
    /// Indices into the attributes. With none, the vertices are used in their own order.
    pub indices: Vec<u32>,
}
