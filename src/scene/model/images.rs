//! Turning an image file into the texels that a material's map needs.

use glam::{Vec2, Vec3};
use image::{RgbaImage, imageops};

use crate::obj::Channel;
use crate::{Result, decode_image};

/// From black to white, a height map rises by this share of its width.
const RELIEF: f32 = 0.01;

/// What an image is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Color,
    /// Normals, or heights that become normals.
    Normal(Option<Channel>),
    /// Opacity, which goes into alpha.
    Alpha(Option<Channel>),
}

/// An image with its bottom row first.
pub(super) struct Texels {
    pub image: RgbaImage,
    pub has_alpha: bool,
    /// Whether the image has nothing to show where its alpha is zero, and so cannot be opaque.
    pub is_cut_out: bool,
}

pub(super) fn prepare(bytes: &[u8], role: Role, repeats: bool, max_side: u32) -> Result<Texels> {
    let mut image = decode_image(bytes)?;
    if image.width().max(image.height()) > max_side {
        image = image.thumbnail(max_side, max_side);
    }
    let may_have_alpha = image.color().has_alpha();
    let mut image = image.into_rgba8();
    imageops::flip_vertical_in_place(&mut image);
    // BMP and TGA files often have a fourth byte that is 0 throughout, and means nothing.
    if may_have_alpha && image.pixels().all(|texel| texel[3] == 0) {
        image.pixels_mut().for_each(|texel| texel[3] = u8::MAX);
    }

    let is_see_through = |image: &RgbaImage| image.pixels().any(|texel| texel[3] < u8::MAX);
    let mut has_alpha = may_have_alpha && is_see_through(&image);
    match role {
        Role::Color => {}
        Role::Normal(_) if holds_normals(&image) => {}
        Role::Normal(channel) => {
            image = normals_from_heights(&image, channel.unwrap_or(Channel::Luminance), repeats);
        }
        Role::Alpha(channel) => {
            let usual = if has_alpha { Channel::Alpha } else { Channel::Luminance };
            let channel = channel.unwrap_or(usual);
            image.pixels_mut().for_each(|texel| texel[3] = value(texel.0, channel));
            has_alpha = is_see_through(&image);
        }
    }
    Ok(Texels { is_cut_out: has_alpha && is_blank_where_clear(&image), image, has_alpha })
}

/// Whether there are clear texels, and nearly all of them are black or nearly all white.
fn is_blank_where_clear(image: &RgbaImage) -> bool {
    let count =
        |is_wanted: fn(&[u8; 4]) -> bool| image.pixels().filter(|it| is_wanted(&it.0)).count();
    let blank = count(|texel| *texel == [0; 4]).max(count(|texel| *texel == [255, 255, 255, 0]));
    blank > count(|texel| texel[3] == 0) / 10 * 9
}

fn value([red, green, blue, alpha]: [u8; 4], channel: Channel) -> u8 {
    match channel {
        Channel::Red => red,
        Channel::Green => green,
        Channel::Blue => blue,
        Channel::Alpha => alpha,
        Channel::Luminance => {
            ((54 * u16::from(red) + 183 * u16::from(green) + 19 * u16::from(blue)) >> 8) as u8
        }
    }
}

/// Whether most of the coloured texels are unit vectors that point out of the surface. Exporters
/// put photographs into `bump` too, and fill the gaps of an atlas with black, grey or white.
fn holds_normals(image: &RgbaImage) -> bool {
    let texels = image.as_chunks::<4>().0;
    let (mut normals, mut others) = (0, 0);
    // An odd step does not keep to a few columns.
    for &[red, green, blue, _] in texels.iter().step_by((texels.len() / 4096) | 1) {
        let vector = Vec3::from([red, green, blue].map(f32::from)) / 127.5 - 1.0;
        if vector.z > 0.3 && vector.z > vector.min_element() + 0.3 && vector.length() > 0.8 {
            normals += 1;
        } else if vector.max_element() > vector.min_element() + 0.05 {
            others += 1;
        }
    }
    normals > 2 * others
}

fn normals_from_heights(image: &RgbaImage, channel: Channel, repeats: bool) -> RgbaImage {
    let (width, height) = image.dimensions();
    let heights: Vec<u8> = image.pixels().map(|texel| value(texel.0, channel)).collect();
    let at = |x: u32, y: u32| f32::from(heights[y as usize * width as usize + x as usize]);
    let beside = |index: u32, count: u32| {
        let [before_first, after_last] = if repeats { [count - 1, 0] } else { [0, count - 1] };
        let after = if index + 1 < count { index + 1 } else { after_last };
        [index.checked_sub(1).unwrap_or(before_first), after]
    };
    let steepness = RELIEF * width as f32 / (2.0 * 255.0);
    RgbaImage::from_fn(width, height, |x, y| {
        let ([left, right], [below, above]) = (beside(x, width), beside(y, height));
        let fall = Vec2::new(at(left, y) - at(right, y), at(x, below) - at(x, above));
        let normal = (fall * steepness).extend(1.0).normalize();
        (normal * 127.0 + 128.5).extend(255.0).to_array().map(|value| value as u8).into()
    })
}
