//! Every type of uniform, with arrays and structs.

use mini3d::glam::{BVec2, BVec3, BVec4, IVec2, IVec3, IVec4, Mat2, UVec2, UVec3, UVec4};
use mini3d::prelude::*;

use crate::support::{test, *};

/// Sets `u` of this type and checks in the shader that it equals `wanted`.
#[track_caller]
fn arrives(gl: &Context, ty: &str, value: impl UniformValue, wanted: &str) {
    let mut shader =
        painter(gl, &format!("uniform {ty} u;"), &format!("vec4(u == {ty}({wanted}))"));
    shader.set_uniform("u", value).unwrap();
    fill(gl, &shader);
    assert_eq!(pixel(gl, 0, 0), WHITE, "{ty}");
}

#[test]
fn scalars_and_vectors_arrive() {
    let gl = context(1, 1);
    arrives(&gl, "float", 0.5, "0.5");
    arrives(&gl, "vec2", Vec2::new(1.0, 2.0), "1, 2");
    arrives(&gl, "vec3", Vec3::new(1.0, 2.0, 3.0), "1, 2, 3");
    arrives(&gl, "vec3", [1.0, 2.0, 3.0], "1, 2, 3");
    arrives(&gl, "vec4", Quat::IDENTITY, "0, 0, 0, 1");
    arrives(&gl, "int", -7, "-7");
    arrives(&gl, "int", true, "1");
    arrives(&gl, "ivec2", IVec2::new(1, -2), "1, -2");
    arrives(&gl, "ivec3", IVec3::new(1, -2, 3), "1, -2, 3");
    arrives(&gl, "ivec4", IVec4::new(1, -2, 3, 4), "1, -2, 3, 4");
    arrives(&gl, "uint", u32::MAX, "4294967295u");
    arrives(&gl, "uvec2", UVec2::new(1, 2), "1, 2");
    arrives(&gl, "uvec3", UVec3::new(1, 2, 3), "1, 2, 3");
    arrives(&gl, "uvec4", UVec4::new(1, 2, 3, 4), "1, 2, 3, 4");
    arrives(&gl, "bool", true, "true");
    arrives(&gl, "bool", 5, "true");
    arrives(&gl, "bvec2", BVec2::new(false, true), "0, 1");
    arrives(&gl, "bvec3", BVec3::new(true, false, true), "1, 0, 1");
    arrives(&gl, "bvec4", BVec4::new(true, true, false, true), "1, 1, 0, 1");
}

#[test]
fn matrices_of_every_shape_arrive_column_by_column() {
    let gl = context(1, 1);
    let numbers: Vec<f32> = (1..=16).map(|n| n as f32).collect();
    let listed = |count: usize| (1..=count).map(|n| n.to_string()).collect::<Vec<_>>().join(", ");
    for (columns, rows) in (2..=4).flat_map(|columns| (2..=4).map(move |rows| (columns, rows))) {
        let count = columns * rows;
        arrives(&gl, &format!("mat{columns}x{rows}"), &numbers[..count], &listed(count));
    }
    arrives(&gl, "mat2", Mat2::from_cols_slice(&numbers), &listed(4));
    arrives(&gl, "mat3", Mat3::from_cols_slice(&numbers), &listed(9));
    arrives(&gl, "mat4", Mat4::from_cols_slice(&numbers), &listed(16));
}

#[test]
fn arrays_are_set_whole_in_part_or_by_element() {
    let gl = context(4, 1);
    let mut shader = painter(&gl, "uniform vec4 u[4];", "u[int(gl_FragCoord.x)]");
    shader.set_uniform("u", [RED; 4].map(color)).unwrap();
    shader.set_uniform("u[0]", vec![[0.0, 1.0, 0.0, 1.0]]).unwrap();
    shader.set_uniform("u[2]", [color(BLUE), Vec4::ONE]).unwrap();
    fill(&gl, &shader);
    assert_eq!(pixels(&gl), [GREEN, RED, BLUE, WHITE]);
}

#[test]
fn struct_members_are_set_by_their_paths() {
    let gl = context(1, 1);
    let declarations = "struct Light { vec3 tint; float gains[2]; mat2 turn; };
        uniform Light u_lights[2]; uniform int u_which;";
    let light = "u_lights[u_which]";
    let expression = format!("vec4({light}.tint * {light}.gains[1], {light}.turn[1].y)");
    let mut shader = painter(&gl, declarations, &expression);
    shader.set_uniform("u_which", 1).unwrap();
    shader.set_uniform("u_lights[1].tint", Vec3::new(0.5, 0.1, 0.0)).unwrap();
    shader.set_uniform("u_lights[1].gains[1]", 2.0).unwrap();
    // One element is enough for the matrices of the whole array to count as set.
    shader.set_uniform("u_lights[1].turn", Mat2::IDENTITY).unwrap();
    fill(&gl, &shader);
    assert_eq!(pixel(&gl, 0, 0), [255, 51, 0, 255]);
}

#[test]
fn unused_uniforms_can_be_set_and_unset_vectors_are_zero() {
    let gl = context(1, 1);
    let declarations =
        "uniform mat4 u_unused; uniform sampler2D u_idle; uniform vec3 u_zero, u_tail[8];";
    let mut shader = painter(&gl, declarations, "vec4(u_zero + u_tail[0], 1)");
    shader.set_uniform("u_tail", [Vec3::X; 8]).unwrap();
    fill(&gl, &shader);
    assert_eq!(pixel(&gl, 0, 0), RED);
    shader.set_uniform("u_unused", Mat4::IDENTITY).unwrap();
    shader.set_uniform("u_idle", texture_of(&gl, (1, 1), &[RED])).unwrap();
    assert!(shader.has_uniform("u_unused") && !shader.has_uniform("u_other"));
}

#[test]
fn samplers_of_several_kinds_get_units_of_their_own() {
    let gl = context(1, 1);
    let declarations = "uniform sampler2D u_maps[3]; uniform samplerCube u_sky;";
    let sum = "texture(u_maps[0], uv) + texture(u_maps[2], uv) + texture(u_sky, vec3(1))";
    let mut shader = painter(&gl, declarations, sum);
    let [red, green, black] = [RED, GREEN, BLACK].map(|texel| texture_of(&gl, (1, 1), &[texel]));
    shader
        .set_uniform("u_sky", texture_of(&gl, TextureKind::Cube { size: 1 }, &[BLUE; 6]))
        .unwrap();
    shader.set_uniform("u_maps[2]", &black).unwrap();
    fill(&gl, &shader);
    assert_eq!(pixel(&gl, 0, 0), BLUE);
    shader.set_uniform("u_maps", [&red, &black, &green]).unwrap();
    fill(&gl, &shader);
    assert_eq!(pixel(&gl, 0, 0), WHITE);
}

#[test]
fn a_lit_surface_shows_texel_times_the_lambert_term() {
    let gl = context(8, 8);
    let vertex = "attribute vec4 a_Position; attribute vec3 a_Normal; attribute vec2 a_TexCoord;
        uniform mat4 u_Rotate; varying vec3 v_Normal; varying vec2 v_TexCoord;
        void main() {
            gl_Position = u_Rotate * a_Position;
            v_Normal = vec3(u_Rotate * vec4(a_Normal, 0.0));
            v_TexCoord = a_TexCoord;
        }";
    let fragment = "precision mediump float; uniform sampler2D u_Sampler; uniform vec3 u_Light;
        varying vec3 v_Normal; varying vec2 v_TexCoord;
        void main() {
            float lambert = max(dot(normalize(v_Normal), u_Light), 0.0);
            gl_FragColor = vec4(texture2D(u_Sampler, v_TexCoord).rgb * (0.8 * lambert + 0.1), 1.0);
        }";
    let mut shader = Shader::new(&gl, vertex, fragment).unwrap();
    shader.set_uniform("u_Sampler", texture_of(&gl, (1, 1), &[[200, 100, 50, 255]])).unwrap();
    shader.set_uniform("u_Light", Vec3::Z).unwrap();
    shader.set_uniform("u_Rotate", Mat4::from_rotation_y(30f32.to_radians())).unwrap();
    gl.set_state(RenderState { cull: Some(Face::Back), ..Default::default() });
    Mesh::from_geometry(&gl, &Geometry::cube(1.2)).unwrap().render(&shader).unwrap();
    for (x, degrees) in [(1, 60f32), (5, 30.0)] {
        let lit = |texel: f32| (texel * (0.8 * degrees.to_radians().cos() + 0.1)).round() as u8;
        assert_near(pixel(&gl, x, 4), [lit(200.0), lit(100.0), lit(50.0), 255]);
    }
}
