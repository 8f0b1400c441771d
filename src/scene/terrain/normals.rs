//! A texture with the normal at every sample, so that light does not depend on the triangles.

use glam::Vec3;

use super::tree::{TOP, Tree};
use crate::{Context, Rect, Result, Texture, TextureFormat, TextureOptions, Wrap};

/// About how many texels are worked out between uploads, so that no second copy of all exists.
const TEXELS_PER_UPLOAD: usize = 1 << 18;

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
    let [last_x, last_z] = tree.last;
    let columns = last_x as usize + 1;
    let levels = |z: i32| {
        let samples = &tree.map.samples()[z as usize * columns..][..columns];
        samples.iter().map(|&sample| tree.level_of(sample))
    };
    row.clear();
    row.push(0.0);
    match z.clamp(0, last_z) {
        edge if edge == z => row.extend(levels(z)),
        edge => {
            let inner = levels(edge - (z - edge).signum());
            row.extend(levels(edge).zip(inner).map(|(edge, inner)| 2.0 * edge - inner));
        }
    }
    row[0] = 2.0 * row[1] - row[2];
    row.push(2.0 * row[columns] - row[columns - 1]);
    row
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
