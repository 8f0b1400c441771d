//! An image of a model: where it comes from, and how to get its pixels.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use futures_util::future::LocalBoxFuture;
use image::{DynamicImage, RgbaImage};

use super::decode::{decode_named, into_rgba8};
use crate::asset::warning::{Warning, cause};
use crate::error::{Error, Result};
use crate::platform::{Assets, background};

/// An image that a model's materials use. Clones share their bytes or pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    /// The name that errors and warnings use for it.
    pub name: String,
    /// Where its pixels come from.
    pub source: ImageSource,
}

/// Where the pixels of an [`Image`] come from.
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub enum ImageSource {
    /// The path of an image file, relative to the working directory or the page's folder.
    Path(PathBuf),
    /// The contents of an image file.
    Bytes(Arc<[u8]>),
    /// Pixels, with the top row first and colours not multiplied by alpha.
    Pixels(Arc<RgbaImage>),
}

impl Image {
    /// Decodes the pixels, with the top row first, while frames go on. An image with a side of more
    /// than `max_side` pixels is scaled down. The future borrows nothing.
    ///
    /// It fails if the file cannot be read, or as [`decode_image`](crate::decode_image) does.
    pub fn decode(&self, max_side: u32) -> LocalBoxFuture<'static, Result<Arc<RgbaImage>>> {
        match self.source.clone() {
            ImageSource::Path(path) => Box::pin(async move {
                decode_file(Assets::default().load(path).await?.into(), max_side).await
            }),
            ImageSource::Bytes(bytes) => Box::pin(decode_file(bytes, max_side)),
            ImageSource::Pixels(pixels) if pixels.width().max(pixels.height()) <= max_side => {
                Box::pin(std::future::ready(Ok(pixels)))
            }
            ImageSource::Pixels(pixels) => Box::pin(background(move || {
                shrink_to_fit(Arc::unwrap_or_clone(pixels).into(), max_side)
            })),
        }
    }

    /// The warning that this image is left out because of `error`.
    pub(crate) fn left_out(&self, error: &Error) -> Warning {
        let cause = cause(error);
        Warning::new(&self.name, format!("the texture cannot be loaded ({cause}); it is left out"))
    }
}

#[cfg(not(target_arch = "wasm32"))]
fn decode_file(bytes: Arc<[u8]>, max_side: u32) -> impl Future<Output = Result<Arc<RgbaImage>>> {
    background(move || shrink_to_fit(decode_named(&bytes)?, max_side))
}

#[cfg(target_arch = "wasm32")]
async fn decode_file(bytes: Arc<[u8]>, max_side: u32) -> Result<Arc<RgbaImage>> {
    match super::browser::decode(&bytes, max_side).await {
        Some(image) => Ok(Arc::new(image)),
        None => background(move || shrink_to_fit(decode_named(&bytes)?, max_side)).await,
    }
}

fn shrink_to_fit(mut image: DynamicImage, max_side: u32) -> Result<Arc<RgbaImage>> {
    if image.width().max(image.height()) > max_side {
        image = image.thumbnail(max_side, max_side);
    }
    into_rgba8(image).map(Arc::new)
}

impl From<RgbaImage> for Image {
    fn from(pixels: RgbaImage) -> Self {
        Self { name: "image".into(), source: ImageSource::Pixels(Arc::new(pixels)) }
    }
}

impl fmt::Debug for ImageSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => write!(f, "Path({path:?})"),
            Self::Bytes(bytes) => write!(f, "Bytes({} bytes)", bytes.len()),
            Self::Pixels(pixels) => write!(f, "Pixels({} × {})", pixels.width(), pixels.height()),
        }
    }
}
