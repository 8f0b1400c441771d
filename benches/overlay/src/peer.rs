//! The bindings to `peer.js`, which draws the scenes in three.js.

use mini3d::bytemuck::cast_slice;
use mini3d::glam::Vec3;
use wasm_bindgen::prelude::*;

use crate::scene::{self, FONT_SIZE, Kind, SIZE, Scene};

#[wasm_bindgen(module = "/src/peer.js")]
extern "C" {
    pub async fn load_three();

    pub type Peer;
    #[wasm_bindgen(constructor)]
    fn new(width: u32, height: u32, samples: u32, view: &[f32], projection: &[f32]) -> Peer;
    #[wasm_bindgen(method)]
    fn add_segments(this: &Peer, ends: Vec<f32>, width: f32);
    #[wasm_bindgen(method)]
    fn add_labels(this: &Peer, positions: &[f32], texts: Vec<String>, size: f32);
    #[wasm_bindgen(method)]
    pub fn frame(this: &Peer);
    #[wasm_bindgen(method)]
    pub fn picture(this: &Peer) -> Vec<u8>;
    #[wasm_bindgen(method)]
    pub fn release(this: &Peer);
}

impl Peer {
    pub fn of_scene(scene: &Scene, samples: u32) -> Self {
        let camera = scene::camera();
        let (width, height) = SIZE;
        let peer =
            Self::new(width, height, samples, camera.view().as_ref(), camera.projection().as_ref());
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
}
