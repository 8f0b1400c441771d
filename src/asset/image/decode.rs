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

/// Decodes an image file, turned upright by its EXIF tag as a browser does.
///
/// Each format is a Cargo feature: `png`, `jpeg`, `tga`, `bmp` and `gif` are on by default, and
/// `hdr`, `tiff`, `webp` and `ktx2` are off. Colour profiles are ignored.
///
/// A file that is cut short is an error. A side past 32,768 pixels, more than 2 GiB in all, or a
/// size that the file is too short for is refused before anything is decoded.
pub fn decode_image(bytes: &[u8]) -> Result<DynamicImage> {
    decode_at_most(bytes, MAX_SIDE)
}

/// [`decode_image`] that refuses a side longer than `max_side`.
pub(crate) fn decode_at_most(bytes: &[u8], max_side: u32) -> Result<DynamicImage> {
    decode(bytes, max_side)?.ok_or_else(|| {
        let (length, start) = (bytes.len(), bytes[..bytes.len().min(16)].escape_ascii());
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

/// Whether the file has to be decoded to know that it is opaque.
pub(in crate::asset) fn may_have_alpha(bytes: &[u8]) -> bool {
    match format::detect(bytes) {
        Ok(whole @ Format::Common(format)) => open(bytes, format).map_or(true, |decoder| {
            let is_broken = complete::check(whole, bytes, decoder.dimensions()).is_err();
            is_broken || decoder.color_type().has_alpha()
        }),
        _ => true,
    }
}

/// The size of a JPEG file that is whole and within the limits.
#[cfg(target_arch = "wasm32")]
pub(super) fn whole_jpeg_size(bytes: &[u8]) -> Option<(u32, u32)> {
    let jpeg = format::detect(bytes).ok().filter(|&it| it == Format::Common(ImageFormat::Jpeg))?;
    let decoder = open(bytes, ImageFormat::Jpeg).ok()?;
    size::check_limits(decoder.dimensions(), decoder.total_bytes(), MAX_SIDE).ok()?;
    complete::check(jpeg, bytes, decoder.dimensions()).ok()?;
    Some(decoder.dimensions())
}

/// Gives `None` for what is no image at all.
fn decode(bytes: &[u8], max_side: u32) -> Result<Option<DynamicImage>> {
    match format::detect(bytes)? {
        Format::Common(format) => match open(bytes, format) {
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
    if format == ImageFormat::Tga
        && bytes.get(17).is_some_and(|descriptor| descriptor & 0x0F == 0)
        && let Some(image) = image.as_mut_rgba8()
    {
        image.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
    }
    Ok(image)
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
        // Most textures are of this kind, and the library's general conversion is slower.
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
