//! Times an `Overlay` beside three.js in Chromium: `browser.sh gl|swiftshader [WORD,WORD…]`.
//!
//! Both draw the same scene at 1280 × 720 with 4 samples, and wait for a pixel of it. Both get
//! their line positions anew in each frame. three.js keeps its labels, as sprites.
//! mini3d is also timed with one sample, because its edges are smooth without multisampling.

#![cfg(all(test, target_arch = "wasm32"))]

mod scene;

use mini3d::bytemuck::cast_slice;
use mini3d::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::{console_log, wasm_bindgen_test, wasm_bindgen_test_configure};
use web_time::Instant;

use scene::{FONT_SIZE, Kind, SIZE, Scene};

const SAMPLES: u32 = 4;
/// Few, because a frame can take a software rasteriser seconds.
const ROUNDS: usize = 3;

wasm_bindgen_test_configure!(run_in_browser);

#[wasm_bindgen(module = "/src/peer.js")]
extern "C" {
    async fn load_three();

    type Peer;
    #[wasm_bindgen(constructor)]
    fn new(width: u32, height: u32, samples: u32, view: &[f32], projection: &[f32]) -> Peer;
    #[wasm_bindgen(method)]
    fn add_segments(this: &Peer, ends: Vec<f32>, width: f32);
    #[wasm_bindgen(method)]
    fn add_labels(this: &Peer, positions: &[f32], texts: Vec<String>, size: f32);
    #[wasm_bindgen(method)]
    fn frame(this: &Peer);
    #[wasm_bindgen(method)]
    fn picture(this: &Peer) -> Vec<u8>;
    #[wasm_bindgen(method)]
    fn release(this: &Peer);
}

/// The test runner is just the shortest way to a browser.
#[wasm_bindgen_test]
async fn in_the_browser() -> Result<()> {
    load_three().await;
    console_log!("{}", Context::headless(1, 1)?.capabilities().renderer);
    let words = option_env!("BENCH_WORDS").unwrap_or("");
    for scene in Scene::all() {
        if !words.split(',').any(|word| scene.name.contains(word)) {
            continue;
        }
        let mut ours = Ours::new(&scene, SAMPLES)?;
        let mut single_sampled = Ours::new(&scene, 1)?;
        let theirs = peer(&scene);
        // Drivers compile at the first draw.
        ours.frame()?;
        single_sampled.frame()?;
        theirs.frame();
        let mut times = [Vec::new(), Vec::new(), Vec::new()];
        for _ in 0..ROUNDS {
            times[0].push(time(|| ours.frame().expect("the first frame worked")));
            times[1].push(time(|| single_sampled.frame().expect("the first frame worked")));
            times[2].push(time(|| theirs.frame()));
        }
        // The fonts and the smoothing differ, so the pictures agree only in how much they show.
        let ink = |rgba: &[u8]| rgba.iter().step_by(4).map(|&red| f64::from(red)).sum::<f64>();
        let ink_ratio = ink(&theirs.picture()) / ink(&ours.gl.read_pixels()?);
        assert!((0.75..1.33).contains(&ink_ratio), "three.js drew {ink_ratio} times as much");
        let [our_time, single_time, their_time] = times.map(median);
        console_log!(
            "{}: mini3d {our_time:.1} ms, with one sample {single_time:.1} ms, three.js \
             {their_time:.1} ms ({:.2}×, {:.2}×)",
            scene.name,
            their_time / our_time,
            their_time / single_time,
        );
        theirs.release();
    }
    Ok(())
}

/// The milliseconds for one frame, repeated for long enough to suit a browser's coarse clock.
fn time(mut frame: impl FnMut()) -> f64 {
    let (start, mut frames) = (Instant::now(), 0);
    while start.elapsed().as_millis() < 100 {
        frame();
        frames += 1;
    }
    start.elapsed().as_secs_f64() * 1e3 / f64::from(frames)
}

fn median(mut times: Vec<f64>) -> f64 {
    *times.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1
}

struct Ours<'a> {
    gl: Context,
    overlay: Overlay,
    scene: &'a Scene,
}

impl<'a> Ours<'a> {
    fn new(scene: &'a Scene, samples: u32) -> Result<Self> {
        let gl = Context::headless(1, 1)?;
        let options = TargetOptions { samples, ..Default::default() };
        gl.set_target(Some(&RenderTarget::new(&gl, SIZE, TextureFormat::Rgba8, options)?))?;
        Ok(Self { overlay: Overlay::new(&gl), gl, scene })
    }

    fn frame(&mut self) -> Result<()> {
        self.gl.clear(Vec4::W);
        let points = &self.scene.points;
        match self.scene.kind {
            Kind::Segments { width } => {
                for ends in points.chunks_exact(2) {
                    self.overlay.line(ends[0], ends[1], Stroke::new(Vec3::ONE, width));
                }
            }
            Kind::Curve { width } => self.overlay.polyline(points, Stroke::new(Vec3::ONE, width)),
            Kind::Labels => {
                let style = TextStyle { size: FONT_SIZE, ..Default::default() };
                for (index, &point) in points.iter().enumerate() {
                    self.overlay.text(point, scene::label(index), style);
                }
            }
        }
        self.overlay.render(scene::camera().view_projection(), 1.0)?;
        self.gl.read_region::<[u8; 4]>(Rect::new(0, 0, 1, 1), 0).map(drop)
    }
}

fn peer(scene: &Scene) -> Peer {
    let (view, projection) = (scene::camera().view(), scene::camera().projection());
    let peer = Peer::new(SIZE.0, SIZE.1, SAMPLES, view.as_ref(), projection.as_ref());
    let points = &scene.points;
    match scene.kind {
        Kind::Segments { width } => peer.add_segments(cast_slice(points).to_vec(), width),
        // This is all that `Line2` adds to `LineSegments2`.
        Kind::Curve { width } => {
            let ends = points.windows(2).flat_map(cast_slice::<Vec3, f32>);
            peer.add_segments(ends.copied().collect(), width);
        }
        Kind::Labels => {
            let texts = (0..points.len()).map(scene::label).collect();
            peer.add_labels(cast_slice(points), texts, FONT_SIZE);
        }
    }
    peer
}
