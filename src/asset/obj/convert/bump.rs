//! Telling normal maps from height maps, and converting height maps to normal maps.

use glam::{Vec2, Vec3};
use image::RgbaImage;

use crate::asset::obj::mtl::Channel;

/// From black to white, a height map rises by this share of its width.
const RELIEF: f32 = 0.01;

/// About this many texels are sampled to recognise a normal map.
const SAMPLES: usize = 4096;

pub fn channel_value([red, green, blue, alpha]: [u8; 4], channel: Channel) -> u8 {
    match channel {
        Channel::Red => red,
        Channel::Green => green,
        Channel::Blue => blue,
        Channel::Alpha => alpha,
        Channel::Luminance => {
            // These are the weights of Rec. 709, in 256ths.
            ((54 * u16::from(red) + 183 * u16::from(green) + 19 * u16::from(blue)) >> 8) as u8
        }
    }
}

/// Whether most of the coloured texels are unit vectors that point out of the surface. Exporters
/// put photographs into `bump` too, and fill the gaps of an atlas with black, grey or white.
pub fn holds_normals(image: &RgbaImage) -> bool {
    let texels = image.as_chunks::<4>().0;
    let mut normals = 0;
    let mut others = 0;
    // An odd step does not keep hitting the same few columns.
    for &[red, green, blue, _] in texels.iter().step_by((texels.len() / SAMPLES) | 1) {
        let vector = Vec3::from([red, green, blue].map(f32::from)) / 127.5 - 1.0;
        let points_outwards = vector.z > 0.3 && vector.z > vector.min_element() + 0.3;
        let is_colored = vector.max_element() > vector.min_element() + 0.05;
        if points_outwards && vector.length() > 0.8 {
            normals += 1;
        } else if is_colored {
            others += 1;
        }
    }
    normals > 2 * others
}

/// Makes a tangent-space normal map by central differences.
pub fn normals_from_heights(image: &RgbaImage, channel: Channel, repeats: bool) -> RgbaImage {
    let (width, height) = image.dimensions();
    let heights: Vec<u8> = image.pixels().map(|texel| channel_value(texel.0, channel)).collect();
    let height_at = |x: u32, y: u32| f32::from(heights[y as usize * width as usize + x as usize]);
    let neighbours = |index: u32, count: u32| {
        let [before_first, after_last] = if repeats { [count - 1, 0] } else { [0, count - 1] };
        let after = if index + 1 < count { index + 1 } else { after_last };
        [index.checked_sub(1).unwrap_or(before_first), after]
    };
    let steepness = RELIEF * width as f32 / (2.0 * 255.0);
    RgbaImage::from_fn(width, height, |x, y| {
        let [left, right] = neighbours(x, width);
        let [above, below] = neighbours(y, height);
        let downhill = Vec2::new(
            height_at(left, y) - height_at(right, y),
            height_at(x, below) - height_at(x, above),
        );
        let normal = (downhill * steepness).extend(1.0).normalize();
        (normal * 127.0 + 128.5).extend(255.0).to_array().map(|value| value as u8).into()
    })
}
