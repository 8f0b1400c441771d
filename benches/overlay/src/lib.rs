//! Times an `Overlay` beside three.js in Chromium: `browser.sh gl|swiftshader [WORD,WORD…]`.
//!
//! Both draw the same scene at 1280 × 720 with 4 samples, and wait for a pixel of it. Both get
//! their line positions anew in each frame. three.js keeps its labels, as sprites.

#![cfg(all(test, target_arch = "wasm32"))]

mod scene;
#[path = "../../draw/src/timing.rs"]
mod timing;

use mini3d::bytemuck::cast_slice;
use mini3d::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::{console_log, wasm_bindgen_test, wasm_bindgen_test_configure};

use scene::{FONT_SIZE, Kind, SIZE, Scene};
use timing::{Timed, race, row};

const SAMPLES: u32 = 4;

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
    let words = option_env!("BENCH_WORDS").unwrap_or("");
    for scene in Scene::all() {
        if !words.split(',').any(|word| scene.name.contains(word)) {
            continue;
        }
        let (mut ours, mut theirs) = (Ours::new(&scene)?, peer(&scene));
        let times = race(&mut [&mut ours, &mut theirs])?;
        // The fonts and the smoothing differ, so the pictures agree only in how much they show.
        let ink = |rgba: &[u8]| rgba.iter().step_by(4).map(|&red| f64::from(red)).sum::<f64>();
        let ink_ratio = ink(&theirs.picture()) / ink(&ours.gl.read_pixels()?);
        assert!((0.75..1.33).contains(&ink_ratio), "three.js drew {ink_ratio} times as much");
        console_log!("{}", row(&scene.name, &["mini3d", "three.js"], &times));
        theirs.release();
    }
    Ok(())
}

struct Ours<'a> {
    gl: Context,
    overlay: Overlay,
    scene: &'a Scene,
}

impl<'a> Ours<'a> {
    fn new(scene: &'a Scene) -> Result<Self> {
        let gl = Context::headless(1, 1)?;
        let options = TargetOptions { samples: SAMPLES, ..Default::default() };
        gl.set_target(Some(&RenderTarget::new(&gl, SIZE, TextureFormat::Rgba8, options)?))?;
        Ok(Self { overlay: Overlay::new(&gl), gl, scene })
    }
}

impl Timed for Ours<'_> {
    fn work(&mut self) -> Result<()> {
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

impl Timed for Peer {
    fn work(&mut self) -> Result<()> {
        self.frame();
        Ok(())
    }
}
