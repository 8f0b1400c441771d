//! Reading pixels back.

use glow::{HasContext, PixelPackData};
use image::RgbaImage;

use super::context::Context;
use crate::error::{Result, fail};
use crate::geometry::{AttribType, Element};
use crate::gpu::backend::Gl;
use crate::gpu::device::Current;
use crate::gpu::draw::Event;
use crate::gpu::resource::{Class, FramebufferEntry, select_read_buffer};
use crate::gpu::state::Rect;

impl Context {
    /// The picture in the current target, top row first.
    #[doc(alias = "readPixels", alias = "toDataURL")]
    pub fn read_pixels(&self) -> Result<RgbaImage> {
        let image = self.with_gl(|Current { mut gl, resources, target, .. }| {
            resources.clear_if_needed(&mut gl, target)?;
            read_image(&mut gl, &mut resources.framebuffers[target])
        })?;
        self.device().notify(Event::Read(Rect::of_size(image.dimensions()), &image));
        Ok(image)
    }

    /// The picture in the current target as an image file should have it, top row first.
    ///
    /// Blending and multisampling leave colours multiplied by their alpha, and image files hold
    /// them unmultiplied. Save this, and use [`read_pixels`](Self::read_pixels) for the raw values.
    pub fn read_picture(&self) -> Result<RgbaImage> {
        let mut picture = self.read_pixels()?;
        unpremultiply(&mut picture);
        Ok(picture)
    }

    /// A rectangle of one colour texture of the current target, bottom row first as in GL.
    ///
    /// Every pixel comes as red, green, blue and alpha: `u8` from the 8-bit formats, `f32` from
    /// float formats, and `u32` or `i32` from integer ones. `T` can be one number or a whole pixel.
    pub fn read_region<T: Element>(&self, rect: Rect, attachment: usize) -> Result<Vec<T>> {
        let pixels = self.with_gl(|Current { mut gl, resources, target, .. }| {
            resources.clear_if_needed(&mut gl, target)?;
            read_region(&mut gl, &mut resources.framebuffers[target], rect, attachment)
        })?;
        if attachment == 0 {
            self.device().notify(Event::Read(rect, bytemuck::cast_slice(&pixels)));
        }
        Ok(pixels)
    }
}

/// Divides each colour by its alpha.
pub(crate) fn unpremultiply(picture: &mut RgbaImage) {
    for image::Rgba([color @ .., alpha]) in picture.pixels_mut() {
        let alpha = u32::from(*alpha);
        if alpha > 0 {
            let divide = |channel: u8| (u32::from(channel) * 255 + alpha / 2) / alpha;
            *color = color.map(|channel| divide(channel).min(255) as u8);
        }
    }
}

/// All of a framebuffer's first texture, top row first.
pub(super) fn read_image(gl: &mut Gl, target: &mut FramebufferEntry) -> Result<RgbaImage> {
    let (width, height) = target.size;
    let mut bytes = read_region::<u8>(gl, target, Rect::of_size(target.size), 0)?;
    let mut rows = bytes.chunks_exact_mut(width as usize * 4);
    while let (Some(low), Some(high)) = (rows.next(), rows.next_back()) {
        low.swap_with_slice(high);
    }
    Ok(RgbaImage::from_raw(width, height, bytes).expect("one pixel was read for each"))
}

pub(super) fn read_region<T: Element>(
    gl: &mut Gl,
    target: &mut FramebufferEntry,
    rect: Rect,
    index: usize,
) -> Result<Vec<T>> {
    let read = PixelRead::new::<T>(target, rect, index)?;
    let mut pixels = zeroed_pixels(read.len)?;
    let into = PixelPackData::Slice(Some(bytemuck::cast_slice_mut(&mut pixels)));
    // SAFETY: the slice has the length that the read asks for.
    unsafe { read.issue(gl, target, into) };
    Ok(pixels)
}

pub(super) fn zeroed_pixels<T: Element>(len: usize) -> Result<Vec<T>> {
    let Ok(pixels) = bytemuck::try_zeroed_vec(len) else {
        fail!(Limit, "There is not enough memory to read so many pixels back.");
    };
    Ok(pixels)
}

/// A read that fits its target.
pub(super) struct PixelRead {
    /// How many elements it gives.
    pub len: usize,
    rect: Rect,
    index: usize,
    format: u32,
    ty: u32,
}

impl PixelRead {
    pub fn new<T: Element>(target: &FramebufferEntry, rect: Rect, index: usize) -> Result<Self> {
        let Some(image) = target.colors.get(index) else {
            fail!(
                Target,
                "The target has {} colour textures, so there is no number {index} to read. To see \
                 depth, sample it in a shader.",
                target.colors.len()
            );
        };
        if !rect.fits(target.size) {
            let (width, height) = target.size;
            fail!(Target, "{rect:?} is outside the target, which is {width} × {height}.");
        }
        // The one combination per class that ES and WebGL promise.
        let (scalar, format, ty) = match image.format.class() {
            Class::Normalized => (AttribType::U8, glow::RGBA, glow::UNSIGNED_BYTE),
            Class::Int => (AttribType::I32, glow::RGBA_INTEGER, glow::INT),
            Class::Uint => (AttribType::U32, glow::RGBA_INTEGER, glow::UNSIGNED_INT),
            _ => (AttribType::F32, glow::RGBA, glow::FLOAT),
        };
        let pixel_bytes = 4 * scalar.bytes();
        if T::TYPE != scalar || ![scalar.bytes(), pixel_bytes].contains(&size_of::<T>()) {
            fail!(
                Target,
                "{:?} reads back as four {1} a pixel; use `read_region::<[{1}; 4]>`.",
                image.format,
                scalar.rust_name()
            );
        }
        let len = rect.width as usize * rect.height as usize * (pixel_bytes / size_of::<T>());
        Ok(Self { len, rect, index, format, ty })
    }

    /// # Safety
    /// There must be room for `len` elements in `into`.
    pub unsafe fn issue(&self, gl: &mut Gl, target: &mut FramebufferEntry, into: PixelPackData) {
        target.resolve(gl);
        gl.set_framebuffer(target.resolved);
        select_read_buffer(gl, self.index);
        let [x, y, width, height] = self.rect.to_gl();
        // SAFETY: the context is current, rows are tightly packed, and the caller has made room.
        unsafe { gl.read_pixels(x, y, width, height, self.format, self.ty, into) };
    }
}
