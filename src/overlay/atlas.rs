//! One texture of glyphs, each rasterised at the size in which it is shown, and packed on shelves.

use ab_glyph::GlyphId;
use glam::{UVec2, Vec2};
use rustc_hash::FxHashMap;

use super::font::Font;
use crate::error::fail;
use crate::{Context, Filter, Rect, Result, Texture, TextureFormat, TextureOptions};

/// The largest texture that every device has.
pub(super) const SIDE: u32 = 2048;
/// Glyphs are placed to a quarter of a pixel, so that their spacing is even.
pub(super) const SUBPIXELS: u8 = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct GlyphKey {
    pub font: u32,
    /// The bits of the size in physical pixels.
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

    /// Rasterises a glyph. If the atlas is full it starts afresh, after a call to `before_reuse`,
    /// which must draw whatever still needs the old glyphs.
    pub fn insert(
        &mut self,
        font: &Font,
        key: GlyphKey,
        before_reuse: impl FnOnce() -> Result<()>,
    ) -> Result<Sprite> {
        let font_size = f32::from_bits(key.size);
        let shift = f32::from(key.subpixel) / f32::from(SUBPIXELS);
        let outline = font.outline(key.id, font_size, shift);
        let bounds = outline.as_ref().map(|outline| outline.px_bounds()).unwrap_or_default();
        let size = Vec2::new(bounds.width(), bounds.height()).as_uvec2();
        if size.max_element() >= SIDE {
            fail!(Limit, "Text of {font_size} pixels is too large: a glyph must be under {SIDE}.");
        }
        // Even an empty glyph takes room, so that the table of sprites is bounded too.
        let room = size + 1;
        if self.cursor.x + room.x > SIDE {
            self.cursor = UVec2::new(0, self.cursor.y + self.shelf_height);
            self.shelf_height = 0;
        }
        if self.cursor.y + room.y > SIDE {
            before_reuse()?;
            self.sprites.clear();
            self.cursor = UVec2::ZERO;
            self.shelf_height = 0;
        }
        let corner = self.cursor;
        self.cursor.x += room.x;
        self.shelf_height = self.shelf_height.max(room.y);

        if let Some(outline) = outline.filter(|_| size.min_element() > 0) {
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
}
