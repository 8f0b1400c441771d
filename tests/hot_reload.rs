//! Shaders follow their files, and survive broken edits.

#![cfg(all(feature = "hot-reload", not(target_arch = "wasm32")))]

#[path = "render/support.rs"]
mod support;

use mini3d::prelude::*;
use support::{test, *};

#[test]
fn a_saved_include_reloads_and_a_broken_edit_keeps_the_last_good_shader() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    let paint = |declarations: &str, value: &str| {
        save("paint.glsl", &format!("{declarations}\nvec4 paint() {{ return {value}; }}\n"));
    };
    let usual = "uniform vec4 u_tint; uniform sampler2D u_map;";
    save("a.vert", "attribute vec4 corner; void main() { gl_Position = corner; }");
    save(
        "a.frag",
        "precision highp float;\n#include \"paint.glsl\"\nvoid main() { gl_FragColor = paint(); }",
    );
    paint(usual, "u_tint");

    let (gl, assets) = (context(1, 1), Assets::new(folder.path()));
    let mut shader = block_on(Shader::load(&gl, &assets, "a.vert", "a.frag")).unwrap();
    shader.map_attribute_semantic(VertexSemantic::Position, "corner").unwrap();
    shader.set_uniform("u_tint", color(RED)).unwrap();
    shader.set_uniform("u_map", texture_of(&gl, (1, 1), &[GREEN])).unwrap();
    let quad = quad(&gl);
    let seen = |shader: &Shader| quad.render(shader).map(|()| pixel(&gl, 0, 0)).unwrap();
    assert_eq!((gl.reload_shaders().unwrap(), seen(&shader)), (false, RED));

    paint(usual, "u_tint.bgra + texture2D(u_map, vec2(0))");
    assert_eq!((gl.reload_shaders().unwrap(), seen(&shader)), (true, [0, 255, 255, 255]));

    for (declarations, value, message) in [
        (usual, "u_tint + oops", "paint.glsl:2"),
        (
            "uniform vec3 u_tint;",
            "u_tint.rgbb",
            "makes `u_tint` vec3, but the running program sets it as vec4",
        ),
        ("uniform mat4 u_new;", "u_new[0]", "`u_new`, a mat4, was never set"),
    ] {
        paint(declarations, value);
        assert_error(gl.reload_shaders(), message);
        assert_eq!((gl.reload_shaders().unwrap(), seen(&shader)), (false, [0, 255, 255, 255]));
    }

    paint("", "vec4(1)");
    assert_eq!((gl.reload_shaders().unwrap(), seen(&shader)), (true, WHITE));
    shader.set_uniform("u_tint", color(BLUE)).unwrap();
    paint(usual, "u_tint");
    assert_eq!((gl.reload_shaders().unwrap(), seen(&shader)), (true, BLUE));

    save("a.vert", "attribute vec4 corner, a_new; void main() { gl_Position = corner + a_new; }");
    assert_error(gl.reload_shaders(), "reads attribute `a_new`");
    assert_eq!(seen(&shader), BLUE);
}
