//! Deciding what an image's alpha means, by sampling the texels that faces use.
//!
//! Without `map_d`, the alpha of a diffuse image may be a leaf's outline, a game's gloss, or the
//! padding of an atlas.

use glam::{Vec2, vec2};
use image::RgbaImage;

use crate::asset::model::{AlphaMode, Part, TextureMap};
use crate::asset::sampling::Wrap;

/// About this many texels are sampled.
const SAMPLES: usize = 4096;

/// The steps of the R2 low-discrepancy sequence, whose points cover a square evenly however many
/// are taken.
const R2: Vec2 = vec2(0.754_877_7, 0.569_840_3);

/// Compression disturbs alpha a little, so these are not 0 and 255.
const MAX_TRANSPARENT_ALPHA: u8 = 8;
const MIN_OPAQUE_ALPHA: u8 = 248;

/// The share of a surface that each kind of texel covers.
#[derive(Default)]
pub struct Coverage {
    opaque: f32,
    partial: f32,
    transparent: f32,
    /// The transparent texels that are also black or white, and so hide no colour.
    blank: f32,
}

impl Coverage {
    /// Samples `image` where `map` puts the triangles of `parts`.
    pub fn measure(image: &RgbaImage, map: &TextureMap, parts: &[&Part]) -> Self {
        let count = parts.iter().map(|part| part.triangle_count() as usize).sum::<usize>();
        let triangles = parts.iter().filter(|part| part.triangle_count() > 0).flat_map(|part| {
            let corners = part.geometry.indices.as_chunks::<3>().0.iter();
            corners.map(|corners| corners.map(|index| part.geometry.uvs.get(index as usize)))
        });
        let samples_each = (SAMPLES / count.max(1)).max(1);
        let size = vec2(image.width() as f32, image.height() as f32);

        let mut coverage = Self::default();
        let mut point = Vec2::splat(0.5);
        for uvs in triangles.step_by((count / SAMPLES) | 1) {
            let [a, b, c] =
                uvs.map(|uv| map.transform.transform_point2(*uv.unwrap_or(&Vec2::ZERO)));
            // A triangle that picks one colour from a palette has no area, and still counts.
            let texels = ((b - a).perp_dot(c - a).abs() / 2.0 * size.x * size.y).clamp(1.0, 1e9);
            for _ in 0..samples_each {
                point = (point + R2).fract();
                // Folding the unit square along its diagonal gives barycentric coordinates.
                let inside = if point.element_sum() > 1.0 { 1.0 - point } else { point };
                let uv = a + (b - a) * inside.x + (c - a) * inside.y;
                let uv = if map.wrap[0] == Wrap::Clamp { uv } else { uv - uv.floor() };
                let pixel = (vec2(uv.x, 1.0 - uv.y) * size).min(size - 1.0).as_uvec2();
                if let Some(texel) = image.get_pixel_checked(pixel.x, pixel.y) {
                    coverage.add(texel.0, texels);
                }
            }
        }
        coverage.into_shares()
    }

    fn add(&mut self, [red, green, blue, alpha]: [u8; 4], weight: f32) {
        match alpha {
            ..=MAX_TRANSPARENT_ALPHA => self.transparent += weight,
            MIN_OPAQUE_ALPHA.. => self.opaque += weight,
            _ => self.partial += weight,
        }
        if alpha <= MAX_TRANSPARENT_ALPHA
            && matches!([red, green, blue], [0, 0, 0] | [255, 255, 255])
        {
            self.blank += weight;
        }
    }

    fn into_shares(self) -> Self {
        let total = (self.opaque + self.partial + self.transparent).max(f32::MIN_POSITIVE);
        let [opaque, partial, transparent, blank] =
            [self.opaque, self.partial, self.transparent, self.blank].map(|weight| weight / total);
        Self { opaque, partial, transparent, blank }
    }

    /// How to draw the surface, if its alpha is opacity. Blending keeps the edges of a cut-out
    /// soft.
    pub fn mode(&self) -> AlphaMode {
        if self.partial + self.transparent == 0.0 { AlphaMode::Opaque } else { AlphaMode::Blend }
    }

    /// Whether the alpha is almost certainly opacity.
    pub fn is_cut_out(&self) -> bool {
        let hides_no_color =
            self.blank > 0.9 * self.transparent && self.opaque > 0.1 * self.partial;
        self.transparent > 0.0 && self.opaque > 0.0 && (self.is_outline() || hides_no_color)
    }

    /// Whether using the alpha as opacity would visibly change the surface, without erasing it.
    pub fn matters(&self) -> bool {
        self.partial + self.transparent > 0.02 && self.transparent < 1.0
    }

    /// Whether there is little between transparent and opaque but a soft edge.
    fn is_outline(&self) -> bool {
        self.transparent > 0.0
            && self.partial < 0.4 * self.opaque
            && self.partial < self.transparent
    }
}
