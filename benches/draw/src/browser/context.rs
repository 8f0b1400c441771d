//! In a browser, each peer has a canvas of its own.

use mini3d::{Result, glow};
use wasm_bindgen::prelude::*;
use web_sys::WebGl2RenderingContext;

pub const GLSL_VERSION: &str = "#version 300 es\n";

#[wasm_bindgen(module = "/src/browser/context.js")]
extern "C" {
    fn new_context() -> WebGl2RenderingContext;
    fn release(gl: &WebGl2RenderingContext);
    fn renderer(gl: &WebGl2RenderingContext) -> String;
}

/// A context that mini3d has no part in.
pub struct RawContext {
    pub gl: glow::Context,
    pub webgl: WebGl2RenderingContext,
}

impl RawContext {
    pub fn new() -> Result<Self> {
        let webgl = new_context();
        Ok(Self { gl: glow::Context::from_webgl2_context(webgl.clone()), webgl })
    }

    /// Does nothing, because WebGL has no current context.
    pub fn make_current(&self) -> Result<()> {
        Ok(())
    }

    pub fn renderer(&self) -> String {
        renderer(&self.webgl)
    }
}

impl Drop for RawContext {
    fn drop(&mut self) {
        // A page may have only a few contexts at a time.
        release(&self.webgl);
    }
}
