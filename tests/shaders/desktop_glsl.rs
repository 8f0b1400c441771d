//! `#version 330 core` and its forerunners.

use mini3d::prelude::*;

use crate::support::{test, *};
use crate::{paint, painted};

const VERTEX: &str = "#version 330 core
    layout (location = 0) in vec3 aPos; void main() { gl_Position = vec4(aPos, 1.0f); }";

#[test]
fn what_keeps_to_es_300_runs_everywhere() {
    let fragment = "#version 330 core
        out vec4 FragColor;
        float max(float a, float b, float c) { return max(a, max(b, c)); }
        void main() {
        #if !defined(GL_ES) && __VERSION__ == 330
            FragColor = vec4(0, max(0.0f, 1.0f, 0.5f), 0, 1);
        #endif
        }";
    assert_eq!(paint(VERTEX, fragment), GREEN);
}

#[test]
fn blocks_of_varyings_run_everywhere() {
    let vertex = "#version 330 core
        in vec4 aPos; out gl_PerVertex { vec4 gl_Position; };
        out VS_OUT { vec2 shade, spare; flat int on; } vs_out; out Other { float shade; };
        void main() { vs_out.shade.y = 1.0; vs_out.on = 1; shade = 0.2; gl_Position = aPos; }";
    let fragment = "#version 330 core
        in VS_OUT { vec2 shade, spare; flat int on; }; in Other { float shade; } other; out vec4 c;
        void main() { c = vec4(shade, other.shade, on); }";
    assert_eq!(paint(vertex, fragment), [0, 255, 51, 255]);
}

#[test]
fn version_120_runs_everywhere() {
    let vertex = "#version 120\nattribute vec4 position; varying float v;
        void main() { v = 1.0; gl_Position = position; }";
    let fragment =
        "#version 120\nvarying float v; void main() { gl_FragColor = vec4(0, v, 0, 1); }";
    assert_eq!(paint(vertex, fragment), GREEN);
}

#[test]
fn what_es_300_lacks_runs_on_gl_and_is_explained_elsewhere() {
    let gl = context(1, 1);
    for line in ["const float g = 1;", "uniform float g = 1.0;"] {
        let fragment = format!(
            "#version 330 core\n{line}\nout vec4 c; void main() {{ c = vec4(0, g, 0, 1); }}"
        );
        let shader = Shader::new(&gl, VERTEX, &fragment);
        if gl.capabilities().backend == Backend::Gl {
            assert_eq!(painted(&gl, &shader.unwrap()), GREEN);
        } else {
            let error = shader.unwrap_err().to_string();
            assert!(error.contains(&format!("2 | {line}")), "{error}");
            assert!(error.contains("must keep to GLSL ES 3.00"), "{error}");
        }
    }
}

#[test]
fn an_initialiser_holds_for_the_draws_before_its_uniform_is_set() {
    let gl = context(1, 1);
    let fragment = "#version 330 core
        uniform vec4 tint = vec4(1, 0, 0, 1); out vec4 c; void main() { c = tint; }";
    let made = Shader::new(&gl, VERTEX, fragment);
    assert_eq!(made.is_ok(), gl.capabilities().backend == Backend::Gl);
    let Ok(mut shader) = made else { return };
    let (quad, nothing) = (quad(&gl), flat(&gl));
    quad.render(&shader).unwrap();
    quad.render_with(&nothing, DrawOptions { range: Some(0..0), ..Default::default() }).unwrap();
    shader.set_uniform("tint", color(GREEN)).unwrap();
    assert_eq!(pixel(&gl, 0, 0), RED);
    assert_eq!(painted(&gl, &shader), GREEN);
}
