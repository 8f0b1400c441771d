//! A brick cube rotates above the ground, under one directional light. Its texture is a JPEG that
//! is read from disk on the desktop and fetched in the browser.

use std::f32::consts::PI;

use mini3d::glam::camera::rh::{proj::opengl::perspective, view::look_at_mat4};
use mini3d::prelude::*;

const VERTEX_SHADER: &str = include_str!("../shaders_glsl/textured_lit.vert");
const FRAGMENT_SHADER: &str = include_str!("../shaders_glsl/textured_lit.frag");

const RADIANS_PER_SECOND: f32 = PI / 5.0;

fn main() -> Result<()> {
    let assets = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assets").into();
    mini3d::run(Config { assets, ..Config::new("Textured and lit") }, textured_lit)
}

async fn textured_lit(mut app: App) -> Result<()> {
    let gl = app.gl();

    let mut shader = Shader::new(&gl, VERTEX_SHADER, FRAGMENT_SHADER)?;
    shader.set_uniform("u_LightColor", Vec3::new(0.95, 0.88, 0.75))?;
    shader.set_uniform("u_LightDirection", Vec3::new(0.45, 0.6, 0.75).normalize())?;
    shader.set_uniform("u_AmbientLight", Vec3::new(0.25, 0.27, 0.33))?;

    // An image starts at its top row and texture coordinates start at the bottom, so flip it.
    let options = TextureOptions { flip_y: true, ..Default::default() };
    let wall = Texture::load_with(&gl, &app.assets(), "wall.jpg", options).await?;
    let paving = Texture::load_with(&gl, &app.assets(), "paving.jpg", options).await?;

    let cube = Mesh::from_geometry(&gl, &Geometry::cube(2.0))?;
    let mut plane = Geometry::plane(Vec2::splat(4.4), [1, 1])?;
    plane.transform(Mat4::from_translation(Vec3::new(0.0, -1.1, 0.0)));
    let ground = Mesh::from_geometry(&gl, &plane)?;

    gl.set_state(RenderState { depth_test: Some(Compare::Less), ..Default::default() });
    let view = look_at_mat4(Vec3::new(6.0, 3.4, 4.4), Vec3::new(0.0, -0.55, 0.0), Vec3::Y);

    while let Some(frame) = app.next_frame().await {
        // The field of view is vertical, so a window that is taller than wide needs more.
        let fov_y = 40_f32.to_radians() / frame.aspect().clamp(0.4, 1.0);
        let projection = perspective(fov_y, frame.aspect(), 1.0, 100.0);
        shader.set_uniform("u_MvpMatrix", projection * view)?;
        gl.clear(Vec4::new(0.06, 0.07, 0.1, 1.0));

        let rotation = Mat4::from_rotation_y(frame.time() * RADIANS_PER_SECOND);
        shader.set_uniform("u_RotateMatrix", rotation)?;
        shader.set_uniform("u_Sampler", &wall)?;
        cube.render(&shader)?;

        shader.set_uniform("u_RotateMatrix", Mat4::IDENTITY)?;
        shader.set_uniform("u_Sampler", &paving)?;
        ground.render(&shader)?;
    }
    Ok(())
}
