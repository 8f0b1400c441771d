//! Times an `Overlay` beside three.js in Chromium: `browser.sh gl|swiftshader [WORD,WORD…]`.
//!
//! Both draw the same scene at 1280 × 720 with 4 samples, and wait for a pixel of it. Both get
//! their line positions anew in each frame. three.js keeps its labels, as sprites.
//! mini3d is also timed with one sample, because its edges are smooth without multisampling.

#![cfg(all(test, target_arch = "wasm32"))]

mod ours;
mod peer;
mod scene;

use std::time::Duration;

use bench_common::timing::{mean_time, median, milliseconds};
use bench_common::{Filter, report};
use mini3d::prelude::*;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

use ours::Ours;
use peer::Peer;
use scene::Scene;

const SAMPLES_PER_PIXEL: u32 = 4;
/// There are few rounds, because a frame can take a software rasteriser seconds.
const ROUNDS: usize = 3;
/// A contender's turn repeats its frame for this long.
const TURN_TIME: Duration = Duration::from_millis(100);

wasm_bindgen_test_configure!(run_in_browser);

#[wasm_bindgen_test]
async fn in_the_browser() -> Result<()> {
    peer::load_three().await;
    report!("{}", Context::headless(1, 1)?.capabilities().renderer);
    let filter = Filter::from_arguments();
    for scene in Scene::all() {
        if filter.matches(&scene.name) {
            compare(&scene)?;
        }
    }
    Ok(())
}

fn compare(scene: &Scene) -> Result<()> {
    let mut ours = Ours::new(scene, SAMPLES_PER_PIXEL)?;
    let mut single_sampled = Ours::new(scene, 1)?;
    let peer = Peer::of_scene(scene, SAMPLES_PER_PIXEL);
    let mut peer_frame = || {
        peer.frame();
        Ok(())
    };
    let [our_ms, single_sampled_ms, peer_ms] =
        time_frames([&mut || ours.frame(), &mut || single_sampled.frame(), &mut peer_frame])?;

    // The fonts and the antialiasing differ, so the pictures agree only in their total brightness.
    let ratio = brightness(&peer.picture()) / brightness(&ours.picture()?);
    assert!((0.75..1.33).contains(&ratio), "three.js drew {ratio} times as much");
    report!(
        "{}: mini3d {our_ms:.1} ms, with one sample {single_sampled_ms:.1} ms, three.js \
         {peer_ms:.1} ms ({:.2}×, {:.2}×)",
        scene.name,
        peer_ms / our_ms,
        peer_ms / single_sampled_ms,
    );
    peer.release();
    Ok(())
}

/// The median milliseconds of a frame for each contender. They take turns.
fn time_frames(mut contenders: [&mut dyn FnMut() -> Result<()>; 3]) -> Result<[f64; 3]> {
    // Drivers compile at the first draw.
    for frame in &mut contenders {
        frame()?;
    }
    let mut times = [Vec::new(), Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (frame, times) in contenders.iter_mut().zip(&mut times) {
            times.push(milliseconds(mean_time(TURN_TIME, frame)?));
        }
    }
    Ok(times.map(median))
}

/// The sum of the red channel. Everything is drawn white on black.
fn brightness(rgba: &[u8]) -> f64 {
    rgba.iter().step_by(4).map(|&red| f64::from(red)).sum()
}
