//! What both contenders draw, and how they are timed.

use mini3d::prelude::*;
use web_time::Instant;

use crate::inputs;

pub const SUN: Vec3 = vec3(-0.5, 0.8, 0.35);

/// Objects on a floor, under a sun that casts shadows. Each one rotates.
pub struct Scene {
    pub size: (u32, u32),
    pub camera: Camera,
    /// GLB files. A file's first clip plays.
    pub files: Vec<Vec<u8>>,
    pub floor: Vec<u8>,
    /// Object `n` is a copy of file `n % files.len()`.
    pub positions: Vec<Vec3>,
    pub is_animated: bool,
}

/// Milliseconds until the last command was sent, and until the picture was done.
#[derive(Clone, Copy)]
pub struct Times {
    pub sent: f64,
    pub done: f64,
}

impl Scene {
    pub fn objects(size: (u32, u32)) -> Result<Self> {
        Self::new(size, (0..20).map(inputs::prop).collect::<Result<_>>()?, [50, 40], false)
    }

    pub fn crowd(size: (u32, u32)) -> Result<Self> {
        Self::new(size, vec![inputs::character()?], [20, 10], true)
    }

    fn new(
        size: (u32, u32),
        files: Vec<Vec<u8>>,
        grid: [u32; 2],
        is_animated: bool,
    ) -> Result<Self> {
        let [columns, rows] = grid;
        let extent = vec3(columns as f32, 0.0, rows as f32) * 1.5;
        let place =
            |n: u32| vec3((n % columns) as f32, 0.0, (n / columns) as f32) * 1.5 - extent / 2.0;
        let mut camera = Camera { position: vec3(0.0, 0.6, 0.85) * extent.x, ..Default::default() };
        camera.look_at(Vec3::ZERO);
        camera.set_size(size);
        let positions = (0..columns * rows).map(place).collect();
        Ok(Self {
            size,
            camera,
            files,
            floor: inputs::floor(extent.x * 1.2)?,
            positions,
            is_animated,
        })
    }

    /// What mini3d chooses for this picture.
    pub fn shadow_resolution(&self) -> u32 {
        self.size.0.next_power_of_two().min(2048)
    }
}

impl Times {
    /// The times of work that began at `start`, has been sent, and is waited for by `wait`.
    pub fn of(start: Instant, wait: impl FnOnce() -> Result<()>) -> Result<Self> {
        let sent = start.elapsed().as_secs_f64() * 1e3;
        wait()?;
        Ok(Self { sent, done: start.elapsed().as_secs_f64() * 1e3 })
    }
}
