//! Timing the frames of a flight.

use bench_common::timing::{median, milliseconds};
use mini3d::prelude::*;
use web_time::Instant;

/// More views than a terrain remembers, so that nothing that it keeps between frames helps it.
pub const CAMERAS: usize = 12;
pub const ROUNDS: usize = 5;
const SKY: Vec4 = vec4(0.6, 0.7, 0.9, 1.0);

/// A contender, which draws the ground as a camera sees it.
pub type Draw<'a> = &'a mut dyn FnMut(&Camera) -> Result<()>;

/// The cost of a frame.
#[derive(Clone, Copy)]
pub struct Cost {
    /// The time until the picture is finished.
    pub frame_ms: f64,
    /// The time until `render` returns, which is the library's own work and its uploads.
    pub cpu_ms: f64,
    pub triangles: f64,
    pub bytes_uploaded: f64,
}

/// What one contender's frames cost: a list of rounds for each camera.
pub struct FlightCosts(Vec<Vec<Cost>>);

impl FlightCosts {
    /// The mean over the cameras of each camera's median.
    pub fn mean(&self, figure: fn(&Cost) -> f64) -> f64 {
        self.medians(figure).sum::<f64>() / self.0.len() as f64
    }

    /// The highest of the cameras' medians.
    pub fn max(&self, figure: fn(&Cost) -> f64) -> f64 {
        self.medians(figure).fold(0.0, f64::max)
    }

    fn medians(&self, figure: fn(&Cost) -> f64) -> impl Iterator<Item = f64> {
        self.0.iter().map(move |rounds| median(rounds.iter().map(figure)))
    }
}

/// Times the contenders. They take turns at each camera, so that a busy machine slows all alike.
pub fn fly<const N: usize>(
    gl: &Context,
    cameras: &[Camera],
    mut contenders: [Draw; N],
) -> Result<[FlightCosts; N]> {
    let mut costs = [(); N].map(|()| FlightCosts(vec![Vec::new(); cameras.len()]));
    for _ in 0..ROUNDS {
        for (index, camera) in cameras.iter().enumerate() {
            for (draw, costs) in contenders.iter_mut().zip(&mut costs) {
                costs.0[index].push(draw_frame(gl, || draw(camera))?);
            }
        }
    }
    Ok(costs)
}

/// Clears the screen, calls `draw` and waits for the picture.
pub fn draw_frame(gl: &Context, draw: impl FnOnce() -> Result<()>) -> Result<Cost> {
    // This resets the counters.
    gl.take_stats();
    let start = Instant::now();
    gl.clear(SKY);
    let cleared = Instant::now();
    draw()?;
    let cpu_ms = milliseconds(cleared.elapsed());
    gl.finish()?;
    let frame_ms = milliseconds(start.elapsed());
    let stats = gl.take_stats();
    Ok(Cost {
        frame_ms,
        cpu_ms,
        triangles: stats.vertices as f64 / 3.0,
        bytes_uploaded: stats.bytes_uploaded as f64,
    })
}
