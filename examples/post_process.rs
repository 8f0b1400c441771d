//! Neon lights over a mirror, drawn through a chain of render targets. The reflection is the scene
//! drawn upside down. The glow is bloom: bright parts are blurred at three sizes and added back.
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

const BEAD_COUNT: u32 = 28;
/// Only what is brighter than this glows.
const BLOOM_THRESHOLD: f32 = 0.2;

fn main() -> Result<()> {
    // The scene's render target has the multisampling, so the screen needs none.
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
        ..OrbitControls::new(plane.bounds())
    };
    let mut orbit = home.clone();
    let mut overlay = Overlay::new(&gl);
    let depth_tested = RenderState { depth_test: Some(Compare::Less), ..Default::default() };
    let mut targets = Targets::new(&gl, gl.size())?;

    while let Some(frame) = app.next_frame().await {
        if frame.resized() {
            targets = Targets::new(&gl, frame.size())?;
        }
        if frame.input().key_pressed(Key::R) {
            orbit = home.clone();
        }
        orbit.update(&mut camera, frame.input(), frame.delta());
        let lights = place_lights(&ring, &ball, frame.time());

        gl.set_state(depth_tested);
        neon.set_uniform("u_ViewProjection", camera.view_projection())?;
        neon.set_uniform("u_Eye", camera.position)?;

        // 1. The reflection: the lights, upside down.
        gl.set_target(Some(&targets.reflection))?;
        gl.clear(NIGHT.extend(1.0));
        draw_lights(&lights, &mut neon, Mat4::from_scale(Vec3::new(1.0, -1.0, 1.0)))?;

        // 2. The scene: the lights, and a floor that shows the reflection.
        gl.set_target(Some(&targets.scene))?;
        gl.clear(NIGHT.extend(1.0));
        draw_lights(&lights, &mut neon, Mat4::IDENTITY)?;
        mirror.set_uniform("u_ViewProjection", camera.view_projection())?;
        mirror.set_uniform("u_Reflection", targets.reflection.texture())?;
        floor.render(&mirror)?;

        // 3. The glow. Each pass blurs the result of the one before.
        gl.set_state(RenderState::default());
        let mut source = &targets.scene;
        blur.set_uniform("u_Threshold", BLOOM_THRESHOLD)?;
        for level in &targets.blurs {
            for (target, direction) in [(&level.horizontal, Vec2::X), (&level.both, Vec2::Y)] {
                let (width, height) = target.size();
                gl.set_target(Some(target))?;
                blur.set_uniform("u_Picture", source.texture())?;
                blur.set_uniform("u_Step", direction / Vec2::new(width as f32, height as f32))?;
                screen.render(&blur)?;
                // The first pass has already removed the dim parts.
                blur.set_uniform("u_Threshold", 0.0)?;
                source = target;
            }
        }

        // 4. The screen: the scene with the glow added.
        gl.set_target(None)?;
        add.set_uniform("u_Scene", targets.scene.texture())?;
        add.set_uniform("u_Glows", targets.blurs.each_ref().map(|level| level.both.texture()))?;
        screen.render(&add)?;

        overlay.text(vec2(12.0, 10.0), "Drag: rotate  Scroll: zoom  R: reset", Vec3::ONE);
        overlay.render_2d(frame.scale())?;
    }
    Ok(())
}

/// One glowing shape.
struct NeonLight<'a> {
    mesh: &'a Mesh,
    model: Mat4,
    color: Vec3,
}

/// A ball, three rings that are each hinged inside the last, and a wave of beads around them.
fn place_lights<'a>(ring: &'a Mesh, ball: &'a Mesh, time: f32) -> Vec<NeonLight<'a>> {
    let scale = |size| Mat4::from_scale(Vec3::splat(size));
    let centre = Mat4::from_translation(Vec3::new(0.0, 1.65, 0.0));
    let mut lights = vec![NeonLight { mesh: ball, model: centre * scale(0.3), color: AMBER }];

    let mut hinge = centre * Mat4::from_rotation_x(FRAC_PI_2);
    for (radius, color) in [(1.45, PINK), (1.12, BLUE), (0.8, AMBER)] {
        lights.push(NeonLight { mesh: ring, model: hinge * scale(radius), color });
        hinge *= Mat4::from_rotation_x(0.45 + time * 0.4) * Mat4::from_rotation_y(1.1);
    }

    for bead in 0..BEAD_COUNT {
        let angle = bead as f32 / BEAD_COUNT as f32 * TAU;
        let wave = (angle * 3.0 + time * 1.5).sin() * 0.5 + 0.5;
        let position = Vec3::new(angle.cos() * 2.6, 0.12 + wave * 0.45, angle.sin() * 2.6);
        let model = Mat4::from_translation(position) * scale(0.075);
        lights.push(NeonLight { mesh: ball, model, color: BLUE.lerp(PINK, wave) });
    }
    lights
}

/// Draws the lights, with `world` applied to all of them.
fn draw_lights(lights: &[NeonLight], neon: &mut Shader, world: Mat4) -> Result<()> {
    for light in lights {
        neon.set_uniform("u_Model", world * light.model)?;
        neon.set_uniform("u_Color", light.color)?;
        light.mesh.render(neon)?;
    }
    Ok(())
}

/// The render targets that a frame passes through before it reaches the screen.
struct Targets {
    reflection: RenderTarget,
    scene: RenderTarget,
    /// From the largest, for a tight glow, to the smallest, for a wide one.
    blurs: [BlurLevel; 3],
}

/// A blur in two passes, which takes far fewer samples than blurring in both directions at once.
struct BlurLevel {
    horizontal: RenderTarget,
    both: RenderTarget,
}

impl Targets {
    fn new(gl: &Context, (width, height): (u32, u32)) -> Result<Self> {
        let target = |divisor: u32, samples| {
            let size = (width.div_ceil(divisor), height.div_ceil(divisor));
            let options = TargetOptions { samples, ..Default::default() };
            RenderTarget::new(gl, size, TextureFormat::Rgba8, options)
        };
        let blur_level = |divisor| -> Result<BlurLevel> {
            Ok(BlurLevel { horizontal: target(divisor, 1)?, both: target(divisor, 1)? })
        };
        Ok(Self {
            reflection: target(2, 4)?,
            scene: target(1, 4)?,
            blurs: [blur_level(3)?, blur_level(8)?, blur_level(22)?],
        })
    }
}
