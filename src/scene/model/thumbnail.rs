//! A picture of a model, in one call.

use glam::{Mat4, Vec4};
use image::RgbaImage;

use super::instance::ModelInstance;
use super::model::Model;
use crate::scene::restore::draw_into;
use crate::{Bounds, Camera, OrbitControls, RenderTarget, Result, TargetOptions, TextureFormat};

/// A long lens distorts less than a game's.
const FIELD_OF_VIEW_DEGREES: f32 = 30.0;

/// How [`Model::thumbnail`] takes its picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ThumbnailOptions {
    /// The width and height in pixels: 512 × 512.
    pub size: (u32, u32),
    /// What is behind the model: a slate grey. With an alpha of 0 it is transparent.
    pub background: Vec4,
    /// How far the camera is around to the right from the front, which is +Z, in radians.
    pub yaw: f32,
    /// How far the camera is above the horizon, in radians.
    pub pitch: f32,
}

impl Default for ThumbnailOptions {
    fn default() -> Self {
        let OrbitControls { yaw, pitch, .. } = OrbitControls::default();
        Self { size: (512, 512), background: Vec4::new(0.3, 0.34, 0.4, 1.0), yaw, pitch }
    }
}

impl Model {
    /// An anti-aliased picture that the model fills, under its own light. The screen is untouched.
    ///
    /// ```
    /// # use mini3d::prelude::*;
    /// let gl = Context::headless(1, 1)?;
    /// let ring = Model::new(&gl, Geometry::torus(1.0, 0.3, [48, 16])?, Material::default())?;
    /// let options = ThumbnailOptions { size: (64, 48), background: Vec4::ZERO, ..Default::default() };
    /// let picture = ring.thumbnail(options)?; // `picture.save("ring.png")?` writes it
    /// assert_eq!(picture[(0, 0)][3], 0);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias("screenshot", "preview"))]
    pub fn thumbnail(&self, options: ThumbnailOptions) -> Result<RgbaImage> {
        self.at(Mat4::IDENTITY).thumbnail(options)
    }
}

impl ModelInstance<'_> {
    /// A picture of it in its pose, as [`Model::thumbnail`] takes one.
    pub fn thumbnail(&self, options: ThumbnailOptions) -> Result<RgbaImage> {
        let ThumbnailOptions { size, background, yaw, pitch } = options;
        let gl = &self.model.gl;
        let samples = gl.capabilities().max_samples.min(8);
        let multisampled = TargetOptions { samples, ..Default::default() };
        let target = RenderTarget::new(gl, size, TextureFormat::Rgba8, multisampled)?;

        let mut camera = Camera::perspective(FIELD_OF_VIEW_DEGREES.to_radians(), 0.1, 1000.0);
        camera.set_size(size);
        let positions = self.positions();
        let bounds = Bounds::from_points(positions.iter().copied());
        let mut orbit = OrbitControls { yaw, pitch, ..OrbitControls::new(bounds) };
        orbit.close_in(&camera, positions);
        orbit.place(&mut camera);

        draw_into(gl, &target, || {
            // Blending works on colours that are multiplied by their alpha.
            gl.clear((background.truncate() * background.w).extend(background.w));
            self.render(&camera)?;
            gl.read_picture()
        })
    }
}
