//! Times `Terrain` along a flight from overview to ground level, beside the tutorial way.
//!
//! | `cargo run --release -p bench-terrain` with | Measures |
//! |---|---|
//! | nothing | Both ways on generated maps of 512 × 512, and then `scale 512 4096` |
//! | files | Both ways on the middle 512 × 512 samples of each |
//! | sides, such as `4096` | Both ways on generated maps of those sizes |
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

use flying::{CAMERAS, ROUNDS, fly, frame};
use mini3d::image::RgbaImage;
use mini3d::prelude::*;
use tutorial::Tutorial;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::console_log as println;

const SIZE: (u32, u32) = (1280, 720);

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

// The test runner is just the shortest way to a browser.
#[cfg_attr(all(test, target_arch = "wasm32"), wasm_bindgen_test::wasm_bindgen_test)]
fn main() -> Result<()> {
    let gl = Context::headless(SIZE.0, SIZE.1)?;
    println!("{}, {} × {}, {CAMERAS} cameras.", gl.capabilities().renderer, SIZE.0, SIZE.1);
    println!("A time is the mean over the cameras of the median of {ROUNDS}.\n");

    let arguments = Vec::from_iter(std::env::args().skip(1));
    if let [first, sides @ ..] = &arguments[..]
        && first == "scale"
    {
        let sides: Result<Vec<u32>, _> = sides.iter().map(|side| side.parse()).collect();
        return scale(&gl, &sides.map_err(Error::other)?);
    }
    println!("| Map | Tutorial | Terrain | Ratio | Triangles | Pixels off | Worst frame |");
    println!("|---|---|---|---|---|---|---|");
    if !arguments.is_empty() {
        return arguments.iter().try_for_each(|name| compare(&gl, name, &named_map(name)?, None));
    }
    let mountains = named_map("512")?;
    compare(&gl, "mountains", &mountains, None)?;
    compare(&gl, "mountains, twice as tall", &mountains, Some(10.0))?;
    scale(&gl, &[512, 4096])
}

fn named_map(side_or_path: &str) -> Result<HeightMap> {
    if let Ok(side) = side_or_path.parse() {
        return HeightMap::from_image(&landscape::mountains(side));
    }
    let bytes = std::fs::read(side_or_path)?;
    let map = HeightMap::decode_with(&bytes, side_or_path, Default::default())?;
    let (columns, rows) = map.size();
    let size = (columns.min(512), rows.min(512));
    map.crop(((columns - size.0) / 2, (rows - size.1) / 2), size)
}

fn compare(gl: &Context, name: &str, map: &HeightMap, height: Option<f32>) -> Result<()> {
    let options = TerrainOptions { heights: height.map(|top| 0.0..=top), ..Default::default() };
    let terrain = Terrain::new(gl, map, options)?;
    let mut tutorial = Tutorial::like(gl, &terrain)?;
    let cameras = landscape::flight(&terrain, SIZE, CAMERAS);

    let mut shares = Vec::new();
    for camera in &cameras {
        frame(gl, || tutorial.render(&terrain, camera))?;
        let wanted = gl.read_pixels()?;
        frame(gl, || terrain.render(camera))?;
        shares.push(percent_different(&wanted, &gl.read_pixels()?));
    }
    let off = shares.iter().sum::<f64>() / CAMERAS as f64;
    let worst = shares.into_iter().fold(0.0, f64::max);

    let [theirs, ours] = fly(gl, |contender, index| match contender {
        0 => tutorial.render(&terrain, &cameras[index]),
        _ => terrain.render(&cameras[index]),
    })?;
    println!(
        "| {name} | {:.1} ms | {:.1} ms | {:.1}× | {:.0} | {off:.2}% | {worst:.2}% |",
        theirs.frame,
        ours.frame,
        theirs.frame / ours.frame,
        ours.triangles
    );
    Ok(())
}

fn scale(gl: &Context, sides: &[u32]) -> Result<()> {
    println!("\n| Side | Frame | CPU | Slowest view | Uploaded | Triangles | Load | Peak memory |");
    println!("|---|---|---|---|---|---|---|---|");
    // The first terrain compiles the shader, and starts the driver's threads.
    loading::load(gl, 16)?;
    for &side in sides {
        let load = loading::load(gl, side)?;
        let cameras = landscape::flight(&load.terrain, SIZE, CAMERAS);
        let [cost] = fly(gl, |_, index| load.terrain.render(&cameras[index]))?;
        let memory = load.bytes_per_sample.map_or("?".into(), |bytes| format!("{bytes:.1}"));
        println!(
            "| {side} | {:.1} ms | {:.3} ms | {:.3} ms | {:.1} kB | {:.0} | {:.2} s | {memory} B a sample |",
            cost.frame,
            cost.cpu,
            cost.slowest_cpu,
            cost.bytes / 1e3,
            cost.triangles,
            load.seconds
        );
    }
    Ok(())
}

/// The share of pixels in which a channel differs by more than 8/255.
fn percent_different(a: &RgbaImage, b: &RgbaImage) -> f64 {
    let pairs = a.pixels().zip(b.pixels());
    let off = pairs.filter(|(a, b)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 8));
    off.count() as f64 * 100.0 / f64::from(a.width() * a.height())
}
