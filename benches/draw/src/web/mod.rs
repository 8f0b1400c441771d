//! The browser: a canvas for each contender. The peers are the loops in `peers.js`.

use std::rc::Rc;

use mini3d::bytemuck::cast_slice;
use mini3d::{Result, glow};
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::{console_log, wasm_bindgen_test, wasm_bindgen_test_configure};
use web_sys::WebGl2RenderingContext;

use crate::draws::{Contender, Named};
use crate::raw;
use crate::scene::{SIZE, Scene};
use crate::timing::Timed;

pub const HEADER: &str = "#version 300 es\n";

#[wasm_bindgen(module = "/src/web/peers.js")]
extern "C" {
    async fn load_twgl();
    fn new_context() -> WebGl2RenderingContext;
    fn release(gl: &WebGl2RenderingContext);
    fn renderer(gl: &WebGl2RenderingContext) -> String;

    type Loop;
    fn new_loop(
        gl: &WebGl2RenderingContext,
        with_twgl: bool,
        sources: Vec<String>,
        vertices: Vec<f32>,
        indices: Vec<u16>,
        objects: Vec<f32>,
    ) -> Loop;
    #[wasm_bindgen(method)]
    fn frame(this: &Loop);
}

wasm_bindgen_test_configure!(run_in_browser);

/// The test runner is just the shortest way to a browser.
#[wasm_bindgen_test]
async fn in_the_browser() -> Result<()> {
    load_twgl().await;
    let words = option_env!("BENCH_WORDS").unwrap_or("").split_terminator(',');
    crate::run(&words.map(String::from).collect::<Vec<_>>())
}

pub fn print(line: &str) {
    console_log!("{line}");
}

pub fn peers(scene: &Rc<Scene>) -> Result<Vec<Named>> {
    let peer = |with_twgl| -> Result<Box<dyn Contender>> {
        let (plain, shape) = (Plain::new()?, &scene.shapes[0]);
        raw::bind_new_target(&plain.gl, SIZE)?;
        let (vertices, objects) = (cast_slice(&shape.vertices), cast_slice(&scene.objects));
        let (sources, indices) = (scene.sources(HEADER, 0).into(), shape.indices.clone());
        let script =
            new_loop(&plain.webgl, with_twgl, sources, vertices.into(), indices, objects.into());
        Ok(Box::new(Script(script, plain)))
    };
    Ok(vec![("raw WebGL2", peer(false)?), ("twgl", peer(true)?)])
}

struct Script(Loop, Plain);

impl Timed for Script {
    fn work(&mut self) -> Result<()> {
        self.0.frame();
        raw::wait(&self.1.gl);
        Ok(())
    }
}

impl Contender for Script {
    fn picture(&mut self) -> Result<Vec<u8>> {
        Ok(raw::read(&self.1.gl, SIZE))
    }
}

/// A context that mini3d has no part in.
pub struct Plain {
    pub gl: glow::Context,
    webgl: WebGl2RenderingContext,
}

impl Plain {
    pub fn new() -> Result<Self> {
        let webgl = new_context();
        Ok(Self { gl: glow::Context::from_webgl2_context(webgl.clone()), webgl })
    }

    pub fn make_current(&self) -> Result<()> {
        Ok(())
    }

    pub fn renderer(&self) -> String {
        renderer(&self.webgl)
    }
}

impl Drop for Plain {
    fn drop(&mut self) {
        release(&self.webgl);
    }
}
