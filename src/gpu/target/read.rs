//! Reading pixels back.

use glow::{HasContext, PixelPackData};
use image::RgbaImage;

use super::entry::select_read_buffer;
use crate::error::{Result, fail};
use crate::geometry::{AttribType, Element};
use crate::gpu::device::Device;
use crate::gpu::handle::TargetId;
use crate::gpu::texture::Class;
use crate::gpu::{Context, Rect};

impl Context {
    /// The picture in the current target, top row first.
    #[doc(alias = "readPixels", alias = "toDataURL")]
    pub fn read_pixels(&self) -> Result<RgbaImage> {
        let mut device = self.enter()?;
        let id = device.current_target();
        device.clear_if_expired(id);
        device.read_picture(id)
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
        let mut device = self.enter()?;
        let id = device.current_target();
        device.clear_if_expired(id);
        device.read(id, rect, attachment)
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

impl Device {
    pub(super) fn read_picture(&mut self, id: TargetId) -> Result<RgbaImage> {
        let size @ (width, height) = self.targets[id].size;
        let mut bytes = self.read::<u8>(id, Rect::of_size(size), 0)?;
        let mut rows = bytes.chunks_exact_mut(width as usize * 4);
        while let (Some(low), Some(high)) = (rows.next(), rows.next_back()) {
            low.swap_with_slice(high);
        }
        Ok(RgbaImage::from_raw(width, height, bytes).expect("one pixel was read for each"))
    }

    pub(super) fn read<T: Element>(
        &mut self,
        id: TargetId,
        rect: Rect,
        index: usize,
    ) -> Result<Vec<T>> {
        let target = &self.targets[id];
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
        let count = rect.width as usize * rect.height as usize * (pixel_bytes / size_of::<T>());
        let Ok(mut pixels) = bytemuck::try_zeroed_vec(count) else {
            fail!(Limit, "There is not enough memory to read {rect:?} back.");
        };

        self.resolve(id);
        self.gl.set_framebuffer(self.targets[id].resolved);
        select_read_buffer(&self.gl, index);
        let [x, y, width, height] = rect.to_gl();
        let into = PixelPackData::Slice(Some(bytemuck::cast_slice_mut(&mut pixels)));
        // SAFETY: the context is current, rows are tightly packed, and the slice fits them all.
        unsafe { self.gl.read_pixels(x, y, width, height, format, ty, into) };
        Ok(pixels)
    }

    /// Returns once all work so far is done.
    pub fn wait(&mut self) -> Result<()> {
        // SAFETY: the context is current.
        unsafe { self.gl.finish() };
        // A browser's `finish` returns at once, but a read cannot.
        if cfg!(target_arch = "wasm32") {
            self.read::<u8>(self.screen.id(), Rect::new(0, 0, 1, 1), 0)?;
        }
        Ok(())
    }
}
