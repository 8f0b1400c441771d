//! Taking a framed picture of a model or a terrain, in a render target of its own.

use glam::{Vec3, Vec4};
use image::RgbaImage;

use super::restore::draw_into;
use crate::{
    Bounds, Camera, Context, OrbitControls, RenderTarget, Result, TargetOptions, TextureFormat,
};

/// A narrow field of view distorts the subject less than a wide one.
const FIELD_OF_VIEW_DEGREES: f32 = 30.0;

const MAX_SAMPLES: u32 = 8;

/// How [`Model::thumbnail`](crate::Model::thumbnail) and `Terrain::thumbnail` take a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ThumbnailOptions {
    /// The width and height in pixels. The default is 512 × 512.
    pub size: (u32, u32),
    /// The sRGB colour behind the subject, which is slate grey by default. An alpha of 0 makes the
    /// background transparent.
    pub background: Vec4,
    /// The camera's angle around the subject, in radians. At 0 the camera is on the +Z side, and
    /// greater angles move it towards +X.
    pub yaw: f32,
    /// The camera's angle above the horizon, in radians.
    pub pitch: f32,
}

impl Default for ThumbnailOptions {
    fn default() -> Self {
        let OrbitControls { yaw, pitch, .. } = OrbitControls::default();
        Self { size: (512, 512), background: Vec4::new(0.3, 0.34, 0.4, 1.0), yaw, pitch }
    }
}

/// Calls `draw` with a camera whose view `points` just fill, and returns what it drew.
pub(super) fn take_thumbnail(
    gl: &Context,
    options: ThumbnailOptions,
    points: Vec<Vec3>,
    draw: &dyn Fn(&Camera) -> Result<()>,
) -> Result<RgbaImage> {
    let ThumbnailOptions { size, background, yaw, pitch } = options;
    let samples = gl.capabilities().max_samples.min(MAX_SAMPLES);
    let multisampled = TargetOptions { samples, ..Default::default() };
    let target = RenderTarget::new(gl, size, TextureFormat::Rgba8, multisampled)?;

    let mut camera = Camera::perspective(FIELD_OF_VIEW_DEGREES.to_radians(), 0.1, 1000.0);
    camera.set_size(size);
    let bounds = Bounds::from_points(points.iter().copied());
    let mut orbit = OrbitControls { yaw, pitch, ..OrbitControls::new(bounds) };
    orbit.close_in(&camera, points);
    orbit.place(&mut camera);

    draw_into(gl, &target, || {
        // Blending leaves premultiplied alpha in the target, so the background must have it too.
        gl.clear((background.truncate() * background.w).extend(background.w));
        draw(&camera)?;
        gl.read_picture()
    })
}
