//! Neon over a mirror, through a chain of render targets: the reflection is the scene drawn upside
//! down, and the glow is the picture's bright parts, blurred at three sizes and added back.
//!
//! Controls:
//! - Drag: rotate the camera
//! - Scroll or pinch: zoom
//! - `R`: reset the camera

use std::f32::consts::{FRAC_PI_2, TAU};

use mini3d::prelude::*;

const NEON_VERTEX: &str = include_str!("../shaders_glsl/neon.vert");
const NEON_FRAGMENT: &str = include_str!("../shaders_glsl/neon.frag");
const MIRROR_FRAGMENT: &str = include_str!("../shaders_glsl/mirror.frag");
const SCREEN_VERTEX: &str = include_str!("../shaders_glsl/screen.vert");
const BLUR_FRAGMENT: &str = include_str!("../shaders_glsl/bloom_blur.frag");
const ADD_FRAGMENT: &str = include_str!("../shaders_glsl/bloom_add.frag");

const NIGHT: Vec3 = Vec3::new(0.02, 0.015, 0.06);
const PINK: Vec3 = Vec3::new(1.0, 0.15, 0.55);
const BLUE: Vec3 = Vec3::new(0.1, 0.65, 1.0);
const AMBER: Vec3 = Vec3::new(1.0, 0.55, 0.12);

fn main() -> Result<()> {
    // The screen only ever gets a flat picture; the scene's own target smooths the edges.
    mini3d::run(Config { samples: 1, ..Config::new("Mirror and bloom") }, post_process)
}

async fn post_process(mut app: App) -> Result<()> {
    let gl = app.gl();

    let mut neon = Shader::new(&gl, NEON_VERTEX, NEON_FRAGMENT)?;
    let mut mirror = Shader::new(&gl, NEON_VERTEX, MIRROR_FRAGMENT)?;
    let mut blur = Shader::new(&gl, SCREEN_VERTEX, BLUR_FRAGMENT)?;
    let mut add = Shader::new(&gl, SCREEN_VERTEX, ADD_FRAGMENT)?;
    mirror.set_uniform("u_Model", Mat4::IDENTITY)?;
    mirror.set_uniform("u_Night", NIGHT)?;

    let plane = Geometry::plane(Vec2::splat(16.0), [1, 1])?;
    let floor = Mesh::from_geometry(&gl, &plane)?;
    let ring = Mesh::from_geometry(&gl, &Geometry::torus(1.0, 0.035, [72, 8])?)?;
    let ball = Mesh::from_geometry(&gl, &Geometry::sphere(1.0, [18, 8])?)?;
    let screen = Mesh::from_geometry(&gl, &Geometry::screen_quad())?;

    let mut camera = Camera::perspective(40_f32.to_radians(), 1.0, 100.0);
    let home = OrbitControls {
        target: Vec3::new(0.0, 0.75, 0.0),
        radius: 2.8,
        yaw: 0.35,
        pitch: 0.24,
        pitch_range: 0.0..=1.5,
        bounds: plane.bounds(),
    };
    let mut orbit = home.clone();
    let mut overlay = Overlay::new(&gl);
    let solid = RenderState { depth_test: Some(Compare::Less), ..Default::default() };
    let mut targets = Targets::new(&gl, gl.size())?;

    while let Some(frame) = app.next_frame().await {
        if frame.resized() {
            targets = Targets::new(&gl, frame.size())?;
        }
        if frame.input().key_pressed(Key::R) {
            orbit = home.clone();
        }
        orbit.update(&mut camera, frame.input(), frame.delta());
        let time = frame.time();

        // Three rings, each hinged inside the last, around a ball and inside a wave of beads.
        let centre = Mat4::from_translation(Vec3::new(0.0, 1.65, 0.0));
        let sized = |place: Mat4, size| place * Mat4::from_scale(Vec3::splat(size));
        let mut lights = vec![(&ball, sized(centre, 0.3), AMBER)];
        let mut hinge = centre * Mat4::from_rotation_x(FRAC_PI_2);
        for (radius, color) in [(1.45, PINK), (1.12, BLUE), (0.8, AMBER)] {
            lights.push((&ring, sized(hinge, radius), color));
            hinge *= Mat4::from_rotation_x(0.45 + time * 0.4) * Mat4::from_rotation_y(1.1);
        }
        for bead in 0..28 {
            let angle = bead as f32 / 28.0 * TAU;
            let wave = (angle * 3.0 + time * 1.5).sin() * 0.5 + 0.5;
            let place = Vec3::new(angle.cos() * 2.6, 0.12 + wave * 0.45, angle.sin() * 2.6);
            lights.push((
                &ball,
                sized(Mat4::from_translation(place), 0.075),
                BLUE.lerp(PINK, wave),
            ));
        }

        // The lights, first upside down for the mirror, then upright with the mirror beneath them.
        gl.set_state(solid);
        neon.set_uniform("u_ViewProjection", camera.view_projection())?;
        neon.set_uniform("u_Eye", camera.position)?;
        for (target, up) in [(&targets.reflection, -1.0), (&targets.scene, 1.0)] {
            gl.set_target(Some(target))?;
            gl.clear(NIGHT.extend(1.0));
            for &(mesh, model, color) in &lights {
                neon.set_uniform("u_Model", Mat4::from_scale(Vec3::new(1.0, up, 1.0)) * model)?;
                neon.set_uniform("u_Color", color)?;
                mesh.render(&neon)?;
            }
        }
        mirror.set_uniform("u_ViewProjection", camera.view_projection())?;
        mirror.set_uniform("u_Reflection", targets.reflection.texture())?;
        floor.render(&mirror)?;

        // Each size blurs the one before it, across and then down. The first drops what is dim.
        gl.set_state(RenderState::default());
        let (mut source, mut threshold) = (&targets.scene, 0.2);
        for pair in &targets.blurs {
            for (target, direction) in pair.iter().zip([Vec2::X, Vec2::Y]) {
                let (width, height) = target.size();
                gl.set_target(Some(target))?;
                blur.set_uniform("u_Picture", source.texture())?;
                blur.set_uniform("u_Step", direction / Vec2::new(width as f32, height as f32))?;
                blur.set_uniform("u_Threshold", threshold)?;
                screen.render(&blur)?;
                (source, threshold) = (target, 0.0);
            }
        }

        gl.set_target(None)?;
        add.set_uniform("u_Scene", targets.scene.texture())?;
        add.set_uniform("u_Glows", targets.blurs.each_ref().map(|[_, blurred]| blurred.texture()))?;
        screen.render(&add)?;

        overlay.text(vec2(12.0, 10.0), "Drag: rotate  Scroll: zoom  R: reset", Vec3::ONE);
        overlay.render_2d(frame.scale())?;
    }
    Ok(())
}

/// Everything that is drawn to on the way to the screen.
struct Targets {
    reflection: RenderTarget,
    scene: RenderTarget,
    blurs: [[RenderTarget; 2]; 3],
}

impl Targets {
    fn new(gl: &Context, (width, height): (u32, u32)) -> Result<Self> {
        let target = |shrink: u32, samples| {
            let size = (width.div_ceil(shrink), height.div_ceil(shrink));
            let options = TargetOptions { samples, ..Default::default() };
            RenderTarget::new(gl, size, TextureFormat::Rgba8, options)
        };
        let pair = |shrink| Ok::<_, Error>([target(shrink, 1)?, target(shrink, 1)?]);
        Ok(Self {
            reflection: target(2, 4)?,
            scene: target(1, 4)?,
            blurs: [pair(3)?, pair(8)?, pair(22)?],
        })
    }
}
