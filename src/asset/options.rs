//! How to load a model.

use glam::Vec3;

use super::progress::Progress;

/// How to load a model.
#[derive(Clone, Debug)]
pub struct LoadOptions {
    /// Where an OBJ or PLY file has neither normals nor smoothing groups, edges that bend by more
    /// than this many radians are sharp. The default is 44°, which keeps the edges of a chamfer.
    pub crease_angle: f32,
    /// The direction that is up in the file. The model is rotated so that it becomes +Y, which is
    /// the default. Files from CAD programs and scanners often need `Vec3::Z`.
    pub up: Vec3,
    /// Shows texels as sharp squares, for pixel art.
    pub pixelated: bool,
    /// The most threads to use. The default, 0, is one per core. The result is the same.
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
