//! The browser's peer: three.js. These are the bindings to `peer.js`.

use mini3d::prelude::*;
use wasm_bindgen::prelude::*;
use web_time::Instant;

use crate::scene::{SUN, Scene};
use crate::timing::Times;

pub const NAME: &str = "three.js";

#[wasm_bindgen(module = "/src/peer.js")]
extern "C" {
    fn blob_url(bytes: &[u8]) -> String;

    type View;
    /// `camera` holds the position, the quaternion, and the near and far distances.
    async fn new_view(width: u32, height: u32, camera: Vec<f32>, sun: Vec<f32>) -> JsValue;
    #[wasm_bindgen(method)]
    async fn load_and_draw(this: &View, url: &str);
    #[wasm_bindgen(method)]
    async fn add_objects(
        this: &View,
        floor: &str,
        urls: Vec<String>,
        positions: Vec<f32>,
        shadows: u32,
    );
    #[wasm_bindgen(method)]
    fn frame(this: &View, time: f32);
    #[wasm_bindgen(method)]
    fn wait(this: &View);
    #[wasm_bindgen(method)]
    fn release(this: &View);
}

/// A file that both contenders can load, as the URL of a blob.
pub struct File(String);

impl File {
    pub fn new(bytes: &[u8]) -> Result<Self> {
        Ok(Self(blob_url(bytes)))
    }

    pub fn path(&self) -> String {
        self.0.clone()
    }
}

/// Times loading a file and drawing it once, in a new context.
pub async fn first_frame(file: &File, camera: &Camera, size: (u32, u32)) -> Result<Times> {
    let renderer = Renderer::empty(camera, size).await;
    let start = Instant::now();
    renderer.0.load_and_draw(&file.0).await;
    renderer.finish(start)
}

pub struct Renderer(View);

impl Renderer {
    /// Never returns `None`, because three.js can draw every scene.
    pub async fn new(scene: &Scene) -> Result<Option<Self>> {
        let renderer = Self::empty(&scene.camera, scene.size).await;
        let urls = scene.files.iter().map(|file| blob_url(file)).collect();
        let positions = mini3d::bytemuck::cast_slice(&scene.positions).to_vec();
        renderer
            .0
            .add_objects(&blob_url(&scene.floor), urls, positions, scene.shadow_resolution())
            .await;
        Ok(Some(renderer))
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
        Times::finish(start, || {
            self.0.wait();
            Ok(())
        })
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        self.0.release();
    }
}
