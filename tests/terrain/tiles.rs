//! Several terrains side by side.

use fastrand::Rng;
use mini3d::prelude::*;

use crate::scenery::*;
use crate::support::{assert_near, context, test};

/// Four tiles that share their edges, in the place of one terrain 60 across.
fn quarters(gl: &Context, whole: &HeightMap) -> [Terrain; 4] {
    let cells = whole.size().0 / 2;
    [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, z)| {
        let map = whole.crop((x * cells, z * cells), (cells + 1, cells + 1)).unwrap();
        let map = map.with_cell_size(Vec2::splat(30.0 / cells as f32));
        let mut tile = Terrain::new(gl, &map, TerrainOptions::life_size(&map)).unwrap();
        tile.transform.position = vec3(x as f32 - 0.5, 0.0, z as f32 - 0.5) * 30.0;
        tile.style.band_range = Some(whole.range());
        tile
    })
}

#[test]
fn neighbours_meet_whatever_their_detail_and_share_one_shader() {
    let gl = context(96, 64);
    let (mut rng, mut checked) = (Rng::with_seed(6), 0);
    for side in [129, 127, 151, 7] {
        // Rough ground lies beside smooth ground, so the two choose different patches.
        let smooth = hills((side, side));
        let whole = map_of((side, side), |x, z| {
            let roughness = if (x > side / 2) == (z > side / 2) { 0.2 } else { 3.0 };
            3.0 + 10.0 * smooth.get(x, z).unwrap() + roughness * rng.f32()
        });
        let mut tiles = quarters(&gl, &whole);
        for _ in 0..12 {
            let eye = (random_vec3(&mut rng) * 12.0).with_y(9.0 + 20.0 * rng.f32().powi(2));
            let camera = with_margin(&gl, camera(&gl, eye, Vec3::Y * 3.0));
            gl.clear(Vec4::ZERO);
            for tile in &mut tiles {
                tile.pixel_error = [0.5, 2.0, 8.0, 50.0][rng.usize(..4)] * rng.f32();
                tile.render(&camera).unwrap();
            }
            checked += assert_no_holes(&gl, &camera, Vec2::splat(29.0));
        }
    }
    assert!(checked > 100_000, "{checked}");
    assert_eq!(gl.take_stats().programs_linked, 1);
}

#[test]
fn stitched_tiles_are_lit_as_the_whole_is() {
    let gl = context(64, 64);
    // The ground is folded along both edges between the tiles, and the tiles' ranges differ.
    let fold = |index: u32| index.abs_diff(4) as f32;
    let map = map_of((9, 9), |x, z| 5.0 * fold(x) - 3.0 * fold(z) + (x * z) as f32 / 4.0);
    let map = map.with_cell_size(Vec2::splat(7.5));
    let camera = from_above(&gl, 60.0);
    // With one colour at every height, only the normals can make a difference.
    let style = TerrainStyle { bands: [(0.0, Vec3::splat(0.8)); 4], ..Default::default() };
    let mut terrain = Terrain::new(&gl, &map, TerrainOptions::life_size(&map)).unwrap();
    terrain.style = style.clone();
    terrain.render(&camera).unwrap();
    let whole = gl.read_pixels().unwrap();

    let mut tiles = quarters(&gl, &map);
    tiles.iter_mut().for_each(|tile| tile.style = style.clone());
    let largest_difference = || {
        gl.clear(Vec4::ZERO);
        tiles.iter().for_each(|tile| tile.render(&camera).unwrap());
        let picture = gl.read_pixels().unwrap();
        picture.iter().zip(whole.iter()).map(|(found, wanted)| found.abs_diff(*wanted)).max()
    };
    assert!(largest_difference() > Some(20));
    Terrain::stitch(&tiles).unwrap();
    assert!(largest_difference() <= Some(1), "{:?}", largest_difference());
}

#[test]
fn tiles_with_one_band_range_have_the_colours_of_the_whole() {
    let gl = context(16, 16);
    let map = map_of((9, 9), |x, z| (x + 2 * z) as f32).with_cell_size(Vec2::splat(7.5));
    let camera = from_above(&gl, 60.0);
    Terrain::new(&gl, &map, TerrainOptions::life_size(&map)).unwrap().render(&camera).unwrap();
    let wanted = gl.read_pixels().unwrap();
    gl.clear(Vec4::ZERO);
    quarters(&gl, &map).iter().for_each(|tile| tile.render(&camera).unwrap());
    for (found, wanted) in gl.read_pixels().unwrap().pixels().zip(wanted.pixels()) {
        assert_near(found.0, wanted.0);
    }
}
