//! The contents of an OBJ file, before its materials are converted.

use glam::{DVec3, Vec3};

use super::mtl::Material;
use crate::asset::model::Part;
use crate::asset::warning::Warning;
use crate::geometry::Bounds;

/// A loaded OBJ file. It needs no GL context.
///
/// ```
/// use mini3d::obj::Obj;
///
/// let obj = Obj::from_bytes(b"o tile\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4")?;
/// let tile = &obj.parts[0];
/// assert_eq!(tile.name, "tile");
/// assert_eq!(tile.geometry.indices, [0, 1, 2, 0, 2, 3]);
/// assert_eq!(tile.geometry.normals, [mini3d::glam::Vec3::Z; 4]);
/// # mini3d::Result::<()>::Ok(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Obj {
    /// One part for each combination of object, group, material and primitive, in the file's order.
    ///
    /// Each is indexed, with one vertex for each distinct combination of position, uv and normal.
    /// Triangles always have normals. Colours range from 0 to 1, and are left in the file's colour
    /// space, which is usually sRGB.
    pub parts: Vec<Part>,
    /// The materials that the parts use.
    pub materials: Vec<Material>,
    /// What was repaired or left out.
    pub warnings: Vec<Warning>,
    pub(super) origin: DVec3,
}

impl Obj {
    /// Iterates over the corners of every triangle of every part, relative to
    /// [`origin`](Self::origin).
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> + '_ {
        self.parts.iter().flat_map(|part| part.geometry.triangles())
    }

    /// Returns the offset to add to a position to get the file's coordinates. It is zero unless
    /// those are too far from zero for `f32`.
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// Computes the box around all parts, relative to [`origin`](Self::origin).
    pub fn bounds(&self) -> Bounds {
        let boxes = self.parts.iter().map(|part| part.geometry.bounds());
        boxes.fold(Bounds::EMPTY, Bounds::union)
    }
}
