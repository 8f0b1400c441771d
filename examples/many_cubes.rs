//! Ten thousand objects in a plain loop: set the uniforms, draw, repeat. The library merges them
//! into a few GL calls, even when each has a different mesh and texture from the one before.
//!
//! Controls:
//! - `M`: switch between cubes and a mixed scene
//! - `Space`: switch merging off and on

use mini3d::prelude::*;

const VERTEX_SHADER: &str = include_str!("../shaders_glsl/many_cubes.vert");
const FRAGMENT_SHADER: &str = include_str!("../shaders_glsl/many_cubes.frag");

const COUNT: u32 = 10_000;
/// The angle between one seed of a sunflower and the next, in radians.
const GOLDEN_ANGLE: f32 = 2.399_963;
const TROUGH_COLOR: Vec3 = Vec3::new(0.1, 0.4, 0.9);
const CREST_COLOR: Vec3 = Vec3::new(1.0, 0.7, 0.3);
const STRIPE_COLORS: [[u8; 3]; 5] =
    [[255; 3], [255, 60, 60], [60, 255, 90], [255, 60, 255], [70, 70, 70]];

fn main() -> Result<()> {
    // Without vsync the text shows what a frame costs, rather than the display's rate.
    mini3d::run(Config { vsync: false, samples: 1, ..Config::new("Many cubes") }, many_cubes)
}

async fn many_cubes(mut app: App) -> Result<()> {
    let gl = app.gl();
    let mut shader = Shader::new(&gl, VERTEX_SHADER, FRAGMENT_SHADER)?;
    let meshes = create_meshes(&gl)?;
    let textures = create_textures(&gl)?;
    let mut overlay = Overlay::new(&gl);
    let mut camera =
        Camera { position: Vec3::new(0.0, 125.0, 165.0), near: 50.0, ..Default::default() };
    camera.look_at(Vec3::new(0.0, -20.0, 0.0));
    gl.set_state(RenderState {
        depth_test: Some(Compare::Less),
        cull: Some(Face::Back),
        ..Default::default()
    });
    let mut merging = true;
    let mut mixed = false;
    let mut milliseconds = 16.7;

    while let Some(frame) = app.next_frame().await {
        if frame.input().key_pressed(Key::Space) {
            merging = !merging;
            gl.set_merging(merging);
        }
        if frame.input().key_pressed(Key::M) {
            mixed = !mixed;
        }
        camera.set_size(frame.size());
        let view_projection = camera.view_projection();
        gl.clear(Vec4::new(0.06, 0.07, 0.1, 1.0));

        // The cubes lie like the seeds of a sunflower, and a ripple runs through them.
        for index in 0..COUNT {
            let radius = (index as f32).sqrt() * 1.1;
            let angle = index as f32 * GOLDEN_ANGLE;
            let wave = (radius * 0.18 - frame.time() * 2.0).cos();
            let rotation = Mat4::from_rotation_y(angle) * Mat4::from_rotation_z(wave);
            let height = wave * 500.0 / (radius + 25.0);
            let position = Vec3::new(radius * angle.cos(), height, radius * -angle.sin());
            let model =
                Mat4::from_translation(position) * rotation * Mat4::from_scale(Vec3::splat(1.5));

            shader.set_uniform("u_MvpMatrix", view_projection * model)?;
            shader.set_uniform("u_RotateMatrix", rotation)?;
            shader.set_uniform("u_Color", TROUGH_COLOR.lerp(CREST_COLOR, wave * 0.5 + 0.5))?;
            let kind = if mixed { index as usize } else { 0 };
            shader.set_uniform("u_Map", &textures[kind % textures.len()])?;
            meshes[kind % meshes.len()].render(&shader)?;
        }

        // A moving average is easier to read than each frame's own time.
        milliseconds += (frame.delta() * 1000.0 - milliseconds) * 0.1;
        let FrameStats { draws_requested, draws_issued, .. } = frame.stats();
        let cost = format!("{draws_requested} draws in {draws_issued} calls, {milliseconds:.0} ms");
        overlay.text(vec2(10.0, 10.0), cost, TextStyle::default());
        overlay.text(vec2(10.0, 32.0), "M: mixed scene   Space: merging", TextStyle::default());
        overlay.render_2d(frame.scale())?;
    }
    Ok(())
}

/// A cube, followed by ten spheres that have so few sides that they look like crystals.
fn create_meshes(gl: &Context) -> Result<Vec<Mesh>> {
    let mut meshes = vec![Mesh::from_geometry(gl, &Geometry::cube(1.0))?];
    for sides in 3..8 {
        for rings in [2, 3] {
            meshes.push(Mesh::from_geometry(gl, &Geometry::sphere(0.8, [sides, rings])?)?);
        }
    }
    Ok(meshes)
}

/// Textures of two pixels, one coloured and one white.
fn create_textures(gl: &Context) -> Result<Vec<Texture>> {
    let mut textures = Vec::new();
    for [red, green, blue] in STRIPE_COLORS {
        let pixels = [[red, green, blue, 255], [255; 4]];
        let options = TextureOptions::default();
        textures.push(Texture::from_pixels(gl, (1, 2), TextureFormat::Rgba8, &pixels, options)?);
    }
    Ok(textures)
}
