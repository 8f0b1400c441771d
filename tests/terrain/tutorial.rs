//! Terrain the tutorial way: a plane, a texture and a vertex shader.

use mini3d::image::{ImageBuffer, Luma};
use mini3d::prelude::*;

use crate::scenery::*;
use crate::support::{assert_near, context, test};

const VERTEX_SHADER: &str = include_str!("../../shaders_glsl/terrain_tutorial.vert");

fn lift(
    gl: &Context,
    heights: &Texture,
    size: Vec3,
    camera: &Camera,
    turn: Mat4,
    fragment: &str,
) -> Result<Shader> {
    let (columns, rows) = heights.size();
    let mut shader = Shader::new(gl, VERTEX_SHADER, fragment)?;
    shader.set_uniform("u_Heights", heights)?;
    shader.set_uniform("u_MapSize", [columns as f32, rows as f32])?;
    shader.set_uniform("u_Lift", size.y)?;
    shader.set_uniform("u_MvpMatrix", camera.view_projection())?;
    shader.set_uniform("u_RotateMatrix", turn)?;
    shader.set_uniform("u_Eye", camera.position)?;
    gl.set_state(RenderState { depth_test: Some(Compare::Less), ..Default::default() });
    Ok(shader)
}

fn plane(gl: &Context, size: Vec3, segments: [u32; 2]) -> Result<Mesh> {
    Mesh::from_geometry(gl, &Geometry::plane(Vec2::new(size.x, size.z), segments)?)
}

#[test]
fn the_core_alone_lifts_a_plane_to_known_heights() -> Result<()> {
    let gl = context(3, 9);
    let image = ImageBuffer::from_fn(9, 3, |x, z| Luma([(20 * x + 30 * z) as u8]));
    let heights = Texture::from_image(&gl, image, TextureOptions::default())?;
    let (size, quarter_turn) =
        (Vec3::new(8.0, 10.0, 2.0), Mat4::from_rotation_y(90_f32.to_radians()));
    let fragment =
        "varying vec3 v_Position; void main() { gl_FragColor = vec4(v_Position.y / 10.0); }";
    let shader = lift(&gl, &heights, size, &from_above(&gl, 9.0), quarter_turn, fragment)?;
    plane(&gl, size, [8, 2])?.render(&shader)?;
    let picture = gl.read_pixels()?;
    for x in 1..8 {
        assert_near(picture[(1, 8 - x)].0, [(20 * x + 30) as u8; 4]);
    }
    Ok(())
}

#[test]
fn a_height_texture_keeps_sixteen_bits() -> Result<()> {
    let gl = context(4, 1);
    let image =
        ImageBuffer::from_fn(4, 2, |x, _| Luma([[0_u16, 0x1234, 0x1235, 0xffff][x as usize]]));
    let mut shader = crate::support::painter(
        &gl,
        "uniform highp sampler2D u_map;",
        "vec4((ivec4(texture(u_map, uv).r * 65535.0 + 0.5) >> ivec4(8, 0, 8, 0)) & 255) / 255.0",
    );
    shader.set_uniform("u_map", &HeightMap::from_image(&image.into())?.to_texture(&gl)?)?;
    crate::support::fill(&gl, &shader);
    let levels = crate::support::pixels(&gl)
        .into_iter()
        .map(|[high, low, ..]| u16::from_be_bytes([high, low]));
    assert_eq!(Vec::from_iter(levels), [0, 0x1234, 0x1235, 0xffff]);
    Ok(())
}

#[test]
fn terrain_draws_nearly_the_same_picture_with_far_fewer_triangles() -> Result<()> {
    let gl = context(640, 360);
    let terrain = Terrain::new(&gl, &hills((256, 256)), TerrainOptions::default())?;
    let (size, camera) =
        (terrain.bounds().size(), camera(&gl, Vec3::new(20.0, 40.0, 70.0), Vec3::ZERO));
    assert!(triangles(&gl, &terrain, &camera) < 255 * 255 * 2 / 5);
    let ours = gl.read_pixels()?;

    let heights = terrain.map().to_texture(&gl)?;
    let mut shader =
        lift(&gl, &heights, size, &camera, Mat4::IDENTITY, &terrain.fragment_shader()?)?;
    terrain.set_uniforms(&mut shader, &camera)?;
    gl.clear(Vec4::ZERO);
    plane(&gl, size, [255, 255])?.render(&shader)?;
    let theirs = gl.read_pixels()?;

    let pairs = ours.pixels().zip(theirs.pixels());
    let off = pairs.filter(|(a, b)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 8)).count();
    assert!(theirs.pixels().filter(|pixel| pixel[3] == 255).count() > 640 * 360 / 4);
    assert!(off < 640 * 360 / 100, "{off}");
    Ok(())
}
