//! The built-in colours of the ground.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3};

use crate::error::{Result, fail};
use crate::scene::light::srgb_to_linear;
use crate::{HeightMap, Shader, Texture, TextureFormat};

/// The colours of a [`Terrain`](super::Terrain). Any field can change from frame to frame.
///
/// Colours are sRGB, as a colour picker gives them, with channels from 0 to 1.
#[derive(Clone, Debug)]
pub struct TerrainStyle {
    /// Four pairs of a height and a colour, lowest first. The heights run from 0 at the bottom of
    /// `band_range` to 1 at its top, and colours are blended between them. The default has grass,
    /// heath, scree and snow.
    pub bands: [(f32, Vec3); 4],
    /// The heights that the bands span, in the map's own units. By default they are the map's
    /// lowest and highest. Give neighbouring tiles the same range.
    pub band_range: Option<RangeInclusive<f32>>,
    /// The colour of steep ground.
    pub cliff_color: Vec3,
    /// The slopes at which that colour begins and is complete, in radians. The default is 25° and
    /// 50°.
    pub cliff_slopes: [f32; 2],
    /// A picture to drape over the ground in place of those colours. Its first row lies on the
    /// map's first row, so load it without `flip_y`.
    pub texture: Option<Texture>,
}

impl Default for TerrainStyle {
    fn default() -> Self {
        Self {
            bands: [
                (0.0, Vec3::new(0.24, 0.40, 0.18)),
                (0.4, Vec3::new(0.45, 0.51, 0.27)),
                (0.75, Vec3::new(0.58, 0.53, 0.43)),
                (1.0, Vec3::new(0.93, 0.93, 0.95)),
            ],
            band_range: None,
            cliff_color: Vec3::new(0.46, 0.42, 0.38),
            cliff_slopes: [25_f32.to_radians(), 50_f32.to_radians()],
            texture: None,
        }
    }
}

/// Where the shader takes the ground's colour from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Coloring {
    Bands,
    /// A texture whose samples are linear light.
    LinearTexture,
    /// A texture whose samples are sRGB.
    SrgbTexture,
}

impl TerrainStyle {
    pub(super) fn coloring(&self) -> Coloring {
        use TextureFormat::{Rgb16F, Rgb32F, Rgba16F, Rgba32F, Srgba8};
        match self.texture.as_ref().map(Texture::format) {
            None => Coloring::Bands,
            Some(Srgba8 | Rgb16F | Rgba16F | Rgb32F | Rgba32F) => Coloring::LinearTexture,
            Some(_) => Coloring::SrgbTexture,
        }
    }

    /// Sets the uniforms of `terrain.frag`.
    pub(super) fn apply(&self, shader: &mut Shader, map: &HeightMap) -> Result<()> {
        if let Some(texture) = &self.texture {
            return shader.set_uniform("u_Texture", texture);
        }
        // The shader's heights run from 0 at the map's lowest sample to 1 at its highest.
        let (lowest, highest) = map.range().into_inner();
        let span = if highest > lowest { highest - lowest } else { 1.0 };
        let (bottom, top) = match &self.band_range {
            Some(range) => ((range.start() - lowest) / span, (range.end() - lowest) / span),
            None => (0.0, 1.0),
        };
        let heights = self.bands.map(|(share, _)| bottom + (top - bottom) * share);
        let band_ramps = [0, 1, 2].map(|index| ramp(heights[index], heights[index + 1]));
        let band_colors = self.bands.map(|(_, color)| color.map(srgb_to_linear));
        // The shader measures slope as minus the y of the normal, which grows with the angle.
        let [gentle, steep] = self.cliff_slopes.map(|slope| -slope.cos());

        // A sum is finite only if all of its terms are.
        let numbers = heights.iter().sum::<f32>() + gentle + steep;
        if !(band_colors.iter().sum::<Vec3>() + self.cliff_color + numbers).is_finite() {
            fail!(Terrain, "A number in the terrain's style is not finite: {self:?}");
        }
        shader.set_uniform("u_BandColors", band_colors)?;
        shader.set_uniform("u_BandRamps", band_ramps)?;
        shader.set_uniform("u_CliffColor", self.cliff_color.map(srgb_to_linear))?;
        shader.set_uniform("u_CliffRamp", ramp(gentle, steep))
    }
}

/// The factor and the offset that take `start` to 0 and `end` to 1.
fn ramp(start: f32, end: f32) -> Vec2 {
    Vec2::new(1.0, -start) / (end - start).max(1e-4)
}
