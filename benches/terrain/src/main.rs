//! Times `Terrain` along a flight from an overview to the ground, beside a displaced plane.
//!
//! | `cargo run --release -p bench-terrain` with | Measures |
//! |---|---|
//! | nothing | Both contenders on generated maps of 512 × 512, and then `scale 512 4096` |
//! | files | Both contenders on the middle 512 × 512 samples of each |
//! | sides, such as `4096` | Both contenders on generated maps of those sizes |
//! | `scale` and sides | `Terrain` alone, with its CPU time, uploads, load time and memory |
//!
//! A software rasteriser draws on the calling thread. With Mesa, `GALLIUM_NOOP=1` leaves that out.
//!
//! `cargo test --release -p bench-terrain --target wasm32-unknown-unknown -- --nocapture` runs in
//! Chromium.

mod flying;
mod landscape;
mod loading;
mod tutorial;

use bench_common::report;
use mini3d::image::RgbaImage;
use mini3d::prelude::*;

use flying::{CAMERAS, ROUNDS, draw_frame, fly};
use landscape::SIZE;
use tutorial::Tutorial;

/// The samples along each side of a map that both contenders draw, unless the user gives another.
const COMPARED_SIDE: u32 = 512;
/// A pixel is off if one of its channels differs by more than this.
const TOLERANCE: u8 = 8;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

#[cfg_attr(all(test, target_arch = "wasm32"), wasm_bindgen_test::wasm_bindgen_test)]
fn main() -> Result<()> {
    let (width, height) = SIZE;
    let gl = Context::headless(width, height)?;
    report!("{}, {width} × {height}, {CAMERAS} cameras.", gl.capabilities().renderer);
    report!("A time is the mean over the cameras of the median of {ROUNDS}.\n");

    let arguments = Vec::from_iter(std::env::args().skip(1));
    if let [first, sides @ ..] = &arguments[..]
        && first == "scale"
    {
        let sides: Result<Vec<u32>, _> = sides.iter().map(|side| side.parse()).collect();
        return measure_scaling(&gl, &sides.map_err(Error::other)?);
    }

    report!("| Map | Tutorial | Terrain | Ratio | Triangles | Pixels off | Worst frame |");
    report!("|---|---|---|---|---|---|---|");
    if arguments.is_empty() {
        let mountains = HeightMap::from_image(&landscape::mountains(COMPARED_SIDE))?;
        let tall = TerrainOptions { heights: Some(0.0..=10.0), ..Default::default() };
        compare(&gl, "mountains", &mountains, TerrainOptions::default())?;
        compare(&gl, "mountains, twice as tall", &mountains, tall)?;
        measure_scaling(&gl, &[512, 4096])?;
    }
    for argument in &arguments {
        let map = match argument.parse() {
            Ok(side) => HeightMap::from_image(&landscape::mountains(side))?,
            Err(_) => read_middle(argument)?,
        };
        compare(&gl, argument, &map, TerrainOptions::default())?;
    }
    Ok(())
}

/// The middle of a file's map, with at most `COMPARED_SIDE` samples along each side.
fn read_middle(path: &str) -> Result<HeightMap> {
    let map = HeightMap::decode_with(&std::fs::read(path)?, path, Default::default())?;
    let (columns, rows) = map.size();
    let (width, height) = (columns.min(COMPARED_SIDE), rows.min(COMPARED_SIDE));
    map.crop(((columns - width) / 2, (rows - height) / 2), (width, height))
}

/// Prints a row with the times of both contenders, and how far their pictures differ.
fn compare(gl: &Context, name: &str, map: &HeightMap, options: TerrainOptions) -> Result<()> {
    let terrain = Terrain::new(gl, map, options)?;
    let mut tutorial = Tutorial::matching(gl, &terrain)?;
    let cameras = landscape::flight(&terrain, CAMERAS);
    let mut draw_tutorial = |camera: &Camera| tutorial.render(&terrain, camera);
    let mut draw_terrain = |camera: &Camera| terrain.render(camera);

    let mut percentages = Vec::new();
    for camera in &cameras {
        draw_frame(gl, || draw_tutorial(camera))?;
        let expected = gl.read_pixels()?;
        draw_frame(gl, || draw_terrain(camera))?;
        percentages.push(percent_off(&expected, &gl.read_pixels()?));
    }
    let mean_off = percentages.iter().sum::<f64>() / CAMERAS as f64;
    let worst_off = percentages.into_iter().fold(0.0, f64::max);

    let [theirs, ours] = fly(gl, &cameras, [&mut draw_tutorial, &mut draw_terrain])?;
    let their_ms = theirs.mean(|cost| cost.frame_ms);
    let our_ms = ours.mean(|cost| cost.frame_ms);
    let ratio = their_ms / our_ms;
    let triangles = ours.mean(|cost| cost.triangles);
    report!(
        "| {name} | {their_ms:.1} ms | {our_ms:.1} ms | {ratio:.1}× | {triangles:.0} \
         | {mean_off:.2}% | {worst_off:.2}% |"
    );
    Ok(())
}

/// Prints a table of what `Terrain` costs on maps of these sizes.
fn measure_scaling(gl: &Context, sides: &[u32]) -> Result<()> {
    report!("\n| Side | Frame | CPU | Slowest view | Uploaded | Triangles | Load | Peak memory |");
    report!("|---|---|---|---|---|---|---|---|");
    // The first terrain compiles the shader, and starts the driver's threads.
    loading::load(gl, 16)?;
    for &side in sides {
        let load = loading::load(gl, side)?;
        let cameras = landscape::flight(&load.terrain, CAMERAS);
        let [costs] = fly(gl, &cameras, [&mut |camera| load.terrain.render(camera)])?;
        let memory = load.bytes_per_sample.map_or("?".into(), |bytes| format!("{bytes:.1}"));
        report!(
            "| {side} | {:.1} ms | {:.3} ms | {:.3} ms | {:.1} kB | {:.0} | {:.2} s \
             | {memory} B a sample |",
            costs.mean(|cost| cost.frame_ms),
            costs.mean(|cost| cost.cpu_ms),
            costs.max(|cost| cost.cpu_ms),
            costs.mean(|cost| cost.bytes_uploaded) / 1e3,
            costs.mean(|cost| cost.triangles),
            load.seconds
        );
    }
    Ok(())
}

/// The percentage of pixels that are off.
fn percent_off(expected: &RgbaImage, actual: &RgbaImage) -> f64 {
    let mut off = 0;
    for (expected, actual) in expected.pixels().zip(actual.pixels()) {
        if expected.0.iter().zip(actual.0).any(|(a, b)| a.abs_diff(b) > TOLERANCE) {
            off += 1;
        }
    }
    f64::from(off) * 100.0 / f64::from(expected.width() * expected.height())
}
