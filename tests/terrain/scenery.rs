//! Maps, cameras and shaders for the tests. Pixels are addressed from the top left.

use std::io::Cursor;

use fastrand::Rng;
use mini3d::image::{DynamicImage, ImageBuffer, ImageFormat, Luma};
use mini3d::prelude::*;

pub fn map_of((columns, rows): (u32, u32), mut height: impl FnMut(u32, u32) -> f32) -> HeightMap {
    let heights = (0..columns * rows).map(|index| height(index % columns, index / columns));
    HeightMap::from_floats((columns, rows), Vec::from_iter(heights)).unwrap()
}

/// Waves of six sizes, which are the same at any resolution.
pub fn hills(size: (u32, u32)) -> HeightMap {
    let cells = (size.0.max(size.1) - 1) as f32;
    map_of(size, |x, z| {
        let waves = (0..6).map(|octave| {
            let frequency = 7.0 * 1.9_f32.powi(octave);
            let along = Vec2::from_angle(octave as f32 * 2.1).dot(Vec2::new(x as f32, z as f32));
            (along / cells * frequency).sin() / frequency
        });
        waves.sum()
    })
}

pub fn terrain_of(gl: &Context, map: &HeightMap, size: Vec2, height: f32) -> Terrain {
    Terrain::new(gl, map, TerrainOptions { size: Some(size), heights: Some(0.0..=height) }).unwrap()
}

pub fn camera(gl: &Context, position: Vec3, target: Vec3) -> Camera {
    let mut camera = Camera { position, ..Camera::perspective(1.0, 0.01, 1000.0) };
    camera.look_at(target);
    camera.set_size(gl.size());
    camera
}

/// Looks straight down at the origin, with `height` of the world from top to bottom.
pub fn from_above(gl: &Context, height: f32) -> Camera {
    Camera { lens: Projection::Orthographic { height }, ..camera(gl, Vec3::Y * 500.0, Vec3::ZERO) }
}

pub fn random_vec3(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}

/// The ray through the centre of a pixel.
pub fn ray_at(gl: &Context, camera: &Camera, x: u32, y: u32) -> Ray {
    let (width, height) = gl.size();
    camera.ray(Vec2::new(x as f32, y as f32) + 0.5, Vec2::new(width as f32, height as f32))
}

/// Draws a number from 0 to 1 for each pixel of ground, and reads it back to 24 bits.
pub struct Probe(Shader);

impl Probe {
    pub fn new(gl: &Context, expression: &str) -> Self {
        let fragment = format!(
            "#version 300 es
            precision highp float; precision highp int;
            in vec3 v_Position; in float v_Height; in vec2 v_Uv; uniform vec3 u_Eye; out vec4 color;
            void main() {{
                int bits = int(clamp({expression}, 0.0, 1.0) * 16777215.0);
                color = vec4(ivec4(bits >> 16, bits >> 8, bits, 255) & 255) / 255.0;
            }}"
        );
        Self(Shader::new(gl, Terrain::VERTEX_SHADER, &fragment).unwrap())
    }

    /// The number at each pixel, or `None` where the background shows.
    pub fn draw(
        &mut self,
        gl: &Context,
        terrain: &Terrain,
        camera: &Camera,
    ) -> impl Fn(u32, u32) -> Option<f32> + use<> {
        gl.clear(Vec4::ZERO);
        terrain.render_with(&mut self.0, camera).unwrap();
        let picture = gl.read_pixels().unwrap();
        move |x, y| {
            let [r, g, b, a] = picture[(x, y)].0;
            (a != 0).then(|| u32::from_be_bytes([0, r, g, b]) as f32 / 16_777_215.0)
        }
    }
}

pub fn all_pixels(gl: &Context) -> impl Iterator<Item = (u32, u32)> + use<> {
    let (width, height) = gl.size();
    (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
}

pub fn triangles(gl: &Context, terrain: &Terrain, camera: &Camera) -> u64 {
    gl.take_stats();
    terrain.render(camera).unwrap();
    gl.take_stats().vertices / 3
}

pub fn save(image: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub fn grey16(size: (u32, u32), level: impl Fn(u32, u32) -> u16) -> DynamicImage {
    ImageBuffer::from_fn(size.0, size.1, |x, z| Luma([level(x, z)])).into()
}

/// SwiftShader can lose a pixel of a sliver that it clips, which is no fault of the mesh. So this
/// makes the picture the middle fifth of a viewport whose edges are far away.
pub fn with_margin(gl: &Context, camera: Camera) -> Camera {
    let (width, height) = gl.size();
    let (left, bottom) = (-2 * width as i32, -2 * height as i32);
    gl.set_viewport(Some(Rect::new(left, bottom, 5 * width, 5 * height)));
    let fov_y = 2.0 * (5.0 * 0.5_f32.tan()).atan();
    Camera { lens: Projection::Perspective { fov_y }, ..camera }
}

/// A ray from over the map to its floor must cross the ground, whatever its shape. This checks
/// each pixel of a camera [`with_margin`] whose ray ends within `reach`, and counts them.
#[track_caller]
pub fn assert_no_holes(gl: &Context, camera: &Camera, reach: Vec2) -> usize {
    let picture = gl.read_pixels().unwrap();
    let size = vec2(picture.width() as f32, picture.height() as f32);
    let must_be_ground = |&(x, y): &(u32, u32)| {
        let ray = camera.ray(vec2(x as f32, y as f32) + 0.5 + 2.0 * size, 5.0 * size);
        let floor = ray.at(-camera.position.y / ray.direction.y);
        ray.direction.y < 0.0 && floor.x.abs() < reach.x && floor.z.abs() < reach.y
    };
    let pixels = Vec::from_iter(all_pixels(gl).filter(must_be_ground));
    let holes = Vec::from_iter(pixels.iter().filter(|&&pixel| picture[pixel][3] != 255));
    assert!(holes.is_empty(), "holes at {holes:?} for {camera:?}");
    pixels.len()
}
