//! Times mini3d's models beside three-d on the desktop, and beside three.js in a browser.
//!
//! `MESA_SHADER_CACHE_DISABLE=true cargo run --release -p bench-models [WORD]…` runs, on Linux,
//! the rows that have one of the words in their names, or all rows. A word that ends in `.glb` is
//! a file of your own to load. `browser.sh` does the same in Chromium.

mod glb;
#[cfg_attr(not(target_arch = "wasm32"), path = "desktop.rs")]
#[cfg_attr(target_arch = "wasm32", path = "browser.rs")]
mod host;
mod inputs;
mod ours;
mod scene;

use mini3d::prelude::*;

use scene::{Scene, Times};

const LOAD_ROUNDS: usize = 3;
const FRAME_ROUNDS: usize = 11;
const WINDOWS: [(u32, u32); 2] = [(1280, 720), (320, 180)];

#[cfg(not(target_arch = "wasm32"))]
fn main() -> Result<()> {
    block_on(run(&std::env::args().skip(1).collect::<Vec<_>>()))
}

#[cfg(target_arch = "wasm32")]
fn main() {}

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen_test::wasm_bindgen_test]
async fn in_the_browser() -> Result<()> {
    let words = option_env!("BENCH_WORDS").unwrap_or("").split_terminator(',');
    run(&words.map(String::from).collect::<Vec<_>>()).await
}

#[cfg_attr(target_arch = "wasm32", allow(dead_code))]
async fn run(words: &[String]) -> Result<()> {
    let is_wanted = |name: &str| words.is_empty() || words.iter().any(|word| name.contains(word));
    host::print(&Context::headless(1, 1)?.capabilities().renderer);
    host::print(&format!("| Milliseconds | mini3d | {} | Ratio | Until sent |", host::PEER));

    let files = [("small file", inputs::small as fn() -> _), ("large file", inputs::large)];
    for (name, make) in files.into_iter().filter(|(name, _)| is_wanted(name)) {
        first_frames(name, &make()?).await?;
    }
    for path in words.iter().filter(|word| word.ends_with(".glb")) {
        first_frames(path, &Assets::default().load(path).await?).await?;
    }

    let scenes =
        [("2,000 objects", Scene::objects as fn(_) -> _), ("200 characters", Scene::crowd)];
    for (name, make) in scenes {
        for size @ (width, height) in WINDOWS {
            let name = format!("{name}, {width} × {height}");
            if is_wanted(&name) {
                frames(&name, &make(size)?).await?;
            }
        }
    }
    Ok(())
}

/// From a file to its finished picture, each time in a new context.
async fn first_frames(name: &str, bytes: &[u8]) -> Result<()> {
    let (file, bounds) = (host::File::new(bytes)?, ModelData::from_bytes(bytes)?.bounds());
    for size @ (width, height) in WINDOWS {
        let mut camera = Camera::default();
        camera.set_size(size);
        OrbitControls::new(bounds).place(&mut camera);
        let mut rounds = Vec::new();
        for _ in 0..LOAD_ROUNDS {
            let ours = ours::first_frame(&file.path(), &camera, size).await?;
            rounds.push([ours, host::first_frame(&file, &camera, size).await?]);
        }
        let megabytes = bytes.len() as f64 / 1e6;
        print_row(&format!("{name} of {megabytes:.1} MB, {width} × {height}"), &rounds);
    }
    Ok(())
}

/// The two take turns, so that a slow moment of the machine hits both.
async fn frames(name: &str, scene: &Scene) -> Result<()> {
    let Some(mut peer) = host::Stage::new(scene).await? else {
        return Ok(());
    };
    let mut ours = ours::Stage::new(scene).await?;
    let mut rounds = Vec::new();
    for round in 0..FRAME_ROUNDS + 3 {
        let time = round as f32 / 60.0;
        rounds.push([ours.frame(scene, time)?, peer.frame(scene, time)?]);
    }
    // Drivers compile during the first frames.
    print_row(name, &rounds[3..]);
    Ok(())
}

fn print_row(name: &str, rounds: &[[Times; 2]]) {
    let medians = |which: fn(Times) -> f64| {
        [0, 1].map(|contender| {
            let mut times: Vec<f64> = rounds.iter().map(|round| which(round[contender])).collect();
            *times.select_nth_unstable_by(rounds.len() / 2, f64::total_cmp).1
        })
    };
    let ([ours, peer], [ours_sent, peer_sent]) = (medians(|it| it.done), medians(|it| it.sent));
    let ratio = peer / ours;
    host::print(&format!(
        "| {name} | {ours:.1} | {peer:.1} | {ratio:.2} | {ours_sent:.1} against {peer_sent:.1} |"
    ));
}
