//! Textures from image files and `image` values.

use std::path::Path;

use futures_util::future::LocalBoxFuture;
use image::DynamicImage;

use super::context::Context;
use super::texture::Texture;
use crate::asset::{decode_at_most, into_rgba8};
use crate::error::{Error, Result, fail};
use crate::gpu::resource::{TextureFormat, TextureKind, TextureOptions};
use crate::platform::{Assets, background};

impl Texture {
    /// Loads a 2D texture from an image file, with the default options.
    ///
    /// The future borrows nothing, so it can be awaited or spawned. Its errors name the file.
    pub fn load(
        gl: &Context,
        assets: &Assets,
        path: impl AsRef<Path>,
    ) -> LocalBoxFuture<'static, Result<Self>> {
        Self::load_with(gl, assets, path, TextureOptions::default())
    }

    /// Like [`load`](Self::load), with options.
    pub fn load_with(
        gl: &Context,
        assets: &Assets,
        path: impl AsRef<Path>,
        options: TextureOptions,
    ) -> LocalBoxFuture<'static, Result<Self>> {
        let gl = gl.clone();
        let path = path.as_ref().to_owned();
        let bytes = assets.load(&path);
        Box::pin(async move {
            let bytes = bytes.await?;
            let max_side = gl.capabilities().max_texture_size;
            let image = background(move || decode_at_most(&bytes, max_side)).await;
            let texture = image.and_then(|image| Self::from_image(&gl, image, options));
            texture.map_err(|error| Error::Texture(format!("{}: {error}", path.display())))
        })
    }

    /// A 2D texture from the bytes of an image file.
    ///
    /// [`decode_image`](crate::decode_image) lists the formats.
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
