//! Wavefront OBJ and MTL files, as indexed geometry and materials.
//!
//! ```
//! use mini3d::obj::Obj;
//!
//! let obj = Obj::from_bytes(b"o tile\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4")?;
//! let tile = &obj.parts[0];
//! assert_eq!(tile.name, "tile");
//! assert_eq!(tile.geometry.indices, [0, 1, 2, 0, 2, 3]);
//! assert_eq!(tile.geometry.normals, [mini3d::glam::Vec3::Z; 4]);
//! # mini3d::Result::<()>::Ok(())
//! ```

// A file is cut into `blocks` of whole lines. Any thread parses one into a `chunk`, usual lines
// through `scan`. In the file's order, the `mesher` adds each chunk's attributes to the `pool`,
// cuts up each `polygon` and `weld`s its corners. `assemble` then fills in the parts, and `libraries`
// their materials. `load` drives all that, on every platform.
mod assemble;
mod blocks;
mod chunk;
mod direct;
mod drafts;
mod ears;
mod files;
mod libraries;
mod load;
mod material;
mod mesher;
mod mtl;
mod pipeline;
mod polygon;
mod pool;
mod scan;
mod text;
mod weld;

use glam::{DVec3, Vec3};

use crate::geometry::Bounds;

pub use crate::asset::{LoadOptions, Part, Progress, Warning};
pub use material::{Channel, Map, Material};

/// A loaded OBJ file. It needs no context.
#[derive(Clone, Debug, PartialEq)]
pub struct Obj {
    /// One part per object, group, material and kind of primitive, in the file's order.
    pub parts: Vec<Part>,
    /// The materials that the parts use.
    pub materials: Vec<Material>,
    /// What was mended or left out.
    pub warnings: Vec<Warning>,
    origin: DVec3,
}

impl Obj {
    /// The corners of every triangle of every part, relative to [`origin`](Self::origin).
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> + '_ {
        self.parts.iter().flat_map(|part| part.geometry.triangles())
    }

    /// Add this to a position to get the file's coordinates.
    /// It is zero unless they are too far out for `f32`.
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// The box around all parts, relative to [`origin`](Self::origin).
    pub fn bounds(&self) -> Bounds {
        let each = self.parts.iter().map(|part| part.geometry.bounds());
        each.fold(Bounds::EMPTY, Bounds::union)
    }
}
