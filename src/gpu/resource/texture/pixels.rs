//! From the user's pixels to the bytes that GL takes: WebGL's unpacking, done the same everywhere.

use std::borrow::Cow;

use super::format::{Class, TextureFormat};
use super::options::TextureOptions;
use crate::error::{Result, fail};
use crate::geometry::Element;

/// Checks that `pixels` fill `extent`, then expands, premultiplies and flips them as needed.
pub fn unpack<'a, T: Element>(
    pixels: &'a [T],
    extent: [u32; 3],
    format: TextureFormat,
    options: &TextureOptions,
) -> Result<Cow<'a, [T::Scalar]>> {
    let layout = format.layout();
    if layout.class == Class::Depth {
        fail!(Texture, "{format:?} takes no pixels; make it with `Texture::empty` and draw to it.");
    }
    if format.compression().is_some() {
        fail!(
            Texture,
            "{format:?} is compressed; give all its levels to `Texture::from_compressed`."
        );
    }
    if T::TYPE != layout.scalar {
        let (wanted, given) = (layout.scalar.rust_name(), T::TYPE.rust_name());
        fail!(Texture, "{format:?} takes pixels of {wanted}, but these are {given}.");
    }
    let mut values: Cow<[T::Scalar]> = Cow::Borrowed(bytemuck::cast_slice(pixels));
    let [width, height, layers] = extent.map(|side| side as usize);
    let wanted = width * height * layers * layout.channels;
    if values.len() != wanted {
        fail!(
            Texture,
            "{width} × {height} × {layers} pixels of {format:?} take {wanted} numbers, but there \
             are {}.",
            values.len()
        );
    }

    if format.is_expanded() {
        let rgba = expand_to_rgba(bytemuck::cast_slice(&values), format);
        values = Cow::Owned(bytemuck::cast_vec(rgba));
    }
    if options.premultiply_alpha && format.transfer_bytes() == 4 {
        premultiply(bytemuck::cast_slice_mut(values.to_mut()));
    }
    if options.flip_y && wanted > 0 {
        let row = values.len() / (height * layers);
        let mut flipped = Vec::with_capacity(values.len());
        for layer in values.chunks_exact(row * height) {
            layer.rchunks_exact(row).for_each(|row| flipped.extend_from_slice(row));
        }
        values = Cow::Owned(flipped);
    }
    Ok(values)
}

fn expand_to_rgba(bytes: &[u8], format: TextureFormat) -> Vec<u8> {
    let texels: Vec<[u8; 4]> = match format {
        TextureFormat::Luminance => bytes.iter().map(|&l| [l, l, l, u8::MAX]).collect(),
        TextureFormat::Alpha => bytes.iter().map(|&a| [0, 0, 0, a]).collect(),
        _ => bytes.as_chunks().0.iter().map(|&[l, a]| [l, l, l, a]).collect(),
    };
    texels.into_flattened()
}

fn premultiply(texels: &mut [[u8; 4]]) {
    for [color @ .., alpha] in texels {
        *color = color.map(|c| ((u16::from(c) * u16::from(*alpha) + 127) / 255) as u8);
    }
}
