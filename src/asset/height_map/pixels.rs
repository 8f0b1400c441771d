//! Converting the pixels of an image to heights, at the image's own bit depth.

use image::DynamicImage;

use crate::error::{Result, fail};

/// A pixel is coloured if its channels differ by more than this share of the image's brightest.
const TINT: f32 = 1.0 / 16.0;
/// An image is not grey if more than one pixel in this many is coloured.
const PIXELS_PER_COLOURED: usize = 100;

/// Calls a generic function with an image's channels, whatever their type, and their number.
macro_rules! with_channels {
    ($image:expr, $function:ident $(, $argument:expr)*) => {{
        let count = usize::from($image.color().channel_count());
        if let Some(flat) = $image.as_flat_samples_u8() {
            $function(flat.samples, count $(, $argument)*)
        } else if let Some(flat) = $image.as_flat_samples_u16() {
            $function(flat.samples, count $(, $argument)*)
        } else if let Some(flat) = $image.as_flat_samples_f32() {
            $function(flat.samples, count $(, $argument)*)
        } else {
            fail!(Terrain, "A height map cannot be made of {:?} pixels.", $image.color())
        }
    }};
}

/// The level of each pixel: up to 255 in an 8-bit image, and to 65,535 in a 16-bit one.
pub(super) fn grey_levels(image: &DynamicImage) -> Result<Vec<f32>> {
    let count = image.width() as usize * image.height() as usize;
    let mut levels = with_channels!(image, levels)?;
    // An image's buffer may be longer than its pixels.
    levels.truncate(count);
    Ok(levels)
}

/// Sets the level of each fully transparent pixel to NaN.
pub(super) fn mark_transparent(image: &DynamicImage, levels: &mut [f32]) -> Result<()> {
    if image.color().has_alpha() { with_channels!(image, mark_zero_alpha, levels) } else { Ok(()) }
}

/// `count` is the number of channels in a pixel.
fn levels<T: Copy + Into<f32>>(channels: &[T], count: usize) -> Result<Vec<f32>> {
    let pixels = channels.chunks_exact(count);
    if count < 3 {
        return Ok(pixels.map(|pixel| pixel[0].into()).collect());
    }
    let rgb = |pixel: &[T]| [pixel[0].into(), pixel[1].into(), pixel[2].into()];
    let is_visible = |pixel: &&[T]| pixel.get(3).is_none_or(|&alpha| alpha.into() != 0.0);
    let visible = pixels.clone().filter(is_visible).map(rgb);
    let brightest = visible.clone().fold(0.0_f32, |most, [r, g, b]| most.max(r).max(g).max(b));
    // Rounding in a change of colour space moves a channel by one, however dark the image is.
    let is_integer = size_of::<T>() < size_of::<f32>();
    let tint = (brightest * TINT).max(if is_integer { 2.0 } else { 0.0 });
    let coloured = visible.filter(|[r, g, b]| (r - g).abs() > tint || (b - g).abs() > tint).count();
    if coloured > pixels.len() / PIXELS_PER_COLOURED {
        fail!(
            Terrain,
            "The image is in colour ({coloured} of {} pixels), and a height map is grey. If it is \
             a tile of heights, choose `HeightEncoding::Terrarium` or `Mapbox`, or put that word \
             in the file's name.",
            pixels.len()
        );
    }
    // The mean, written so that equal channels give exactly their value.
    Ok(pixels.map(rgb).map(|[r, g, b]| g + ((r - g) + (b - g)) / 3.0).collect())
}

fn mark_zero_alpha<T: Copy + Into<f32>>(
    channels: &[T],
    count: usize,
    levels: &mut [f32],
) -> Result<()> {
    let alphas = channels.chunks_exact(count).map(|pixel| pixel[count - 1].into());
    let first: f32 = channels[count - 1].into();
    // Some programs save an unused alpha channel as zeros.
    if alphas.clone().all(|alpha| alpha == first) {
        return Ok(());
    }
    if levels.iter().all(|&level| level == levels[0]) {
        fail!(
            Terrain,
            "The image is one shade of grey, and only its alpha varies. If alpha holds the \
             heights, save it as a grey image."
        );
    }
    for (level, _) in levels.iter_mut().zip(alphas).filter(|&(_, alpha)| alpha == 0.0) {
        *level = f32::NAN;
    }
    Ok(())
}
