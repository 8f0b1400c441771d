//! Tiles of web maps, whose three channels hold one height in metres.

use std::f64::consts::TAU;
use std::path::Path;

use glam::Vec2;
use image::DynamicImage;

use super::earth::{RADIUS, mercator_scale};
use super::grid::{Grid, extremes};
use super::options::HeightEncoding;

/// The encoding that a path names.
pub(super) fn named_in(path: &Path) -> Option<HeightEncoding> {
    let words = path.to_string_lossy().to_lowercase().replace(['-', '_', ' '], "");
    let names = [
        ("terrarium", HeightEncoding::Terrarium),
        ("mapbox", HeightEncoding::Mapbox),
        ("terrainrgb", HeightEncoding::Mapbox),
    ];
    // The last word wins, so a file's own name overrides its folder's.
    let found =
        names.into_iter().filter_map(|(word, encoding)| Some((words.rfind(word)?, encoding)));
    let (_, encoding) = found.max_by_key(|&(position, _)| position)?;
    Some(encoding)
}

pub(super) fn read(image: &DynamicImage, encoding: HeightEncoding, path: &Path) -> Grid {
    let pixels = image.to_rgb8();
    let heights = pixels.pixels().map(|pixel| {
        let number = i32::from_be_bytes([0, pixel[0], pixel[1], pixel[2]]);
        match encoding {
            HeightEncoding::Terrarium => (number - 32_768 * 256) as f32 / 256.0,
            _ => (number - 100_000) as f32 / 10.0,
        }
    });
    let mut grid = Grid::new(pixels.dimensions(), heights.collect());
    grid.declares_voids = true;

    // Terrarium marks a void with black.
    let (lowest, highest) = extremes(&grid.samples, |height| height != -32_768.0);
    let is_beyond_earth = lowest < -12_000.0 || highest > 9000.0;
    if is_beyond_earth {
        grid.warnings.push(format!(
            "Read as {encoding:?}, the heights run from {lowest} to {highest} metres. The tile may \
             have another encoding, or have been scaled or saved with loss."
        ));
    } else if let Some((zoom, row)) = zoom_and_row(path).filter(|_| grid.size.0 == grid.size.1) {
        let cell = tile_width(zoom, row) / f64::from(grid.size.0);
        grid.cell_size = Some(Vec2::splat(cell as f32));
        grid.warnings.push(format!(
            "The path was read as zoom {zoom} and row {row} of a web map, which makes a cell \
             {cell:.2} metres wide. `HeightMap::with_cell_size` overrides that."
        ));
    }
    grid
}

/// The true width in metres of a Web Mercator tile, across its middle.
fn tile_width(zoom: u32, row: u32) -> f64 {
    let equator = TAU * RADIUS;
    let projected_width = equator / f64::from(zoom).exp2();
    let northing = equator / 2.0 - (f64::from(row) + 0.5) * projected_width;
    projected_width * mercator_scale(northing)
}

/// Parses a path that ends like `12/2138/1420.png` or `12-2138-1420@2x.png`.
fn zoom_and_row(path: &Path) -> Option<(u32, u32)> {
    let path = path.with_extension("").to_string_lossy().replace("@2x", "");
    let mut numbers = path.rsplit(['/', '\\', '-', '_']).map(|part| part.parse::<u32>().ok());
    let row = numbers.next()??;
    let column = numbers.next()??;
    let zoom = numbers.next()??;
    (zoom <= 24 && row.max(column) < 1 << zoom).then_some((zoom, row))
}
