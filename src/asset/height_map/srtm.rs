//! SRTM `.hgt` files: one degree of the Earth, as big-endian `i16` metres with no header.

use std::path::Path;

use glam::DVec2;

use super::earth::metres_per_degree;
use super::grid::{Grid, check_size};
use super::options::NoData;
use crate::error::{Result, fail};

/// The published sizes. Far from the equator, some surveys have half as many columns.
const SIZES: [(u32, u32); 3] = [(1201, 1201), (3601, 3601), (1801, 3601)];
const VOID: f32 = -32768.0;

/// The format has no signature, so only the name or the length can tell.
pub(super) fn recognises(bytes: &[u8], path: &Path) -> bool {
    let is_named = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("hgt"));
    is_named || (published_size(bytes).is_some() && image::guess_format(bytes).is_err())
}

pub(super) fn read(bytes: &[u8], path: &Path, no_data: NoData) -> Result<Grid> {
    let side = (bytes.len() / 2).isqrt() as u32;
    let size @ (columns, rows) = published_size(bytes).unwrap_or((side, side));
    if bytes.len() != 2 * columns as usize * rows as usize {
        fail!(
            Terrain,
            "An .hgt file is a square of 2-byte samples, usually 1201 or 3601 a side, and this one \
             has {} bytes. It may be cut short, or still compressed.",
            bytes.len()
        );
    }
    check_size(size)?;
    let samples = bytes.as_chunks().0.iter().map(|&pair| f32::from(i16::from_be_bytes(pair)));
    let mut grid = Grid { declares_voids: true, ..Grid::new(size, samples.collect()) };
    if no_data != NoData::None {
        grid.mark(VOID);
    }

    let latitude = southern_edge(path).map(|south| south + 0.5);
    if latitude.is_none() {
        let warning = "An SRTM tile's name, such as N48E009.hgt, gives its latitude. Without it, \
                       the tile is as wide as one at the equator.";
        grid.warnings.push(warning.into());
    }
    let latitude = latitude.unwrap_or(0.0);
    let cells = DVec2::new((columns - 1).into(), (rows - 1).into());
    grid.cell_size = Some((metres_per_degree(latitude) / cells).as_vec2());
    Ok(grid)
}

fn published_size(bytes: &[u8]) -> Option<(u32, u32)> {
    SIZES.into_iter().find(|&(columns, rows)| bytes.len() == (2 * columns * rows) as usize)
}

/// The latitude in a name that holds something like `S34E018`.
fn southern_edge(path: &Path) -> Option<f64> {
    let name = path.file_name()?.as_encoded_bytes().to_ascii_uppercase();
    name.windows(5).find_map(|letters| match *letters {
        [
            hemisphere @ (b'N' | b'S'),
            tens @ b'0'..=b'8',
            ones @ b'0'..=b'9',
            b'E' | b'W',
            b'0' | b'1',
        ] => {
            let degrees = f64::from((tens - b'0') * 10 + (ones - b'0'));
            Some(if hemisphere == b'N' { degrees } else { -degrees })
        }
        _ => None,
    })
}
