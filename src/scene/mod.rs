//! Cameras, models and terrain, built on the public API alone.

mod camera;
mod fly;
mod light;
mod model;
mod orbit;
mod shadertoy;
mod terrain;

pub use camera::{Camera, Projection};
pub use fly::FlyControls;
pub use light::*;
pub use model::*;
pub use orbit::OrbitControls;
pub use shadertoy::Shadertoy;
pub use terrain::*;
