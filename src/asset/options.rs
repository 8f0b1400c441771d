//! How to load a model.

use glam::Vec3;

use super::progress::Progress;

/// How to load a model.
///
/// ```
/// use mini3d::LoadOptions;
/// use mini3d::prelude::*;
///
/// let options = LoadOptions { up: Vec3::Z, ..Default::default() };
/// let data = ModelData::decode_with(b"v 0 0 0\nv 1 0 0\nv 0 0 5\nf 1 2 3", options, |_| None)?;
/// assert!((data.bounds().max.y - 5.0).abs() < 1e-5);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct LoadOptions {
    /// Where an OBJ or PLY file has neither normals nor smoothing groups, an edge that bends by
    /// more than this many radians is shaded as sharp. The default is 44°, which keeps the 45°
    /// edges of a chamfer sharp.
    pub crease_angle: f32,
    /// The direction that is up in the file. The model is rotated so that this becomes +Y, which is
    /// the default. Files from CAD programs and scanners often need `Vec3::Z`.
    /// [`Obj`](crate::obj::Obj) ignores this option.
    pub up: Vec3,
    /// Shows texels as sharp squares, for pixel art. [`Obj`](crate::obj::Obj) ignores this option.
    pub pixelated: bool,
    /// The most threads to use. The default, 0, means one per core. The result does not depend on
    /// it, and a browser always uses one.
    pub threads: usize,
    /// Keep a clone of this to watch the load.
    pub progress: Progress,
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self {
            crease_angle: 44f32.to_radians(),
            up: Vec3::Y,
            pixelated: false,
            threads: 0,
            progress: Progress::default(),
        }
    }
}
