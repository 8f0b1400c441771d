//! A map on the GPU: its levels for the vertex shader, and its normals for lighting.

use std::borrow::Cow;

use glam::{IVec2, Vec3};

use super::levels::{Levels, MAX_LEVEL, max, min};
use crate::{
    Context, Element, HeightMap, Rect, Result, Texture, TextureFormat, TextureOptions, Wrap,
};

/// A texture is uploaded in parts of about this many texels, so that it is never all in memory.
const TEXELS_PER_UPLOAD: u32 = 1 << 18;
/// The distance, in samples, at which the weight of the blur of an 8-bit map falls to 0.
const BLUR_RADIUS: usize = 9;
/// Adding 2²³ to a float rounds it, and leaves the whole number in its lowest bits. The compiler
/// can vectorise that, but not a cast with `as`.
const ROUND: f32 = 8_388_608.0;

/// Gives the level at a column and row just outside a map, if a neighbouring terrain lies there.
pub(super) type Surroundings<'a> = &'a dyn Fn(IVec2) -> Option<f32>;

impl HeightMap {
    /// Uploads the heights for a shader of your own, as an unfiltered [`R32F`](TextureFormat::R32F)
    /// texture. It is 0 at the lowest sample and 1 at the highest, and has the top row at v = 0.
    ///
    /// It keeps every bit of a 16-bit image, where [`Texture::decode`] keeps eight.
    pub fn to_texture(&self, gl: &Context) -> Result<Texture> {
        let (lowest, highest) = self.range().into_inner();
        let span = (highest - lowest).max(f32::MIN_POSITIVE);
        let texture = empty_texture(gl, self, TextureFormat::R32F)?;
        write_rows(&texture, |z, texels| {
            texels.extend(self.row(z as usize).iter().map(|height| (height - lowest) / span));
        })?;
        Ok(texture)
    }
}

/// A texture with one texel for each sample.
pub(super) fn empty_texture(
    gl: &Context,
    map: &HeightMap,
    format: TextureFormat,
) -> Result<Texture> {
    let options = TextureOptions { wrap: [Wrap::Clamp; 3], ..Default::default() };
    Texture::empty(gl, map.size(), format, options)
}

/// The level of each sample, in 16 bits.
pub(super) fn level_map(gl: &Context, levels: &Levels) -> Result<Texture> {
    let texture = empty_texture(gl, &levels.map, TextureFormat::R16Ui)?;
    write_rows(&texture, |z, texels| {
        let row = levels.map.row(z as usize).iter();
        texels.extend(row.map(|&height| (levels.of(height) + ROUND).to_bits() as u16));
    })?;
    Ok(texture)
}

/// Fills an RGBA texture with the normal at every sample, so that lighting does not depend on the
/// triangles. `scale` is the length of one unit along each axis of map space.
pub(super) fn write_normals(
    texture: &Texture,
    levels: &Levels,
    scale: Vec3,
    surroundings: Surroundings,
) -> Result<()> {
    // Three rows slide down the map: the one above, the present one and the one below.
    let padded = |z, buffer| padded_row(levels, z, surroundings, buffer);
    let mut window = [Vec::new(), padded(-1, Vec::new()), padded(0, Vec::new())];
    write_rows(texture, |z, texels| {
        window.rotate_left(1);
        window[2] = padded(z as i32 + 1, std::mem::take(&mut window[2]));
        add_normals(texels, &window, scale);
    })
}

/// Fills a texture by calling `add_row` for each row in turn.
fn write_rows<T: Element>(
    texture: &Texture,
    mut add_row: impl FnMut(u32, &mut Vec<T>),
) -> Result<()> {
    let (columns, rows) = texture.size();
    let rows_per_upload = TEXELS_PER_UPLOAD / columns;
    let mut texels = Vec::new();
    for top in (0..rows).step_by(rows_per_upload as usize) {
        let count = rows_per_upload.min(rows - top);
        texels.clear();
        for z in top..top + count {
            add_row(z, &mut texels);
        }
        texture.write(Rect::new(0, top as i32, columns, count), 0, &texels)?;
    }
    Ok(())
}

/// The levels of row `z`, with one more at each end, in the memory of `row`. `z` may be one row
/// outside the map. Where no neighbour lies outside, the map's slope is extrapolated.
fn padded_row(levels: &Levels, z: i32, surroundings: Surroundings, mut row: Vec<f32>) -> Vec<f32> {
    if z < 0 || z > levels.last.y {
        return outside_row(levels, z, surroundings);
    }
    let end = levels.last.x as usize + 2;
    row.clear();
    row.push(0.0);
    row.extend(smoothed_row(&levels.map, z as usize).iter().map(|&height| levels.of(height)));
    row[0] = surroundings(IVec2::new(-1, z)).unwrap_or(extrapolate(row[2], row[1]));
    let past_end = surroundings(IVec2::new(levels.last.x + 1, z));
    row.push(past_end.unwrap_or(extrapolate(row[end - 2], row[end - 1])));
    row
}

/// [`padded_row`] for the row before the map's first, or after its last.
fn outside_row(levels: &Levels, z: i32, surroundings: Surroundings) -> Vec<f32> {
    let edge_z = z.clamp(0, levels.last.y);
    let inner_z = edge_z - (z - edge_z);
    let [edge, inner] = [edge_z, inner_z].map(|z| padded_row(levels, z, surroundings, Vec::new()));
    let known: Vec<_> = (-1..=levels.last.x + 1).map(|x| surroundings(IVec2::new(x, z))).collect();
    let level = |index: usize| known[index].unwrap_or(extrapolate(inner[index], edge[index]));
    let mut row: Vec<f32> = (0..known.len()).map(level).collect();

    // Where the row lies in a neighbour and its end in none, that neighbour extrapolates along it.
    let last = row.len() - 1;
    for [end, next, next_but_one] in [[0, 1, 2], [last, last - 1, last - 2]] {
        if known[end].is_none() && known[next].is_some() {
            row[end] = extrapolate(row[next_but_one], row[next]);
        }
    }
    row
}

/// The value that comes after two others on a straight line.
fn extrapolate(first: f32, second: f32) -> f32 {
    2.0 * second - first
}

/// The heights of a row. Eight bits turn a gentle slope into stairs, so such a map is blurred with
/// a tent filter. No height moves by more than the 0.5 that rounding can have changed it by.
fn smoothed_row(map: &HeightMap, z: usize) -> Cow<'_, [f32]> {
    let (columns, rows) = (map.size().0 as usize, map.size().1 as usize);
    let row = |z: usize| map.row(z);
    if !map.eight_bits {
        return row(z).into();
    }
    // Samples count only in opposite pairs, so that an even slope stays even up to the map's edge.
    let add_pairs = |sums: &mut [f32], offset: usize, [before, here, after]: [&[f32]; 3]| {
        let weight = (BLUR_RADIUS - offset) as f32 / (BLUR_RADIUS * BLUR_RADIUS) as f32;
        let samples = before.iter().zip(here).zip(after);
        for (sum, ((before, here), after)) in sums.iter_mut().zip(samples) {
            *sum += weight * (before + after - 2.0 * here);
        }
    };
    let mut blurred_in_z = row(z).to_vec();
    for offset in 1..BLUR_RADIUS.min(z + 1).min(rows - z) {
        add_pairs(&mut blurred_in_z, offset, [row(z - offset), row(z), row(z + offset)]);
    }
    let mut blurred = blurred_in_z.clone();
    for offset in 1..BLUR_RADIUS.min(columns.div_ceil(2)) {
        let shifted = [0, offset, 2 * offset].map(|start| &blurred_in_z[start..]);
        add_pairs(&mut blurred[offset..], offset, shifted);
    }
    let clamp_to_sample =
        |(smooth, sample): (f32, &f32)| min(max(smooth, sample - 0.5), sample + 0.5);
    blurred.into_iter().zip(row(z)).map(clamp_to_sample).collect()
}

/// Appends the texels of the middle row: each normal in RGB, and its height in alpha.
///
/// Slopes come from the Sobel operator, which shows less of the steps between whole levels than
/// central differences do.
fn add_normals(texels: &mut Vec<[u8; 4]>, [above, here, below]: &[Vec<f32>; 3], scale: Vec3) {
    // The operator's weights add up to 4 on each side, and the sides are 2 samples apart.
    let per_x = scale.y / scale.x / 8.0;
    let per_z = scale.y / scale.z / 8.0;
    let around = above.windows(3).zip(here.windows(3)).zip(below.windows(3));
    texels.extend(around.map(|((a, h), b)| {
        let x = ((a[0] - a[2]) + 2.0 * (h[0] - h[2]) + (b[0] - b[2])) * per_x;
        let z = ((a[0] - b[0]) + 2.0 * (a[1] - b[1]) + (a[2] - b[2])) * per_z;
        // The normal is (x, 1, z), scaled to a length of 127.
        let y = 127.0 / (x * x + 1.0 + z * z).sqrt();
        let byte = |value: f32| (value + (128.0 + ROUND)).to_bits() & 0xff;
        let height = h[1] * (255.0 / MAX_LEVEL) - 128.0;
        (byte(x * y) | byte(y) << 8 | byte(z * y) << 16 | byte(height) << 24).to_le_bytes()
    }));
}
