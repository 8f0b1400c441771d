//! Cameras, models and terrain, built on the public API alone.

mod camera;
mod model;
mod orbit;
mod terrain;
mod transform;

pub use camera::{Camera, Projection, Ray};
pub use model::*;
pub use orbit::OrbitControls;
pub use terrain::*;
pub use transform::Transform;
