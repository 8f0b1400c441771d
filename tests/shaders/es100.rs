//! GLSL ES 1.00, which neither output dialect accepts.

use mini3d::prelude::*;

use crate::support::{test, *};
use crate::{GREEN_100, VERTEX_100, attachments, holds, paint, painted};

#[test]
fn a_fragment_shader_needs_no_default_precision() {
    assert_eq!(paint(VERTEX_100, GREEN_100), GREEN);
}

#[test]
fn uninitialised_variables_are_zero() {
    holds("", "vec3 c; for (int i = 0; i < 3; i++) c += one", "c == vec3(3)");
    holds("vec2 g; mat2 m; bool b;", "g += one; m += one", "g + m[1] == vec2(2) && !b");
    holds("", "float a, b = one, c; a += b; c += a", "c == 1.0");
    holds("void add(out float x) { x += one; }", "float y = 5.0; add(y)", "y == 1.0");
    // Each round of a loop gets a new variable.
    holds("", "float n; for (int i = 0; i < 3; i++) { float x; x += one; n += x; }", "n == 3.0");
}

#[test]
fn uninitialised_arrays_and_structs_are_zero() {
    let types = "struct A { float x[20]; ivec2 n; }; struct B { A a[2]; float y; };";
    let add = "b.a[1].x[19] += one; b.y += one; w[2] += one";
    let check = "b.a[1].x[19] + b.y + w[2] == 3.0 && b.a[0].n == ivec2(0)";
    holds(types, &format!("B b; float w[3]; {add}"), check);
    holds(&format!("{types} B b; float w[3];"), add, check);
}

#[test]
fn unwritten_outputs_are_zero() {
    assert_eq!(paint(VERTEX_100, "void main() { gl_FragColor.ga = vec2(1); }"), GREEN);
    let vertex = "attribute vec4 a_position; varying vec4 v;
        void main() { v.ga += 1.0; gl_Position.xyw = a_position.xyw; }";
    assert_eq!(paint(vertex, "varying lowp vec4 v; void main() { gl_FragColor = v; }"), GREEN);
}

#[test]
fn low_precisions_compute_in_32_bits() {
    holds("", "vec3 n = normalize(vec3(300.3, 300.3, 0) * one)", "abs(n.x - 0.7071) < 0.001");
    holds("lowp float f(lowp float x) { return x * x; }", "", "f(1001.0 * one) == 1002001.0");
    holds("", "precision lowp int; int n = int(300.0 * one)", "n * n == 90000");
}

#[test]
fn point_coordinates_compute_in_32_bits() {
    let gl = context(1, 1);
    let vertex = "void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 3.0; }";
    let fragment = "precision mediump float;
        void main() { gl_FragColor = vec4(0, length(gl_PointCoord * 1000.0) < 1500.0, 0, 1); }";
    let mut point = Mesh::without_attributes(&gl, 1);
    point.set_primitive(Primitive::Points);
    point.render(&Shader::new(&gl, vertex, fragment).unwrap()).unwrap();
    assert_eq!(pixel(&gl, 0, 0), GREEN);
}

#[test]
fn a_uniform_named_texture_is_set_by_that_name() {
    let gl = context(1, 1);
    let fragment = "uniform sampler2D texture;
        void main() { gl_FragColor = texture2D(texture, vec2(0.5)); }";
    let mut shader = Shader::new(&gl, VERTEX_100, fragment).unwrap();
    shader.set_uniform("texture", texture_of(&gl, (1, 1), &[RED])).unwrap();
    assert_eq!(painted(&gl, &shader), RED);
}

#[test]
fn words_that_later_versions_reserve_are_names() {
    let names = "smooth layout centroid case uint uvec2 mat2x3 sample patch filter active buffer \
        common partition resource noperspective isampler2D precise shared _private m3dA0 m3du";
    let names: Vec<_> = names.split(' ').collect();
    let assignments: String = names.iter().map(|name| format!("{name} = one;")).collect();
    let sum = format!("{} == {}.0", names.join(" + "), names.len());
    holds(&format!("float {};", names.join(", ")), &assignments, &sum);
    holds("struct uint { float layout; };", "uint smooth = uint(one)", "smooth.layout == 1.0");
}

#[test]
fn a_variable_can_shadow_a_built_in_function() {
    holds("", "float distance = distance(0.0, one), step = 2.0, max = step", "distance < max");
    holds("", "{ float cos = 5.0; }", "cos(0.0 * one) > 0.99");
}

#[test]
fn members_and_swizzles_keep_apart() {
    let types = "struct S { vec2 xy; float near, length; };";
    holds(types, "S s = S(vec2(2, 3), one, 4.0)", "s.xy.y + s.near + s.length == 8.0");
    holds("", "float far = gl_DepthRange.far, diff = gl_DepthRange.diff", "far == diff");
}

#[test]
fn a_function_can_be_named_like_a_built_in() {
    holds("float texelFetch(float x) { return x + 1.0; }", "", "texelFetch(one) == 2.0");
    holds("mat2 inverse(mat2 m) { return -m; }", "", "inverse(mat2(one))[0].x == -1.0");
    // The built-in's own overloads stay.
    let cross = "float cross(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }";
    let both = "cross(vec2(one, 0), vec2(0, 2)) == 2.0 * cross(vec3(1, 0, 0), vec3(0, 1, 0)).z";
    holds(cross, "", both);
    let max = "int max(int a, int b) { return a + b; } const float K = max(1.0, 2.0);";
    holds(max, "", "max(2, 3) == 5 && max(vec2(one), K) == vec2(2)");
}

#[test]
fn the_users_frag_color_is_not_ours() {
    let globals = "void mainImage(out vec4 fragColor) { fragColor = vec4(one); } vec4 FragColor;";
    holds(globals, "mainImage(FragColor)", "FragColor == vec4(1)");
}

#[test]
fn a_function_body_can_shadow_a_parameter() {
    holds("float f(float x) { float x = 2.0; return x; };", "", "f(one) == 2.0");
}

#[test]
fn globals_can_start_from_uniforms_and_calls() {
    let globals = "float a = one * 2.0, b = 3.0; float f() { return a + b; } float c = f();";
    holds(globals, "", "c == 5.0");
    holds("vec2 at = gl_FragCoord.xy;", "", "at == vec2(0.5)");
}

#[test]
fn texture_functions_have_their_old_names() {
    let gl = context(1, 1);
    let vertex = "attribute vec4 a_position; uniform sampler2D flat_; uniform samplerCube cube;
        varying vec4 sum;
        void main() {
            sum = texture2DLod(flat_, vec2(0), 0.0) + texture2DProjLod(flat_, vec3(1), 0.0)
                + textureCubeLod(cube, vec3(1), 0.0);
            gl_Position = a_position;
        }";
    let fragment = "#extension GL_EXT_shader_texture_lod : require
        precision mediump float; uniform sampler2D flat_; uniform samplerCube cube;
        varying vec4 sum;
        void main() {
            vec2 p = vec2(0); vec3 q = vec3(1);
            gl_FragColor = (sum + texture2D(flat_, p, 1.0) + texture2DProj(flat_, q)
                + texture2DLodEXT(flat_, p, 0.0) + texture2DProjLodEXT(flat_, q, 0.0)
                + texture2DGradEXT(flat_, p, p, p) + texture2DProjGradEXT(flat_, q, p, p)
                + textureCube(cube, q) + textureCubeLodEXT(cube, q, 0.0)
                + textureCubeGradEXT(cube, q, q, q)) / 255.0;
        }";
    let mut shader = Shader::new(&gl, vertex, fragment).unwrap();
    shader.set_uniform("flat_", texture_of(&gl, (1, 1), &[RED])).unwrap();
    shader
        .set_uniform("cube", texture_of(&gl, TextureKind::Cube { size: 1 }, &[GREEN; 6]))
        .unwrap();
    assert_eq!(painted(&gl, &shader), [8, 4, 0, 12]);
}

#[test]
fn a_loop_can_index_an_array_of_samplers() {
    let gl = context(1, 1);
    let fragment = "precision mediump float;
        struct Layer { sampler2D maps[2]; float weight; };
        uniform sampler2D plain[2]; uniform Layer layers[2];
        void add(sampler2D map, int n) {
            gl_FragColor += texture2D(map, vec2(0)) * float(n) / 255.0;
        }
        void main() {
            for (int i = 0; i < 2; i++) {
                if (i >= 0) add(plain[i], i + 1); else discard;
                for (int j = 0; j < 2; j++)
                    gl_FragColor += texture2D(layers[i].maps[1 - j], vec2(0))
                        * layers[i].weight * float(j + 1) / 255.0;
            }
        }";
    let mut shader = Shader::new(&gl, VERTEX_100, fragment).unwrap();
    let [red, green, blue] = [RED, GREEN, BLUE].map(|texel| texture_of(&gl, (1, 1), &[texel]));
    shader.set_uniform("plain", [&red, &green]).unwrap();
    shader.set_uniform("layers[0].maps", [&blue, &red]).unwrap();
    shader.set_uniform("layers[1].maps", [&green, &blue]).unwrap();
    shader.set_uniform("layers[0].weight", 10.0f32).unwrap();
    shader.set_uniform("layers[1].weight", 40.0f32).unwrap();
    assert_eq!(painted(&gl, &shader), [1 + 10, 2 + 80, 20 + 40, 153]);
}

#[test]
fn derivatives_are_built_in() {
    let globals = "#extension GL_OES_standard_derivatives : enable";
    holds(globals, "vec2 at = gl_FragCoord.xy", "dFdx(at.x) + fwidth(at.y) == 2.0");
}

#[test]
fn frag_data_reaches_each_attachment() {
    let fragment = "#extension GL_EXT_draw_buffers : require
        void main() { gl_FragData[0] = vec4(1, 0, 0, 1); gl_FragData[1 + 1].ga = vec2(1); }";
    assert_eq!(attachments(VERTEX_100, fragment), [RED, CLEAR, GREEN]);
    let looped = "#extension GL_EXT_draw_buffers : require
        void main() { for (int i = 0; i < 2; i++) gl_FragData[i] = vec4(1 - i, i, 0, 1); }";
    assert_eq!(attachments(VERTEX_100, looped), [RED, GREEN]);
}

#[test]
fn frag_depth_decides_the_depth_test() {
    let gl = context(1, 1);
    gl.set_state(RenderState { depth_test: Some(Compare::Less), ..Default::default() });
    let fragment = "#extension GL_EXT_frag_depth : enable
        void main() { gl_FragColor = vec4(1); gl_FragDepthEXT = 0.75; }";
    painted(&gl, &Shader::new(&gl, VERTEX_100, fragment).unwrap());
    fill_at(&gl, RED, 0.6);
    assert_eq!(pixel(&gl, 0, 0), WHITE);
    fill_at(&gl, GREEN, 0.4);
    assert_eq!(pixel(&gl, 0, 0), GREEN);
}

#[test]
fn varyings_need_not_agree_in_precision_or_be_used() {
    let vertex =
        "attribute vec4 a_position; invariant varying highp float a, spare; invariant gl_Position;
        uniform highp float one; void main() { a = one; gl_Position = a_position; }";
    let fragment =
        "invariant varying lowp float a; varying lowp vec2 unfed, spare; uniform lowp float one;
        void main() { gl_FragColor = vec4(0, a, 0, one); }";
    assert_eq!(paint(vertex, fragment), GREEN);
}

#[test]
fn uniforms_of_every_kind_are_set_by_the_users_names() {
    let gl = context(1, 1);
    let fragment = "precision mediump float;
        #define COUNT 2
        const float HALF = 1.5; const ivec2 GRID = ivec2(1, COUNT);
        struct Light { vec3 color; bool on; };
        uniform Light lights[GRID.x * GRID[1]]; uniform float _weights[int(HALF * pow(2.0, 1.0))];
        uniform mat3 inverse; uniform bool sample;
        void main() {
            if (sample && lights[1].on) gl_FragColor = vec4(inverse * lights[1].color, _weights[2]);
        }";
    let mut shader = Shader::new(&gl, VERTEX_100, fragment).unwrap();
    shader.set_uniform("sample", true).unwrap();
    shader.set_uniform("lights[1].on", true).unwrap();
    shader.set_uniform("lights[1].color", Vec3::X).unwrap();
    shader.set_uniform("inverse", Mat3::from_cols(Vec3::Y, Vec3::X, Vec3::Z)).unwrap();
    shader.set_uniform("_weights", [0.0f32, 0.0, 1.0]).unwrap();
    assert_eq!(painted(&gl, &shader), GREEN);
    assert!(!shader.has_uniform("lights[2].on"));
    assert!(shader.set_uniform("_weights", [0.0f32; 4]).is_err());
}

#[test]
fn a_matrix_can_be_an_attribute() {
    let gl = context(1, 1);
    let vertex = "attribute vec4 a_position; attribute mat2 a_turn; varying vec2 v;
        void main() { v = a_turn * vec2(1, 0); gl_Position = a_position; }";
    let fragment = "varying lowp vec2 v; void main() { gl_FragColor = vec4(v, 0, 1); }";
    let mut shader = Shader::new(&gl, vertex, fragment).unwrap();
    shader.set_attribute("a_turn", [0.0f32, 1.0, 1.0, 0.0]).unwrap();
    assert_eq!(painted(&gl, &shader), GREEN);
}

#[test]
fn limits_are_the_same_on_every_device() {
    holds("uniform vec4 rows[gl_MaxVaryingVectors];", "", "gl_MaxVertexUniformVectors == 256");
}
