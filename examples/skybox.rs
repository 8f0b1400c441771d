//! Hammered metal under an evening sky. The sky is painted once into the faces of a cube map, which
//! is both the backdrop and what the metal reflects; the dents are a normal map.
//!
//! Controls:
//! - Drag: rotate the camera
//! - Scroll or pinch: zoom
//! - `R`: reset the camera

use mini3d::prelude::*;

const SCREEN_VERTEX: &str = include_str!("../shaders_glsl/screen.vert");
const PAINT_FRAGMENT: &str = include_str!("../shaders_glsl/skybox_paint.frag");
const SKY_VERTEX: &str = include_str!("../shaders_glsl/skybox_sky.vert");
const SKY_FRAGMENT: &str = include_str!("../shaders_glsl/skybox_sky.frag");
const METAL_VERTEX: &str = include_str!("../shaders_glsl/skybox_metal.vert");
const METAL_FRAGMENT: &str = include_str!("../shaders_glsl/skybox_metal.frag");

const SILVER: Vec3 = Vec3::new(1.0, 1.0, 1.0);
const GOLD: Vec3 = Vec3::new(1.65, 1.12, 0.52);

/// For each face of a cube map, the directions of its u, its v and its middle.
const FACES: [[Vec3; 3]; 6] = [
    [Vec3::NEG_Z, Vec3::NEG_Y, Vec3::X],
    [Vec3::Z, Vec3::NEG_Y, Vec3::NEG_X],
    [Vec3::X, Vec3::Z, Vec3::Y],
    [Vec3::X, Vec3::NEG_Z, Vec3::NEG_Y],
    [Vec3::X, Vec3::NEG_Y, Vec3::Z],
    [Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z],
];

fn main() -> Result<()> {
    mini3d::run(Config::new("Skybox"), skybox)
}

async fn skybox(mut app: App) -> Result<()> {
    let gl = app.gl();

    let options = TextureOptions { mipmaps: Mipmaps::Nearest, ..Default::default() };
    let sky = Texture::empty(&gl, TextureKind::Cube { size: 768 }, TextureFormat::Rgba8, options)?;
    let dents = Texture::from_pixels(&gl, (128, 128), TextureFormat::Rgb8, &dents(128), options)?;

    let mut backdrop = Shader::new(&gl, SKY_VERTEX, SKY_FRAGMENT)?;
    backdrop.set_uniform("u_Sky", &sky)?;
    let mut metal = Shader::new(&gl, METAL_VERTEX, METAL_FRAGMENT)?;
    metal.set_uniform("u_Sky", &sky)?;
    metal.set_uniform("u_NormalMap", &dents)?;
    metal.set_uniform("u_Repeats", Vec2::new(12.0, 2.0))?;

    // A normal map's directions are relative to the surface, so the vertices need tangents.
    let with_tangents = |mut shape: Geometry| {
        shape.generate_tangents()?;
        Mesh::from_geometry(&gl, &shape)
    };
    let ball = with_tangents(Geometry::sphere(0.85, [64, 32])?)?;
    let ring = with_tangents(Geometry::torus(1.36, 0.2, [96, 24])?)?;
    let screen = Mesh::from_geometry(&gl, &Geometry::screen_quad())?;

    let mut camera = Camera::perspective(55_f32.to_radians(), 0.1, 100.0);
    let bounds = Bounds { min: Vec3::splat(-1.7), max: Vec3::splat(1.7) };
    let home = OrbitControls { radius: 1.7, yaw: 0.08, pitch: -0.05, ..OrbitControls::new(bounds) };
    let mut orbit = home.clone();
    let mut overlay = Overlay::new(&gl);

    while let Some(frame) = app.next_frame().await {
        // A browser can take the context away, and what was drawn into a texture goes with it.
        if frame.index() == 0 || frame.context_restored() {
            paint(&gl, &sky, &screen)?;
        }
        orbit.yaw += frame.delta() * 0.06;
        if frame.input().key_pressed(Key::R) {
            orbit = home.clone();
        }
        orbit.update(&mut camera, frame.input(), frame.delta());

        let (depth_test, cull) = (Some(Compare::LessEqual), Some(Face::Back));
        gl.set_state(RenderState { depth_test, cull, ..Default::default() });
        gl.clear(Vec4::ZERO);

        let spin = Mat4::from_rotation_y(frame.time() * 0.2);
        let tilt = Mat4::from_rotation_z(0.4) * Mat4::from_rotation_x(0.6);
        metal.set_uniform("u_ViewProjection", camera.view_projection())?;
        metal.set_uniform("u_Eye", camera.position)?;
        metal.set_uniform("u_Model", tilt * spin)?;
        for (mesh, color, roughness) in [(&ball, SILVER, 0.0), (&ring, GOLD, 1.0)] {
            metal.set_uniform("u_Color", color)?;
            metal.set_uniform("u_Roughness", roughness)?;
            mesh.render(&metal)?;
        }

        // The sky lies on the far plane and goes last, so it is shaded only where it shows.
        // It turns with the camera but never moves with it.
        let unproject = Mat4::from_quat(camera.rotation) * camera.projection().inverse();
        backdrop.set_uniform("u_Unproject", unproject)?;
        screen.render(&backdrop)?;

        overlay.text(vec2(12.0, 10.0), "Drag: rotate  Scroll: zoom  R: reset", Vec3::ONE);
        overlay.render_2d(frame.scale())?;
    }
    Ok(())
}

/// Draws mountains, a lake and clouds on the six faces of `sky`.
fn paint(gl: &Context, sky: &Texture, screen: &Mesh) -> Result<()> {
    let mut painter = Shader::new(gl, SCREEN_VERTEX, PAINT_FRAGMENT)?;
    gl.set_state(RenderState::default());
    for (face, [u, v, middle]) in (0..).zip(FACES) {
        let target = RenderTarget::from_textures(gl, [sky.layer(face)], Default::default())?;
        gl.set_target(Some(&target))?;
        painter.set_uniform("u_Face", Mat3::from_cols(u, v, middle))?;
        screen.render(&painter)?;
    }
    gl.set_target(None)
}

/// A square normal map that tiles: staggered rows of bowls.
fn dents(size: u32) -> Vec<[u8; 3]> {
    let normal = |texel: u32| {
        let at = Vec2::new((texel % size) as f32, (texel / size) as f32) / size as f32;
        let at = at * Vec2::new(3.0, 2.0);
        let [a, b] = [at, at + 0.5].map(|grid| (grid.round() - grid) * Vec2::new(1.0, 1.5));
        let to_centre = if a.length() < b.length() { a } else { b };
        let from_rim = ((a.length() - b.length()).abs() * 5.0).min(1.0);
        (to_centre * from_rim).extend(0.55).normalize()
    };
    (0..size * size).map(|texel| (normal(texel) * 127.0 + 128.0).as_u8vec3().into()).collect()
}
