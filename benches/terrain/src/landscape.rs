//! The ground and the flight over it.

use std::f32::consts::PI;

use mini3d::image::{DynamicImage, ImageBuffer, Luma};
use mini3d::prelude::*;

/// The size of the picture.
pub const SIZE: (u32, u32) = (1280, 720);

/// Mountains of ridged fractal noise, which are the same at any resolution.
///
/// Each octave has half the wavelength and half the height of the one before, down to a wavelength
/// of two samples. A finer map is therefore a rougher one.
pub fn mountains(side: u32) -> DynamicImage {
    let image = ImageBuffer::from_fn(side, side, |x, z| {
        let point = Vec2::new(x as f32, z as f32) / (side - 1) as f32;
        let mut height = 0.0;
        for octave in 2..side.ilog2() {
            let frequency = (1 << octave) as f32;
            // The offset keeps the lattices of the octaves from lining up.
            let noise = value_noise(point * frequency + 0.37, octave);
            let ridge = 1.0 - (2.0 * noise - 1.0).abs();
            height += ridge * 2.0 / frequency;
        }
        Luma([(height * f32::from(u16::MAX)) as u16])
    });
    DynamicImage::ImageLuma16(image)
}

/// Smooth noise from 0 to 1.
fn value_noise(point: Vec2, seed: u32) -> f32 {
    let cell = point.as_uvec2();
    let fraction = point - cell.as_vec2();
    let smoothstep = fraction * fraction * (3.0 - 2.0 * fraction);
    let corner = |dx, dz| lattice_value(cell.x + dx, cell.y + dz, seed);
    let row = |dz| corner(0, dz) + (corner(1, dz) - corner(0, dz)) * smoothstep.x;
    row(0) + (row(1) - row(0)) * smoothstep.y
}

/// A random number from 0 to 1, by a hash that multiplies and shifts.
fn lattice_value(x: u32, z: u32, seed: u32) -> f32 {
    let mut hash = (x | z << 14 | seed << 28).wrapping_mul(0x9e37_79b1);
    hash = (hash ^ hash >> 15).wrapping_mul(0x85eb_ca6b);
    hash = (hash ^ hash >> 13).wrapping_mul(0xc2b2_ae35);
    (hash >> 8) as f32 / (1 << 24) as f32
}

/// Cameras that spiral down from a view of the whole terrain to just above the ground.
pub fn flight(terrain: &Terrain, count: usize) -> Vec<Camera> {
    // These are fractions of the terrain's side.
    const FIRST_ALTITUDE: f32 = 0.7;
    const LAST_ALTITUDE: f32 = 0.005;

    let side = terrain.bounds().size().max_element();
    let middle_height = terrain.bounds().center().y;
    let camera_at = |progress: f32| {
        let direction = Vec2::from_angle(1.2 + progress * PI);
        let Vec2 { x, y: z } = direction * side * (0.85 - 0.55 * progress);
        let ground = terrain.height_at(x, z).unwrap_or(middle_height);
        let descent = (LAST_ALTITUDE / FIRST_ALTITUDE).powf(progress * progress);
        let mut camera = Camera::perspective(45_f32.to_radians(), side * 0.001, side * 3.0);
        camera.position = Vec3::new(x, ground + side * FIRST_ALTITUDE * descent, z);
        camera.look_at(Vec3::Y * middle_height);
        camera.set_size(SIZE);
        camera
    };
    (0..count).map(|index| camera_at(index as f32 / (count - 1) as f32)).collect()
}
