//! A target's pixels, to compare.

use glam::Vec4;
use glow::{HasContext, PixelPackData};

use crate::error::{Result, fail};
use crate::glsl::Scalar;
use crate::gpu::backend::Gl;
use crate::gpu::resource::{Class, FramebufferEntry, TextureFormat, select_read_buffer};

/// All of a target's first texture.
#[derive(PartialEq)]
pub struct Picture {
    words: Vec<u32>,
    format: TextureFormat,
}

/// The format of a target's first texture, if it holds colours rather than integers.
pub fn color_format(target: &FramebufferEntry) -> Option<TextureFormat> {
    let format = target.colors.first()?.format;
    (format.shader_scalar() == Scalar::Float).then_some(format)
}

/// How many bytes a pixel of this format is read back as.
pub fn pixel_bytes(format: TextureFormat) -> usize {
    if format.class() == Class::Normalized { 4 } else { 16 }
}

/// A pixel that was read back.
pub fn decode_pixel(bytes: &[u8]) -> Vec4 {
    match *bytes {
        [r, g, b, a] => Vec4::from([r, g, b, a].map(f32::from)) / 255.0,
        _ => bytemuck::pod_read_unaligned(bytes),
    }
}

/// Whether a viewer would see no difference. With `alpha_shows`, any pixel that is not
/// transparent differs from a background that is.
pub fn look_alike(pixel: Vec4, background: Vec4, alpha_shows: bool) -> bool {
    let covers = alpha_shows && background.w == 0.0 && pixel.w > 0.0;
    !covers && pixel.truncate().abs_diff_eq(background.truncate(), 1e-6)
}

/// Whether a pixel of this format is what a clear to `color` leaves.
pub fn is_cleared_to(pixel: Vec4, color: Vec4, format: TextureFormat, alpha_shows: bool) -> bool {
    let mut wanted = color;
    if format.class() == Class::Normalized {
        wanted = wanted.clamp(Vec4::ZERO, Vec4::ONE);
    }
    if format == TextureFormat::Srgba8 {
        let encode =
            |c: f32| if c < 0.003_130_8 { 12.92 * c } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 };
        wanted = wanted.truncate().map(encode).extend(wanted.w);
    }
    let channels = format.layout().channels;
    let covers = alpha_shows && channels == 4 && wanted.w == 0.0 && pixel.w > 0.0;
    // Drivers may round either way.
    let is_near =
        |at: usize| (pixel[at] - wanted[at]).abs() <= 1.01 / 255.0 * wanted[at].abs().max(1.0);
    !covers && (0..channels.min(3)).all(is_near)
}

/// The colour of pixels that all look alike.
pub fn uniform_color(bytes: &[u8], format: TextureFormat, alpha_shows: bool) -> Option<Vec4> {
    let mut pixels = bytes.chunks_exact(pixel_bytes(format));
    let first = pixels.next()?;
    let color = decode_pixel(first);
    let is_alike = |pixel: Vec4| {
        look_alike(pixel, color, alpha_shows) && look_alike(color, pixel, alpha_shows)
    };
    pixels.all(|pixel| pixel == first || is_alike(decode_pixel(pixel))).then_some(color)
}

impl Picture {
    pub fn read(gl: &mut Gl, target: &mut FramebufferEntry, format: TextureFormat) -> Result<Self> {
        let (width, height) = target.size;
        let len = width as usize * height as usize * (pixel_bytes(format) / 4);
        let Ok(mut words) = bytemuck::try_zeroed_vec(len) else {
            fail!(Limit, "There is not enough memory to look at the picture.");
        };
        target.resolve(gl);
        gl.set_framebuffer(target.resolved);
        select_read_buffer(gl, 0);
        let ty = if pixel_bytes(format) == 4 { glow::UNSIGNED_BYTE } else { glow::FLOAT };
        let into = PixelPackData::Slice(Some(bytemuck::cast_slice_mut(&mut words)));
        // SAFETY: the context is current, rows are tightly packed, and the slice fits them all.
        unsafe { gl.read_pixels(0, 0, width as i32, height as i32, glow::RGBA, ty, into) };
        Ok(Self { words, format })
    }

    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.words)
    }

    /// Each pixel that is not exactly as it was `before`, with what it was.
    pub fn changes_from(&self, before: &Self) -> impl Iterator<Item = (Vec4, Vec4)> {
        let size = pixel_bytes(self.format);
        let pairs = self.bytes().chunks_exact(size).zip(before.bytes().chunks_exact(size));
        let changed = pairs.filter(|(now, before)| now != before);
        changed.map(|(now, before)| (decode_pixel(now), decode_pixel(before)))
    }
}
