//! `#version 330 core` and its predecessors.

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

/// Asserts a condition in a desktop fragment shader, after `globals` and `statements`.
#[track_caller]
fn holds_in(version: &str, globals: &str, statements: &str, condition: &str) {
    let fragment = format!(
        "#version {version}\nuniform float one; out vec4 color;\n{globals}
        void main() {{ {statements}; color = vec4(0, {condition}, 0, 1); }}"
    );
    assert_eq!(paint(VERTEX, &fragment), GREEN);
}

#[track_caller]
fn holds(globals: &str, statements: &str, condition: &str) {
    holds_in("330 core", globals, statements, condition);
}

#[test]
fn operators_convert_integers_where_desktop_glsl_does() {
    holds(
        "const float HALF = 1 / 2.0, NONE = 1 / 2;",
        "int n = int(one) * 7; uint u = 3u; float f = n; f += 1; f *= u;
        vec2 v = ivec2(1, 2) * 0.5 + n; mat2 m = mat2(1.0) * 2; v = m * ivec2(v)",
        "HALF == 0.5 && NONE == 0 && f == 24 && v == ivec2(14, 16) && n / 2 * one == 3
        && one * n / 2 == 3.5 && -n % 4 + 0.5 > -9 && (n << 1) * one == 14 && 1 < one + n
        && (n > 0 ? 1 : 0.5) == 1 && (n < 0 ? 0.5 : n < 3 ? 1 : u) == 3 && (n, 2) * one == 2
        && (u & 1) == 1 && (ivec3(1) * mat2x3(1.0)).y == 1 && gl_FragCoord.x * 2 == 1",
    );
}

#[test]
fn calls_returns_and_constructors_convert_integers() {
    holds(
        "struct Lamp { float power; vec2 at; int id; };
        float twice(float x) { return 2 * x; } float three() { return 3; }
        int kind(int x) { return 1; } int kind(float x) { return 2; } int kind(vec2 x) { return 3; }
        void split(float x, out int whole) { whole = int(x); }
        float max(float a, float b, float c) { return max(a, max(b, c)); }",
        "Lamp lamps[] = Lamp[](Lamp(2, ivec2(3), 4)); float w[2] = float[](1, 2); int n; split(5, n)",
        "twice(n) == 10 && three() == 3 && kind(1) == 1 && kind(1u) == 2 && kind(ivec2(0)) == 3
        && lamps[0].at.y / lamps[0].power == 1.5 && lamps[0].id / 3 == 1 && w[1] / 4 == 0.5
        && max(1, 2, one) == 2 && max(one, 2) == 2 && max(n, 2) / 2 == 2 && abs(-n) / 2 == 2
        && abs(pow(2, n) - 32) < 0.01 && clamp(one * 3, 0, 2) == 2 && mix(0, 4, 0.5) == 2
        && length(ivec2(0, 2)) == 2 && all(lessThan(vec2(one), ivec2(2))) && w.length() * one == 2
        && (transpose(mat2x3(1.0)) * ivec3(2)).x == 2 && floatBitsToInt(0) == 0",
    );
}

#[test]
fn textures_convert_coordinates_but_not_offsets() {
    let gl = context(1, 1);
    let fragment = "#version 330 core
        uniform sampler2D maps[2]; uniform Block { ivec2 unused; } block; out vec4 color;
        vec4 scaled(float by, sampler2D map, float to) { return texture(map, ivec2(0)) * by / to; }
        void main() {
            vec2 texel = 1.0 / textureSize(maps[0], 0);
            if (false) texel = block.unused;
            color = textureLodOffset(maps[0], texel, 0, ivec2(0)) + texelFetch(maps[1], ivec2(0), 0);
            for (int i = 0; i < 2; i++) color += scaled(1, maps[i], 2);
            color.g += texel.x * 1;
            color.a = 1;
        }";
    let mut shader = Shader::new(&gl, VERTEX, fragment).unwrap();
    let black = empty(&gl, (1, 1), TextureFormat::Rgba8);
    shader.set_uniform("maps", [&black, &black]).unwrap();
    shader.set_uniform("Block", Buffer::new(&gl, &[0; 4]).unwrap()).unwrap();
    assert_eq!(painted(&gl, &shader), GREEN);
}

#[test]
fn every_dialect_converts_so_that_no_back_end_is_stricter() {
    crate::holds("", "float x = 1", "x * 2 == 2");
    crate::holds_300("", "float x = 1", "x * 2 == 2");
}

#[test]
fn uniforms_start_at_their_initialisers() {
    holds(
        "struct Lamp { vec3 at; bool on; int ids[2]; }; const float K = 2;
        uniform float gain = K / 4, weights[] = float[](1, -2, 3), angle = cos(radians(60));
        uniform float[] pair = float[2](4, 5);
        uniform vec3 sun = normalize(vec3(vec2(0, 3), 4)).zyx;
        uniform uint mask = ~0u; uniform bvec2 flags = bvec2(0, 2 > 1);
        uniform mat3 wide = mat3(mat2(1, 2, 3, 4) * mat2(2));
        uniform vec2 turned = vec2(1, 0) * mat2(1, 2, 3, 4);
        uniform Lamp lamps[2] = Lamp[](
            Lamp(vec3(1), false, int[](1, 2)), Lamp(cross(vec3(1, 0, 0), vec3(0, 1, 0)), true, int[](3, -4)));",
        "",
        "gain == 0.5 && weights[1] == -2 && weights.length() == 3 && pair[1] == 5
        && abs(angle - 0.5) < 1e-6 && distance(sun, vec3(0.8, 0.6, 0)) < 1e-6
        && mask == 0xFFFFFFFFu && flags == bvec2(false, true) && turned == vec2(1, 3)
        && wide == mat3(2, 4, 0, 6, 8, 0, 0, 0, 1)
        && !lamps[0].on && lamps[1].on && lamps[1].at.z == 1 && lamps[1].ids[1] == -4",
    );
}

#[test]
fn an_initialiser_holds_until_its_element_is_set() {
    let gl = context(1, 1);
    let fragment = "#version 330 core
        uniform float rgb[3] = float[](1, 0, 0); out vec4 c;
        void main() { c = vec4(rgb[0], rgb[1], rgb[2], 1); }";
    let mut shader = Shader::new(&gl, VERTEX, fragment).unwrap();
    quad(&gl).render(&shader).unwrap();
    shader.set_uniform("rgb[1]", 1.0_f32).unwrap();
    assert_eq!(pixel(&gl, 0, 0), RED);
    assert_eq!(painted(&gl, &shader), [255, 255, 0, 255]);
}

#[test]
fn array_sizes_can_come_from_any_constant() {
    holds(
        "struct Size { float pad; ivec2 n; }; const Size SIZES[] = Size[](Size(0, ivec2(1, 3)));
        uniform float a[SIZES[0].n.y + int(mat2(2)[1][1])];",
        "",
        "a.length() == 5",
    );
}

#[test]
fn version_4_runs_where_it_needs_nothing_newer() {
    for version in ["400", "410 core", "450 compatibility", "460 core", "310 es"] {
        holds_in(version, "", "", &format!("__VERSION__ == {}", &version[..3]));
    }
    holds_in(
        "430 core",
        "struct Lamp { vec2 at; float powers[2]; }; float twice(const in float x) { return 2 * x; }
        const Lamp LAMP = { {1, 2}, {3, 4,} }; uniform mat2 turn = { {0, 1}, vec2(2) };",
        "const float two = twice(one); precise float list[] = { one, two, 3 }; uint n = 1",
        "LAMP.powers[1] == 4 && turn[0].y == 1 && list.length() == 3 && list[1].xxx == vec3(2)
        && LAMP.at.length() == 2 && n + 1 == 2u",
    );
}

#[test]
fn locations_join_varyings_and_bindings_are_left_to_the_library() {
    let gl = context(1, 1);
    let vertex = "#version 450
        #extension GL_ARB_separate_shader_objects : require
        layout(location = 0) in vec4 aPos; layout(location = 300) uniform float level = 1;
        layout(location = 0) out float outRed; layout(location = 1) out float outGreen;
        layout(location = 2) out int outAlpha;
        void main() { outGreen = level; outAlpha = 1; gl_Position = aPos; }";
    let fragment = "#version 450
        layout(location = 1) in float outRed; layout(location = 2) in flat int inAlpha;
        layout(binding = 3) uniform sampler2D map; layout(location = 0) out vec4 c;
        layout(std140, binding = 7) uniform Tint { vec4 tint; };
        void main() { c = texture(map, vec2(0)) + tint * vec4(0, outRed, 0, inAlpha); }";
    let mut shader = Shader::new(&gl, vertex, fragment).unwrap();
    shader.set_uniform("map", empty(&gl, (1, 1), TextureFormat::Rgba8)).unwrap();
    shader.set_uniform("Tint", Buffer::new(&gl, &[Vec4::ONE]).unwrap()).unwrap();
    assert_eq!(painted(&gl, &shader), GREEN);
}

#[test]
fn what_is_newer_than_the_targets_is_explained() {
    let fragment = "#version 450\nout vec4 c; void main() { c = vec4(bitCount(3)); }";
    let error = Shader::new(&context(1, 1), VERTEX, fragment).unwrap_err().to_string();
    assert!(error.contains("2 | out vec4 c;") && error.contains("GLSL ES 3.00"), "{error}");
}

/// A random constant expression of type `ty`, in which integers often stand for floats.
fn expression(random: &mut fastrand::Rng, ty: &str, depth: u32) -> String {
    let forms: &[&str] = match ty {
        "I" if depth == 0 => &["1", "2", "3", "-4"],
        "F" if depth == 0 => &["0.5", "1.25", "-2.", "3e-1"],
        "V" if depth == 0 => &["vec2(1, 0.5)", "vec2(-2)"],
        "M" if depth == 0 => &["mat2(1, 2, -1, 0.5)", "mat2(2)"],
        "I" => &["(I + I * I)", "(I / 2)", "max(I, I)", "(abs(I) % 3)", "(F < I + 0.01 ? I : I)"],
        "F" => &[
            "(F - I * F)",
            "(I / 2 + F)",
            "(I / 4.0)",
            "(true ? I : F)",
            "clamp(F, -1, 2)",
            "mix(I, F, 0.25)",
            "dot(V, ivec2(I))",
            "length(V)",
            "(V).y",
            "(M)[1][0]",
            "sin(I)",
            "atan(F + 0.01, 2)",
            "pow(abs(F) + 1, 0.5)",
            "log(abs(I) + 1)",
            "distance(V, V)",
        ],
        "V" => &[
            "(V * I)",
            "(ivec2(I, I) + F)",
            "(M * V)",
            "(V * M)",
            "min(V, I)",
            "(V).yx",
            "vec2(I, F)",
        ],
        _ => &["(M * M)", "(M * I - F)", "mat2(V, V)", "mat2(mat3(M))"],
    };
    let form = forms[random.usize(..forms.len())];
    let expand = |letter: char| match letter {
        'I' | 'F' | 'V' | 'M' => expression(random, &letter.to_string(), depth - 1),
        _ => letter.to_string(),
    };
    form.chars().map(expand).collect()
}

#[test]
fn random_initialisers_have_the_value_that_the_driver_computes() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..8 {
        let (mut uniforms, mut condition) = (String::new(), String::from("true"));
        for index in 0..20 {
            let value = expression(&mut random, "V", 3);
            uniforms += &format!("uniform vec2 u{index} = {value};\n");
            condition +=
                &format!("\n&& distance(u{index}, {value}) < 0.01 + 0.001 * length(u{index})");
        }
        holds(&uniforms, "", &condition);
    }
}
