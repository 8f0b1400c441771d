//! Detecting that an image file is truncated, before its pixels are allocated.

use std::ops::Range;

use image::ImageFormat;
use image::error::{DecodingError, ImageError, ImageFormatHint};

use super::format::Format;
use crate::error::{Error, Result};

/// An image this small costs little, and a few bytes may well describe all of it.
const FEW_PIXELS: u64 = 1 << 20;

/// Refuses a file that ends early, or that is too short for its pixels under any compression.
pub(super) fn check(format: Format, bytes: &[u8], (width, height): (u32, u32)) -> Result<()> {
    let is_whole = match format {
        Format::Common(ImageFormat::Jpeg) => jpeg_has_end(bytes),
        Format::Common(ImageFormat::WebP) => {
            // The RIFF header gives the length of what follows its own 8 bytes.
            little_endian(bytes, 4..8) + 8 <= bytes.len() as u64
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
    let field = |range| little_endian(bytes, range);
    let uncompressed = |bits_per_pixel: u64| 8.0 / bits_per_pixel.max(1) as f64;
    match format {
        Format::Common(ImageFormat::Png) => {
            let bit_depth = field(24..25);
            let color_type = field(25..26);
            let channels = match color_type {
                2 => 3, // RGB
                4 => 2, // grey and alpha
                6 => 4, // RGBA
                _ => 1,
            };
            DEFLATE * uncompressed(channels * bit_depth)
        }
        // Each block of 8 × 8 takes at least one bit.
        Format::Common(ImageFormat::Jpeg) => 512.0,
        Format::Common(ImageFormat::Gif) => LZW,
        Format::Common(ImageFormat::Bmp) => {
            // The oldest header has no compression, and keeps the bits per pixel in another place.
            let has_oldest_header = field(14..18) == 12;
            let is_run_length_encoded = matches!(field(30..34), 1 | 2);
            if has_oldest_header {
                uncompressed(field(24..26))
            } else if is_run_length_encoded {
                // A run of 255 pixels takes two bytes.
                128.0
            } else {
                uncompressed(field(28..30))
            }
        }
        Format::Common(ImageFormat::Tga) => {
            let is_run_length_encoded = field(2..3) >= 9;
            let bits_per_pixel = field(16..17);
            let longest_run = if is_run_length_encoded { 128.0 } else { 1.0 };
            longest_run * uncompressed(bits_per_pixel)
        }
        // A run of 127 takes two bytes in each of four channels.
        Format::Common(ImageFormat::Hdr) => 16.0,
        Format::Common(ImageFormat::Tiff) => 8.0 * LZW,
        // WebP and KTX2 have no bound of their own.
        _ => 65_536.0,
    }
}

/// The number in a range of bytes, or 0 if the file ends before it.
fn little_endian(bytes: &[u8], range: Range<usize>) -> u64 {
    let field = bytes.get(range).unwrap_or_default();
    field.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// Whether a JPEG file reaches its end marker. The decoder would paint what is missing grey.
///
/// A marker that comes too early is not detected. The decoder pads such a scan with zeros even in
/// its strict mode, so only decoding the scan a second time here could tell.
fn jpeg_has_end(mut bytes: &[u8]) -> bool {
    const END_OF_IMAGE: u8 = 0xD9;
    while let Some(at) = memchr::memchr(0xFF, bytes) {
        bytes = &bytes[at + 1..];
        match *bytes {
            [END_OF_IMAGE, ..] => return true,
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
