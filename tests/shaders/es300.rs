//! GLSL ES 3.00, where desktop GLSL 3.30 and Mesa differ from browsers.

use mini3d::glow::HasContext;
use mini3d::prelude::*;

use crate::support::{test, *};
use crate::{GREEN_100, VERTEX_300, attachments, holds_300, paint, painted};

#[test]
fn blank_lines_and_comments_can_come_before_the_version() {
    let fragment = "\n\n  // 片元着色器\n  #version 300 es
        out lowp vec4 fragColor; void main() { fragColor.ga = vec2(1); }";
    assert_eq!(paint(VERTEX_300, fragment), GREEN);
}

#[test]
fn the_stages_can_be_of_different_versions() {
    assert_eq!(paint(VERTEX_300, GREEN_100), GREEN);
}

#[test]
fn attribute_locations_are_honoured() {
    let gl = context(1, 1);
    let vertex = "#version 300 es\n#define POSITION 5
        layout(location = POSITION) in vec4 a_position; void main() { gl_Position = a_position; }";
    assert_eq!(painted(&gl, &Shader::new(&gl, vertex, GREEN_100).unwrap()), GREEN);
    let clash = "#version 300 es
        layout(location = 5) in vec4 a; layout(location = 5) in vec4 b;
        void main() { gl_Position = a + b; }";
    // Only desktop GL lets two attributes share a location.
    let is_gl = gl.with_raw(|raw| !raw.version().is_embedded).unwrap();
    assert_eq!(Shader::new(&gl, clash, GREEN_100).is_ok(), is_gl);
}

#[test]
fn outputs_go_to_their_locations_or_to_the_free_ones() {
    let fragment = "#version 300 es
        precision mediump float; out vec4 a; layout(location = 0) out vec4 b[2]; out vec4 c;
        void main() { a.ra = vec2(1); b[1].ga = vec2(1); c = vec4(1); }";
    assert_eq!(attachments(VERTEX_300, fragment), [CLEAR, GREEN, RED, WHITE]);
}

#[test]
fn variables_are_zero_and_32_bits_wide() {
    holds_300("", "uvec2 n; float[2] a; n += uint(one); a[1] += one", "n.y == 1u && a[1] == 1.0");
    holds_300("", "float a[int(30.0 * cos(0.0))]; a[int(one)] += one", "a[1] == 1.0");
    holds_300("", "mediump float x = 1001.0 * one", "x * x == 1002001.0");
}

#[test]
fn samplers_compute_in_32_bits_whatever_their_precision() {
    let gl = context(1, 1);
    let fragment = "#version 300 es
        uniform lowp sampler2D a; uniform sampler3D unused; out lowp vec4 color;
        void main() { color = vec4(0, texture(a, vec2(0)).r * 2.0 == 200002.0, 0, 1); }";
    let mut shader = Shader::new(&gl, VERTEX_300, fragment).unwrap();
    let big = Texture::from_pixels(&gl, (1, 1), TextureFormat::R32F, &[100001f32], nearest());
    shader.set_uniform("a", big.unwrap()).unwrap();
    assert_eq!(painted(&gl, &shader), GREEN);
}

#[test]
fn arrays_take_their_size_from_their_value() {
    let globals = "const float W[] = float[](1.0, max(2.0, 0.0), 3.0); uniform vec2 v[W.length()];";
    holds_300(globals, "", "v.length() == 3 && W[1] == 2.0");
}

#[test]
fn every_statement_keeps_its_scope() {
    let statements = "int n = 0, i = 9;
        for (int i = 0; i < 2; i++) n += i;
        do { int n = 7; } while (false);
        while (bool more = n < 2) n++;
        switch (int(one)) { case 1: n += 10; break; default: n = 0; }
        if (n == 0) n = -1; else if (n == 12) n += i; else n = -2";
    holds_300("", statements, "n == 21");
}

#[test]
fn interpolation_qualifiers_link() {
    let vertex = "#version 300 es
        in vec4 a_position; smooth out float a; flat out int b; centroid out float c;
        struct Pair { float x, y; }; out Pair pair;
        void main() { a = 1.0; b = 1; pair.y = 1.0; gl_Position = a_position; }";
    let fragment = "#version 300 es
        precision mediump float; in float a; flat in int b; centroid in float c;
        struct Pair { float x, y; }; in Pair pair; out vec4 color;
        void main() { color = vec4(c, a * pair.y, pair.x, b); }";
    assert_eq!(paint(vertex, fragment), GREEN);
}

#[test]
fn packing_functions_exist_on_the_desktop_too() {
    let condition = "packUnorm2x16(vec2(one, 0.2)) == 0x3333FFFFu
        && packSnorm2x16(vec2(-one, 0)) == 0x8001u
        && packHalf2x16(vec2(-2.5 * one, 65504)) == 0x7BFFC100u
        && unpackHalf2x16(0x0400C100u * n) == vec2(-2.5, exp2(-14.0))
        && distance(unpackUnorm2x16(0xFFFFu * n), vec2(1, 0)) < 1e-6
        && unpackSnorm2x16(0x8000u * n) == vec2(-1, 0)";
    holds_300("", "uint n = uint(one)", condition);
}

#[test]
fn uniform_blocks_are_std140_and_keep_their_names() {
    let gl = context(1, 1);
    let fragment = "#version 300 es
        precision mediump float; out vec4 color;
        uniform sample { float red[2]; };
        layout(shared) uniform Tint { vec2 ga; } tints[2];
        void main() { color = vec4(red[1], tints[1].ga.x, tints[0].ga.x, tints[1].ga.y); }";
    let mut shader = Shader::new(&gl, VERTEX_300, fragment).unwrap();
    let buffer = |rows: &[Vec4]| Buffer::new(&gl, rows).unwrap();
    shader.set_uniform("sample", buffer(&[Vec4::ONE, Vec4::X * 0.2])).unwrap();
    shader.set_uniform("Tint[0]", buffer(&[Vec4::ZERO])).unwrap();
    shader.set_uniform("Tint[1]", buffer(&[Vec4::ONE])).unwrap();
    assert_eq!(painted(&gl, &shader), [51, 255, 0, 255]);
}

#[test]
fn rare_corners_of_the_grammar_work() {
    holds_300("struct Lamp { float tint; }, lamp;", "lamp.tint = one; float, a", "lamp.tint > a");
    holds_300(
        "float first(float a, float, int[2]) { return a; }",
        "",
        "first(one, 2.0, int[](1, 2)) == 1.0",
    );
}

#[test]
fn numbers_can_have_any_length() {
    let (threes, zeros) = ("3".repeat(2000), "0".repeat(2000));
    let condition = format!(
        "abs(0.{threes} * 3.0 - one) < 1e-6 && 0.{zeros}5e2001 == 5.0 && 2{zeros}.0e-2000 == 2.0
        && 0x{zeros}1Fu == 31u && {zeros}17 == 15"
    );
    holds_300("", "", &condition);
}
