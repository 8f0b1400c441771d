//! Basis Universal textures in KTX2 files, as plain pixels.

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::{DynamicImage, RgbaImage};

use super::format::Format;
use super::{complete, size};
use crate::error::{Error, Result};

/// Decodes the largest mipmap level.
pub(super) fn decode(bytes: &[u8], max_side: u32) -> Result<DynamicImage> {
    let transcoder = Transcoder::new(bytes).map_err(refused)?;
    let (width, height) = transcoder.base_dimensions();
    let length = (u64::from(width) * u64::from(height)).saturating_mul(4);
    size::check_limits((width, height), length, max_side)?;
    complete::check(Format::Ktx2, bytes, (width, height))?;
    size::check_memory(2 * length)?;
    let pixels = transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE);
    let image = RgbaImage::from_raw(width, height, pixels.map_err(refused)?);
    Ok(image.ok_or_else(|| refused(basisu::Error::InvalidData))?.into())
}

fn refused(error: basisu::Error) -> Error {
    Error::Texture(format!(
        "This KTX2 image is damaged, or is not Basis Universal with 8 bits a channel ({error:?})."
    ))
}
