//! How text looks.

use glam::{Vec2, Vec3, Vec4};

use super::font::Font;

/// How text looks and where it lies. A plain colour, `Vec3` or `Vec4`, converts to one.
#[derive(Clone, Copy, Debug)]
pub struct TextStyle<'a> {
    /// The sRGB colour and its alpha, from 0 to 1. The default is white.
    pub color: Vec4,
    /// The font size in logical pixels, as in CSS. The default is 14.
    pub size: f32,
    /// The font. The default, `None`, stands for [`Font::built_in`].
    pub font: Option<&'a Font>,
    /// The colour of a box behind the text. There is none by default.
    pub background: Option<Vec4>,
    /// The point of the text's box that lies at its position, from (0, 0) at the top left, which
    /// is the default, to (1, 1) at the bottom right. Its X also aligns the lines.
    #[doc(alias = "textAlign")]
    pub anchor: Vec2,
    /// Puts the first line's baseline at the position, as `fillText` does, whatever the anchor's Y.
    #[doc(alias = "textBaseline")]
    pub on_baseline: bool,
    /// Moves the text by this many logical pixels, with Y down.
    pub offset: Vec2,
    /// Breaks lines that are wider than this many logical pixels, at a space where there is one.
    pub wrap_width: Option<f32>,
    /// Whether nearer things in the scene hide text at a 3D point. By default they do not.
    pub depth_test: bool,
}

impl Default for TextStyle<'_> {
    fn default() -> Self {
        Self {
            color: Vec4::ONE,
            size: 14.0,
            font: None,
            background: None,
            anchor: Vec2::ZERO,
            on_baseline: false,
            offset: Vec2::ZERO,
            wrap_width: None,
            depth_test: false,
        }
    }
}

impl From<Vec4> for TextStyle<'_> {
    fn from(color: Vec4) -> Self {
        Self { color, ..Self::default() }
    }
}

impl From<Vec3> for TextStyle<'_> {
    fn from(color: Vec3) -> Self {
        color.extend(1.0).into()
    }
}
