//! The time and memory that it takes to get from a decoded image to the first frame.

use bench_common::memory;
use mini3d::prelude::*;
use web_time::Instant;

use crate::landscape;

pub struct Load {
    pub terrain: Terrain,
    pub seconds: f64,
    /// How far the process grew at its peak, on Linux. That includes the image, and with a
    /// software rasteriser also the textures.
    pub bytes_per_sample: Option<f64>,
}

pub fn load(gl: &Context, side: u32) -> Result<Load> {
    let before = memory::reset_peak();
    let image = landscape::mountains(side);

    let start = Instant::now();
    let map = HeightMap::from_image(&image)?;
    let terrain = Terrain::new(gl, &map, TerrainOptions::default())?;
    terrain.render(&landscape::flight(&terrain, 2)[0])?;
    gl.finish()?;
    let seconds = start.elapsed().as_secs_f64();

    let bytes_per_sample = match (before, memory::peak_bytes()) {
        (Some(before), Some(peak)) => Some((peak as f64 - before as f64) / f64::from(side * side)),
        _ => None,
    };
    Ok(Load { terrain, seconds, bytes_per_sample })
}
