//! Helpers for generating the files that are loaded.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::PathBuf;

/// The path of a file beside the program, which `write` fills unless an earlier run has.
pub fn cached_file(
    name: &str,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> io::Result<PathBuf> {
    let folder = std::env::current_exe()?.with_file_name("bench-inputs");
    let path = folder.join(name);
    if path.exists() {
        return Ok(path);
    }
    // An interrupted run must not leave half a file under the real name.
    let unfinished = path.with_extension("part");
    fs::create_dir_all(folder)?;
    let mut out = BufWriter::new(File::create(&unfinished)?);
    write(&mut out)?;
    // Otherwise the system would still be writing to the disk during the timings.
    out.into_inner()?.sync_all()?;
    fs::rename(unfinished, &path)?;
    Ok(path)
}

/// The cells of a grid of `side` × `side` points, which are numbered row by row.
pub fn grid_quads(side: u32) -> impl Iterator<Item = [u32; 4]> {
    let first_corners = (0..side * (side - 1)).filter(move |index| index % side != side - 1);
    first_corners.map(move |first| [first, first + 1, first + side + 1, first + side])
}

/// Two triangles for each of the [`grid_quads`].
pub fn grid_triangles(side: u32) -> impl Iterator<Item = [u32; 3]> {
    grid_quads(side).flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]])
}
