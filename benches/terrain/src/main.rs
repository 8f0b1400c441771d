//! Times `Terrain` along a flight from overview to ground level, beside the tutorial way.
//!
//! `cargo run --release -p bench-terrain [IMAGE]…` also compares the two on the middle 512 × 512
//! samples of each image. `cargo test --release -p bench-terrain --target wasm32-unknown-unknown
//! -- --nocapture` runs in Chromium.

mod landscape;
mod loading;
mod tutorial;

use mini3d::image::{DynamicImage, RgbaImage};
use mini3d::prelude::*;
use tutorial::Tutorial;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::console_log as println;
use web_time::Instant;

const SIZE: (u32, u32) = (1280, 720);
const CAMERAS: usize = 12;
const ROUNDS: usize = 5;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

// The test runner is just the shortest way to a browser.
#[cfg_attr(all(test, target_arch = "wasm32"), wasm_bindgen_test::wasm_bindgen_test)]
fn main() -> Result<()> {
    let gl = Context::headless(SIZE.0, SIZE.1)?;
    println!("{}, {} × {}, {CAMERAS} cameras.", gl.capabilities().renderer, SIZE.0, SIZE.1);
    println!("A frame's time is the mean over the cameras of the median of {ROUNDS}.\n");

    println!(
        "| Map, 512 × 512 | Tutorial | Terrain | Ratio | Triangles | Pixels off | Worst frame |"
    );
    println!("|---|---|---|---|---|---|---|");
    let mountains = landscape::mountains(512);
    compare(&gl, "mountains", &mountains, None, None)?;
    compare(&gl, "mountains, twice as tall", &mountains, Some(10.0), None)?;
    compare(&gl, "mountains, `pixel_error` 0", &mountains, None, Some(0.0))?;
    for path in std::env::args().skip(1) {
        let image = decode_image(&std::fs::read(&path)?)?;
        let [x, y] = [image.width(), image.height()].map(|side| side.saturating_sub(512) / 2);
        compare(&gl, &path, &image.crop_imm(x, y, 512, 512), None, None)?;
    }

    println!("\n| Map | Frame | Against the first | Triangles | Load |");
    println!("|---|---|---|---|---|");
    scale(&gl, [1024, 4096])
}

fn compare(
    gl: &Context,
    name: &str,
    image: &DynamicImage,
    height: Option<f32>,
    pixel_error: Option<f32>,
) -> Result<()> {
    let options = TerrainOptions { heights: height.map(|top| 0.0..=top), ..Default::default() };
    let mut terrain = Terrain::new(gl, &HeightMap::from_image(image)?, options)?;
    terrain.pixel_error = pixel_error.unwrap_or(terrain.pixel_error);
    let mut tutorial = Tutorial::like(gl, &terrain)?;
    let cameras = landscape::flight(&terrain, SIZE, CAMERAS);

    let mut shares = Vec::new();
    for camera in &cameras {
        frame(gl, || tutorial.render(camera))?;
        let wanted = gl.read_pixels()?;
        frame(gl, || terrain.render(camera))?;
        shares.push(percent_different(&wanted, &gl.read_pixels()?));
    }
    let off = shares.iter().sum::<f64>() / CAMERAS as f64;
    let worst = shares.into_iter().fold(0.0, f64::max);

    let [theirs, ours] = fly(gl, |contender, index| match contender {
        0 => tutorial.render(&cameras[index]),
        _ => terrain.render(&cameras[index]),
    })?;
    println!(
        "| {name} | {:.1} ms | {:.1} ms | {:.1}× | {:.0} | {off:.2}% | {worst:.2}% |",
        theirs.milliseconds,
        ours.milliseconds,
        theirs.milliseconds / ours.milliseconds,
        ours.triangles
    );
    Ok(())
}

fn scale(gl: &Context, sides: [u32; 2]) -> Result<()> {
    let mut loads = [loading::load(gl, sides[0])?, loading::load(gl, sides[1])?];
    let flights = loads.each_ref().map(|load| landscape::flight(&load.terrain, SIZE, CAMERAS));
    let costs = fly(gl, |map, index| loads[map].terrain.render(&flights[map][index]))?;
    for ((side, load), cost) in sides.iter().zip(&loads).zip(&costs) {
        println!(
            "| {side} × {side} | {:.1} ms | {:.2}× | {:.0} | {:.2} s |",
            cost.milliseconds,
            cost.milliseconds / costs[0].milliseconds,
            cost.triangles,
            load.seconds
        );
    }
    // The smaller map fits in memory that the process already has.
    if let Some(bytes) = loads[1].bytes_per_sample {
        println!("\nThe larger map needs {bytes:.1} bytes per sample at the peak of its load.");
    }
    Ok(())
}

/// The mean cost of a frame.
struct Cost {
    milliseconds: f64,
    triangles: f64,
}

/// Flies two contenders, which take turns at each camera so that noise falls on both alike.
/// Neither sees a camera twice in a row, so nothing that it keeps between frames helps.
fn fly(gl: &Context, mut draw: impl FnMut(usize, usize) -> Result<()>) -> Result<[Cost; 2]> {
    let mut times = [[[0.0; ROUNDS]; CAMERAS]; 2];
    let mut vertices = [0; 2];
    for (round, index) in (0..ROUNDS).flat_map(|round| (0..CAMERAS).map(move |it| (round, it))) {
        for contender in 0..2 {
            gl.take_stats();
            times[contender][index][round] = frame(gl, || draw(contender, index))?;
            vertices[contender] += gl.take_stats().vertices;
        }
    }
    let median = |mut rounds: [f64; ROUNDS]| {
        rounds.sort_by(f64::total_cmp);
        rounds[ROUNDS / 2]
    };
    Ok([0, 1].map(|contender| Cost {
        milliseconds: times[contender].map(median).iter().sum::<f64>() / CAMERAS as f64,
        triangles: vertices[contender] as f64 / (3 * ROUNDS * CAMERAS) as f64,
    }))
}

/// The milliseconds until a frame is finished.
fn frame(gl: &Context, draw: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    gl.clear(Vec4::new(0.6, 0.7, 0.9, 1.0));
    draw()?;
    gl.finish()?;
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

/// The share of pixels in which a channel differs by more than 8/255.
fn percent_different(a: &RgbaImage, b: &RgbaImage) -> f64 {
    let pairs = a.pixels().zip(b.pixels());
    let off = pairs.filter(|(a, b)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 8));
    off.count() as f64 * 100.0 / f64::from(a.width() * a.height())
}
