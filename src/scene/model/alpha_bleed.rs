//! Alpha bleeding. Filtering mixes in the colours of fully transparent texels. Those are often
//! black, which would give a cut-out a dark rim.

use image::{Rgba, RgbaImage};

/// Gives each fully transparent texel the colour of the visible ones nearby. This is the push-pull
/// algorithm: halve the image, fill that in the same way, and take the missing colours from it.
pub(super) fn bleed(image: &mut RgbaImage) {
    let (width, height) = image.dimensions();
    if width.max(height) <= 1 || image.pixels().all(|texel| texel[3] != 0) {
        return;
    }
    let mut half = RgbaImage::from_fn(width.div_ceil(2), height.div_ceil(2), |x, y| {
        let texel = |(right, down): (u32, u32)| {
            image[((2 * x + right).min(width - 1), (2 * y + down).min(height - 1))]
        };
        weighted_average([(0, 0), (1, 0), (0, 1), (1, 1)].map(texel))
    });
    bleed(&mut half);
    for (x, y, texel) in image.enumerate_pixels_mut().filter(|(.., texel)| texel[3] == 0) {
        let Rgba([red, green, blue, _]) = half[(x / 2, y / 2)];
        *texel = Rgba([red, green, blue, 0]);
    }
}

/// Weights the colours by their alpha. The result is fully transparent only if all four are.
fn weighted_average(texels: [Rgba<u8>; 4]) -> Rgba<u8> {
    let alpha: u32 = texels.iter().map(|texel| u32::from(texel[3])).sum();
    let channel = |index: usize| {
        let sum: u32 =
            texels.iter().map(|texel| u32::from(texel[index]) * u32::from(texel[3])).sum();
        ((sum + alpha / 2) / alpha.max(1)) as u8
    };
    Rgba([channel(0), channel(1), channel(2), alpha.div_ceil(4) as u8])
}
