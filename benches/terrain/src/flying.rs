//! Timing frames.

use mini3d::prelude::*;
use web_time::Instant;

/// More than a terrain remembers, so that nothing that it keeps between frames helps.
pub const CAMERAS: usize = 12;
pub const ROUNDS: usize = 5;

/// The mean cost of a frame. Times are in milliseconds.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    /// Until the picture is finished.
    pub frame: f64,
    /// Until `render` returns: the library's own work, and its uploads.
    pub cpu: f64,
    pub slowest_cpu: f64,
    pub triangles: f64,
    pub bytes: f64,
}

/// Flies some contenders, which take turns at each camera so that noise falls on all alike.
pub fn fly<const N: usize>(
    gl: &Context,
    mut draw: impl FnMut(usize, usize) -> Result<()>,
) -> Result<[Cost; N]> {
    let mut costs = [[[Cost::default(); ROUNDS]; CAMERAS]; N];
    for round in 0..ROUNDS {
        for index in 0..CAMERAS {
            for (contender, costs) in costs.iter_mut().enumerate() {
                costs[index][round] = frame(gl, || draw(contender, index))?;
            }
        }
    }
    Ok(costs.map(|cameras| {
        let medians = |field: fn(Cost) -> f64| cameras.map(|rounds| median(rounds.map(field)));
        let mean = |field| medians(field).iter().sum::<f64>() / CAMERAS as f64;
        Cost {
            frame: mean(|cost| cost.frame),
            cpu: mean(|cost| cost.cpu),
            slowest_cpu: medians(|cost| cost.cpu).into_iter().fold(0.0, f64::max),
            triangles: mean(|cost| cost.triangles),
            bytes: mean(|cost| cost.bytes),
        }
    }))
}

pub fn frame(gl: &Context, draw: impl FnOnce() -> Result<()>) -> Result<Cost> {
    let milliseconds = |since: Instant| since.elapsed().as_secs_f64() * 1e3;
    gl.take_stats();
    let start = Instant::now();
    gl.clear(Vec4::new(0.6, 0.7, 0.9, 1.0));
    let cleared = Instant::now();
    draw()?;
    let cpu = milliseconds(cleared);
    gl.finish()?;
    let frame = milliseconds(start);
    let stats = gl.take_stats();
    let triangles = stats.vertices as f64 / 3.0;
    Ok(Cost { frame, cpu, slowest_cpu: cpu, triangles, bytes: stats.bytes_uploaded as f64 })
}

fn median(mut rounds: [f64; ROUNDS]) -> f64 {
    rounds.sort_by(f64::total_cmp);
    rounds[ROUNDS / 2]
}
