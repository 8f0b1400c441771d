//! Detecting an image's format from its first bytes, and explaining those that are not read.

use image::ImageFormat;

use crate::error::{Error, Result, fail};

/// The formats of the default features.
pub(super) const DEFAULT_FORMATS: &str = "PNG, JPEG, TGA, BMP or GIF";

/// A format that this build decodes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    /// One of the `image` crate's.
    Common(ImageFormat),
    #[cfg(feature = "ktx2")]
    Ktx2,
}

const KTX2_SIGNATURE: &[u8] = b"\xABKTX 20\xBB\r\n\x1A\n";

/// The format of `bytes`. TGA alone has no signature, so a file with none is treated as TGA.
pub(super) fn detect(bytes: &[u8]) -> Result<Format> {
    use ImageFormat::*;
    if bytes.starts_with(KTX2_SIGNATURE) {
        #[cfg(feature = "ktx2")]
        return Ok(Format::Ktx2);
        #[cfg(not(feature = "ktx2"))]
        return Err(needs_feature("KTX2", "ktx2"));
    }
    if bytes.starts_with(b"version https://git-lfs") {
        fail!(Texture, "This is a Git LFS pointer, not the image itself; run `git lfs pull`.");
    }
    let name = match image::guess_format(bytes) {
        Ok(Bmp) => return if_enabled(Bmp, "BMP", "bmp"),
        Ok(Gif) => return if_enabled(Gif, "GIF", "gif"),
        Ok(Hdr) => return if_enabled(Hdr, "Radiance HDR", "hdr"),
        Ok(Jpeg) => return if_enabled(Jpeg, "JPEG", "jpeg"),
        Ok(Png) => return if_enabled(Png, "PNG", "png"),
        Ok(Tiff) => return if_enabled(Tiff, "TIFF", "tiff"),
        Ok(WebP) => return if_enabled(WebP, "WebP", "webp"),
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
        _ if Tga.reading_enabled() => return Ok(Format::Common(Tga)),
        _ => fail!(
            Unsupported,
            "This has the signature of no image format. If it is a TGA image, turn on mini3d's \
             Cargo feature `tga`."
        ),
    };
    fail!(Unsupported, "{name} images are not read; convert this one to {DEFAULT_FORMATS}.")
}

/// One of the `image` crate's formats, unless its decoder is left out of this build.
fn if_enabled(format: ImageFormat, name: &str, feature: &str) -> Result<Format> {
    if format.reading_enabled() {
        Ok(Format::Common(format))
    } else {
        Err(needs_feature(name, feature))
    }
}

fn needs_feature(name: &str, feature: &str) -> Error {
    Error::Unsupported(format!(
        "This is a {name} image; turn on mini3d's Cargo feature `{feature}` to read it."
    ))
}
