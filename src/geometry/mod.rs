//! Vertices, indices and shapes as plain data, with no context.

mod bounds;
mod data;
mod edit;
mod fan;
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
mod winding;

pub use bounds::Bounds;
pub use data::{Geometry, Primitive};
pub use frustum::Frustum;
pub use ray::{GeometryHit, Ray};
pub use transform::Transform;
pub use vertex::*;
