//! Ground from a height map, drawn with as many triangles as the screen needs.
//!
//! | Step | Files |
//! |---|---|
//! | Once | `ground` makes a `Terrain`: heights become 16-bit `levels`, which go into `textures` and into a `tree` of patches. |
//! | For each new camera | `select` walks the tree for a `view`, and `meshes` uploads the patches that it chose. |
//! | In each frame | `draw` draws one small mesh once for each patch, with one of the `shaders`. |
//! | For picking | `ray` walks the same tree. |

mod draw;
mod ground;
mod levels;
mod meshes;
mod options;
mod ray;
mod select;
mod shaders;
mod stitch;
mod style;
mod textures;
mod tree;
mod view;

pub use ground::{Terrain, TerrainHit};
pub use options::TerrainOptions;
pub use style::TerrainStyle;
