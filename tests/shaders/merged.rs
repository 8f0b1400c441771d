//! The rewrite that turns uniforms into values for each draw of a merged call.

use mini3d::glam::{BVec2, IVec2, Mat2};
use mini3d::prelude::*;

use crate::support::{test, *};

const N: u8 = 32;

/// Draws once for each pixel of a row, with `u_x` as its number. The red of each must come to that
/// number too. Returns how many calls it took.
#[track_caller]
fn calls(vertex: &str, fragment: &str, set: impl Fn(&mut Shader, u8) -> Result<()>) -> u64 {
    let gl = context(N.into(), 1);
    let vertex = vertex.replace(
        "PLACE",
        "gl_Position = vec4((a_position.x + 2.0 * u_x + 1.0) / 32.0 - 1.0, a_position.y, 0, 1)",
    );
    let (mut shader, quad) = (Shader::new(&gl, &vertex, fragment).unwrap(), quad(&gl));
    for x in 0..N {
        shader.set_uniform("u_x", f32::from(x)).unwrap();
        set(&mut shader, x).unwrap();
        quad.render(&shader).unwrap();
    }
    let reds: Vec<_> = pixels(&gl).iter().map(|pixel| pixel[0]).collect();
    assert_eq!(reds, Vec::from_iter(0..N));
    gl.take_stats().draws_issued
}

const VERTEX: &str = "attribute vec4 a_position; uniform float u_x; void main() { PLACE; }";

#[test]
fn uniforms_of_every_type_merge() {
    let fragment = "precision highp float; uniform bvec2 bits; uniform ivec2 n; uniform mat2 m;
        void main() { gl_FragColor.r = (float(bits.y) + float(n.y) + m[1].x) / 255.0; }";
    let set = |shader: &mut Shader, x: u8| {
        shader.set_uniform("bits", BVec2::new(true, x & 1 == 1))?;
        shader.set_uniform("n", IVec2::new(0, (x & 6).into()))?;
        shader.set_uniform("m", Mat2::from_cols(Vec2::ZERO, Vec2::X * f32::from(x & 24)))
    };
    assert_eq!(calls(VERTEX, fragment, set), 1);
}

#[test]
fn only_reads_of_the_uniform_itself_are_replaced() {
    let fragment = "precision highp float; uniform float u_x; struct S { float u_x; };
        float early = u_x / 255.0;
        float same(float u_x) { return u_x; }
        void main() { float u_x = u_x * 0.0; gl_FragColor.r = same(S(early).u_x) + u_x; }";
    assert_eq!(calls(VERTEX, fragment, |_, _| Ok(())), 1);
}

#[test]
fn members_of_a_struct_merge_unless_it_is_used_whole() {
    let fragment = |red: &str| {
        format!(
            "precision highp float; struct In {{ float a, red; }};
            struct Out {{ vec2 b; In inner; }};
            uniform Out u; float red(In it) {{ return it.red; }}
            void main() {{ gl_FragColor.r = {red} / 255.0; }}"
        )
    };
    let set = |shader: &mut Shader, x: u8| {
        shader.set_uniform("u.b", Vec2::ONE)?;
        shader.set_uniform("u.inner.a", 99.0f32)?;
        shader.set_uniform("u.inner.red", f32::from(x))
    };
    assert_eq!(calls(VERTEX, &fragment("u.inner.red"), set), 1);
    assert_eq!(calls(VERTEX, &fragment("red(u.inner)"), set), u64::from(N));
}

#[test]
fn a_merged_draw_is_still_instance_zero() {
    let vertex = "#version 300 es\nin vec4 a_position; uniform float u_x; out float red;
        void main() { red = (u_x + float(gl_InstanceID)) / 255.0; PLACE; }";
    let fragment = "varying highp float red; void main() { gl_FragColor.r = red; }";
    assert_eq!(calls(vertex, fragment, |_, _| Ok(())), 1);
}

#[test]
fn an_unused_attribute_does_not_get_in_the_way() {
    let vertex = "#version 300 es\nlayout(location = 0) in vec4 a_position;
        layout(location = 1) in vec3 a_normal; uniform float u_x; void main() { PLACE; }";
    let fragment = "uniform highp float u_x; void main() { gl_FragColor.r = u_x / 255.0; }";
    assert_eq!(calls(vertex, fragment, |_, _| Ok(())), 1);
}

#[test]
fn elements_of_arrays_merge_in_both_stages() {
    let vertex = "attribute vec4 a_position; uniform float u_x; uniform mat3 bones[3];
        varying float low; void main() { low = bones[int(a_position.w) + 1][2].y; PLACE; }";
    let fragment = "precision highp float; struct Light { vec2 pad; float reds[2]; };
        uniform Light lights[2]; uniform int which[1]; varying float low;
        void main() { gl_FragColor.r = (low + lights[which[0]].reds[1 - which[0]]) / 255.0; }";
    let set = |shader: &mut Shader, x: u8| {
        let which = i32::from(x & 1);
        let bone = Mat3::from_cols(Vec3::ZERO, Vec3::ZERO, Vec3::Y * f32::from(x & 3));
        shader.set_uniform("bones[2]", bone)?;
        shader.set_uniform("which", [which])?;
        shader.set_uniform(&format!("lights[{which}].reds[{}]", 1 - which), f32::from(x & !3))
    };
    assert_eq!(calls(vertex, fragment, set), 1);
}

#[test]
fn more_fragment_uniforms_than_there_are_varyings_merge() {
    let fragment = "precision highp float; uniform mat4 a, b, c, d, e;
        void main() { gl_FragColor.r = (a + b + c + d + e)[3].w / 5.0 / 255.0; }";
    let set = |shader: &mut Shader, x: u8| {
        let value = Mat4::IDENTITY * f32::from(x);
        ["a", "b", "c", "d", "e"].into_iter().try_for_each(|name| shader.set_uniform(name, value))
    };
    assert_eq!(calls(VERTEX, fragment, set), 1);
}
