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
fn each_break_is_counted_under_its_reason() {
    let gl = context(N as u32, 1);
    let declarations = "uniform sampler2D u_map; uniform float u_list[2];";
    let mut shader = with_extras(&gl, declarations, "texture(u_map, vec2(u_list[1])).r");
    let [first, second] = [(); 2].map(|()| texture_of(&gl, (1, 1), &[BLACK]));
    shader.set_uniform("u_map", &first).unwrap();
    let (other, nothing) = (flat(&gl), mesh_of(&gl, VertexSemantic::Position, &[Vec2::ZERO; 3]));
    let no_depth_write = RenderState { depth_write: false, ..Default::default() };

    type Interruption<'a> = &'a dyn Fn(&mut Shader);
    let breaks: [(MergeBreak, Interruption); 6] = [
        (MergeBreak::Uniform, &|shader| shader.set_uniform("u_list[1]", 0.5).unwrap()),
        (MergeBreak::Binding, &|shader| shader.set_uniform("u_map", &second).unwrap()),
        (MergeBreak::State, &|_| gl.set_state(no_depth_write)),
        (MergeBreak::Mesh, &|shader| nothing.render(shader).unwrap()),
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

#[test]
fn uniforms_past_the_attribute_slots_go_one_by_one() {
    let gl = context(N as u32, 1);
    let mut shader = with_extras(&gl, "uniform mat4 a, b, c, d;", "(a * b * c * d)[0].y");
    let set = |x: u64, shader: &mut Shader| {
        for name in ["a", "b", "c", "d"] {
            shader.set_uniform(name, Mat4::IDENTITY * x as f32).unwrap();
        }
    };
    set(9, &mut shader);
    let stats = row(&gl, &mut shader, set);
    assert_eq!((count(stats, MergeBreak::Uniform), stats.programs_linked), (N, 0));
}

#[test]
fn changing_which_uniforms_vary_stops_compiling() {
    let gl = context(1, 1);
    let names = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"];
    let sum = format!("vec4({}) / 255.0", names.join(" + "));
    let mut shader = painter(&gl, &format!("uniform float {};", names.join(", ")), &sum);
    let (quad, mut values) = (quad(&gl), [0; 12]);
    gl.take_stats();
    for round in 0..60 {
        for step in 0..20 {
            values[round % 12] = step;
            shader.set_uniform(names[round % 12], f32::from(step)).unwrap();
            quad.render(&shader).unwrap();
        }
        assert_eq!(pixel(&gl, 0, 0)[0], values.iter().sum::<u8>());
    }
    let stats = gl.take_stats();
    assert!(stats.programs_linked <= 8, "{stats:?}");
    assert_eq!(stats.draws_issued, 60, "{stats}");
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
