//! A texture with the normal at every sample, so that light does not depend on the triangles.

use std::borrow::Cow;

use glam::Vec3;

use super::HeightMap;
use super::tree::{TOP, Tree, max, min};
use crate::{Context, Rect, Result, Texture, TextureFormat, TextureOptions, Wrap};

/// About how many texels are worked out between uploads, so that no second copy of all exists.
const TEXELS_PER_UPLOAD: usize = 1 << 18;
/// The distance, in samples, at which the blur of an 8-bit map ends.
const BLUR: usize = 9;

/// `scale` is the length of one unit along each axis of map space.
pub(super) fn normal_map(gl: &Context, tree: &Tree, scale: Vec3) -> Result<Texture> {
    let size @ (columns, rows) = tree.map.size();
    let options = TextureOptions { wrap: [Wrap::Clamp; 3], ..Default::default() };
    let texture = Texture::empty(gl, size, TextureFormat::Rgba8, options)?;

    let mut window = [-1, 0, 1].map(|z| padded_row(tree, z, Vec::new()));
    let mut texels = Vec::new();
    for z in 0..rows as i32 {
        add_row(&mut texels, &window, scale);
        window.rotate_left(1);
        window[2] = padded_row(tree, z + 2, std::mem::take(&mut window[2]));
        if texels.len() >= TEXELS_PER_UPLOAD || z == tree.last[1] {
            let count = texels.len() as u32 / columns;
            texture.write(Rect::new(0, z + 1 - count as i32, columns, count), 0, &texels)?;
            texels.clear();
        }
    }
    Ok(texture)
}

/// The heights of a row, with one more at each end. Past the map's edges, its slopes go on.
fn padded_row(tree: &Tree, z: i32, mut row: Vec<f32>) -> Vec<f32> {
    let (edge, map) = (z.clamp(0, tree.last[1]), &tree.map);
    let columns = map.size().0 as usize;
    row.clear();
    row.push(0.0);
    row.extend(unrounded_row(map, edge as usize).iter().map(|&sample| tree.level_of(sample)));
    if edge != z {
        let inner = unrounded_row(map, (edge - (z - edge).signum()) as usize);
        for (level, &inner) in row[1..].iter_mut().zip(&*inner) {
            *level = 2.0 * *level - tree.level_of(inner);
        }
    }
    row[0] = 2.0 * row[1] - row[2];
    row.push(2.0 * row[columns] - row[columns - 1]);
    row
}

/// A row of samples. Eight bits turn gentle slopes into stairs, so those are blurred, though never
/// by more than the half level that rounding can have taken.
fn unrounded_row(map: &HeightMap, z: usize) -> Cow<'_, [f32]> {
    let (columns, rows) = (map.size().0 as usize, map.size().1 as usize);
    let row = |z: usize| &map.samples()[z * columns..][..columns];
    if !map.eight_bits {
        return row(z).into();
    }
    // Neighbours count only in pairs, so that an even slope stays even up to the map's edge.
    let blend = |sums: &mut [f32], far: usize, [before, here, after]: [&[f32]; 3]| {
        let weight = (BLUR - far) as f32 / (BLUR * BLUR) as f32;
        for (sum, ((before, here), after)) in
            sums.iter_mut().zip(before.iter().zip(here).zip(after))
        {
            *sum += weight * (before + after - 2.0 * here);
        }
    };
    let mut down = row(z).to_vec();
    for far in 1..BLUR.min(z + 1).min(rows - z) {
        blend(&mut down, far, [row(z - far), row(z), row(z + far)]);
    }
    let mut across = down.clone();
    for far in 1..BLUR.min(columns.div_ceil(2)) {
        blend(&mut across[far..], far, [&down, &down[far..], &down[2 * far..]]);
    }
    let near = |(blurred, sample): (f32, &f32)| min(max(blurred, sample - 0.5), sample + 0.5);
    across.into_iter().zip(row(z)).map(near).collect()
}

/// Sobel's slopes, which show less of the steps between whole levels than plain differences do.
fn add_row(texels: &mut Vec<[u8; 4]>, [above, here, below]: &[Vec<f32>; 3], scale: Vec3) {
    let (per_x, per_z) = (scale.y / scale.x / 8.0, scale.y / scale.z / 8.0);
    let around = above.windows(3).zip(here.windows(3)).zip(below.windows(3));
    texels.extend(around.map(|((a, h), b)| {
        let x = ((a[0] - a[2]) + 2.0 * (h[0] - h[2]) + (b[0] - b[2])) * per_x;
        let z = ((a[0] - b[0]) + 2.0 * (a[1] - b[1]) + (a[2] - b[2])) * per_z;
        let y = 127.0 / (x * x + 1.0 + z * z).sqrt();
        // Adding 2²³ rounds to a whole number in the lowest bits, which vectorises as `as` does not.
        let byte = |value: f32| (value + (128.0 + 8_388_608.0)).to_bits() & 0xff;
        let height = h[1] * (255.0 / TOP) - 128.0;
        (byte(x * y) | byte(y) << 8 | byte(z * y) << 16 | byte(height) << 24).to_le_bytes()
    }));
}
