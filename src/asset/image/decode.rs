//! Decoding an image file.

use std::io::Cursor;

use bytemuck::Pod;
use image::metadata::Orientation;
use image::{
    ColorType, DynamicImage, ImageBuffer, ImageDecoder, ImageFormat, ImageReader, Pixel, RgbaImage,
};

use super::complete;
use super::format::{self, DEFAULT_FORMATS, Format};
use super::size::{self, MAX_BYTES, MAX_SIDE};
use crate::error::{Error, Result, fail};

/// Decodes the bytes of an image file. Like a browser, it applies the EXIF orientation.
///
/// Each format is a Cargo feature: `png`, `jpeg`, `tga`, `bmp` and `gif` are on by default, and
/// `hdr`, `tiff`, `webp` and `ktx2` are off. Colour profiles are ignored.
///
/// It fails if the format is not enabled, or if the file is damaged or cut short. An image with a
/// side of more than 32,768 pixels, with more than 2 GiB of pixels, or with a size that the file is
/// too short for is refused before anything is decoded.
pub fn decode_image(bytes: &[u8]) -> Result<DynamicImage> {
    decode_at_most(bytes, MAX_SIDE)
}

/// [`decode_image`] that refuses a side longer than `max_side`.
pub(crate) fn decode_at_most(bytes: &[u8], max_side: u32) -> Result<DynamicImage> {
    decode(bytes, max_side)?.ok_or_else(|| {
        let length = bytes.len();
        let start = bytes[..length.min(16)].escape_ascii();
        Error::Texture(format!(
            "These {length} bytes are not a {DEFAULT_FORMATS} image; they start with \"{start}\"."
        ))
    })
}

/// Decodes a file that a model names. It may be anything at all, so no error quotes it.
pub(in crate::asset) fn decode_named(bytes: &[u8]) -> Result<DynamicImage> {
    decode(bytes, MAX_SIDE)?
        .ok_or_else(|| Error::Texture(format!("it is not a {DEFAULT_FORMATS} image")))
}

/// Returns `false` only if the header shows that the image is opaque, and the file is not
/// truncated.
pub(in crate::asset) fn may_have_alpha(bytes: &[u8]) -> bool {
    let Ok(Format::Common(format)) = format::detect(bytes) else { return true };
    let Ok(decoder) = open(bytes, format) else { return true };
    let is_truncated =
        complete::check(Format::Common(format), bytes, decoder.dimensions()).is_err();
    is_truncated || decoder.color_type().has_alpha()
}

/// The size of a JPEG file that is whole and within the limits.
#[cfg(target_arch = "wasm32")]
pub(super) fn whole_jpeg_size(bytes: &[u8]) -> Option<(u32, u32)> {
    let jpeg = Format::Common(ImageFormat::Jpeg);
    if format::detect(bytes).ok()? != jpeg {
        return None;
    }
    let decoder = open(bytes, ImageFormat::Jpeg).ok()?;
    size::check_limits(decoder.dimensions(), decoder.total_bytes(), MAX_SIDE).ok()?;
    complete::check(jpeg, bytes, decoder.dimensions()).ok()?;
    Some(decoder.dimensions())
}

/// Returns `None` if the bytes are not an image at all.
fn decode(bytes: &[u8], max_side: u32) -> Result<Option<DynamicImage>> {
    match format::detect(bytes)? {
        Format::Common(format) => match open(bytes, format) {
            // TGA is only the assumption for bytes that have no signature.
            Err(_) if format == ImageFormat::Tga => Ok(None),
            decoder => read_upright(decoder?, format, bytes, max_side).map(Some),
        },
        #[cfg(feature = "ktx2")]
        Format::Ktx2 => super::ktx2::decode(bytes, max_side).map(Some),
    }
}

fn open(bytes: &[u8], format: ImageFormat) -> Result<impl ImageDecoder> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(MAX_BYTES);
    reader.limits(limits);
    Ok(reader.into_decoder()?)
}

fn read_upright(
    mut decoder: impl ImageDecoder,
    format: ImageFormat,
    bytes: &[u8],
    max_side: u32,
) -> Result<DynamicImage> {
    let length = decoder.total_bytes();
    size::check_limits(decoder.dimensions(), length, max_side)?;
    complete::check(Format::Common(format), bytes, decoder.dimensions())?;
    let orientation = decoder.orientation()?;
    // Some decoders keep a second copy, or wider coefficients, and rotating makes a copy too.
    let copies = match format {
        ImageFormat::Jpeg | ImageFormat::WebP => 3,
        ImageFormat::Gif | ImageFormat::Tiff | ImageFormat::Tga => 2,
        _ if orientation != Orientation::NoTransforms => 2,
        _ => 1,
    };
    size::check_memory(copies * length)?;

    let mut image = read(decoder)?;
    image.apply_orientation(orientation);
    // The low bits of a TGA file's descriptor count its alpha bits. With none, the fourth byte of
    // a pixel is padding.
    const TGA_DESCRIPTOR: usize = 17;
    if format == ImageFormat::Tga
        && bytes.get(TGA_DESCRIPTOR).is_some_and(|descriptor| descriptor & 0x0F == 0)
        && let Some(image) = image.as_mut_rgba8()
    {
        make_opaque(image);
    }
    Ok(image)
}

pub(in crate::asset) fn make_opaque(image: &mut RgbaImage) {
    for pixel in image.pixels_mut() {
        pixel[3] = u8::MAX;
    }
}

/// `DynamicImage::from_decoder`, except that a lack of memory is an error.
fn read(decoder: impl ImageDecoder) -> Result<DynamicImage> {
    Ok(match decoder.color_type() {
        ColorType::L8 => DynamicImage::ImageLuma8(read_as(decoder)?),
        ColorType::La8 => DynamicImage::ImageLumaA8(read_as(decoder)?),
        ColorType::Rgb8 => DynamicImage::ImageRgb8(read_as(decoder)?),
        ColorType::Rgba8 => DynamicImage::ImageRgba8(read_as(decoder)?),
        ColorType::L16 => DynamicImage::ImageLuma16(read_as(decoder)?),
        ColorType::La16 => DynamicImage::ImageLumaA16(read_as(decoder)?),
        ColorType::Rgb16 => DynamicImage::ImageRgb16(read_as(decoder)?),
        ColorType::Rgba16 => DynamicImage::ImageRgba16(read_as(decoder)?),
        ColorType::Rgb32F => DynamicImage::ImageRgb32F(read_as(decoder)?),
        ColorType::Rgba32F => DynamicImage::ImageRgba32F(read_as(decoder)?),
        other => fail!(Unsupported, "Images with {other:?} pixels are not read."),
    })
}

fn read_as<P: Pixel<Subpixel: Pod>>(
    decoder: impl ImageDecoder,
) -> Result<ImageBuffer<P, Vec<P::Subpixel>>> {
    let (width, height) = decoder.dimensions();
    let mut image = blank(width, height)?;
    decoder.read_image(bytemuck::cast_slice_mut(&mut image))?;
    Ok(image)
}

fn blank<P: Pixel<Subpixel: Pod>>(
    width: u32,
    height: u32,
) -> Result<ImageBuffer<P, Vec<P::Subpixel>>> {
    let pixels = width as usize * height as usize;
    let samples = size::allocate(pixels.saturating_mul(P::CHANNEL_COUNT.into()))?;
    ImageBuffer::from_raw(width, height, samples).ok_or_else(|| Error::other("too few samples"))
}

/// `DynamicImage::into_rgba8`, except that a lack of memory is an error.
pub(crate) fn into_rgba8(image: DynamicImage) -> Result<RgbaImage> {
    match image {
        DynamicImage::ImageRgba8(image) => Ok(image),
        // Most textures are of this kind, and the `image` crate's general conversion is slower.
        DynamicImage::ImageRgb8(rgb) => {
            let mut rgba: RgbaImage = blank(rgb.width(), rgb.height())?;
            let pairs = rgba.as_chunks_mut::<4>().0.iter_mut().zip(rgb.as_chunks::<3>().0);
            for (target, &[red, green, blue]) in pairs {
                *target = [red, green, blue, u8::MAX];
            }
            Ok(rgba)
        }
        other => {
            size::check_memory(4 * u64::from(other.width()) * u64::from(other.height()))?;
            Ok(other.into_rgba8())
        }
    }
}
