//! The time and memory that it takes to get from a decoded image to the first frame.

use std::fs;

use mini3d::prelude::*;
use web_time::Instant;

use crate::{SIZE, landscape};

pub struct Load {
    pub terrain: Terrain,
    pub seconds: f64,
    /// How far the process grew at its peak, the image included. With a software rasteriser that
    /// counts the textures too. Only Linux tells.
    pub bytes_per_sample: Option<f64>,
}

pub fn load(gl: &Context, side: u32) -> Result<Load> {
    // Writing 5 resets the peak.
    let before = fs::write("/proc/self/clear_refs", "5").ok().and_then(|()| peak_bytes());
    let image = landscape::mountains(side);

    let start = Instant::now();
    let map = HeightMap::from_image(&image)?;
    let terrain = Terrain::new(gl, &map, TerrainOptions::default())?;
    terrain.render(&landscape::flight(&terrain, SIZE, 2)[0])?;
    gl.finish()?;
    let seconds = start.elapsed().as_secs_f64();

    let grown = before.zip(peak_bytes()).map(|(before, peak)| peak - before);
    Ok(Load { terrain, seconds, bytes_per_sample: grown.map(|it| it / f64::from(side * side)) })
}

fn peak_bytes() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? * 1024.0)
}
