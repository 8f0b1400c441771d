//! Finding meshes that are built from the tiles of a texture atlas, as voxel worlds are.
//!
//! Filtering and mipmaps would blend each tile with its neighbours. So each vertex of such a mesh
//! gets the rectangle of its tile, and the shader samples only inside that.

use glam::{Vec2, Vec4};
use rustc_hash::FxHashSet;

use crate::{Geometry, Part};

/// Tiles are meant to repeat. With fewer triangles for each, this is an ordinary UV layout.
const MIN_TRIANGLES_PER_TILE: usize = 8;

/// A tile's shorter side is at most this share of the image.
const MAX_TILE_SIDE: f32 = 0.5;

/// For each vertex of `parts`, the lowest and the highest UV of its tile. `None` unless every
/// triangle is half of a tile.
pub(super) fn atlas_tiles(parts: &[&Part]) -> Option<Vec<Vec4>> {
    // An ordinary mesh fails at its first triangle, before anything is allocated.
    let mut triangle_tiles = Vec::new();
    for Part { geometry, .. } in parts {
        for triangle in geometry.triangle_indices() {
            triangle_tiles.push(tile_of(geometry, triangle)?);
        }
    }
    let distinct: FxHashSet<_> =
        triangle_tiles.iter().map(|tile| tile.to_array().map(f32::to_bits)).collect();
    if triangle_tiles.len() < distinct.len().max(1) * MIN_TRIANGLES_PER_TILE {
        return None;
    }

    let mut vertex_tiles = Vec::new();
    let mut triangle_tiles = triangle_tiles.into_iter();
    for Part { geometry, .. } in parts {
        let first_vertex = vertex_tiles.len();
        vertex_tiles.resize(first_vertex + geometry.positions.len(), Vec4::ZERO);
        for triangle in geometry.triangle_indices() {
            let tile = triangle_tiles.next()?;
            for vertex in triangle {
                let vertex_tile = &mut vertex_tiles[first_vertex + vertex as usize];
                // Two rectangles that share a vertex are parts of one picture, and not tiles.
                if *vertex_tile != Vec4::ZERO && *vertex_tile != tile {
                    return None;
                }
                *vertex_tile = tile;
            }
        }
    }
    Some(vertex_tiles)
}

/// The rectangle on whose corners a triangle's UVs lie, if that is only a part of the image.
fn tile_of(geometry: &Geometry, triangle: [u32; 3]) -> Option<Vec4> {
    let uvs = triangle.map(|vertex| geometry.uvs.get(vertex as usize).copied().unwrap_or_default());
    let [a, b, c] = uvs;
    let low = a.min(b).min(c);
    let high = a.max(b).max(c);
    let is_corner = |uv: &Vec2| (uv.cmpeq(low) | uv.cmpeq(high)).all();
    let is_inside_image = low.min_element() >= 0.0 && high.max_element() <= 1.0;
    let side = (high - low).min_element();
    let is_tile =
        uvs.iter().all(is_corner) && is_inside_image && side > 0.0 && side <= MAX_TILE_SIDE;
    is_tile.then_some(Vec4::new(low.x, low.y, high.x, high.y))
}
