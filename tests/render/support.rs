//! What the rendering tests share. Pixels are addressed from the bottom left, as in GL.

#![allow(dead_code, reason = "each test binary uses a part")]

use std::fmt::Debug;
use std::ops::Deref;

use mini3d::glow::{self, HasContext};
use mini3d::prelude::*;

#[cfg(not(target_arch = "wasm32"))]
pub use core::prelude::v1::test;
#[cfg(target_arch = "wasm32")]
pub use wasm_bindgen_test::wasm_bindgen_test as test;
#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

pub type Rgba = [u8; 4];

pub const CLEAR: Rgba = [0, 0, 0, 0];
pub const BLACK: Rgba = [0, 0, 0, 255];
pub const WHITE: Rgba = [255, 255, 255, 255];
pub const RED: Rgba = [255, 0, 0, 255];
pub const GREEN: Rgba = [0, 255, 0, 255];
pub const BLUE: Rgba = [0, 0, 255, 255];

/// A headless context that fails its test if GL has recorded an error by the end.
pub struct Checked(Context);

/// It merges draws at its first chance, so that every test's pictures check merging too.
pub fn context(width: u32, height: u32) -> Checked {
    let gl = Context::headless(width, height).unwrap();
    gl.set_eager_merging(true);
    // Many tests draw nothing on purpose.
    gl.set_explaining(false);
    Checked(gl)
}

impl Deref for Checked {
    type Target = Context;

    fn deref(&self) -> &Context {
        &self.0
    }
}

impl Drop for Checked {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(gl_error(self), glow::NO_ERROR, "GL recorded an error");
        }
    }
}

pub fn gl_error(gl: &Context) -> u32 {
    // `with_raw` would refuse a blend that no draw can use.
    let state = gl.state();
    gl.set_state(RenderState { blend: None, ..state });
    // SAFETY: `with_raw` makes the context current.
    let error = gl.with_raw(|raw| unsafe { raw.get_error() }).unwrap();
    gl.set_state(state);
    error
}

pub fn color(rgba: Rgba) -> Vec4 {
    Vec4::from(rgba.map(f32::from)) / 255.0
}

/// A shader from two GLSL ES 3.00 sources without their first lines. The output is `color`.
pub fn shader(gl: &Context, vertex: &str, fragment: &str) -> Shader {
    let vertex = format!("#version 300 es\n{vertex}");
    let fragment = format!("#version 300 es\nprecision highp float;\nout vec4 color;\n{fragment}");
    Shader::new(gl, &vertex, &fragment).unwrap()
}

pub const QUAD_VERTEX: &str = "in vec4 a_position; out vec2 uv;
    void main() { uv = a_position.xy * 0.5 + 0.5; gl_Position = a_position; }";

/// A shader for `quad` whose colour is an expression, which can use `uv`.
pub fn painter(gl: &Context, declarations: &str, expression: &str) -> Shader {
    let fragment = format!("in vec2 uv; {declarations} void main() {{ color = {expression}; }}");
    shader(gl, QUAD_VERTEX, &fragment)
}

/// A shader with `u_color` and `u_matrix`, which start as white and the identity.
pub fn flat(gl: &Context) -> Shader {
    let vertex = "in vec4 a_position; uniform mat4 u_matrix;
        void main() { gl_Position = u_matrix * a_position; }";
    let mut shader = shader(gl, vertex, "uniform vec4 u_color; void main() { color = u_color; }");
    shader.set_uniform("u_matrix", Mat4::IDENTITY).unwrap();
    shader.set_uniform("u_color", Vec4::ONE).unwrap();
    shader
}

pub fn quad(gl: &Context) -> Mesh {
    Mesh::from_geometry(gl, &Geometry::screen_quad()).unwrap()
}

/// An uploaded mesh with one attribute and no indices.
pub fn mesh_of<T: Element>(gl: &Context, semantic: VertexSemantic, data: &[T]) -> Mesh {
    let format = VertexFormat::new().with_attrib(semantic, size_of::<T>() as u32 / 4);
    let mut mesh = Mesh::new(gl, format);
    mesh.set_vertex_data(semantic, data).unwrap();
    mesh.upload().unwrap();
    mesh
}

pub fn fill(gl: &Context, shader: &Shader) {
    quad(gl).render(shader).unwrap();
}

/// Covers the viewport with a colour at a depth from −1 to 1.
pub fn fill_at(gl: &Context, rgba: Rgba, z: f32) {
    let mut shader = flat(gl);
    shader.set_uniform("u_color", color(rgba)).unwrap();
    shader.set_uniform("u_matrix", Mat4::from_translation(Vec3::Z * z)).unwrap();
    fill(gl, &shader);
}

/// Covers the viewport with a 2D texture.
pub fn show(gl: &Context, texture: &Texture) {
    let mut shader = painter(gl, "uniform sampler2D u_map;", "texture(u_map, uv)");
    shader.set_uniform("u_map", texture).unwrap();
    fill(gl, &shader);
}

/// An unfiltered RGBA8 texture.
pub fn texture_of(gl: &Context, kind: impl Into<TextureKind>, texels: &[Rgba]) -> Texture {
    Texture::from_pixels(gl, kind, TextureFormat::Rgba8, texels, nearest()).unwrap()
}

pub fn empty(gl: &Context, kind: impl Into<TextureKind>, format: TextureFormat) -> Texture {
    Texture::empty(gl, kind, format, TextureOptions::default()).unwrap()
}

pub fn rgba_target(gl: &Context, width: u32, height: u32) -> RenderTarget {
    RenderTarget::new(gl, (width, height), TextureFormat::Rgba8, TargetOptions::default()).unwrap()
}

pub fn target_of<const N: usize>(gl: &Context, textures: [&Texture; N]) -> RenderTarget {
    RenderTarget::from_textures(gl, textures, TargetOptions::default()).unwrap()
}

pub fn nearest() -> TextureOptions {
    TextureOptions {
        min_filter: Filter::Nearest,
        mag_filter: Filter::Nearest,
        ..Default::default()
    }
}

pub fn pixel(gl: &Context, x: i32, y: i32) -> Rgba {
    gl.read_region(Rect::new(x, y, 1, 1), 0).unwrap()[0]
}

/// Every pixel of the current target, bottom row first.
pub fn pixels(gl: &Context) -> Vec<Rgba> {
    gl.read_pixels().unwrap().rows().rev().flatten().map(|pixel| pixel.0).collect()
}

/// Allows for drivers' rounding.
#[track_caller]
pub fn assert_near(found: Rgba, wanted: Rgba) {
    let near = found.iter().zip(wanted).all(|(found, wanted)| found.abs_diff(wanted) <= 2);
    assert!(near, "found {found:?}, wanted {wanted:?}");
}

#[track_caller]
pub fn assert_error<T: Debug>(result: Result<T>, wanted: &str) {
    let message = result.expect_err(wanted).to_string();
    assert!(message.contains(wanted), "the error is {message:?}, without {wanted:?}");
}
