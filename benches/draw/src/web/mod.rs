//! The browser: a canvas for each contender. The peer is the loop in `peers.js`.

use std::rc::Rc;

use mini3d::bytemuck::cast_slice;
use mini3d::{Result, glow};
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::{console_log, wasm_bindgen_test, wasm_bindgen_test_configure};
use web_sys::WebGl2RenderingContext;

use crate::draws::{Contender, Named};
use crate::raw;
use crate::scene::{SIZE, Scene, TEXTURE_SIDE};
use crate::timing::Timed;

pub const HEADER: &str = "#version 300 es\n";

#[wasm_bindgen(module = "/src/web/peers.js")]
extern "C" {
    async fn load_twgl();
    fn new_context() -> WebGl2RenderingContext;
    fn release(gl: &WebGl2RenderingContext);
    fn renderer(gl: &WebGl2RenderingContext) -> String;

    type Loop;
    fn new_loop(gl: &WebGl2RenderingContext, objects: Vec<f32>, choices: Vec<u16>) -> Loop;
    #[wasm_bindgen(method)]
    fn add_shader(this: &Loop, sources: Vec<String>);
    #[wasm_bindgen(method)]
    fn add_mesh(this: &Loop, vertices: Vec<f32>, indices: Vec<u16>);
    #[wasm_bindgen(method)]
    fn add_texture(this: &Loop, side: u32, texels: Vec<u8>);
    #[wasm_bindgen(method)]
    fn frame(this: &Loop);
}

wasm_bindgen_test_configure!(run_in_browser);

/// Each group of rows is a test, since the test runner is the shortest way to a browser.
macro_rules! groups {
    ($($name:ident: $($word:literal)+;)+) => {$(
        #[wasm_bindgen_test]
        async fn $name() -> Result<()> {
            load_twgl().await;
            crate::run(&[$($word.into()),+])
        }
    )+};
}

groups! {
    many: "Many";
    other: "Other";
    unmerged: "Unmergeable" "Few" "Large";
    updates: "Update" "Write";
    uploads: "Make" "Upload" "Read";
}

pub fn print(line: &str) {
    console_log!("{line}");
}

pub fn peers(scene: &Rc<Scene>) -> Result<Vec<Named>> {
    if scene.recipe.depth_pass {
        return Ok(Vec::new());
    }
    let plain = Plain::new()?;
    raw::prepare_target(&plain.gl, scene)?;
    let objects = cast_slice(&scene.objects).into();
    let script = new_loop(&plain.webgl, objects, cast_slice(&scene.choices).into());
    for shader in 0..scene.recipe.shaders {
        script.add_shader(scene.sources(HEADER, shader).into());
    }
    for shape in &scene.shapes {
        script.add_mesh(cast_slice(&shape.vertices).into(), shape.indices.clone());
    }
    for texture in 0..scene.recipe.textures {
        script.add_texture(TEXTURE_SIDE, scene.texels(texture));
    }
    Ok(vec![("twgl", Box::new(Script(script, plain)))])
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
