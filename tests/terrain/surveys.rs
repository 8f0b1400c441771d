//! The formats that surveyors publish, and what is guessed about images.

use mini3d::image::{DynamicImage, ImageBuffer, ImageFormat, Rgb};
use mini3d::prelude::*;
use mini3d::{HeightEncoding, HeightMapOptions, Warning};

use crate::scenery::{grey16, hills, save};
use crate::support::{assert_error, context, test};

fn decode(bytes: &[u8], path: &str) -> Result<HeightMap> {
    HeightMap::decode_with(bytes, path, HeightMapOptions::default())
}

#[track_caller]
pub fn assert_warns(warnings: &[Warning], text: &str) {
    assert!(warnings.iter().any(|it| it.message.contains(text)), "{text:?} is not in {warnings:?}");
}

#[track_caller]
pub fn assert_cell_size(map: &HeightMap, wanted: [f32; 2]) {
    let found = map.cell_size().unwrap();
    assert!((found / Vec2::from(wanted)).abs_diff_eq(Vec2::ONE, 0.002), "{found}");
}

/// Hills of 64 × 64 samples, as whole numbers from `lowest` to `highest`.
fn landscape(lowest: f32, highest: f32) -> impl Fn(u32, u32) -> i32 {
    let map = hills((64, 64));
    let (start, end) = map.range().into_inner();
    move |x, z| {
        let share = (map.get(x, z).unwrap() - start) / (end - start);
        (lowest + share * (highest - lowest)).round() as i32
    }
}

fn read_levels(level: impl Fn(u32, u32) -> i32) -> HeightMap {
    HeightMap::from_image(&grey16((64, 64), |x, z| level(x, z) as u16)).unwrap()
}

#[track_caller]
fn assert_kept(level: impl Fn(u32, u32) -> i32) -> HeightMap {
    let map = read_levels(&level);
    let wanted = Vec::from_iter((0..64 * 64).map(|index| level(index % 64, index / 64) as f32));
    assert!(map.samples() == wanted, "{map:?}, {:?}", map.warnings());
    map
}

fn in_disc(x: u32, z: u32, radius: u32) -> bool {
    x.abs_diff(32).pow(2) + z.abs_diff(32).pow(2) < radius * radius
}

#[test]
fn an_srtm_tile_has_its_voids_filled_and_its_true_proportions() {
    let height = |index: i32| if index == 5000 { -32_768 } else { (index % 1201 - 20) as i16 };
    let file = Vec::from_iter((0..1201 * 1201).flat_map(|index| height(index).to_be_bytes()));
    let map = decode(&file, "tiles/s61e009.SRTMGL3.hgt").unwrap();
    assert_eq!((map.size(), map.range(), map.voids()), ((1201, 1201), -20.0..=1180.0, 1));
    assert_eq!(map.warnings()[0].file, "s61e009.SRTMGL3.hgt");
    // At 60.5°, a degree is 54,955 metres to the east and 111,421 to the north.
    assert_cell_size(&map, [54_955.0 / 1200.0, 111_421.0 / 1200.0]);

    let gl = context(4, 4);
    let part = map.crop((0, 0), (101, 101)).unwrap();
    let size = |options| Terrain::new(&gl, &part, options).unwrap().bounds().size();
    assert!(size(Default::default()).abs_diff_eq(vec3(49.32, 1.077, 100.0), 0.01));
    assert!(size(TerrainOptions::life_size(&part)).abs_diff_eq(vec3(4580.0, 100.0, 9285.0), 1.0));

    assert_warns(HeightMap::decode(&file).unwrap().warnings(), "gives its latitude");
    assert_error(decode(&file[..9999], "N48E009.hgt"), "N48E009.hgt: An .hgt file is a square");
    assert_error(decode(b"PK\x03\x04 and so on", "N48E009.hgt.zip"), "unpack it");
}

#[test]
fn rgb_tiles_are_read_when_they_are_named() {
    let tile = |pixels: [[u8; 3]; 2]| {
        let image = ImageBuffer::from_fn(4, 4, |x, _| Rgb(pixels[x as usize / 2]));
        save(&DynamicImage::from(image), ImageFormat::Png)
    };
    let terrarium = tile([[127, 246, 128], [137, 219, 64]]);
    let mapbox = tile([[1, 134, 65], [1, 233, 50]]);
    assert_eq!(decode(&terrarium, "Terrarium.png").unwrap().range(), -9.5..=2523.25);
    assert_eq!(decode(&mapbox, "terrarium/alps_terrain-rgb.png").unwrap().range(), -9.5..=2523.4);
    let options = HeightMapOptions { encoding: HeightEncoding::Mapbox, ..Default::default() };
    assert_eq!(HeightMap::decode_with(&mapbox, "", options).unwrap().range(), -9.5..=2523.4);

    // Row 341 of 1,024 lies at 51.3° north, where a tile is 24,470 metres wide.
    assert_cell_size(&decode(&terrarium, "terrarium/10/5/341.png").unwrap(), [24_470.0 / 4.0; 2]);
    assert_error(HeightMap::decode(&terrarium), "HeightEncoding::Terrarium");
    assert_warns(decode(&terrarium, "mapbox.png").unwrap().warnings(), "another encoding");
    let grey = tile([[10; 3], [20; 3]]);
    assert_eq!(decode(&grey, "mapbox/grey.png").unwrap().range(), 10.0..=20.0);
}

#[test]
fn ground_below_the_sea_is_read_as_negative() {
    for (lowest, highest) in [(-20.0, 600.0), (-4000.0, 300.0)] {
        assert_warns(assert_kept(landscape(lowest, highest)).warnings(), "read as negative");
    }
    let coast = landscape(-40.0, 600.0);
    let with_voids = read_levels(|x, z| if in_disc(x, z, 9) { -32_768 } else { coast(x, z) });
    assert!(with_voids.voids() > 200 && *with_voids.range().start() >= -40.0);

    let file = save(&grey16((2, 2), |x, _| [65_534, 9][x as usize]), ImageFormat::Png);
    let range = |encoding| {
        let options = HeightMapOptions { encoding, ..Default::default() };
        HeightMap::decode_with(&file, "", options).unwrap().range()
    };
    assert_eq!(range(HeightEncoding::Signed), -2.0..=9.0);
    assert_eq!(range(HeightEncoding::Grey), 9.0..=65_534.0);
}

#[test]
fn a_painted_plateau_stays() {
    let (low, high) = (landscape(200.0, 3000.0), landscape(2000.0, 14_000.0));
    let white = assert_kept(|x, z| if in_disc(x, z, 12) { 65_535 } else { high(x, z) });
    assert_warns(white.warnings(), "NoData::Value(65535.0)");
    assert_kept(|x, z| if in_disc(x, z, 12) { 65_535 } else { low(x, z) });
    assert_kept(|x, z| if in_disc(x, z, 12) { 32_768 } else { high(x, z) });
    assert_kept(|x, z| low(x, z) + if in_disc(x, z, 12) { 62_000 } else { 0 });
    assert_kept(|x, z| if in_disc(x, z, 12) { 65_535 } else { 0 });
}

#[test]
fn the_margin_of_a_reprojected_survey_is_filled_or_named() {
    let with_margin = |lowest: f32, marker: i32| {
        let ground = landscape(lowest, 1100.0);
        move |x: u32, z: u32| if x > 55 + z / 8 || z > 54 + x / 8 { marker } else { ground(x, z) }
    };
    // Black may as well be the sea.
    for lowest in [200.0, 1.0] {
        assert_warns(assert_kept(with_margin(lowest, 0)).warnings(), "NoData::Value(0.0)");
    }
    for marker in [65_535, -32_768, -9999] {
        let map = read_levels(with_margin(200.0, marker));
        assert!(*map.range().end() <= 1100.0 && *map.range().start() >= 200.0, "{map:?}");
        assert_warns(map.warnings(), "taken for voids");
    }
    let shore = landscape(-300.0, 900.0);
    assert_eq!(assert_kept(|x, z| shore(x, z).max(0)).warnings(), []);
}

#[test]
fn a_painted_map_has_visible_relief_and_says_that_it_is_a_guess() {
    let gl = context(4, 4);
    let shapes: [fn(u32, u32) -> bool; 3] =
        [|x, z| in_disc(x / 4, z / 4, 19), |x, z| (x / 16 + z / 16) % 2 == 0, |x, z| x + z == 9];
    for shape in shapes {
        let map = HeightMap::from_image(&grey16((256, 256), |x, z| 255 * u16::from(shape(x, z))));
        let terrain = Terrain::new(&gl, &map.unwrap(), Default::default()).unwrap();
        assert_eq!(terrain.bounds().size().y, 10.0);
        assert_warns(terrain.warnings(), "TerrainOptions::heights");
    }
}

#[test]
fn tiles_join_with_or_without_a_shared_edge() {
    let whole = hills((9, 9));
    let corners = [(0, 0), (4, 0), (0, 4), (4, 4)];
    let tiles = |side| corners.map(|corner| whole.crop(corner, (side, side)).unwrap());
    assert_eq!(HeightMap::join(2, &tiles(5)).unwrap(), whole);
    assert_eq!(HeightMap::join(2, &tiles(4)).unwrap(), whole.crop((0, 0), (8, 8)).unwrap());

    assert_error(HeightMap::join(3, &tiles(4)), "4 tiles do not make whole rows of 3");
    assert_error(HeightMap::join(0, &[]), "0 tiles");
    assert_error(HeightMap::join(2, &[whole.clone(), hills((3, 3))]), "cannot be joined");
    assert_error(whole.crop((u32::MAX, 0), (2, 2)), "leave the map");
}

#[test]
#[cfg(not(feature = "tiff"))]
fn a_tiff_file_names_the_feature() {
    assert_error(HeightMap::decode(b"II*\0\x08\0\0\0"), "`tiff` feature");
}

#[test]
#[cfg(not(target_arch = "wasm32"))]
fn a_terrain_loads_as_a_model_does() -> Result<()> {
    let (gl, folder) = (context(4, 4), tempfile::tempdir()?);
    std::fs::write(folder.path().join("N00E000.hgt"), [0, 1, 0, 2, 0, 3, 1, 0])?;
    let (assets, reading) = (Assets::new(folder.path()), HeightMapOptions::default());
    let progress = reading.progress.clone();
    let load = Terrain::load_with(&gl, &assets, "N00E000.hgt", reading, Default::default());
    assert_eq!(block_on(load)?.map().samples(), [1.0, 2.0, 3.0, 256.0]);
    assert_eq!(progress.fraction(), 1.0);
    assert_error(block_on(Terrain::load(&gl, &assets, "absent.png")), "absent.png");
    Ok(())
}
