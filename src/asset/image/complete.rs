//! Finding out that an image file is cut short, before its pixels are allocated.

use image::ImageFormat;
use image::error::{DecodingError, ImageError, ImageFormatHint};

use super::format::Format;
use crate::error::{Error, Result};

/// An image this small costs little, and a few bytes may well describe all of it.
const FEW_PIXELS: u64 = 1 << 20;

/// Refuses a file that ends early, or that no compression could have made of so many pixels.
pub(super) fn check(format: Format, bytes: &[u8], (width, height): (u32, u32)) -> Result<()> {
    let is_whole = match format {
        Format::Common(ImageFormat::Jpeg) => jpeg_has_end(bytes),
        Format::Common(ImageFormat::WebP) => {
            little_endian(bytes, 4, 4).saturating_add(8) <= bytes.len() as u64
        }
        // Their decoders notice by themselves.
        _ => true,
    };
    if !is_whole {
        return Err(cut_short(format, "the file is cut short".into()));
    }
    let pixels = u64::from(width) * u64::from(height);
    let length = bytes.len();
    if pixels > FEW_PIXELS && pixels as f64 > most_pixels_per_byte(format, bytes) * length as f64 {
        let cause = format!("it claims to be {width} × {height}, but has only {length} bytes");
        return Err(cut_short(format, cause));
    }
    Ok(())
}

fn cut_short(format: Format, cause: String) -> Error {
    let hint = match format {
        Format::Common(format) => ImageFormatHint::Exact(format),
        #[cfg(feature = "ktx2")]
        Format::Ktx2 => ImageFormatHint::Name("KTX2".into()),
    };
    ImageError::Decoding(DecodingError::new(hint, cause)).into()
}

/// What the format's compression achieves at best, on an image of one colour.
fn most_pixels_per_byte(format: Format, bytes: &[u8]) -> f64 {
    // Deflate repeats 258 bytes for 2 bits, and LZW 4,096 for 12 bits.
    const DEFLATE: f64 = 1032.0;
    const LZW: f64 = 2731.0;
    let field = |at, length| little_endian(bytes, at, length);
    let uncompressed = |bits_per_pixel: u64| 8.0 / bits_per_pixel.max(1) as f64;
    match format {
        Format::Common(ImageFormat::Png) => {
            let channels = match field(25, 1) {
                2 => 3,
                4 => 2,
                6 => 4,
                _ => 1,
            };
            DEFLATE * uncompressed(channels * field(24, 1))
        }
        // Each block of 8 × 8 takes at least one bit.
        Format::Common(ImageFormat::Jpeg) => 512.0,
        Format::Common(ImageFormat::Gif) => LZW,
        Format::Common(ImageFormat::Bmp) => match (field(14, 4), field(30, 4)) {
            // The oldest header is 12 bytes long, and knows no compression.
            (12, _) => uncompressed(field(24, 2)),
            // A run of 255 pixels takes two bytes.
            (_, 1 | 2) => 128.0,
            _ => uncompressed(field(28, 2)),
        },
        Format::Common(ImageFormat::Tga) => {
            let longest_run = if field(2, 1) >= 9 { 128.0 } else { 1.0 };
            longest_run * uncompressed(field(16, 1))
        }
        // A run of 127 takes two bytes in each of four channels.
        Format::Common(ImageFormat::Hdr) => 16.0,
        Format::Common(ImageFormat::Tiff) => 8.0 * LZW,
        // WebP and KTX2 have no bound of their own.
        _ => 65_536.0,
    }
}

/// The number in `length` bytes at `at`, or 0 past the end.
fn little_endian(bytes: &[u8], at: usize, length: usize) -> u64 {
    let field = bytes.get(at..at + length).unwrap_or_default();
    field.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// Whether a JPEG file reaches its end marker. The decoder paints what is missing grey.
fn jpeg_has_end(mut bytes: &[u8]) -> bool {
    while let Some(at) = memchr::memchr(0xFF, bytes) {
        bytes = &bytes[at + 1..];
        match *bytes {
            [0xD9, ..] => return true,
            // An escaped 0xFF, padding, or a marker with no segment.
            [0x00 | 0x01 | 0xD0..=0xD8 | 0xFF, ..] => {}
            // A segment is skipped whole, because a thumbnail in it has an end marker of its own.
            [_, high, low, ..] => {
                let length = usize::from(u16::from_be_bytes([high, low]));
                bytes = bytes.get(1 + length..).unwrap_or_default();
            }
            _ => break,
        }
    }
    false
}
