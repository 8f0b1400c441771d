//! The ground and the flight over it.

use std::f32::consts::TAU;

use mini3d::image::{DynamicImage, ImageBuffer, Luma};
use mini3d::prelude::*;

/// The same mountains at any resolution, with detail down to two samples: each octave has half the
/// wavelength and half the height of the last, so a finer map is a rougher one.
pub fn mountains(side: u32) -> DynamicImage {
    let image = ImageBuffer::from_fn(side, side, |x, z| {
        let point = Vec2::new(x as f32, z as f32) / (side - 1) as f32;
        let octaves = (2..side.ilog2()).map(|octave| {
            let frequency = (1 << octave) as f32;
            let ridge = 1.0 - (2.0 * noise(point * frequency + 0.37, octave) - 1.0).abs();
            ridge * 2.0 / frequency
        });
        Luma([(octaves.sum::<f32>() * 65535.0) as u16])
    });
    DynamicImage::ImageLuma16(image)
}

/// Value noise from 0 to 1.
fn noise(point: Vec2, seed: u32) -> f32 {
    let (cell, part) = (point.as_uvec2(), point - point.as_uvec2().as_vec2());
    let at = |dx: u32, dz: u32| {
        let hash = ((cell.x + dx) | (cell.y + dz) << 14 | seed << 28).wrapping_mul(0x9e37_79b1);
        let hash = (hash ^ hash >> 15).wrapping_mul(0x85eb_ca6b);
        ((hash ^ hash >> 13).wrapping_mul(0xc2b2_ae35) >> 8) as f32 / (1 << 24) as f32
    };
    let blend = part * part * (3.0 - 2.0 * part);
    let row = |dz| at(0, dz) + (at(1, dz) - at(0, dz)) * blend.x;
    row(0) + (row(1) - row(0)) * blend.y
}

/// Cameras that spiral down from a view of the whole terrain to just over its ground.
pub fn flight(terrain: &Terrain, size: (u32, u32), count: usize) -> Vec<Camera> {
    let side = terrain.bounds().size().max_element();
    let cameras = (0..count).map(|index| {
        let progress = index as f32 / (count - 1) as f32;
        let place = Vec2::from_angle(1.2 + progress * TAU / 2.0) * side * (0.85 - 0.55 * progress);
        let ground =
            |at: Vec2| terrain.height_at(at.x, at.y).unwrap_or(terrain.bounds().center().y);
        let altitude = side * 0.7 * (0.005_f32 / 0.7).powf(progress * progress);
        let mut camera = Camera::perspective(45_f32.to_radians(), side * 0.001, side * 3.0);
        camera.position = Vec3::new(place.x, ground(place) + altitude, place.y);
        camera.look_at(Vec3::Y * terrain.bounds().center().y);
        camera.set_size(size);
        camera
    });
    cameras.collect()
}
