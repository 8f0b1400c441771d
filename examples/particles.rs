//! Sparks circle a strange attractor without leaving the GPU. By transform feedback, a vertex shader
//! reads them from one mesh and writes them to another, and each frame the two change places.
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

const SPARKS: u32 = 40_000;

fn main() -> Result<()> {
    // Soft dots have no edges to smooth.
    mini3d::run(Config { samples: 1, ..Config::new("Particles") }, particles)
}

async fn particles(mut app: App) -> Result<()> {
    let gl = app.gl();

    let mut mover = Shader::new(&gl, MOVE_VERTEX, MOVE_FRAGMENT)?;
    mover.capture_varyings(&["v_Position", "v_Speed"])?;
    let mut glow = Shader::new(&gl, SPARK_VERTEX, SPARK_FRAGMENT)?;

    // A vertex is laid out as the captured outputs are.
    let format = VertexFormat::new()
        .with_attrib(VertexSemantic::Position, 3)
        .with_attrib(VertexSemantic::Custom("a_Speed"), 1);
    let new_mesh = || {
        let mut mesh = Mesh::new(&gl, format.clone());
        mesh.set_primitive(Primitive::Points);
        mesh.set_vertices(&vec![Vec4::ZERO; SPARKS as usize])?;
        mesh.upload().map(|()| mesh)
    };
    let (mut now, mut next) = (new_mesh()?, new_mesh()?);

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
            now.buffer().write(0, &start())?;
        }

        gl.set_state(RenderState { rasterizer_discard: true, ..Default::default() });
        mover.set_uniform("u_Step", frame.delta().min(0.1) * 0.25)?;
        now.render_with(
            &mover,
            DrawOptions { capture: Some(next.buffer()), ..Default::default() },
        )?;
        std::mem::swap(&mut now, &mut next);

        gl.set_state(RenderState { blend: Some(Blend::ADD), ..Default::default() });
        gl.clear(Vec4::new(0.02, 0.02, 0.06, 1.0));
        glow.set_uniform("u_ViewProjection", camera.view_projection())?;
        glow.set_uniform("u_PictureHeight", frame.size().1 as f32)?;
        now.render(&glow)?;

        overlay.text(vec2(12.0, 10.0), "Drag: rotate  Scroll: zoom  R: reset", Vec3::ONE);
        overlay.render_2d(frame.scale())?;
    }
    Ok(())
}

/// Sparks strung along one long path through the attractor, so that its shape shows at once.
fn start() -> Vec<Vec4> {
    // Aizawa's equations, as in the shader.
    let flow = |Vec3 { x, y, z }| {
        let rise = 0.6 + 0.95 * y - y * y * y / 3.0 - (x * x + z * z) * (1.0 + 0.25 * y);
        Vec3::new((y - 0.7) * x - 3.5 * z, rise + 0.1 * y * x * x * x, 3.5 * x + (y - 0.7) * z)
    };
    let step = |&at: &Vec3| Some(at + flow(at + flow(at) * 0.004) * 0.008);
    let path = std::iter::successors(Some(Vec3::new(0.1, 0.0, 0.0)), step);
    path.skip(1000).take(SPARKS as usize).map(|at| at.extend(0.0)).collect()
}
