//! The scenes in mini3d, which records everything anew in each frame.

use mini3d::prelude::*;

use crate::scene::{self, FONT_SIZE, Kind, SIZE, Scene};

pub struct Ours<'a> {
    gl: Context,
    overlay: Overlay,
    scene: &'a Scene,
}

impl<'a> Ours<'a> {
    pub fn new(scene: &'a Scene, samples: u32) -> Result<Self> {
        let gl = Context::headless(1, 1)?;
        let options = TargetOptions { samples, ..Default::default() };
        gl.set_target(Some(&RenderTarget::new(&gl, SIZE, TextureFormat::Rgba8, options)?))?;
        Ok(Self { overlay: Overlay::new(&gl), gl, scene })
    }

    /// Draws the scene, and waits for it by reading a pixel.
    pub fn frame(&mut self) -> Result<()> {
        self.gl.clear(Vec4::W);
        let points = &self.scene.points;
        match self.scene.kind {
            Kind::Segments { width } => {
                for ends in points.chunks_exact(2) {
                    self.overlay.line(ends[0], ends[1], Stroke::new(Vec3::ONE, width));
                }
            }
            Kind::Curve { width } => self.overlay.polyline(points, Stroke::new(Vec3::ONE, width)),
            Kind::Labels => {
                let style = TextStyle { size: FONT_SIZE, ..Default::default() };
                for (index, &point) in points.iter().enumerate() {
                    self.overlay.text(point, scene::label(index), style);
                }
            }
        }
        self.overlay.render(&scene::camera(), 1.0)?;
        self.gl.read_region::<[u8; 4]>(Rect::new(0, 0, 1, 1), 0)?;
        Ok(())
    }

    /// The last frame as RGBA.
    pub fn picture(&self) -> Result<Vec<u8>> {
        Ok(self.gl.read_pixels()?.into_raw())
    }
}
