//! GeoTIFF files, which are written here with the tags that GDAL uses.

use std::io::Cursor;

use mini3d::prelude::*;
use tiff::encoder::colortype::{ColorType, Gray16, Gray32Float, Gray64Float, GrayI16, GrayI32};
use tiff::encoder::{Compression, TiffEncoder, TiffValue};
use tiff::tags::Tag;

use crate::support::{assert_error, test};
use crate::surveys::{assert_cell_size, assert_warns};

/// Metres on a projected grid.
const UTM: &[[u16; 2]] = &[[1024, 1], [3072, 32_632], [3076, 9001]];

#[derive(Clone, Copy)]
struct Tags {
    keys: &'static [[u16; 2]],
    step: [f64; 2],
    north: f64,
    text: &'static [(u16, &'static str)],
}

const PLAIN: Tags = Tags { keys: UTM, step: [30.0, 20.0], north: 5e6, text: &[] };

/// A file of 2 × 3 samples, in two strips.
fn write<C: ColorType>(samples: [C::Inner; 6], tags: Tags) -> Vec<u8>
where
    [C::Inner]: TiffValue,
{
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap().with_compression(Compression::Lzw);
    let mut image = encoder.new_image::<C>(2, 3).unwrap();
    image.rows_per_strip(2).unwrap();
    let entries = tags.keys.iter().flat_map(|&[key, value]| [key, 0, 1, value]);
    let keys = Vec::from_iter([1, 1, 0, tags.keys.len() as u16].into_iter().chain(entries));
    let directory = image.encoder();
    directory.write_tag(Tag::GeoKeyDirectoryTag, &keys[..]).unwrap();
    directory.write_tag(Tag::ModelPixelScaleTag, &[tags.step[0], tags.step[1], 0.0][..]).unwrap();
    directory.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, 9.0, tags.north, 0.0][..]).unwrap();
    for &(tag, text) in tags.text {
        directory.write_tag(Tag::Unknown(tag), text).unwrap();
    }
    image.write_data(&samples).unwrap();
    file.into_inner()
}

fn read(tags: Tags) -> HeightMap {
    HeightMap::decode(&write::<GrayI16>([1, 2, 3, 4, 5, 6], tags)).unwrap()
}

#[test]
fn integers_and_floats_give_the_same_heights() {
    let heights: [i16; 6] = [-7, 0, 12, 300, 2962, 41];
    let files = [
        write::<GrayI16>(heights, PLAIN),
        write::<GrayI32>(heights.map(i32::from), PLAIN),
        write::<Gray32Float>(heights.map(f32::from), PLAIN),
        write::<Gray64Float>(heights.map(f64::from), PLAIN),
    ];
    for file in files {
        let map = HeightMap::decode(&file).unwrap();
        assert_eq!((map.size(), map.samples()), ((2, 3), &heights.map(f32::from)[..]));
        assert_eq!((map.cell_size(), map.warnings()), (Some(vec2(30.0, 20.0)), &[][..]));
        assert_error(HeightMap::decode(&file[..file.len() / 2]), "cut short");
    }
}

#[test]
fn the_no_data_value_is_filled() {
    let cases: [(f32, &[(u16, &str)]); 4] = [
        (-1.0, &[(42_113, "-1")]),
        (f32::MIN, &[(42_113, "-3.40282e+38")]),
        (f32::NAN, &[(42_113, "nan")]),
        (-9999.0, &[]),
    ];
    for (void, text) in cases {
        let file = write::<Gray32Float>([5.0, 5.0, void, 6.0, 7.0, 7.0], Tags { text, ..PLAIN });
        let map = HeightMap::decode(&file).unwrap();
        assert_eq!((map.voids(), map.range()), (1, 5.0..=7.0));
        assert_warns(map.warnings(), "filled");
    }
}

#[test]
fn cells_are_in_the_unit_of_the_heights() {
    let degrees = Tags { keys: &[[1024, 2]], step: [0.001, 0.001], north: 60.0, ..PLAIN };
    assert_cell_size(&read(degrees), [55.80, 111.41]);
    let mercator = Tags { keys: &[[1024, 1], [3072, 3857]], north: 8_399_738.0, ..PLAIN };
    assert_cell_size(&read(mercator), [15.0, 10.0]);
    let heights_in_feet = Tags { keys: &[[1024, 1], [3076, 9001], [4099, 9002]], ..PLAIN };
    assert_cell_size(&read(heights_in_feet), [98.43, 65.62]);

    let text = &[(34_737, "NAD83 / Texas Central (ftUS) + NAVD88 height|")];
    assert_cell_size(&read(Tags { keys: &[[1024, 1]], text, ..PLAIN }), [9.144, 6.096]);
    let text = &[(42_112, r#"<Item name="UNITTYPE" sample="0" role="unittype">ft</Item>"#)];
    assert_cell_size(&read(Tags { text, ..PLAIN }), [98.43, 65.62]);

    let cells_in_feet = read(Tags { keys: &[[1024, 1], [3076, 9003]], ..PLAIN });
    assert_cell_size(&cells_in_feet, [30.0, 20.0]);
    assert_warns(cells_in_feet.warnings(), "in feet");
    let unnamed = read(Tags { keys: &[], ..degrees });
    assert_cell_size(&unnamed, [55.80, 111.41]);
    assert_warns(unnamed.warnings(), "read as degrees");
    assert_eq!(read(Tags { step: [0.0, f64::NAN], ..PLAIN }).cell_size(), None);
}

#[test]
fn scale_offset_and_row_order_are_followed() {
    let text = &[(
        42_112,
        r#"<GDALMetadata><Item name="OFFSET" sample="0" role="offset">100</Item>
           <Item name="SCALE" sample="0" role="scale">0.5</Item></GDALMetadata>"#,
    )];
    assert_eq!(read(Tags { text, ..PLAIN }).range(), 100.5..=103.0);
    let south_first = read(Tags { step: [30.0, -20.0], ..PLAIN });
    assert_eq!(south_first.samples(), [5.0, 6.0, 3.0, 4.0, 1.0, 2.0]);
}

#[test]
fn heights_that_were_stretched_for_a_game_lose_their_cell_size() {
    let file = write::<Gray16>([0, 9000, 21_000, 41_000, 52_000, 65_535], PLAIN);
    let map = HeightMap::decode(&file).unwrap();
    assert_eq!((map.range(), map.cell_size()), (0.0..=65_535.0, None));
    assert_warns(map.warnings(), "stretched");
}

#[test]
fn a_file_with_any_one_byte_damaged_is_read_or_refused() {
    let file = write::<Gray32Float>([1.0; 6], Tags { text: &[(42_113, "-1")], ..PLAIN });
    let mut refused = 0;
    for (index, byte) in (0..file.len()).flat_map(|index| [0, 2, 255].map(|byte| (index, byte))) {
        let mut damaged = file.clone();
        damaged[index] = byte;
        match HeightMap::decode(&damaged) {
            Ok(map) => assert!(map.samples().iter().all(|height| height.is_finite())),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 100, "{refused}");
}
