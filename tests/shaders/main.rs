//! Shaders as tutorials write them, through `Shader::new` on GL, on GLES and in the browser.

mod desktop_glsl;
mod errors;
mod es100;
mod es300;
mod files;
mod limits;
mod merged;
mod preprocessor;
mod shadertoy;
#[path = "../render/support.rs"]
mod support;

use mini3d::prelude::*;
use support::*;

const VERTEX_100: &str = "attribute vec4 a_position; void main() { gl_Position = a_position; }";
const VERTEX_300: &str =
    "#version 300 es\nin vec4 a_position; void main() { gl_Position = a_position; }";
const GREEN_100: &str = "void main() { gl_FragColor = vec4(0, 1, 0, 1); }";

/// The colour that a shader paints.
#[track_caller]
fn painted(gl: &Context, shader: &Shader) -> Rgba {
    gl.clear(color(BLUE));
    fill(gl, shader);
    pixel(gl, 0, 0)
}

/// The colour that two sources paint. A uniform `one` is 1, which no compiler can know.
#[track_caller]
fn paint(vertex: &str, fragment: &str) -> Rgba {
    let gl = context(1, 1);
    let mut shader = Shader::new(&gl, vertex, fragment).unwrap();
    if shader.has_uniform("one") {
        shader.set_uniform("one", 1.0f32).unwrap();
    }
    painted(&gl, &shader)
}

/// Asserts a condition in a GLSL ES 1.00 fragment shader, after `globals` and `statements`.
#[track_caller]
fn holds(globals: &str, statements: &str, condition: &str) {
    let fragment = format!(
        "precision mediump float; uniform float one;\n{globals}
        void main() {{ {statements}; gl_FragColor = vec4(0, {condition}, 0, 1); }}"
    );
    assert_eq!(paint(VERTEX_100, &fragment), GREEN);
}

/// Like [`holds`], in GLSL ES 3.00.
#[track_caller]
fn holds_300(globals: &str, statements: &str, condition: &str) {
    let fragment = format!(
        "#version 300 es\nprecision mediump float; uniform float one; out vec4 color;\n{globals}
        void main() {{ {statements}; color = vec4(0, {condition}, 0, 1); }}"
    );
    assert_eq!(paint(VERTEX_300, &fragment), GREEN);
}

/// What a shader paints into each of `N` colour attachments.
fn attachments<const N: usize>(vertex: &str, fragment: &str) -> [Rgba; N] {
    let gl = context(1, 1);
    let textures = [(); N].map(|()| empty(&gl, (1, 1), TextureFormat::Rgba8));
    gl.set_target(Some(&target_of(&gl, textures.each_ref()))).unwrap();
    painted(&gl, &Shader::new(&gl, vertex, fragment).unwrap());
    std::array::from_fn(|i| gl.read_region(Rect::new(0, 0, 1, 1), i).unwrap()[0])
}
