//! Ground from a height map, drawn with as many triangles as the screen needs.

mod draw;
mod ground;
mod levels;
mod meshes;
mod options;
mod ray;
mod select;
mod shaders;
mod style;
mod textures;
mod tree;
mod view;

pub use ground::{Terrain, TerrainHit};
pub use options::TerrainOptions;
pub use style::TerrainStyle;
