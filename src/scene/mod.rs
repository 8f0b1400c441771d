//! Cameras, lights, models and terrain. They draw through the public API of `gpu` alone.

mod camera;
mod fly;
#[cfg(feature = "models")]
mod light;
#[cfg(feature = "models")]
mod model;
mod orbit;
mod restore;
mod shadertoy;
#[cfg(feature = "terrain")]
mod terrain;
#[cfg(feature = "models")]
mod thumbnail;

pub use camera::{Camera, Projection};
pub use fly::FlyControls;
#[cfg(feature = "models")]
pub use light::{Environment, Lamp, LampKind, Light, ToneMapping};
#[cfg(feature = "models")]
pub use model::{ClipRef, DrawList, Model, ModelHit, ModelInstance, Pose};
pub use orbit::OrbitControls;
pub(crate) use restore::keeping_state;
pub use shadertoy::Shadertoy;
#[cfg(feature = "terrain")]
pub use terrain::{Terrain, TerrainHit, TerrainOptions, TerrainStyle};
#[cfg(feature = "models")]
pub use thumbnail::ThumbnailOptions;
