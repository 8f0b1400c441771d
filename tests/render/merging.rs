//! When draws merge, and what the statistics say when they do not.

use mini3d::prelude::*;

use crate::support::{test, *};

const N: u64 = 32;

/// The matrix that puts the screen quad on pixel `x` of a row of `N`.
fn column(x: u64) -> Mat4 {
    let scale = 1.0 / N as f32;
    Mat4::from_translation(Vec3::X * ((2 * x + 1) as f32 * scale - 1.0))
        * Mat4::from_scale(Vec3::new(scale, 1.0, 1.0))
}

fn shade(x: u64) -> Rgba {
    [x as u8 * 8, 255 - x as u8, 0, 255]
}

/// Draws a row of shades one by one, with `between` after each, and checks the picture.
fn row(gl: &Context, shader: &mut Shader, mut between: impl FnMut(u64, &mut Shader)) -> FrameStats {
    let quad = quad(gl);
    gl.clear(Vec4::ZERO);
    gl.take_stats();
    for x in 0..N {
        shader.set_uniform("u_matrix", column(x)).unwrap();
        shader.set_uniform("u_color", color(shade(x))).unwrap();
        quad.render(shader).unwrap();
        between(x, shader);
    }
    let stats = gl.take_stats();
    assert_eq!(pixels(gl), (0..N).map(shade).collect::<Vec<_>>());
    assert_eq!(stats.breaks().map(|it| it.1).sum::<u64>(), stats.draws_issued);
    stats
}

fn count(stats: FrameStats, why: MergeBreak) -> u64 {
    stats.breaks().find(|it| it.0 == why).map_or(0, |it| it.1)
}

fn with_extras(gl: &Context, declarations: &str, zero: &str) -> Shader {
    let vertex = format!(
        "in vec4 a_position; uniform mat4 u_matrix; {declarations}
         void main() {{ gl_Position = u_matrix * a_position; gl_Position.z = {zero}; }}"
    );
    shader(gl, &vertex, "uniform vec4 u_color; void main() { color = u_color; }")
}

#[test]
fn a_plain_loop_is_one_call_and_compiles_once() {
    let gl = context(N as u32, 1);
    let mut shader = flat(&gl);
    let first = row(&gl, &mut shader, |_, _| {});
    assert_eq!(first.to_string(), "32 draws in 1 calls, Sync × 1");
    assert_eq!((first.vertices, first.programs_linked), (6 * N, 1));
    assert_eq!(row(&gl, &mut shader, |_, _| {}).programs_linked, 0);

    gl.set_merging(false);
    let stats = row(&gl, &mut shader, |_, _| {});
    assert_eq!((stats.draws_issued, count(stats, MergeBreak::Off)), (N, N - 1));
}

#[test]
fn setting_what_is_already_set_does_not_break_a_run() {
    let gl = context(N as u32, 1);
    let declarations = "uniform sampler2D u_map; uniform float u_list[2], u_unused[2];";
    let mut shader = with_extras(&gl, declarations, "texture(u_map, vec2(u_list[1])).r");
    let texture = texture_of(&gl, (1, 1), &[BLACK]);
    let set = |x, shader: &mut Shader| {
        shader.set_uniform("u_map", &texture).unwrap();
        shader.set_uniform("u_list", [1.0, 2.0]).unwrap();
        shader.set_uniform("u_unused", [x as f32; 2]).unwrap();
        gl.set_state(RenderState::default());
        gl.set_target(None).unwrap();
    };
    set(0, &mut shader);
    assert_eq!(row(&gl, &mut shader, set).draws_issued, 1);
}

#[test]
fn meshes_textures_arrays_and_a_state_that_is_set_back_all_merge() {
    let gl = context(N as u32, 1);
    let vertex = "in vec4 a_position; uniform mat4 u_matrices[2];
        void main() { gl_Position = u_matrices[1] * a_position; }";
    let fragment = "uniform sampler2D u_map; uniform float u_reds[3];
        void main() { color = texture(u_map, vec2(0.5)) + vec4(u_reds[2], 0, 0, 0); }";
    let mut shader = shader(&gl, vertex, fragment);
    let corners = [-1.0, -1.0, 1.0, -1.0, 0.0, 1.0];
    let triangle =
        Mesh::from_attributes(&gl, &[(VertexSemantic::Position, 2, &corners)], None).unwrap();
    let meshes = [quad(&gl), triangle, quad(&gl)];
    let texels = [[0, 10, 0, 255], [0, 20, 0, 255], [0, 30, 0, 255], [0, 40, 0, 255]];
    let textures = texels.map(|texel| texture_of(&gl, (1, 1), &[texel]));
    let target = rgba_target(&gl, 1, 1);
    gl.take_stats();
    for x in 0..N {
        shader.set_uniform("u_matrices", [Mat4::ZERO, column(x)]).unwrap();
        shader.set_uniform("u_reds[2]", x as f32 / 255.0).unwrap();
        shader.set_uniform("u_map", &textures[x as usize % 4]).unwrap();
        meshes[x as usize % 3].render(&shader).unwrap();
        gl.set_state(RenderState { color_write: [false; 4], ..Default::default() });
        gl.set_target(Some(&target)).unwrap();
        gl.set_target(None).unwrap();
        gl.set_state(RenderState::default());
    }
    let stats = gl.take_stats();
    assert_eq!((stats.draws_issued, stats.programs_linked), (1, 1), "{stats}");
    let wanted: Vec<_> = (0..N as u8).map(|x| [x, 10 + x % 4 * 10, 0, 255]).collect();
    assert_eq!(pixels(&gl), wanted);
}

/// Draws a row with each texture in turn, and returns the picture and how many calls it took.
fn textured_row(gl: &Context, shader: &mut Shader, textures: &[Texture]) -> (Vec<Rgba>, u64) {
    let quad = quad(gl);
    gl.take_stats();
    for (x, texture) in (0..N).zip(textures.iter().cycle()) {
        shader.set_uniform("u_matrix", column(x)).unwrap();
        shader.set_uniform("u_map", texture).unwrap();
        quad.render(shader).unwrap();
    }
    (pixels(gl), gl.take_stats().draws_issued)
}

#[test]
fn like_and_unlike_textures_merge_and_follow_their_changes() {
    let gl = context(N as u32, 8);
    let vertex = "in vec4 a_position; uniform mat4 u_matrix; out vec2 uv;
        void main() { gl_Position = u_matrix * a_position; uv = a_position.xy * 0.7; }";
    let fragment = "in vec2 uv; uniform sampler2D u_map; void main() {
        color = texture(u_map, uv) * 0.5 + texelFetch(u_map, textureSize(u_map, 0) - 1, 0) * 0.5;
    }";
    let mut random = fastrand::Rng::with_seed(1);
    let mut noise = |side: u32, format| {
        let texels: Vec<u8> = (0..4 * side * side).map(|_| random.u8(..)).collect();
        Texture::from_pixels(&gl, (side, side), format, &texels, Default::default()).unwrap()
    };
    for format in [TextureFormat::Rgba8, TextureFormat::Srgba8] {
        let mut shader = shader(&gl, vertex, fragment);
        let mut assert_merges = |textures: &[Texture]| {
            gl.set_merging(false);
            let (wanted, _) = textured_row(&gl, &mut shader, textures);
            gl.set_merging(true);
            assert_eq!(textured_row(&gl, &mut shader, textures), (wanted, 1), "{format:?}");
        };
        // These are more than a call has slots for, so they merge only as layers.
        let mut textures: Vec<_> = (0..20).map(|_| noise(16, format)).collect();
        assert_merges(&textures);
        textures[3].write(Rect::new(15, 15, 1, 1), 0, &[RED]).unwrap();
        textures[4] = noise(16, format);
        assert_merges(&textures);
        assert_merges(&[16, 8, 5].map(|side| noise(side, format)));
    }
}

#[test]
fn making_changing_and_dropping_other_resources_sends_nothing() {
    let gl = context(N as u32, 1);
    let other = Buffer::new(&gl, &[0u32]).unwrap();
    let mut kept = Vec::new();
    let stats = row(&gl, &mut flat(&gl), |x, _| {
        other.write(0, &[x as u32]).unwrap();
        kept.push((quad(&gl), texture_of(&gl, (1, 1), &[RED])));
        if x == N - 1 {
            kept.clear();
        }
    });
    assert_eq!(stats.to_string(), "32 draws in 1 calls, Sync × 1");
    assert_eq!(other.read::<u32>().unwrap(), [N as u32 - 1]);
}

#[test]
fn each_break_is_counted_under_its_reason() {
    let gl = context(N as u32, 1);
    let declarations = "uniform float u_list[2]; uniform Block { vec4 zero; };
        float first(float list[2]) { return list[0]; }";
    let mut shader = with_extras(&gl, declarations, "first(u_list) + zero.x");
    let [first, second] = [(); 2].map(|()| Buffer::new(&gl, &[Vec4::ZERO]).unwrap());
    shader.set_uniform("Block", &first).unwrap();
    let other = flat(&gl);
    let nothing = mesh_of(&gl, VertexSemantic::Position, &[Vec2::ZERO; 3]);
    let large = mesh_of(&gl, VertexSemantic::Position, &[Vec2::ZERO; 9000]);
    let no_depth_write = RenderState { depth_write: false, ..Default::default() };
    let with = |shader: &Shader, options| nothing.render_with(shader, options).unwrap();
    let strip = DrawOptions { primitive: Some(Primitive::TriangleStrip), ..Default::default() };
    let instanced = DrawOptions { instance_count: Some(2), ..Default::default() };

    type Interruption<'a> = &'a dyn Fn(&mut Shader);
    let breaks: [(MergeBreak, Interruption); 9] = [
        (MergeBreak::Uniform, &|shader| shader.set_uniform("u_list[1]", 0.5).unwrap()),
        (MergeBreak::Binding, &|shader| shader.set_uniform("Block", &second).unwrap()),
        (MergeBreak::Binding, &|_| second.write(0, &[Vec4::Y]).unwrap()),
        (MergeBreak::State, &|_| gl.set_state(no_depth_write)),
        (MergeBreak::Mesh, &|shader| with(shader, strip.clone())),
        (MergeBreak::Special, &|shader| with(shader, instanced.clone())),
        (MergeBreak::NoGain, &|shader| large.render(shader).unwrap()),
        (MergeBreak::Shader, &|_| nothing.render(&other).unwrap()),
        (MergeBreak::Sync, &|_| drop(pixels(&gl))),
    ];
    for (why, interrupt) in breaks {
        let stats = row(&gl, &mut shader, |x, shader| {
            if x == N / 2 {
                interrupt(shader);
            }
        });
        assert!(count(stats, why) > 0 && stats.draws_issued <= 3, "{why:?}: {stats}");
    }
}

/// Draws `count` quads that differ in colour, as one frame.
fn frame(gl: &Context, shader: &mut Shader, quad: &Mesh, count: u32) -> FrameStats {
    for step in 0..count {
        shader.set_uniform("u_color", Vec4::splat(step as f32)).unwrap();
        quad.render(shader).unwrap();
    }
    gl.take_stats()
}

#[test]
fn a_small_scene_never_compiles_a_variant() {
    let gl = context(1, 1);
    gl.set_eager_merging(false);
    let (mut shader, quad) = (flat(&gl), quad(&gl));
    // Nothing is filled, which keeps so many draws quick.
    shader.set_uniform("u_matrix", Mat4::ZERO).unwrap();
    gl.take_stats();
    for _ in 0..if gl.capabilities().backend == Backend::WebGl { 600 } else { 2000 } {
        let stats = frame(&gl, &mut shader, &quad, 20);
        assert_eq!((stats.programs_linked, count(stats, MergeBreak::Pending)), (0, 19));
    }
}

// A browser compiles in the background, and need not say that it is done within one task.
#[cfg(not(target_arch = "wasm32"))]
#[test]
fn a_large_scene_earns_one_variant() {
    let gl = context(1, 1);
    gl.set_eager_merging(false);
    let (mut shader, quad) = (flat(&gl), quad(&gl));
    shader.set_uniform("u_matrix", Mat4::ZERO).unwrap();
    gl.take_stats();
    assert_eq!(frame(&gl, &mut shader, &quad, 1000).programs_linked, 0);
    let frames: Vec<_> = (0..200).map(|_| frame(&gl, &mut shader, &quad, 1000)).collect();
    assert_eq!(frames.iter().map(|stats| stats.programs_linked).sum::<u64>(), 1);
    assert_eq!(frames[199].draws_issued, 1);
}

#[test]
fn changing_which_uniforms_vary_stops_compiling() {
    let gl = context(1, 1);
    let names = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"];
    let sum = format!("vec4({}) / 255.0", names.join(" + "));
    let mut shader = painter(&gl, &format!("uniform float {};", names.join(", ")), &sum);
    let (quad, mut values) = (quad(&gl), [0; 12]);
    gl.take_stats();
    for round in 0..24 {
        for step in 0..20 {
            values[round % 12] = step;
            shader.set_uniform(names[round % 12], f32::from(step)).unwrap();
            quad.render(&shader).unwrap();
        }
        assert_eq!(pixel(&gl, 0, 0)[0], values.iter().sum::<u8>());
    }
    assert_eq!(gl.take_stats().programs_linked, 4);
}

#[test]
fn every_type_of_attribute_is_the_same_merged() {
    use AttribType::*;
    let gl = context(N as u32, 1);
    let values = VertexSemantic::Custom("a_value");
    let cases = [
        ("vec4", [F32, F16, U8, I16, U32, U8Norm, I8Norm, U16Norm, I16Norm].as_slice()),
        ("ivec4", &[I8, I32]),
        ("uvec4", &[U16]),
    ];
    for (glsl, types) in cases {
        let vertex = format!(
            "in vec4 a_position; in {glsl} a_value; uniform mat4 u_matrix; flat out vec4 value;
             void main() {{ gl_Position = u_matrix * a_position; value = fract(vec4(a_value) * 0.37); }}"
        );
        let mut shader = shader(&gl, &vertex, "flat in vec4 value; void main() { color = value; }");
        for &ty in types {
            let format = VertexFormat::new().with_typed_attrib(values, 3, ty);
            let stride = format.stride();
            let mut attributes = Mesh::new(&gl, format);
            let bytes: Vec<u8> =
                (0..4 * stride).map(|at| [0x11, 0x3b, 0x80, 0xc1][at % 4]).collect();
            attributes.set_vertices(&bytes).unwrap();
            attributes.upload().unwrap();
            let quad = quad(&gl);
            let [merged, unmerged] = [true, false].map(|merging| {
                gl.set_merging(merging);
                gl.take_stats();
                for x in 0..N {
                    shader.set_uniform("u_matrix", column(x)).unwrap();
                    let options =
                        DrawOptions { attributes: Some(&attributes), ..Default::default() };
                    quad.render_with(&shader, options).unwrap();
                }
                assert_eq!(gl.take_stats().draws_issued, if merging { 1 } else { N });
                pixels(&gl)
            });
            assert_eq!(merged, unmerged, "{ty:?}");
        }
    }
}

#[test]
fn a_long_run_is_sent_in_parts() {
    let gl = context(1, 1);
    let (mut shader, quad) = (flat(&gl), quad(&gl));
    for step in 1..=9000 {
        shader.set_uniform("u_color", Vec4::splat(step as f32 / 9000.0)).unwrap();
        quad.render(&shader).unwrap();
    }
    assert_eq!(
        (gl.take_stats().to_string().as_str(), pixel(&gl, 0, 0)),
        ("9000 draws in 9 calls, Sync × 1, Full × 8", WHITE)
    );
}

#[test]
fn a_second_pass_meets_the_same_depth_when_only_one_pass_merges() {
    let gl = context(64, 64);
    let vertex = "in vec3 a_position; uniform mat4 u_projection, u_view, u_model;
        void main() { gl_Position = u_projection * u_view * u_model * vec4(a_position, 1); }";
    let mut shader = shader(&gl, vertex, "uniform vec4 u_color; void main() { color = u_color; }");
    let projection = mini3d::glam::camera::rh::proj::opengl::perspective(1.0, 1.0, 0.1, 50.0);
    shader.set_uniform("u_projection", projection).unwrap();
    shader.set_uniform("u_view", Mat4::from_translation(Vec3::new(0.13, 0.07, -4.1))).unwrap();
    let cube = Mesh::from_geometry(&gl, &Geometry::cube(0.7)).unwrap();

    for (merging, compare, rgba) in [(true, Compare::Less, RED), (false, Compare::Equal, GREEN)] {
        gl.set_merging(merging);
        gl.set_state(RenderState { depth_test: Some(compare), ..Default::default() });
        shader.set_uniform("u_color", color(rgba)).unwrap();
        for turn in (0..40).map(|step| step as f32 * 0.37) {
            let rotation = Mat4::from_axis_angle(Vec3::new(1.0, turn, 2.0).normalize(), turn);
            shader
                .set_uniform("u_model", rotation * Mat4::from_translation(Vec3::X * 1.3))
                .unwrap();
            cube.render(&shader).unwrap();
        }
        assert_eq!(gl.take_stats().draws_issued, if merging { 1 } else { 40 });
    }
    let pixels = pixels(&gl);
    assert!(pixels.contains(&GREEN) && !pixels.contains(&RED));
}
