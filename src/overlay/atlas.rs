//! The glyph atlas: one texture that holds each glyph at the size in which it is shown.
//!
//! It uses shelf packing: glyphs fill a row from left to right, and the next row starts below the
//! tallest of them.

use ab_glyph::GlyphId;
use glam::{UVec2, Vec2};
use rustc_hash::FxHashMap;

use super::font::Font;
use crate::error::fail;
use crate::{Context, Filter, Rect, Result, Texture, TextureFormat, TextureOptions};

/// The largest texture that every device has.
pub(super) const SIDE: u32 = 2048;
/// A glyph can start at this many places across a pixel, which keeps the spacing of text even.
pub(super) const SUBPIXELS: u8 = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct GlyphKey {
    pub font: u32,
    /// The font size in physical pixels, as the bits of an `f32`, which cannot be hashed itself.
    pub size: u32,
    pub id: GlyphId,
    pub subpixel: u8,
}

/// A glyph's picture in the atlas.
#[derive(Clone, Copy, Default)]
pub(super) struct Sprite {
    /// From the glyph's start on the baseline to the picture's top left corner.
    pub offset: Vec2,
    pub size: Vec2,
    /// The picture's top left corner in the atlas.
    pub texel: [u16; 2],
}

pub(super) struct Atlas {
    pub texture: Texture,
    sprites: FxHashMap<GlyphKey, Sprite>,
    /// Where the next glyph goes.
    cursor: UVec2,
    shelf_height: u32,
}

impl Atlas {
    pub fn new(gl: &Context) -> Result<Self> {
        let options = TextureOptions {
            min_filter: Filter::Nearest,
            mag_filter: Filter::Nearest,
            ..Default::default()
        };
        Ok(Self {
            texture: Texture::empty(gl, (SIDE, SIDE), TextureFormat::R8, options)?,
            sprites: FxHashMap::default(),
            cursor: UVec2::ZERO,
            shelf_height: 0,
        })
    }

    #[inline]
    pub fn get(&self, key: GlyphKey) -> Option<Sprite> {
        self.sprites.get(&key).copied()
    }

    /// Rasterises a glyph into the atlas. If the atlas is full, this first calls `before_clear`,
    /// which must draw whatever still needs the old glyphs, and then empties it.
    pub fn insert(
        &mut self,
        font: &Font,
        key: GlyphKey,
        before_clear: impl FnOnce() -> Result<()>,
    ) -> Result<Sprite> {
        let font_size = f32::from_bits(key.size);
        let shift = f32::from(key.subpixel) / f32::from(SUBPIXELS);
        let outline = font.outline(key.id, font_size, shift);
        let bounds = outline.as_ref().map(|outline| outline.px_bounds()).unwrap_or_default();
        let size = Vec2::new(bounds.width(), bounds.height()).as_uvec2();
        if size.max_element() >= SIDE {
            fail!(Limit, "Text of {font_size} pixels is too large: a glyph must be under {SIDE}.");
        }
        // The extra texel makes even an empty glyph take room, which bounds the table of sprites.
        let corner = self.allocate(size + 1, before_clear)?;

        if let Some(outline) = outline
            && size.min_element() > 0
        {
            let mut pixels = vec![0_u8; size.element_product() as usize];
            outline.draw(|x, y, coverage| {
                pixels[(y * size.x + x) as usize] = (coverage * 255.0 + 0.5) as u8;
            });
            let rect = Rect::new(corner.x as i32, corner.y as i32, size.x, size.y);
            self.texture.write(rect, 0, &pixels)?;
        }
        let sprite = Sprite {
            offset: Vec2::new(bounds.min.x, bounds.min.y),
            size: size.as_vec2(),
            texel: [corner.x as u16, corner.y as u16],
        };
        self.sprites.insert(key, sprite);
        Ok(sprite)
    }

    /// Reserves a rectangle of `size`, and returns its top left corner.
    fn allocate(
        &mut self,
        size: UVec2,
        before_clear: impl FnOnce() -> Result<()>,
    ) -> Result<UVec2> {
        if self.cursor.x + size.x > SIDE {
            self.cursor = UVec2::new(0, self.cursor.y + self.shelf_height);
            self.shelf_height = 0;
        }
        if self.cursor.y + size.y > SIDE {
            before_clear()?;
            self.sprites.clear();
            self.cursor = UVec2::ZERO;
            self.shelf_height = 0;
        }
        let corner = self.cursor;
        self.cursor.x += size.x;
        self.shelf_height = self.shelf_height.max(size.y);
        Ok(corner)
    }
}
