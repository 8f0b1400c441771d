//! The browser's peer: three.js, which `three.js` drives.

use mini3d::prelude::*;
use wasm_bindgen::prelude::*;
use web_time::Instant;

use crate::scene::{SUN, Scene, Times};

pub const PEER: &str = "three.js";

#[wasm_bindgen(module = "/src/three.js")]
extern "C" {
    fn blob_url(bytes: &[u8]) -> String;

    type View;
    /// `camera` is its position, its rotation, and the near and far distances.
    async fn new_view(width: u32, height: u32, camera: Vec<f32>, sun: Vec<f32>) -> JsValue;
    #[wasm_bindgen(method)]
    async fn show(this: &View, url: &str);
    #[wasm_bindgen(method)]
    async fn fill(this: &View, floor: &str, urls: Vec<String>, positions: Vec<f32>, shadows: u32);
    #[wasm_bindgen(method)]
    fn frame(this: &View, time: f32);
    #[wasm_bindgen(method)]
    fn wait(this: &View);
    #[wasm_bindgen(method)]
    fn release(this: &View);
}

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

pub fn print(line: &str) {
    wasm_bindgen_test::console_log!("{line}");
}

pub struct File(String);

impl File {
    pub fn new(bytes: &[u8]) -> Result<Self> {
        Ok(Self(blob_url(bytes)))
    }

    pub fn path(&self) -> String {
        self.0.clone()
    }
}

pub async fn first_frame(file: &File, camera: &Camera, size: (u32, u32)) -> Result<Times> {
    let stage = Stage::empty(camera, size).await;
    let start = Instant::now();
    stage.0.show(&file.0).await;
    stage.finish(start)
}

pub struct Stage(View);

impl Stage {
    pub async fn new(scene: &Scene) -> Result<Option<Self>> {
        let stage = Self::empty(&scene.camera, scene.size).await;
        let urls = scene.files.iter().map(|file| blob_url(file)).collect();
        let positions = mini3d::bytemuck::cast_slice(&scene.positions).to_vec();
        stage.0.fill(&blob_url(&scene.floor), urls, positions, scene.shadow_resolution()).await;
        Ok(Some(stage))
    }

    pub fn frame(&mut self, _: &Scene, time: f32) -> Result<Times> {
        let start = Instant::now();
        self.0.frame(time);
        self.finish(start)
    }

    async fn empty(camera: &Camera, (width, height): (u32, u32)) -> Self {
        let Camera { position, rotation, near, far, .. } = *camera;
        let numbers = [&position.to_array()[..], &rotation.to_array(), &[near, far]].concat();
        Self(new_view(width, height, numbers, SUN.to_array().into()).await.unchecked_into())
    }

    fn finish(&self, start: Instant) -> Result<Times> {
        Times::of(start, || {
            self.0.wait();
            Ok(())
        })
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        self.0.release();
    }
}
