//! Textures from image files and `image` values.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::{Texture, TextureFormat, TextureKind, TextureOptions};
use crate::error::{Result, fail};
use crate::gpu::Context;
use crate::gpu::gl::MAX_BYTES;

/// The longest side of an image: that of the largest texture on today's GPUs.
const MAX_SIDE: u32 = 32_768;

/// Decodes a PNG, JPEG, TGA, BMP or GIF file, turned upright by its EXIF tag as a browser does.
///
/// A side past 32,768 pixels, or more than 2 GiB in all, is refused before anything is decoded.
pub fn decode_image(bytes: &[u8]) -> Result<DynamicImage> {
    decode(bytes, MAX_SIDE)
}

fn decode(bytes: &[u8], max_side: u32) -> Result<DynamicImage> {
    let format = image::guess_format(bytes).ok();
    // TGA alone has no signature.
    let mut reader =
        ImageReader::with_format(Cursor::new(bytes), format.unwrap_or(ImageFormat::Tga));
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(MAX_BYTES as u64);
    reader.limits(limits);
    let mut decoder = match reader.into_decoder() {
        Err(_) if format.is_none() => fail!(
            Texture,
            "These {} bytes are not a PNG, JPEG, TGA, BMP or GIF image; they start with \"{}\".",
            bytes.len(),
            bytes[..bytes.len().min(16)].escape_ascii()
        ),
        decoder => decoder?,
    };
    let (width, height) = decoder.dimensions();
    if width.max(height) > max_side || decoder.total_bytes() > MAX_BYTES as u64 {
        fail!(
            Limit,
            "The image is {width} × {height}, and the limit is {max_side} a side and 2 GiB; \
             scale it down."
        );
    }
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image)
}

impl Texture {
    /// A 2D texture from the bytes of an image file. See [`decode_image`] for the formats.
    pub fn decode(gl: &Context, bytes: &[u8], options: TextureOptions) -> Result<Self> {
        let max_side = gl.capabilities().max_texture_size.min(MAX_SIDE);
        Self::from_image(gl, decode(bytes, max_side)?, options)
    }

    /// A 2D texture from an image: RGBA with 8 bits a channel, or 32-bit floats if it has those.
    pub fn from_image(
        gl: &Context,
        image: impl Into<DynamicImage>,
        options: TextureOptions,
    ) -> Result<Self> {
        let image = image.into();
        let size = (image.width(), image.height());
        if let DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_) = image {
            let pixels = image.into_rgba32f();
            return Self::from_pixels(gl, size, TextureFormat::Rgba32F, pixels.as_raw(), options);
        }
        Self::from_pixels(gl, size, color_format(&options), image.into_rgba8().as_raw(), options)
    }

    /// A cube map from six square images of one size, in the order +X, −X, +Y, −Y, +Z, −Z.
    pub fn cube(
        gl: &Context,
        faces: impl IntoIterator<Item = impl Into<DynamicImage>>,
        options: TextureOptions,
    ) -> Result<Self> {
        let faces: Vec<DynamicImage> = faces.into_iter().take(7).map(Into::into).collect();
        if faces.len() != 6 {
            let count = if faces.len() < 6 { "fewer" } else { "more" };
            fail!(Texture, "A cube map takes six images, and {count} were given.");
        }
        let size = faces[0].width();
        let mut pixels = Vec::new();
        for (name, face) in ["+X", "-X", "+Y", "-Y", "+Z", "-Z"].into_iter().zip(faces) {
            let (width, height) = (face.width(), face.height());
            if (width, height) != (size, size) {
                fail!(
                    Texture,
                    "Cube face {name} is {width} × {height}, but all six must be {size} × {size}."
                );
            }
            pixels.extend_from_slice(&face.into_rgba8());
        }
        Self::from_pixels(gl, TextureKind::Cube { size }, color_format(&options), &pixels, options)
    }
}

fn color_format(options: &TextureOptions) -> TextureFormat {
    if options.srgb { TextureFormat::Srgba8 } else { TextureFormat::Rgba8 }
}
