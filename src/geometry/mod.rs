//! Shapes and vertices as plain data, and the algorithms on them. Nothing here needs a context.
//!
//! [`Geometry`] is the central type, and most files add one algorithm to it. Three words recur:
//!
//! - A *vertex* is an index into the attributes, such as `positions`.
//! - A *corner* is one use of a vertex by a triangle: a position in `indices`.
//! - To *weld* is to treat vertices at the same position as one. A *seam* is where such vertices
//!   meet, as where a texture wraps around.

mod bounds;
mod data;
mod edit;
mod frustum;
mod math;
pub(crate) mod normals;
pub(crate) mod parallel;
mod ray;
mod shapes;
mod tangents;
mod topology;
pub(crate) mod transform;
mod vertex;
mod vertex_fan;
mod weld;
mod winding;

pub use bounds::Bounds;
pub use data::{Geometry, Primitive};
pub use frustum::Frustum;
pub use ray::{GeometryHit, Ray};
pub use transform::Transform;
pub(crate) use vertex::Attrib;
pub use vertex::{AttribType, Element, VertexFormat, VertexSemantic, Vertices};
