//! Font files. Metrics are in ems, which are multiples of the font size.

use std::fmt;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, LazyLock};

use ab_glyph::{Font as _, FontVec, GlyphId, OutlinedGlyph, point};
use futures_util::future::LocalBoxFuture;

use crate::error::fail;
use crate::{Assets, Result};

/// A TrueType or OpenType font, for [`TextStyle::font`](crate::TextStyle::font). Clones share it.
///
/// ```
/// use mini3d::Font;
/// use mini3d::prelude::*;
///
/// async fn draw_title(assets: &Assets, overlay: &mut Overlay) -> Result<()> {
///     let serif = Font::load(assets, "serif.ttf").await?; // load it once, and keep it
///     let style = TextStyle { font: Some(&serif), size: 32.0, ..Default::default() };
///     overlay.text(vec2(10.0, 10.0), "Chapter One", style);
///     Ok(())
/// }
///
/// assert!(Font::decode(b"not a font").is_err());
/// ```
#[derive(Clone)]
pub struct Font(Arc<Face>);

struct Face {
    id: u32,
    file: FontVec,
    ems_per_unit: f32,
    /// The glyphs of the ASCII characters, so that most text needs no search of the font's tables.
    ascii: Vec<Glyph>,
}

#[derive(Clone, Copy)]
pub(super) struct Glyph {
    pub id: GlyphId,
    /// The distance to the start of the next glyph, in ems.
    pub advance: f32,
}

impl Font {
    /// Loads a font file while frames go on. It fails if the file cannot be read, or where
    /// [`decode`](Self::decode) does.
    pub fn load(assets: &Assets, path: impl AsRef<Path>) -> LocalBoxFuture<'static, Result<Self>> {
        let bytes = assets.load(path);
        Box::pin(async move { Self::decode(bytes.await?) })
    }

    /// Reads the bytes of a `.ttf` or `.otf` file, or the first font of a `.ttc` file.
    ///
    /// A damaged file or a WOFF file is an error.
    #[doc(alias = "from_bytes")]
    pub fn decode(bytes: impl Into<Vec<u8>>) -> Result<Self> {
        static NEXT_ID: AtomicU32 = AtomicU32::new(0);

        let bytes = bytes.into();
        if bytes.starts_with(b"wOF") {
            fail!(Unsupported, "The font is a WOFF file; use its .ttf or .otf version.");
        }
        let Ok(file) = FontVec::try_from_vec(bytes) else {
            fail!(Unsupported, "The font is damaged, or is not a .ttf, .otf or .ttc file.");
        };
        let has_height = file.height_unscaled() > 0.0;
        let Some(units_per_em) = file.units_per_em().filter(|_| has_height) else {
            fail!(Unsupported, "The font is damaged: it does not say how tall it is.");
        };
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        let mut face = Face { id, file, ems_per_unit: units_per_em.recip(), ascii: Vec::new() };
        face.ascii = ('\0'..='\x7f').map(|character| face.find_glyph(character)).collect();
        Ok(Self(Arc::new(face)))
    }

    /// The default font. It is Hack, which is monospaced and has Latin, Greek and Cyrillic letters,
    /// arrows and maths signs.
    pub fn built_in() -> &'static Self {
        static HACK: LazyLock<Font> = LazyLock::new(|| {
            Font::decode(epaint_default_fonts::HACK_REGULAR).expect("Hack is a valid font")
        });
        &HACK
    }

    /// A number that no other font has.
    pub(super) fn id(&self) -> u32 {
        self.0.id
    }

    #[inline]
    pub(super) fn glyph(&self, character: char) -> Glyph {
        match self.0.ascii.get(character as usize) {
            Some(&glyph) => glyph,
            None => self.0.find_glyph(character),
        }
    }

    #[inline]
    pub(super) fn kerning(&self, left: GlyphId, right: GlyphId) -> f32 {
        self.0.file.kern_unscaled(left, right) * self.0.ems_per_unit
    }

    /// The distance from the top of a line to its baseline.
    pub(super) fn ascent(&self) -> f32 {
        let file = &self.0.file;
        (file.ascent_unscaled() + file.line_gap_unscaled() / 2.0) * self.0.ems_per_unit
    }

    pub(super) fn line_height(&self) -> f32 {
        let file = &self.0.file;
        (file.height_unscaled() + file.line_gap_unscaled()) * self.0.ems_per_unit
    }

    /// The outline at `size` pixels to the em, moved right by `shift` pixels. A space has none.
    pub(super) fn outline(&self, id: GlyphId, size: f32, shift: f32) -> Option<OutlinedGlyph> {
        // ab_glyph's scale is the height from the descent to the ascent, and not the size of an em.
        let height = size * self.0.file.height_unscaled() * self.0.ems_per_unit;
        self.0.file.outline_glyph(id.with_scale_and_position(height, point(shift, 0.0)))
    }
}

impl Face {
    fn find_glyph(&self, character: char) -> Glyph {
        let id = self.file.glyph_id(character);
        Glyph { id, advance: self.file.h_advance_unscaled(id) * self.ems_per_unit }
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Font").field("glyphs", &self.0.file.glyph_count()).finish_non_exhaustive()
    }
}
