//! Shadow mapping. The scene is drawn twice: first from the lamp into a depth texture, then from
//! the camera. A point is in shadow if that texture holds something that is nearer to the lamp.
//!
//! Controls:
//! - Drag: rotate the camera
//! - Scroll or pinch: zoom
//! - `R`: reset the camera

use std::f32::consts::TAU;

use mini3d::prelude::*;

const DEPTH_VERTEX: &str = include_str!("../shaders_glsl/shadow_depth.vert");
const DEPTH_FRAGMENT: &str = include_str!("../shaders_glsl/shadow_depth.frag");
const LIT_VERTEX: &str = include_str!("../shaders_glsl/shadow_lit.vert");
const LIT_FRAGMENT: &str = include_str!("../shaders_glsl/shadow_lit.frag");

const NIGHT: Vec3 = Vec3::new(0.06, 0.07, 0.1);
const BALL_RADIUS: f32 = 0.36;
const BALL_COLORS: [Vec3; 5] = [
    Vec3::new(0.2, 0.6, 1.0),
    Vec3::new(1.0, 0.8, 0.2),
    Vec3::new(0.2, 0.8, 0.6),
    Vec3::new(1.0, 0.4, 0.4),
    Vec3::new(0.7, 0.5, 1.0),
];

/// One thing to draw in both passes.
struct Object<'a> {
    mesh: &'a Mesh,
    model: Mat4,
    texture: &'a Texture,
    color: Vec3,
}

fn main() -> Result<()> {
    let assets = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assets").into();
    mini3d::run(Config { assets, ..Config::new("Shadow map") }, shadow_map)
}

async fn shadow_map(mut app: App) -> Result<()> {
    let gl = app.gl();

    // With `compare`, a sample is the result of a depth comparison: 1 if lit and 0 if in shadow.
    let options = TextureOptions {
        compare: Some(Compare::LessEqual),
        wrap: [Wrap::Clamp; 3],
        ..Default::default()
    };
    let depths = Texture::empty(&gl, (1024, 1024), TextureFormat::Depth24, options)?;
    let shadow_map = RenderTarget::from_textures(&gl, [&depths], TargetOptions::default())?;

    let mut depth_only = Shader::new(&gl, DEPTH_VERTEX, DEPTH_FRAGMENT)?;
    let mut lit = Shader::new(&gl, LIT_VERTEX, LIT_FRAGMENT)?;
    lit.set_uniform("u_ShadowMap", &depths)?;
    lit.set_uniform("u_Night", NIGHT)?;

    let options = TextureOptions { flip_y: true, ..Default::default() };
    let wall = Texture::load_with(&gl, &app.assets(), "wall.jpg", options).await?;
    let paving = Texture::load_with(&gl, &app.assets(), "paving.jpg", options).await?;
    let white = Texture::from_pixels(&gl, (1, 1), TextureFormat::Luminance, &[255_u8], options)?;

    let cube = Mesh::from_geometry(&gl, &Geometry::cube(2.0))?;
    let ball = Mesh::from_geometry(&gl, &Geometry::sphere(BALL_RADIUS, [32, 16])?)?;
    let mut plane = Geometry::plane(Vec2::splat(16.0), [1, 1])?;
    for uv in &mut plane.uvs {
        *uv *= 2.0; // The texture repeats twice.
    }
    let ground = Mesh::from_geometry(&gl, &plane)?;

    let mut camera = Camera::perspective(40_f32.to_radians(), 1.0, 100.0);
    let home = OrbitControls {
        target: Vec3::new(0.5, 0.5, 0.0),
        radius: 3.1,
        yaw: 0.0,
        pitch: 0.62,
        pitch_range: 0.05..=1.5,
        ..OrbitControls::new(plane.bounds())
    };
    let mut orbit = home.clone();
    let mut overlay = Overlay::new(&gl);

    // A spot light sees the scene as a camera does.
    let mut lamp = Camera::perspective(52_f32.to_radians(), 3.0, 25.0);
    lamp.position = Vec3::new(-6.5, 6.0, 2.5);
    lamp.look_at(Vec3::new(0.0, 0.3, 0.0));
    depth_only.set_uniform("u_LampMatrix", lamp.view_projection())?;
    lit.set_uniform("u_LampMatrix", lamp.view_projection())?;
    lit.set_uniform("u_Lamp", lamp.position)?;

    let opaque = RenderState {
        depth_test: Some(Compare::Less),
        cull: Some(Face::Back),
        ..Default::default()
    };

    while let Some(frame) = app.next_frame().await {
        if frame.input().key_pressed(Key::R) {
            orbit = home.clone();
        }
        orbit.update(&mut camera, frame.input(), frame.delta());
        let time = frame.time();

        let spinning = Mat4::from_translation(Vec3::Y) * Mat4::from_rotation_y(0.45 + time * 0.3);
        let mut objects = vec![
            Object { mesh: &cube, model: spinning, texture: &wall, color: Vec3::ONE },
            Object { mesh: &ground, model: Mat4::IDENTITY, texture: &paving, color: Vec3::ONE },
        ];
        for (index, color) in BALL_COLORS.into_iter().enumerate() {
            let model = Mat4::from_translation(ball_position(index, time));
            objects.push(Object { mesh: &ball, model, texture: &white, color });
        }

        // 1. Depth, from the lamp. The offset keeps a surface from shadowing itself (shadow acne).
        let polygon_offset = Some(PolygonOffset { factor: 3.0, units: 16.0 });
        gl.set_state(RenderState { polygon_offset, ..opaque });
        gl.set_target(Some(&shadow_map))?;
        gl.clear(Vec4::ZERO);
        for object in &objects {
            depth_only.set_uniform("u_Model", object.model)?;
            object.mesh.render(&depth_only)?;
        }

        // 2. Colour, from the camera.
        gl.set_state(opaque);
        gl.set_target(None)?;
        gl.clear(NIGHT.extend(1.0));
        lit.set_uniform("u_ViewProjection", camera.view_projection())?;
        lit.set_uniform("u_Eye", camera.position)?;
        for object in &objects {
            lit.set_uniform("u_Model", object.model)?;
            lit.set_uniform("u_Texture", object.texture)?;
            lit.set_uniform("u_Color", object.color)?;
            object.mesh.render(&lit)?;
        }

        overlay.text(vec2(12.0, 10.0), "Drag: rotate  Scroll: zoom  R: reset", Vec3::ONE);
        overlay.render_2d(frame.scale())?;
    }
    Ok(())
}

/// The balls bounce in a circle around the cube.
fn ball_position(index: usize, time: f32) -> Vec3 {
    let angle = index as f32 / BALL_COLORS.len() as f32 * TAU + time * 0.25;
    let bounce = (angle * 7.0).sin().abs() * 1.2;
    Vec3::new(angle.cos() * 2.7, BALL_RADIUS + bounce, angle.sin() * 2.7)
}
