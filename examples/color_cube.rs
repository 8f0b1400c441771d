//! A cube with one colour per face, built from plain vertex data and rotated by dragging.
//!
//! The angles are Euler angles: after 90° about Y, rotating about X and about Z do the
//! same thing. That is gimbal lock.
//!
//! Controls:
//! - Drag: rotate about X and Y
//! - Right drag, or two fingers: rotate about Z

use mini3d::glam::camera::rh::{proj::opengl::perspective, view::look_at_mat4};
use mini3d::prelude::*;

const VERTEX_SHADER: &str = include_str!("../shaders_glsl/color_cube.vert");
const FRAGMENT_SHADER: &str = include_str!("../shaders_glsl/color_cube.frag");

/// How far a drag of one pixel rotates the cube.
const RADIANS_PER_PIXEL: f32 = 0.01;

fn main() -> Result<()> {
    let config = Config { redraw: Redraw::OnDemand, ..Config::new("Colour cube") };
    mini3d::run(config, color_cube)
}

async fn color_cube(mut app: App) -> Result<()> {
    let gl = app.gl();

    let mut shader = Shader::new(&gl, VERTEX_SHADER, FRAGMENT_SHADER)?;
    shader.map_attribute_semantic(VertexSemantic::Position, "a_Position")?;
    shader.map_attribute_semantic(VertexSemantic::Color, "a_Color")?;

    let format = VertexFormat::new()
        .with_attrib(VertexSemantic::Position, 3)
        .with_attrib(VertexSemantic::Color, 3);
    let mut cube = Mesh::new(&gl, format);
    cube.set_vertex_data(VertexSemantic::Position, POSITIONS)?;
    cube.set_vertex_data(VertexSemantic::Color, COLORS.as_flattened())?;
    cube.set_triangles(TRIANGLES)?;
    cube.upload()?;

    gl.set_state(RenderState { depth_test: Some(Compare::Less), ..Default::default() });
    let view = look_at_mat4(Vec3::new(0.0, 0.0, 6.0), Vec3::ZERO, Vec3::Y);
    let mut angles = Vec3::new(0.5, -0.6, -0.3);

    while let Some(frame) = app.next_frame().await {
        let Input { drag, pan, .. } = frame.input();
        angles += Vec3::new(drag.y, drag.x, -pan.x) * RADIANS_PER_PIXEL;
        let model = Mat4::from_rotation_z(angles.z)
            * Mat4::from_rotation_y(angles.y)
            * Mat4::from_rotation_x(angles.x);
        // The field of view is vertical, so a window that is taller than wide needs more.
        let fov_y = 40_f32.to_radians() / frame.aspect().clamp(0.4, 1.0);
        let projection = perspective(fov_y, frame.aspect(), 1.0, 100.0);

        gl.clear(Vec4::new(0.06, 0.07, 0.1, 1.0));
        shader.set_uniform("u_MvpMatrix", projection * view * model)?;
        cube.render(&shader)?;
    }
    Ok(())
}

/// A corner has another colour on each of its faces, so every face has four vertices of its own.
#[rustfmt::skip]
const POSITIONS: &[f32] = &[
    -1., -1.,  1.,    1., -1.,  1.,    1.,  1.,  1.,   -1.,  1.,  1., // front
     1., -1.,  1.,    1., -1., -1.,    1.,  1., -1.,    1.,  1.,  1., // right
    -1.,  1.,  1.,    1.,  1.,  1.,    1.,  1., -1.,   -1.,  1., -1., // top
    -1., -1., -1.,   -1., -1.,  1.,   -1.,  1.,  1.,   -1.,  1., -1., // left
    -1., -1., -1.,    1., -1., -1.,    1., -1.,  1.,   -1., -1.,  1., // bottom
     1., -1., -1.,   -1., -1., -1.,   -1.,  1., -1.,    1.,  1., -1., // back
];

/// For each face, the same colour at its four vertices.
const COLORS: [[[f32; 3]; 4]; 6] = [
    [[0.2, 0.6, 1.0]; 4], // front: blue
    [[1.0, 0.4, 0.4]; 4], // right: red
    [[1.0, 0.8, 0.2]; 4], // top: yellow
    [[0.2, 0.8, 0.6]; 4], // left: green
    [[1.0, 1.0, 1.0]; 4], // bottom: white
    [[0.6, 0.4, 1.0]; 4], // back: violet
];

/// Two triangles for each face, as indices into the vertices.
#[rustfmt::skip]
const TRIANGLES: &[u32] = &[
     0,  1,  2,    0,  2,  3, // front
     4,  5,  6,    4,  6,  7, // right
     8,  9, 10,    8, 10, 11, // top
    12, 13, 14,   12, 14, 15, // left
    16, 17, 18,   16, 18, 19, // bottom
    20, 21, 22,   20, 22, 23, // back
];
