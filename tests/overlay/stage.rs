//! What the overlay's tests share. Pixels are addressed from the top left, as the overlay does.

use mini3d::image::RgbaImage;
use mini3d::prelude::*;

use crate::support::{Checked, context};

pub const SIDE: u32 = 64;
pub const SIZE: Vec2 = Vec2::splat(SIDE as f32);

/// A black screen, and an overlay for it.
pub fn stage() -> (Checked, Overlay) {
    let gl = context(SIDE, SIDE);
    gl.clear(Vec4::W);
    let overlay = Overlay::new(&gl);
    (gl, overlay)
}

/// Reads the picture, and clears it for the next one.
pub fn take_picture(gl: &Context) -> RgbaImage {
    let picture = gl.read_pixels().unwrap();
    gl.clear(Vec4::W);
    picture
}

/// Checks the red of every pixel against a function of its centre, which gives 0 to 1.
#[track_caller]
pub fn assert_red(picture: &RgbaImage, tolerance: f32, wanted: impl Fn(Vec2) -> f32) {
    for (x, y, pixel) in picture.enumerate_pixels() {
        let (found, wanted) = (f32::from(pixel[0]) / 255.0, wanted(vec2(x as f32, y as f32) + 0.5));
        assert!((found - wanted).abs() <= tolerance, "({x}, {y}) is {found}, not {wanted}");
    }
}

/// The corners of the box around the pixels that have some red.
pub fn ink_box(picture: &RgbaImage) -> (Vec2, Vec2) {
    let inked = picture.enumerate_pixels().filter(|(_, _, pixel)| pixel[0] > 24);
    let corners = inked.map(|(x, y, _)| vec2(x as f32, y as f32));
    corners.fold((Vec2::INFINITY, Vec2::NEG_INFINITY), |(min, max), corner| {
        (min.min(corner), max.max(corner + 1.0))
    })
}

/// The red of the whole picture, in full pixels.
pub fn ink(picture: &RgbaImage) -> f32 {
    picture.pixels().map(|pixel| f32::from(pixel[0]) / 255.0).sum()
}
