//! Sparks circle a strange attractor, simulated on the GPU with transform feedback. A vertex shader
//! reads them from one mesh and writes them to another, and the two meshes swap in each frame.
//!
//! Controls:
//! - Drag: rotate the camera
//! - Scroll or pinch: zoom
//! - `R`: reset the camera

use mini3d::prelude::*;

const MOVE_VERTEX: &str = include_str!("../shaders_glsl/particles_move.vert");
const MOVE_FRAGMENT: &str = include_str!("../shaders_glsl/particles_move.frag");
const SPARK_VERTEX: &str = include_str!("../shaders_glsl/particles.vert");
const SPARK_FRAGMENT: &str = include_str!("../shaders_glsl/particles.frag");

const SPARK_COUNT: usize = 40_000;

fn main() -> Result<()> {
    // The dots are soft, so they need no multisampling.
    mini3d::run(Config { samples: 1, ..Config::new("Particles") }, particles)
}

async fn particles(mut app: App) -> Result<()> {
    let gl = app.gl();

    let mut mover = Shader::new(&gl, MOVE_VERTEX, MOVE_FRAGMENT)?;
    mover.capture_varyings(&["v_Position", "v_Speed"])?;
    let mut glow = Shader::new(&gl, SPARK_VERTEX, SPARK_FRAGMENT)?;

    let mut current = create_sparks(&gl)?;
    let mut next = create_sparks(&gl)?;

    let mut camera = Camera::perspective(40_f32.to_radians(), 0.1, 100.0);
    let bounds = Bounds { min: Vec3::new(-1.6, -0.4, -1.6), max: Vec3::new(1.6, 1.9, 1.6) };
    let home = OrbitControls { radius: 1.55, pitch: 0.7, ..OrbitControls::new(bounds) };
    let mut orbit = home.clone();
    let mut overlay = Overlay::new(&gl);

    while let Some(frame) = app.next_frame().await {
        if frame.input().key_pressed(Key::R) {
            orbit = home.clone();
        }
        orbit.update(&mut camera, frame.input(), frame.delta());
        // A browser can take the context away, and what the GPU wrote goes with it.
        if frame.index() == 0 || frame.context_restored() {
            current.buffer().write(0, &initial_sparks())?;
        }

        // Move the sparks. This draw writes only to `next`, and no pixels.
        gl.set_state(RenderState { rasterizer_discard: true, ..Default::default() });
        mover.set_uniform("u_Step", frame.delta().min(0.1) * 0.25)?;
        let into_next = DrawOptions { capture: Some(next.buffer()), ..Default::default() };
        current.render_with(&mover, into_next)?;
        std::mem::swap(&mut current, &mut next);

        // Draw them, adding up their light.
        gl.set_state(RenderState { blend: Some(Blend::ADD), ..Default::default() });
        gl.clear(Vec4::new(0.02, 0.02, 0.06, 1.0));
        glow.set_uniform("u_ViewProjection", camera.view_projection())?;
        glow.set_uniform("u_PictureHeight", frame.size().1 as f32)?;
        current.render(&glow)?;

        overlay.text(vec2(12.0, 10.0), "Drag: rotate  Scroll: zoom  R: reset", Vec3::ONE);
        overlay.render_2d(frame.scale())?;
    }
    Ok(())
}

/// A mesh of points whose vertices have the same layout as the captured outputs.
fn create_sparks(gl: &Context) -> Result<Mesh> {
    let format = VertexFormat::new()
        .with_attrib(VertexSemantic::Position, 3)
        .with_attrib(VertexSemantic::Custom("a_Speed"), 1);
    let mut mesh = Mesh::new(gl, format);
    mesh.set_primitive(Primitive::Points);
    mesh.set_vertices(&vec![Vec4::ZERO; SPARK_COUNT])?;
    mesh.upload()?;
    Ok(mesh)
}

/// Sparks along one long path through the attractor, so that its shape shows at once.
fn initial_sparks() -> Vec<Vec4> {
    let mut position = Vec3::new(0.1, 0.0, 0.0);
    // The path takes a while to reach the attractor.
    for _ in 0..1000 {
        position = step(position);
    }
    let mut sparks = Vec::new();
    for _ in 0..SPARK_COUNT {
        sparks.push(position.extend(0.0));
        position = step(position);
    }
    sparks
}

/// One step of the midpoint method, as in the shader.
fn step(position: Vec3) -> Vec3 {
    const STEP: f32 = 0.008;
    let midpoint = position + velocity(position) * (STEP / 2.0);
    position + velocity(midpoint) * STEP
}

/// The equations of the Aizawa attractor, with y up.
fn velocity(Vec3 { x, y, z }: Vec3) -> Vec3 {
    let rise = 0.6 + 0.95 * y - y * y * y / 3.0 - (x * x + z * z) * (1.0 + 0.25 * y);
    Vec3::new((y - 0.7) * x - 3.5 * z, rise + 0.1 * y * x * x * x, 3.5 * x + (y - 0.7) * z)
}
