//! What both contenders draw.

use mini3d::prelude::*;

use crate::inputs;

/// The direction towards the sun.
pub const SUN: Vec3 = vec3(-0.5, 0.8, 0.35);
/// The distance between neighbouring objects.
const SPACING: f32 = 1.5;

/// Objects on a floor, under a sun that casts shadows. Each one rotates.
pub struct Scene {
    pub size: (u32, u32),
    pub camera: Camera,
    /// The models, as GLB files. If one is animated, its first clip plays.
    pub files: Vec<Vec<u8>>,
    pub floor: Vec<u8>,
    /// Object `n` is a copy of file `n % files.len()`.
    pub positions: Vec<Vec3>,
    pub is_animated: bool,
}

impl Scene {
    /// 2,000 copies of 20 models.
    pub fn objects(size: (u32, u32)) -> Result<Self> {
        let files = (0..20).map(inputs::prop).collect::<Result<_>>()?;
        Self::grid(size, files, 50, 40)
    }

    /// 200 copies of a skinned model.
    pub fn crowd(size: (u32, u32)) -> Result<Self> {
        let scene = Self::grid(size, vec![inputs::character()?], 20, 10)?;
        Ok(Self { is_animated: true, ..scene })
    }

    fn grid(size: (u32, u32), files: Vec<Vec<u8>>, columns: u32, rows: u32) -> Result<Self> {
        let extent = vec3(columns as f32, 0.0, rows as f32) * SPACING;
        let mut positions = Vec::new();
        for row in 0..rows {
            for column in 0..columns {
                positions.push(vec3(column as f32, 0.0, row as f32) * SPACING - extent / 2.0);
            }
        }
        let floor = inputs::floor(extent.x * 1.2)?;
        let mut camera = Camera { position: vec3(0.0, 0.6, 0.85) * extent.x, ..Default::default() };
        camera.look_at(Vec3::ZERO);
        camera.set_size(size);
        Ok(Self { size, camera, files, floor, positions, is_animated: false })
    }

    /// The side of the shadow map that mini3d chooses for a picture of this size.
    pub fn shadow_resolution(&self) -> u32 {
        self.size.0.next_power_of_two().min(2048)
    }
}
