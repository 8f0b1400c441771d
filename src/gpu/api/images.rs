//! Textures from image files and `image` values.

use image::DynamicImage;

use super::context::Context;
use super::texture::Texture;
use crate::asset::{decode_at_most, into_rgba8};
use crate::error::{Result, fail};
use crate::gpu::resource::{TextureFormat, TextureKind, TextureOptions};

impl Texture {
    /// A 2D texture from the bytes of an image file. See [`decode_image`](crate::decode_image) for the formats.
    pub fn decode(gl: &Context, bytes: &[u8], options: TextureOptions) -> Result<Self> {
        let max_side = gl.capabilities().max_texture_size;
        Self::from_image(gl, decode_at_most(bytes, max_side)?, options)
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
        Self::from_pixels(gl, size, color_format(&options), into_rgba8(image)?.as_raw(), options)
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
            pixels.extend_from_slice(&into_rgba8(face)?);
        }
        Self::from_pixels(gl, TextureKind::Cube { size }, color_format(&options), &pixels, options)
    }
}

fn color_format(options: &TextureOptions) -> TextureFormat {
    if options.srgb { TextureFormat::Srgba8 } else { TextureFormat::Rgba8 }
}
