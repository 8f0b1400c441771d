//! Each beginner's mistake gets its code, and correct programs hear nothing.

use mini3d::glam::camera::rh::{proj::opengl::perspective, view::look_at_mat4};
use mini3d::prelude::*;

use crate::support::{test, *};

const VERTEX: &str = "in vec4 a_position; uniform mat4 u_projection, u_view, u_model;
    void main() { gl_Position = u_projection * u_view * u_model * a_position; }";
const FRAGMENT: &str = "uniform vec4 u_color; void main() { color = u_color; }";
const GREY: Vec4 = Vec4::new(0.2, 0.2, 0.2, 1.0);

/// A red cube in front of the camera, which each test spoils in one way.
struct Scene {
    gl: Checked,
    shader: Shader,
    mesh: Mesh,
}

fn lens(near: f32, far: f32) -> Mat4 {
    perspective(1.0, 1.0, near, far)
}

fn looking(from: Vec3, at: Vec3) -> Mat4 {
    look_at_mat4(from, at, Vec3::Y)
}

impl Scene {
    fn new() -> Self {
        let gl = context(32, 32);
        gl.set_explaining(true);
        gl.set_state(RenderState { depth_test: Some(Compare::Less), ..Default::default() });
        gl.clear(GREY);
        let mesh = Mesh::from_geometry(&gl, &Geometry::cube(2.0)).unwrap();
        let mut scene = Self { shader: flat(&gl), mesh, gl };
        scene.use_shader(VERTEX, FRAGMENT);
        scene
    }

    fn use_shader(&mut self, vertex: &str, fragment: &str) {
        self.shader = shader(&self.gl, vertex, fragment);
        let view = looking(Vec3::new(2.0, 3.0, 7.0), Vec3::ZERO);
        for (name, matrix) in
            [("u_projection", lens(0.1, 50.0)), ("u_view", view), ("u_model", Mat4::IDENTITY)]
        {
            self.shader.set_uniform(name, matrix).ok();
        }
        self.shader.set_uniform("u_color", color(RED)).ok();
    }

    fn set(&mut self, name: &str, value: impl UniformValue) {
        self.shader.set_uniform(name, value).unwrap();
    }

    fn state(&self, change: impl FnOnce(&mut RenderState)) {
        let mut state = self.gl.state();
        change(&mut state);
        self.gl.set_state(state);
    }

    fn draw(&self) {
        self.mesh.render(&self.shader).unwrap();
    }

    /// Reads the picture, which explaining must not change, and returns what was said.
    fn heard(&self) -> Vec<String> {
        assert_eq!(pixels(&self.gl), pixels(&self.gl));
        self.gl.take_explanations().iter().map(ToString::to_string).collect()
    }

    #[track_caller]
    fn assert_heard(&self, code: &str, evidence: &str) {
        let heard = self.heard();
        let is_right = |it: &String| it.starts_with(&format!("[{code}] ")) && it.contains(evidence);
        assert!(heard.len() == 1 && is_right(&heard[0]), "heard {heard:#?}");
        assert!(heard[0].contains("support.rs:"), "the shader goes unnamed in {heard:?}");
    }

    #[track_caller]
    fn assert_quiet(&self) {
        assert_eq!(self.heard(), [""; 0]);
    }
}

/// Each mistake is made before the draw, and is explained once however often it is repeated.
macro_rules! mistakes {
    ($($name:ident: |$scene:ident| $spoil:expr => $code:literal, $evidence:literal;)+) => {$(
        #[test]
        fn $name() {
            let $scene = &mut Scene::new();
            $spoil;
            $scene.draw();
            $scene.assert_heard($code, $evidence);
            $scene.draw();
            $scene.assert_quiet();
        }
    )+};
}

mistakes! {
    nan_uniform: |s| s.set("u_view", looking(Vec3::Y, Vec3::ZERO)) => "not-finite", "`u_view` holds NaN";
    infinite_uniform: |s| s.set("u_model", Mat4::IDENTITY * f32::INFINITY) => "not-finite", "`u_model`";
    nan_vertices: |s| s.mesh = mesh_of(&s.gl, VertexSemantic::Position, &[Vec3::NAN; 3]) => "not-finite", "the mesh's data";
    facing_away: |s| s.set("u_view", looking(Vec3::Z * 8.0, Vec3::Z * 9.0))
        => "behind-camera", "All 36 vertices of draw 1 are behind the camera (w from -9.0 to -7.0)";
    looking_aside: |s| s.set("u_model", Mat4::from_translation(Vec3::new(20.0, 0.0, -20.0))) => "outside-view", "x/w from";
    inside_a_culled_mesh: |s| {
        s.set("u_view", Mat4::IDENTITY);
        s.state(|it| it.cull = Some(Face::Back))
    } => "culled", "surrounds the camera";
    far_too_short: |s| s.set("u_projection", lens(0.1, 2.0)) => "near-far", "beyond the far plane";
    near_too_long: |s| s.set("u_projection", lens(20.0, 50.0)) => "near-far", "before the near plane";
    near_zero: |s| {
        let mut flat = lens(0.1, 50.0);
        (flat.z_axis.z, flat.w_axis.z) = (-1.0, 0.0);
        s.set("u_projection", flat)
    } => "near-far", "`near` 0";
    zero_matrix: |s| s.set("u_model", Mat4::ZERO) => "no-area", "`u_model` is all zeros";
    zero_scale: |s| s.set("u_model", Mat4::from_scale(Vec3::ZERO)) => "no-area", "covers no pixel";
    zero_w: |s| s.use_shader("in vec3 a_position; void main() { gl_Position = vec4(a_position, 0); }", FRAGMENT)
        => "no-area", "w = 0";
    no_vertices: |s| s.mesh = mesh_of::<Vec3>(&s.gl, VertexSemantic::Position, &[]) => "no-area", "no vertices";
    matrices_in_the_wrong_order: |s| {
        s.set("u_projection", Mat4::from_translation(Vec3::Z * -8.0));
        s.set("u_view", lens(0.1, 50.0))
    } => "near-far", "on the left";
    wrong_winding: |s| {
        s.mesh = mesh_of(&s.gl, VertexSemantic::Position, &[Vec3::ZERO, Vec3::Y, Vec3::X]);
        s.state(|it| it.cull = Some(Face::Back))
    } => "culled", "Reverse the order";
    wrong_depth_comparison: |s| s.state(|it| it.depth_test = Some(Compare::Greater)) => "depth-test", "Greater";
    depth_cleared_to_zero: |s| s.gl.clear_with(ClearOptions { depth: Some(0.0), ..Default::default() }) => "depth-test", "Less";
    stencil: |s| s.state(|it| it.stencil = Some(Stencil { compare: Compare::Equal, reference: 1, ..Default::default() }))
        => "stencil-test", "reference 1";
    scissor: |s| s.state(|it| it.scissor = Some(Rect::new(0, 0, 2, 2))) => "scissor", "width: 2";
    empty_viewport: |s| s.gl.set_viewport(Some(Rect::default())) => "viewport", "32 × 32";
    viewport_off_the_target: |s| s.gl.set_viewport(Some(Rect::new(0, 0, 800, 600))) => "viewport", "width: 800";
    color_mask: |s| s.state(|it| it.color_write = [false; 4]) => "color-mask", "false";
    rasterizer_discard: |s| s.state(|it| it.rasterizer_discard = true) => "rasterizer-discard", "draw 1";
    alpha_zero: |s| {
        s.set("u_color", Vec4::X);
        s.state(|it| it.blend = Some(Blend::ALPHA))
    } => "transparent", "alpha 0";
    useless_blend: |s| s.state(|it| it.blend = Some(Blend::new(BlendFactor::Zero, BlendFactor::One))) => "blend", "Zero and One";
    everything_discarded: |s| s.use_shader(VERTEX, "uniform vec4 u_color; void main() { if (u_color.a > 0.5) discard; color = u_color; }")
        => "discarded", "discards all";
    color_of_the_background: |s| s.set("u_color", GREY) => "same-as-background", "(0.20, 0.20, 0.20, 1.00)";
    no_position: |s| s.use_shader("in vec4 a_position; void main() { vec4 position = a_position; }", FRAGMENT)
        => "no-position", "gl_Position";
    no_color: |s| {
        s.gl.clear(color(BLACK));
        s.use_shader(VERTEX, "void main() { vec4 color = vec4(1); }")
    } => "no-color", "declaring it again";
    triangle_count: |s| {
        let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::ONE];
        s.mesh = mesh_of(&s.gl, VertexSemantic::Position, &corners)
    } => "triangle-count", "4 vertices";
    transposed_projection: |s| s.set("u_projection", lens(1.0, 50.0).transpose()) => "transposed", "`u_projection`";
    neither_depth_test_nor_culling: |s| s.state(|it| it.depth_test = None) => "no-depth-test", "draw 1";
}

#[test]
fn a_clear_after_the_draws() {
    let scene = Scene::new();
    scene.draw();
    scene.gl.clear(GREY);
    scene.assert_heard("cleared-after", "after draw 1");
}

#[test]
fn a_target_left_set() {
    let scene = Scene::new();
    scene.gl.set_target(Some(&rgba_target(&scene.gl, 8, 8))).unwrap();
    scene.draw();
    scene.gl.set_target(None).unwrap();
    scene.assert_heard("target-left-set", "8 × 8");
}

#[test]
fn a_depth_buffer_that_is_never_cleared() {
    let scene = Scene::new();
    scene.draw();
    scene.assert_quiet();
    scene.gl.clear_with(ClearOptions { color: Some(GREY), ..Default::default() });
    scene.draw();
    scene.assert_heard("depth-test", "has not been cleared");
}

#[test]
fn a_blank_frame_is_followed_back_through_draws_and_blits() {
    let mut scene = Scene::new();
    let gl = scene.gl.clone();
    let [first, second] = [(); 2].map(|()| rgba_target(&gl, 16, 16));
    gl.set_target(Some(&first)).unwrap();
    gl.clear(color(BLUE));
    scene.set("u_projection", lens(0.1, 2.0));
    scene.draw();
    gl.set_target(Some(&second)).unwrap();
    // The shader and the mesh of this pass are dropped before the picture is read.
    show(&gl, first.texture());
    gl.set_target(None).unwrap();
    gl.blit(Some(&second), BlitOptions::default()).unwrap();
    scene.assert_heard("near-far", "draw 1 has in view");
}

#[test]
fn merged_draws_are_explained_and_later_ones_are_still_right() {
    let mut scene = Scene::new();
    for step in 0..100 {
        scene.set("u_model", Mat4::from_translation(Vec3::Z * (20.0 + step as f32)));
        scene.draw();
    }
    scene.assert_heard("behind-camera", "draw 1 ");
    scene.set("u_model", Mat4::IDENTITY);
    scene.draw();
    assert_eq!(pixel(&scene.gl, 16, 16), RED);
}

#[test]
fn one_missing_draw_can_be_asked_about() {
    let mut scene = Scene::new();
    scene.gl.set_explaining(false);
    assert_eq!(scene.mesh.explain(&scene.shader).unwrap(), None);
    assert_near(pixel(&scene.gl, 16, 16), [51, 51, 51, 255]);
    scene.draw();
    scene.set("u_model", Mat4::from_scale(Vec3::splat(0.5)));
    scene.set("u_color", color(GREEN));
    assert_eq!(scene.mesh.explain(&scene.shader).unwrap().unwrap().code(), "depth-test");
    scene.state(|it| it.depth_test = None);
    scene.draw();
    assert_eq!(pixel(&scene.gl, 16, 16), GREEN);
}

#[test]
fn objects_out_of_view_beside_a_visible_one_are_fine() {
    let mut scene = Scene::new();
    for z in [20.0, 0.0, -99.0] {
        scene.set("u_model", Mat4::from_translation(Vec3::Z * z));
        scene.draw();
    }
    assert_near(pixel(&scene.gl, 0, 0), [51, 51, 51, 255]);
    scene.assert_quiet();
}

#[test]
fn a_depth_pre_pass_is_fine_and_a_wrong_second_pass_is_not() {
    for compare in [Compare::LessEqual, Compare::Less] {
        let scene = Scene::new();
        scene.state(|it| it.color_write = [false; 4]);
        scene.draw();
        scene.state(|it| (it.color_write, it.depth_test) = ([true; 4], Some(compare)));
        scene.draw();
        match compare {
            Compare::Less => scene.assert_heard("depth-test", "needs `LessEqual`"),
            _ => scene.assert_quiet(),
        }
    }
}

#[test]
fn a_loading_frame_a_sky_and_a_full_screen_color_are_fine() {
    let mut scene = Scene::new();
    scene.assert_quiet();
    scene.gl.set_target(Some(&rgba_target(&scene.gl, 8, 8))).unwrap();
    scene.draw();
    scene.gl.set_target(None).unwrap();
    scene.gl.clear(GREY);
    scene.assert_quiet();
    scene.state(|it| it.depth_test = None);
    scene.set("u_view", Mat4::IDENTITY);
    scene.draw();
    scene.assert_quiet();
}

#[test]
fn a_fade_from_black_is_fine() {
    let mut scene = Scene::new();
    scene
        .use_shader(VERTEX, "uniform float u_fade; void main() { color = vec4(u_fade, 0, 0, 1); }");
    let mut frame = |fade: f32| {
        scene.gl.clear(color(BLACK));
        scene.set("u_fade", fade);
        scene.draw();
        scene.heard().len()
    };
    assert_eq!([0.0, 0.1, 1.0].map(&mut frame), [0; 3]);

    let scene = Scene::new();
    scene.gl.clear(color(BLACK));
    scene.draw();
    scene.state(|it| it.blend = Some(Blend::ALPHA));
    fill_at(&scene.gl, BLACK, -0.9);
    scene.assert_quiet();
}

#[test]
fn a_pass_that_only_captures_vertices_is_fine() {
    let mut scene = Scene::new();
    scene.shader.capture_varyings(&["gl_Position"]).unwrap();
    scene.state(|it| it.rasterizer_discard = true);
    let buffer = Buffer::new(&scene.gl, &[Vec4::ZERO; 3]).unwrap();
    let options = DrawOptions { capture: Some(&buffer), ..Default::default() };
    let triangle = mesh_of(&scene.gl, VertexSemantic::Position, &[Vec3::ZERO; 3]);
    triangle.render_with(&scene.shader, options).unwrap();
    scene.assert_quiet();
}
