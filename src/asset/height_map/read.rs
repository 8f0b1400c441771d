//! Loading a height map, and detecting its format.

use std::io::Cursor;
use std::path::Path;

use futures_util::future::LocalBoxFuture;
use image::{DynamicImage, ImageReader};

use super::grid::{Grid, check_size};
use super::map::HeightMap;
use super::options::{HeightEncoding, HeightMapOptions, NoData};
use super::pixels::{grey_levels, mark_transparent};
use super::{markers, rgb_tile, srtm};
use crate::decode_image;
use crate::error::{Error, Result, fail};
use crate::platform::{Assets, background};

impl HeightMap {
    /// Loads a file while frames go on. The future borrows nothing.
    ///
    /// It fails if the file cannot be read, or as [`decode`](Self::decode) does.
    pub fn load(assets: &Assets, path: impl AsRef<Path>) -> LocalBoxFuture<'static, Result<Self>> {
        Self::load_with(assets, path, HeightMapOptions::default())
    }

    /// Like [`load`](Self::load), with options.
    pub fn load_with(
        assets: &Assets,
        path: impl AsRef<Path>,
        options: HeightMapOptions,
    ) -> LocalBoxFuture<'static, Result<Self>> {
        let path = path.as_ref().to_owned();
        let [download, progress] = options.progress.split(0.7);
        let bytes = assets.load_watched(&path, move |share| download.set(share));
        Box::pin(async move {
            let bytes = bytes.await?;
            let options = HeightMapOptions { progress, ..options };
            background(move || Self::decode_with(&bytes, path, options)).await
        })
    }

    /// Reads a map from the bytes of an image, an SRTM tile or, with the Cargo feature `tiff`, a
    /// GeoTIFF file.
    ///
    /// It fails if the file is damaged, if an image is in colour, if every sample is a void, or if
    /// a side is not from 2 to [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        Self::decode_with(bytes, "", HeightMapOptions::default())
    }

    /// Like [`decode`](Self::decode), with options. The file's `path` is not opened, but it can
    /// tell where a tile lies and how it is encoded.
    pub fn decode_with(
        bytes: &[u8],
        path: impl AsRef<Path>,
        options: HeightMapOptions,
    ) -> Result<Self> {
        let path = path.as_ref();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let map = read_file(bytes, path, &options)
            .and_then(|grid| Self::from_grid(grid, &name, options.no_data))
            .map_err(|error| in_file(error, &name))?;
        options.progress.set(1.0);
        Ok(map)
    }

    /// Makes a map from the grey levels of an image, at its full bit depth. Voids are found as
    /// [`NoData::Auto`] describes, and filled. It fails as [`decode`](Self::decode) does.
    pub fn from_image(image: &DynamicImage) -> Result<Self> {
        Self::from_image_with(image, NoData::Auto)
    }

    /// Like [`from_image`](Self::from_image), with a choice of which samples are voids.
    pub fn from_image_with(image: &DynamicImage, no_data: NoData) -> Result<Self> {
        let options = HeightMapOptions { no_data, ..Default::default() };
        Self::from_grid(read_image(image, Path::new(""), &options)?, "", no_data)
    }
}

/// Puts the file's name before an error's message, if there is a name.
fn in_file(error: Error, name: &str) -> Error {
    match error {
        _ if name.is_empty() => error,
        Error::Limit(_) => Error::Limit(format!("{name}: {error}")),
        Error::Unsupported(_) => Error::Unsupported(format!("{name}: {error}")),
        _ => Error::Terrain(format!("{name}: {error}")),
    }
}

fn read_file(bytes: &[u8], path: &Path, options: &HeightMapOptions) -> Result<Grid> {
    match bytes {
        [b'P', b'K', 3, 4, ..] | [0x1f, 0x8b, 8, ..] => {
            fail!(Terrain, "The file is a ZIP or gzip archive; unpack it first.")
        }
        // A TIFF file gives its byte order, and then 42, or 43 for BigTIFF.
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => {
            #[cfg(not(feature = "tiff"))]
            fail!(Unsupported, "To read a TIFF file, turn on mini3d's `tiff` feature.");
            #[cfg(feature = "tiff")]
            if let Some(grid) = super::geotiff::read(bytes, options.no_data)? {
                return Ok(grid);
            }
        }
        _ if srtm::recognises(bytes, path) => return srtm::read(bytes, path, options.no_data),
        _ => {}
    }
    // The header is enough to refuse a size. If it is unreadable, decoding will say why.
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    if let Ok(size) = reader.into_dimensions() {
        check_size(size)?;
    }
    read_image(&decode_image(bytes)?, path, options)
}

fn read_image(image: &DynamicImage, path: &Path, options: &HeightMapOptions) -> Result<Grid> {
    check_size((image.width(), image.height()))?;
    let mut grid = match options.encoding {
        tile @ (HeightEncoding::Terrarium | HeightEncoding::Mapbox) => {
            rgb_tile::read(image, tile, path)
        }
        HeightEncoding::Grey | HeightEncoding::Signed => read_grey(image, options)?,
        // A grey image is never a tile, whatever its folder is called.
        HeightEncoding::Auto => match (read_grey(image, options), rgb_tile::named_in(path)) {
            (Err(_), Some(tile)) if image.color().has_color() => rgb_tile::read(image, tile, path),
            (grid, _) => grid?,
        },
    };
    if options.no_data != NoData::None {
        mark_transparent(image, &mut grid.samples)?;
    }
    Ok(grid)
}

fn read_grey(image: &DynamicImage, options: &HeightMapOptions) -> Result<Grid> {
    let mut grid = Grid::new((image.width(), image.height()), grey_levels(image)?);
    let bytes_per_level = image.color().bytes_per_pixel() / image.color().channel_count();
    grid.eight_bits = bytes_per_level == 1;
    if bytes_per_level == 4 {
        grid.check_finite(options.no_data)?;
    }
    let seems_signed = options.encoding == HeightEncoding::Auto
        && bytes_per_level == 2
        && markers::looks_signed(&grid);
    if seems_signed {
        grid.warnings.push(
            "The ground runs smoothly from 0 to 65535, so levels from 32768 up were read as \
             negative. `HeightEncoding::Grey` keeps them."
                .into(),
        );
    }
    if seems_signed || options.encoding == HeightEncoding::Signed {
        // The user may name a void by its level or by its height.
        if let NoData::Value(level) = options.no_data {
            grid.mark(level);
        }
        for level in grid.samples.iter_mut().filter(|level| **level >= 32_768.0) {
            *level -= 65_536.0;
        }
    }
    Ok(grid)
}
