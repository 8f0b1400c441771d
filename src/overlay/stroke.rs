//! How lines and points look.

use glam::{Vec3, Vec4};

/// How a line or a point looks. A plain colour, `Vec3` or `Vec4`, converts to one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias("LineMaterial", "lineWidth"))]
pub struct Stroke {
    /// The sRGB colour and its alpha, from 0 to 1. The default is white.
    pub color: Vec4,
    /// The width of a line or the diameter of a point, in logical pixels. The default is 1.5.
    pub width: f32,
    /// Whether nearer things in the scene hide it. They do by default.
    pub depth_test: bool,
}

impl Stroke {
    /// A stroke of this colour, `Vec3` or `Vec4`, that is `width` logical pixels wide.
    pub fn new(color: impl Into<Self>, width: f32) -> Self {
        Self { width, ..color.into() }
    }
}

impl Default for Stroke {
    fn default() -> Self {
        Self { color: Vec4::ONE, width: 1.5, depth_test: true }
    }
}

impl From<Vec4> for Stroke {
    fn from(color: Vec4) -> Self {
        Self { color, ..Self::default() }
    }
}

impl From<Vec3> for Stroke {
    fn from(color: Vec3) -> Self {
        color.extend(1.0).into()
    }
}

/// A colour with 8 bits for each channel: red in the lowest byte, and alpha in the highest.
#[inline]
pub(super) fn pack_color(color: Vec4) -> u32 {
    // The cast saturates, and makes NaN zero.
    u32::from_le_bytes((color * 255.0 + 0.5).to_array().map(|channel| channel as u8))
}
