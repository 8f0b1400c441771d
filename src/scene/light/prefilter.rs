//! Prefilters a panorama into a cube map, whose mipmap levels are blurred for rising roughness.
//! The method is filtered importance sampling of the GGX distribution.

use std::f32::consts::{PI, TAU};

use glam::{Vec3, Vec3A};
use image::DynamicImage;

use super::srgb::srgb_to_linear;

/// The side of the sharpest level.
pub(super) const CUBE_SIZE: u32 = 256;

/// How many samples each texel of a level takes. `lighting.glsl` expects six levels.
const SAMPLES: [u32; 6] = [1, 8, 32, 96, 256, 768];

/// The largest number that a 16-bit float holds.
const MAX_HALF: f32 = 65_504.0;

/// Brighter texels are clamped to this, so that their sums stay finite.
const MAX_LIGHT: f32 = 1e12;

/// The panorama is halved until it is no wider than this.
const COARSEST_WIDTH: usize = 16;

/// An equirectangular image of linear light.
struct Panorama {
    width: usize,
    height: usize,
    texels: Vec<Vec3A>,
}

struct Sample {
    /// For a surface whose normal is +Z.
    direction: Vec3A,
    /// The image of the pyramid whose texels are as wide as the solid angle that it stands for.
    pyramid_level: usize,
}

/// The RGBA texels of all six faces, for each level of a cube map.
pub(super) fn prefilter(image: DynamicImage) -> Vec<Vec<f32>> {
    let halve = |image: &Panorama| (image.width > COARSEST_WIDTH).then(|| image.halved());
    let pyramid: Vec<_> = std::iter::successors(Some(Panorama::new(image)), halve).collect();
    (0..SAMPLES.len()).map(|level| filter_level(&pyramid, level)).collect()
}

fn filter_level(pyramid: &[Panorama], level: usize) -> Vec<f32> {
    let size = CUBE_SIZE >> level;
    let samples = samples(pyramid, level);
    let total_weight: f32 = samples.iter().map(|sample| sample.direction.z).sum();
    let mut texels = Vec::with_capacity((6 * size * size * 4) as usize);
    let texel_center = |cell: u32| (cell as f32 + 0.5) / size as f32 * 2.0 - 1.0;
    for face in 0..6 {
        for row in 0..size {
            for column in 0..size {
                let normal = cube_direction(face, texel_center(column), texel_center(row));
                let average = weighted_sum(pyramid, &samples, normal) / total_weight;
                texels.extend(average.min(Vec3A::splat(MAX_HALF)).extend(1.0).to_array());
            }
        }
    }
    texels
}

/// The light of the samples around `normal`, each weighted by its cosine.
fn weighted_sum(pyramid: &[Panorama], samples: &[Sample], normal: Vec3A) -> Vec3A {
    let (tangent, bitangent) = normal.any_orthonormal_pair();
    let mut sum = Vec3A::ZERO;
    for &Sample { direction, pyramid_level } in samples {
        let in_world = tangent * direction.x + bitangent * direction.y + normal * direction.z;
        sum += pyramid[pyramid_level].sample(in_world) * direction.z;
    }
    sum
}

/// The directions that every texel of a level samples, around its own.
fn samples(pyramid: &[Panorama], level: usize) -> Vec<Sample> {
    // The inverse of the shader's choice of level.
    let roughness = 1.0 - (1.0 - level as f32 / (SAMPLES.len() - 1) as f32).sqrt();
    let alpha_squared = roughness.powi(4);
    let count = SAMPLES[level];
    let cube_texel = 2.0 / (CUBE_SIZE >> level) as f32;

    let sample = |index: u32| {
        // Halfway vectors lie on a Fibonacci spiral, as densely as GGX has them.
        let share = (index as f32 + 0.5) / count as f32;
        let angle = index as f32 * PI * (3.0 - 5_f32.sqrt());
        let cos_squared = (1.0 - share) / (1.0 + (alpha_squared - 1.0) * share);
        // The normal, reflected in the halfway vector.
        let sideways = 2.0 * (cos_squared * (1.0 - cos_squared)).max(0.0).sqrt();
        let direction =
            Vec3A::new(angle.cos() * sideways, angle.sin() * sideways, 2.0 * cos_squared - 1.0);

        let spread = cos_squared * (alpha_squared - 1.0) + 1.0;
        let solid_angle = 4.0 * PI * spread * spread / (alpha_squared.max(1e-9) * count as f32);
        let width = solid_angle.sqrt().max(cube_texel * 0.7);
        let is_coarse_enough = |image: &Panorama| TAU / image.width as f32 >= width;
        let pyramid_level = pyramid.iter().position(is_coarse_enough).unwrap_or(pyramid.len() - 1);
        Sample { direction, pyramid_level }
    };
    (0..count).map(sample).filter(|sample| sample.direction.z > 0.0).collect()
}

/// The direction of a point on a face, where `s` and `t` go from -1 to 1, as GL lays faces out.
fn cube_direction(face: u32, s: f32, t: f32) -> Vec3A {
    let direction = match face {
        0 => [1.0, -t, -s],
        1 => [-1.0, -t, s],
        2 => [s, 1.0, t],
        3 => [s, -1.0, -t],
        4 => [s, -t, 1.0],
        _ => [-s, -t, -1.0],
    };
    Vec3A::from(direction).normalize()
}

impl Panorama {
    fn new(image: DynamicImage) -> Self {
        let is_linear =
            matches!(image, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_));
        let image = image.into_rgb32f();
        let to_light = |texel: &image::Rgb<f32>| {
            // `max` also turns NaN into 0.
            let color = Vec3::from(texel.0.map(|value| value.max(0.0))).min(Vec3::splat(MAX_LIGHT));
            Vec3A::from(if is_linear { color } else { color.map(srgb_to_linear) })
        };
        let texels = image.pixels().map(to_light).collect();
        Self { width: image.width() as usize, height: image.height() as usize, texels }
    }

    fn halved(&self) -> Self {
        let (width, height) = (self.width.div_ceil(2), self.height.div_ceil(2));
        let texel = |index: usize| {
            let u = ((index % width) as f32 + 0.5) / width as f32;
            let v = ((index / width) as f32 + 0.5) / height as f32;
            self.bilinear(u, v)
        };
        Self { width, height, texels: (0..width * height).map(texel).collect() }
    }

    fn sample(&self, direction: Vec3A) -> Vec3A {
        let u = direction.z.atan2(direction.x) / TAU + 0.5;
        self.bilinear(u, direction.y.clamp(-1.0, 1.0).acos() / PI)
    }

    /// Wraps around from side to side, and clamps at the poles.
    fn bilinear(&self, u: f32, v: f32) -> Vec3A {
        let x = (u + 1.0) * self.width as f32 - 0.5;
        let y = (v * self.height as f32 - 0.5).max(0.0);
        let (column, row) = (x as usize, y as usize);
        let (left, right) = (column % self.width, (column + 1) % self.width);
        let in_row = |row: usize| {
            let texels = &self.texels[row.min(self.height - 1) * self.width..];
            texels[left].lerp(texels[right], x - column as f32)
        };
        in_row(row).lerp(in_row(row + 1), y - row as f32)
    }
}
