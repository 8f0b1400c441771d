//! Hammered metal under an evening sky. The sky is drawn once into the faces of a cube map, which
//! is both the background and what the metal reflects. The dents are a normal map.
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
const NORMAL_MAP_SIZE: u32 = 128;

/// For each face of a cube map, the directions of its u axis, its v axis and its centre.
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
    let size = (NORMAL_MAP_SIZE, NORMAL_MAP_SIZE);
    let dents = Texture::from_pixels(&gl, size, TextureFormat::Rgb8, &normal_map(), options)?;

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
            paint_sky(&gl, &sky, &screen)?;
        }
        orbit.yaw += frame.delta() * 0.06;
        if frame.input().key_pressed(Key::R) {
            orbit = home.clone();
        }
        orbit.update(&mut camera, frame.input(), frame.delta());

        // `LessEqual` lets the sky pass, whose depth equals that of the cleared screen.
        gl.set_state(RenderState {
            depth_test: Some(Compare::LessEqual),
            cull: Some(Face::Back),
            ..Default::default()
        });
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

        // The sky lies on the far plane and is drawn last, so it is shaded only where it shows.
        // It is infinitely far away, so only the camera's rotation matters and not its position.
        let unproject = Mat4::from_quat(camera.rotation) * camera.projection().inverse();
        backdrop.set_uniform("u_Unproject", unproject)?;
        screen.render(&backdrop)?;

        overlay.text(vec2(12.0, 10.0), "Drag: rotate  Scroll: zoom  R: reset", Vec3::ONE);
        overlay.render_2d(frame.scale())?;
    }
    Ok(())
}

/// Draws mountains, a lake and clouds on the six faces of `sky`.
fn paint_sky(gl: &Context, sky: &Texture, screen: &Mesh) -> Result<()> {
    let mut painter = Shader::new(gl, SCREEN_VERTEX, PAINT_FRAGMENT)?;
    gl.set_state(RenderState::default());
    for (face, [u, v, centre]) in (0..).zip(FACES) {
        let target = RenderTarget::from_textures(gl, [sky.layer(face)], TargetOptions::default())?;
        gl.set_target(Some(&target))?;
        painter.set_uniform("u_Face", Mat3::from_cols(u, v, centre))?;
        screen.render(&painter)?;
    }
    gl.set_target(None)
}

/// The pixels of a square normal map that tiles.
fn normal_map() -> Vec<[u8; 3]> {
    let mut pixels = Vec::new();
    for y in 0..NORMAL_MAP_SIZE {
        for x in 0..NORMAL_MAP_SIZE {
            let uv = Vec2::new(x as f32, y as f32) / NORMAL_MAP_SIZE as f32;
            // A normal map stores the range from -1 to 1 in a byte.
            let encoded = dent_normal(uv) * 127.0 + 128.0;
            pixels.push(encoded.as_u8vec3().to_array());
        }
    }
    pixels
}

/// The dents lie on two grids, one shifted by half a cell. The normal leans towards the centre of
/// the nearest dent, which makes a bowl.
fn dent_normal(uv: Vec2) -> Vec3 {
    let to_grid_point = |point: Vec2| (point.round() - point) * Vec2::new(1.0, 1.5);
    let point = uv * Vec2::new(3.0, 2.0);
    let to_first = to_grid_point(point);
    let to_second = to_grid_point(point + 0.5);
    let to_nearest = if to_first.length() < to_second.length() { to_first } else { to_second };
    // The surface is flat on the rim, where two dents are equally near.
    let from_rim = ((to_first.length() - to_second.length()).abs() * 5.0).min(1.0);
    (to_nearest * from_rim).extend(0.55).normalize()
}
