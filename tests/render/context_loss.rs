//! Takes a WebGL context away, and gives it back.

use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen(inline_js = r#"
let gl, extension;
export function watch_next_context() {
    const { prototype } = HTMLCanvasElement, getContext = prototype.getContext;
    prototype.getContext = function (...args) {
        prototype.getContext = getContext;
        gl = getContext.apply(this, args);
        extension = gl.getExtension("WEBGL_lose_context");
        return gl;
    };
}
const after = name => new Promise(done => gl.canvas.addEventListener(name, () => setTimeout(done), { once: true }));
export function lose() { extension.loseContext(); return after("webglcontextlost"); }
export function restore() { extension.restoreContext(); return after("webglcontextrestored"); }
"#)]
extern "C" {
    pub fn watch_next_context();
    pub fn lose() -> Promise;
    pub fn restore() -> Promise;
}

pub async fn wait(promise: Promise) {
    JsFuture::from(promise).await.unwrap();
}
