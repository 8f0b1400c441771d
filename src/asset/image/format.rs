//! Telling an image's format from its first bytes, and saying what would serve for the others.

use image::ImageFormat;

use crate::error::{Error, Result, fail};

/// The formats that need no feature.
pub(super) const ALWAYS_READ: &str = "PNG, JPEG, TGA, BMP or GIF";

/// A format that this build decodes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    /// One of the `image` crate's.
    Common(ImageFormat),
    #[cfg(feature = "ktx2")]
    Ktx2,
}

const KTX2: &[u8] = b"\xABKTX 20\xBB\r\n\x1A\n";

/// The format of `bytes`. TGA alone has no signature, so whatever has none is taken for TGA.
pub(super) fn detect(bytes: &[u8]) -> Result<Format> {
    use ImageFormat::*;
    if bytes.starts_with(KTX2) {
        #[cfg(feature = "ktx2")]
        return Ok(Format::Ktx2);
        #[cfg(not(feature = "ktx2"))]
        return Err(needs_feature("KTX2", "ktx2"));
    }
    if bytes.starts_with(b"version https://git-lfs") {
        fail!(Texture, "This is a Git LFS pointer, not the image itself; run `git lfs pull`.");
    }
    let name = match image::guess_format(bytes) {
        Ok(Hdr) if !cfg!(feature = "hdr") => return Err(needs_feature("Radiance HDR", "hdr")),
        Ok(Tiff) if !cfg!(feature = "tiff") => return Err(needs_feature("TIFF", "tiff")),
        Ok(WebP) if !cfg!(feature = "webp") => return Err(needs_feature("WebP", "webp")),
        Ok(format @ (Png | Jpeg | Bmp | Gif | Hdr | Tiff | WebP)) => {
            return Ok(Format::Common(format));
        }
        Ok(OpenExr) => fail!(
            Unsupported,
            "OpenEXR images are not read; convert this one to Radiance HDR (.hdr), and turn on \
             mini3d's Cargo feature `hdr`."
        ),
        Ok(Avif) => "AVIF",
        Ok(Dds) => "DDS",
        _ if bytes.starts_with(b"8BPS") => "Photoshop",
        _ if bytes.starts_with(b"\xABKTX 11") => "KTX 1",
        _ if bytes.get(4..8) == Some(b"ftyp") => "HEIF",
        _ => return Ok(Format::Common(Tga)),
    };
    fail!(Unsupported, "{name} images are not read; convert this one to {ALWAYS_READ}.")
}

fn needs_feature(format: &str, feature: &str) -> Error {
    Error::Unsupported(format!(
        "This is a {format} image; turn on mini3d's Cargo feature `{feature}`, or convert it to \
         {ALWAYS_READ}."
    ))
}
