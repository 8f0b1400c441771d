//! What an image's alpha means, judged by the texels that faces use.
//!
//! Without `map_d`, the alpha of a diffuse image may be a leaf's outline, a game's gloss, or the
//! padding of an atlas.

use glam::{Vec2, vec2};
use image::RgbaImage;

use crate::asset::model::{AlphaMode, Part, TextureMap};
use crate::asset::sampling::Wrap;

/// About this many texels are looked at.
const SAMPLES: usize = 4096;

/// The steps of the R2 sequence, whose points cover a square evenly however many are taken.
const R2: Vec2 = vec2(0.754_877_7, 0.569_840_3);

/// The shares of a surface with each kind of texel.
#[derive(Default)]
pub struct Coverage {
    solid: f32,
    partial: f32,
    clear: f32,
    /// Clear, and black or white: there is no colour to show.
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
                let inside = if point.element_sum() > 1.0 { 1.0 - point } else { point };
                let uv = a + (b - a) * inside.x + (c - a) * inside.y;
                let uv = if map.wrap[0] == Wrap::Clamp { uv } else { uv - uv.floor() };
                let place = (vec2(uv.x, 1.0 - uv.y) * size).min(size - 1.0).as_uvec2();
                if let Some(texel) = image.get_pixel_checked(place.x, place.y) {
                    coverage.add(texel.0, texels);
                }
            }
        }
        coverage.into_shares()
    }

    fn add(&mut self, [red, green, blue, alpha]: [u8; 4], weight: f32) {
        match alpha {
            ..=8 => self.clear += weight,
            248.. => self.solid += weight,
            _ => self.partial += weight,
        }
        if alpha <= 8 && matches!([red, green, blue], [0, 0, 0] | [255, 255, 255]) {
            self.blank += weight;
        }
    }

    fn into_shares(self) -> Self {
        let total = (self.solid + self.partial + self.clear).max(f32::MIN_POSITIVE);
        let [solid, partial, clear, blank] =
            [self.solid, self.partial, self.clear, self.blank].map(|weight| weight / total);
        Self { solid, partial, clear, blank }
    }

    /// How to draw the surface, if its alpha is opacity. Blending keeps the edges of a cut-out soft.
    pub fn mode(&self) -> AlphaMode {
        if self.partial + self.clear == 0.0 { AlphaMode::Opaque } else { AlphaMode::Blend }
    }

    /// Whether alpha can hardly be anything but opacity.
    pub fn is_cut_out(&self) -> bool {
        let has_nothing_to_show = self.blank > 0.9 * self.clear && self.solid > 0.1 * self.partial;
        self.clear > 0.0 && self.solid > 0.0 && (self.is_outline() || has_nothing_to_show)
    }

    /// Whether taking alpha for opacity would change the picture much, and not just erase it.
    pub fn matters(&self) -> bool {
        self.partial + self.clear > 0.02 && self.clear < 1.0
    }

    /// Whether there is little between clear and solid but a soft edge.
    fn is_outline(&self) -> bool {
        self.clear > 0.0 && self.partial < 0.4 * self.solid && self.partial < self.clear
    }
}
