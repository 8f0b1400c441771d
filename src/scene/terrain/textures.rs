//! A map on the GPU: its levels for the vertices, and its normals for the light.

use std::borrow::Cow;

use glam::Vec3;

use super::levels::{Levels, TOP, max, min};
use crate::Element;
use crate::{Context, HeightMap, Rect, Result, Texture, TextureFormat, TextureOptions, Wrap};

/// About how many texels are worked out between uploads, so that no second copy of all exists.
const TEXELS_PER_UPLOAD: u32 = 1 << 18;
/// The distance, in samples, at which the blur of an 8-bit map ends.
const BLUR: usize = 9;
/// Adding 2²³ rounds to a whole number in the lowest bits, which vectorises as `as` does not.
const ROUND: f32 = 8_388_608.0;

impl HeightMap {
    /// An unfiltered [`R32F`](TextureFormat::R32F) texture for a shader of your own: 0 at the
    /// lowest sample and 1 at the highest, with the top row at v = 0.
    ///
    /// It keeps every bit of a 16-bit image, where [`Texture::decode`] keeps eight.
    pub fn to_texture(&self, gl: &Context) -> Result<Texture> {
        let (lowest, highest) = self.range().into_inner();
        let span = (highest - lowest).max(f32::MIN_POSITIVE);
        texture_by_rows(gl, self.size(), TextureFormat::R32F, |z, texels| {
            texels.extend(self.row(z as usize).iter().map(|height| (height - lowest) / span));
        })
    }
}

/// The level of each sample, in 16 bits.
pub(super) fn level_map(gl: &Context, levels: &Levels) -> Result<Texture> {
    texture_by_rows(gl, levels.map.size(), TextureFormat::R16Ui, |z, texels| {
        let row = levels.map.row(z as usize).iter();
        texels.extend(row.map(|&height| (levels.of(height) + ROUND).to_bits() as u16));
    })
}

/// The normal at every sample, so that light does not depend on the triangles.
/// `scale` is the length of one unit along each axis of map space.
pub(super) fn normal_map(gl: &Context, levels: &Levels, scale: Vec3) -> Result<Texture> {
    let mut window = [-1, -1, 0].map(|z| padded_row(levels, z, Vec::new()));
    texture_by_rows(gl, levels.map.size(), TextureFormat::Rgba8, |z, texels| {
        window.rotate_left(1);
        window[2] = padded_row(levels, z as i32 + 1, std::mem::take(&mut window[2]));
        add_row(texels, &window, scale);
    })
}

fn texture_by_rows<T: Element>(
    gl: &Context,
    size @ (columns, rows): (u32, u32),
    format: TextureFormat,
    mut add_row: impl FnMut(u32, &mut Vec<T>),
) -> Result<Texture> {
    let options = TextureOptions { wrap: [Wrap::Clamp; 3], ..Default::default() };
    let texture = Texture::empty(gl, size, format, options)?;
    let rows_per_upload = TEXELS_PER_UPLOAD / columns;
    let mut texels = Vec::new();
    for top in (0..rows).step_by(rows_per_upload as usize) {
        let count = rows_per_upload.min(rows - top);
        texels.clear();
        (top..top + count).for_each(|z| add_row(z, &mut texels));
        texture.write(Rect::new(0, top as i32, columns, count), 0, &texels)?;
    }
    Ok(texture)
}

/// The heights of a row, with one more at each end. Past the map's edges, its slopes go on.
fn padded_row(levels: &Levels, z: i32, mut row: Vec<f32>) -> Vec<f32> {
    let (edge, map) = (z.clamp(0, levels.last.y), &levels.map);
    let columns = map.size().0 as usize;
    row.clear();
    row.push(0.0);
    row.extend(unrounded_row(map, edge as usize).iter().map(|&sample| levels.of(sample)));
    if edge != z {
        let inner = unrounded_row(map, (edge - (z - edge).signum()) as usize);
        for (level, &inner) in row[1..].iter_mut().zip(&*inner) {
            *level = 2.0 * *level - levels.of(inner);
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
    let row = |z: usize| map.row(z);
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
        let byte = |value: f32| (value + (128.0 + ROUND)).to_bits() & 0xff;
        let height = h[1] * (255.0 / TOP) - 128.0;
        (byte(x * y) | byte(y) << 8 | byte(z * y) << 16 | byte(height) << 24).to_le_bytes()
    }));
}
