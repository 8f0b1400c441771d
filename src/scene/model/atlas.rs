//! Finding meshes that are built from the tiles of a texture atlas, as voxel worlds are.
//! Mipmaps would blend each tile with its neighbours, so the shader keeps samples inside it.

use glam::{Vec2, Vec4};
use rustc_hash::FxHashSet;

use crate::Part;

/// Tiles are meant to repeat. With fewer triangles for each, this is an ordinary unwrapping.
const MIN_TRIANGLES_PER_TILE: usize = 8;

/// For each vertex of `parts`, the lowest and highest corners of its tile. It is empty unless
/// every triangle is half of a tile.
pub(super) fn atlas_tiles(parts: &[&Part]) -> Vec<Vec4> {
    let triangles = || {
        let firsts = parts.iter().scan(0, |next, part| {
            Some(std::mem::replace(next, *next + part.geometry.positions.len()))
        });
        parts.iter().zip(firsts).flat_map(|(Part { geometry, .. }, first)| {
            geometry.triangle_indices().map(move |vertices| {
                let uvs =
                    vertices.map(|it| geometry.uvs.get(it as usize).copied().unwrap_or_default());
                (vertices.map(|vertex| first + vertex as usize), tile_of(uvs))
            })
        })
    };
    // An ordinary mesh fails at its first triangle.
    let Some(all) = triangles().map(|(_, tile)| tile).collect::<Option<Vec<Vec4>>>() else {
        return Vec::new();
    };
    let distinct: FxHashSet<_> = all.iter().map(|tile| tile.to_array().map(f32::to_bits)).collect();
    if all.len() < distinct.len().max(1) * MIN_TRIANGLES_PER_TILE {
        return Vec::new();
    }

    let vertex_count = parts.iter().map(|part| part.geometry.positions.len()).sum();
    let mut tiles = vec![Vec4::ZERO; vertex_count];
    for ((vertices, _), tile) in triangles().zip(all) {
        for vertex in vertices {
            // Faces that share a vertex continue each other's picture.
            if ![Vec4::ZERO, tile].contains(&std::mem::replace(&mut tiles[vertex], tile)) {
                return Vec::new();
            }
        }
    }
    tiles
}

/// The rectangle on whose corners a triangle lies, if it is only a part of the image.
fn tile_of(uvs: [Vec2; 3]) -> Option<Vec4> {
    let [a, b, c] = uvs;
    let (low, high) = (a.min(b).min(c), a.max(b).max(c));
    let is_corner = |uv: &Vec2| (uv.cmpeq(low) | uv.cmpeq(high)).all();
    let is_inside = low.min_element() >= 0.0 && high.max_element() <= 1.0;
    let side = (high - low).min_element();
    (uvs.iter().all(is_corner) && is_inside && side > 0.0 && side <= 0.5)
        .then(|| (low, high).into())
}
