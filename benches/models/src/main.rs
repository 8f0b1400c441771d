//! Times mini3d's models beside three-d on the desktop, and beside three.js in a browser.
//!
//! `MESA_SHADER_CACHE_DISABLE=true cargo run --release -p bench-models [WORD]…` runs, on Linux,
//! the rows that have one of the words in their names, or all rows. A word that ends in `.glb` is
//! a file of your own to load. `browser.sh` does the same in Chromium.

mod glb;
mod inputs;
mod ours;
#[cfg_attr(not(target_arch = "wasm32"), path = "desktop.rs")]
#[cfg_attr(target_arch = "wasm32", path = "browser.rs")]
mod peer;
mod scene;
mod timing;

use bench_common::timing::median;
use bench_common::{Filter, report};
use mini3d::prelude::*;

use scene::Scene;
use timing::Times;

const LOAD_ROUNDS: usize = 3;
const FRAME_ROUNDS: usize = 11;
/// Drivers compile during the first frames, so this many are not counted.
const WARM_UP_FRAMES: usize = 3;
const WINDOW_SIZES: [(u32, u32); 2] = [(1280, 720), (320, 180)];

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

fn main() -> Result<()> {
    #[cfg(not(target_arch = "wasm32"))]
    block_on(run())?;
    Ok(())
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen_test::wasm_bindgen_test)]
async fn run() -> Result<()> {
    let filter = Filter::from_arguments();
    report!("{}", Context::headless(1, 1)?.capabilities().renderer);
    report!("| Milliseconds | mini3d | {} | Ratio | Until sent |", peer::NAME);

    if filter.matches("small file") {
        compare_first_frames("small file", &inputs::small()?).await?;
    }
    if filter.matches("large file") {
        compare_first_frames("large file", &inputs::large()?).await?;
    }
    for path in filter.words.iter().filter(|word| word.ends_with(".glb")) {
        compare_first_frames(path, &Assets::default().load(path).await?).await?;
    }
    compare_in_each_window("2,000 objects", Scene::objects, &filter).await?;
    compare_in_each_window("200 characters", Scene::crowd, &filter).await
}

/// The contenders take turns, so that a busy machine slows both alike.
struct Round {
    ours: Times,
    peer: Times,
}

/// Measures the time from a file to its finished picture.
async fn compare_first_frames(name: &str, bytes: &[u8]) -> Result<()> {
    let file = peer::File::new(bytes)?;
    let bounds = ModelData::decode(bytes)?.bounds();
    let megabytes = bytes.len() as f64 / 1e6;
    for size in WINDOW_SIZES {
        let mut camera = Camera::default();
        camera.set_size(size);
        OrbitControls::new(bounds).place(&mut camera);
        let mut rounds = Vec::new();
        for _ in 0..LOAD_ROUNDS {
            let ours = ours::first_frame(&file.path(), &camera, size).await?;
            let peer = peer::first_frame(&file, &camera, size).await?;
            rounds.push(Round { ours, peer });
        }
        print_row(&format!("{name} of {megabytes:.1} MB, {} × {}", size.0, size.1), &rounds);
    }
    Ok(())
}

async fn compare_in_each_window(
    name: &str,
    new_scene: fn((u32, u32)) -> Result<Scene>,
    filter: &Filter,
) -> Result<()> {
    for size in WINDOW_SIZES {
        let title = format!("{name}, {} × {}", size.0, size.1);
        if filter.matches(&title) {
            compare_frames(&title, &new_scene(size)?).await?;
        }
    }
    Ok(())
}

/// Measures the frames of a scene that is already loaded, unless the peer cannot draw it.
async fn compare_frames(title: &str, scene: &Scene) -> Result<()> {
    let Some(mut peer) = peer::Renderer::new(scene).await? else {
        return Ok(());
    };
    let mut ours = ours::Renderer::new(scene).await?;
    let mut rounds = Vec::new();
    for frame in 0..WARM_UP_FRAMES + FRAME_ROUNDS {
        let time = frame as f32 / 60.0;
        rounds.push(Round { ours: ours.frame(scene, time)?, peer: peer.frame(scene, time)? });
    }
    print_row(title, &rounds[WARM_UP_FRAMES..]);
    Ok(())
}

fn print_row(title: &str, rounds: &[Round]) {
    let ours = median(rounds.iter().map(|round| round.ours.done_ms));
    let peer = median(rounds.iter().map(|round| round.peer.done_ms));
    let ours_sent = median(rounds.iter().map(|round| round.ours.sent_ms));
    let peer_sent = median(rounds.iter().map(|round| round.peer.sent_ms));
    let ratio = peer / ours;
    report!(
        "| {title} | {ours:.1} | {peer:.1} | {ratio:.2} | {ours_sent:.1} against {peer_sent:.1} |"
    );
}
