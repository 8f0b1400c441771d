//! Height maps from files as people save them, and from numbers.

use mini3d::image::codecs::png::PngEncoder;
use mini3d::image::{DynamicImage, ImageBuffer, ImageEncoder, ImageFormat, Luma, LumaA, Rgb, Rgba};
use mini3d::prelude::*;

use crate::scenery::{grey16, save};
use crate::support::{assert_error, test};

/// A hillside from 400 to 751 metres.
fn metres(x: u32, z: u32) -> u16 {
    (400 + 7 * x + 2 * z) as u16
}

#[track_caller]
fn assert_levels(
    map: &HeightMap,
    size: (u32, u32),
    level: impl Fn(u32, u32) -> u16,
    tolerance: f32,
) {
    assert_eq!(map.size(), size);
    for (x, z) in (0..size.1).flat_map(|z| (0..size.0).map(move |x| (x, z))) {
        let (found, wanted) = (map.get(x, z).unwrap(), f32::from(level(x, z)));
        assert!((found - wanted).abs() <= tolerance, "{found} for {wanted} at {x}, {z}");
    }
}

#[test]
fn eight_bits_in_any_colour_type_and_format_give_the_same_levels() {
    let level = |x: u32, z: u32| (x * 9 + z * 4) as u16;
    let grey = DynamicImage::from(ImageBuffer::from_fn(20, 12, |x, z| Luma([level(x, z) as u8])));
    let check = |image: DynamicImage, format, tolerance| {
        assert_levels(
            &HeightMap::decode(&save(&image, format)).unwrap(),
            (20, 12),
            level,
            tolerance,
        );
    };
    for format in [ImageFormat::Png, ImageFormat::Bmp, ImageFormat::Tga] {
        check(grey.clone(), format, 0.0);
        check(grey.to_luma_alpha8().into(), format, 0.0);
        check(grey.to_rgb8().into(), format, 0.0);
        check(grey.to_rgba8().into(), format, 0.0);
    }
    check(grey.to_rgba8().into(), ImageFormat::Gif, 0.0);
    check(grey.to_rgb8().into(), ImageFormat::Jpeg, 3.0);
    check(grey, ImageFormat::Jpeg, 3.0);
}

#[test]
fn sixteen_bits_in_any_colour_type_keep_every_level() {
    let grey = grey16((40, 30), metres);
    let others = [grey.to_luma_alpha16().into(), grey.to_rgb16().into(), grey.to_rgba16().into()];
    for image in others.iter().chain([&grey]) {
        assert_levels(
            &HeightMap::decode(&save(image, ImageFormat::Png)).unwrap(),
            (40, 30),
            metres,
            0.0,
        );
    }
}

#[test]
fn an_exif_turn_is_followed() {
    let mut file = Vec::new();
    let mut encoder = PngEncoder::new(&mut file);
    // One tag: orientation 6, a quarter turn clockwise.
    let exif = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    encoder.set_exif_metadata(exif.into()).unwrap();
    grey16((5, 3), metres).write_with_encoder(encoder).unwrap();
    assert_levels(&HeightMap::decode(&file).unwrap(), (3, 5), |x, z| metres(z, 2 - x), 0.0);
}

#[test]
fn voids_take_the_height_of_the_ground_around_them() {
    let is_void = |x, z| (x, z) == (5, 30) || (20..23).contains(&x) && (9..12).contains(&z);
    let check = |map: Result<HeightMap>| {
        let map = map.unwrap();
        assert_eq!((map.voids(), map.range()), (10, 400.0..=751.0));
        assert_levels(&map, (40, 40), metres, 10.0);
    };
    for marker in [0, 65_535, -32_768_i16 as u16, -9999_i16 as u16] {
        let image = grey16((40, 40), |x, z| if is_void(x, z) { marker } else { metres(x, z) });
        check(HeightMap::from_image(&image));
        let kept = HeightMap::from_image_with(&image, NoData::None).unwrap();
        assert_eq!((kept.voids(), kept.get(5, 30)), (0, Some(marker.into())));
    }
    let see_through = ImageBuffer::from_fn(40, 40, |x, z| {
        LumaA(if is_void(x, z) { [9, 0] } else { [metres(x, z), 65_535] })
    });
    check(HeightMap::from_image(&see_through.into()));

    for (marker, no_data) in [
        (f32::NAN, NoData::Value(f32::NAN)),
        (1.5, NoData::Value(1.5)),
        (f32::MIN, NoData::Auto),
        (-9999.0, NoData::Auto),
    ] {
        let height = |(x, z)| if is_void(x, z) { marker } else { metres(x, z).into() };
        let heights = Vec::from_iter((0..1600).map(|index| height((index % 40, index / 40))));
        check(HeightMap::from_floats_with((40, 40), heights, no_data));
    }
}

#[test]
fn seas_towers_and_full_ranges_are_not_voids() {
    let levels: [fn(u32, u32) -> u16; 4] = [
        |x, z| if x < 4 { 0 } else { metres(x, z) },
        |x, z| if (x, z) == (9, 9) { 65_535 } else { (x % 3) as u16 },
        |x, z| ((x + 40 * z) * 65_535 / 1599) as u16,
        |x, z| (x + z) as u16,
    ];
    for level in levels {
        assert_levels(
            &HeightMap::from_image(&grey16((40, 40), level)).unwrap(),
            (40, 40),
            level,
            0.0,
        );
    }
    let unused_alpha = ImageBuffer::from_fn(4, 4, |x, _| Rgba([x as u8, x as u8, x as u8, 0]));
    assert_levels(
        &HeightMap::from_image(&unused_alpha.into()).unwrap(),
        (4, 4),
        |x, _| x as u16,
        0.0,
    );
}

#[test]
fn pictures_that_are_not_heights_are_refused() {
    let red = ImageBuffer::from_fn(8, 8, |x, _| Rgb([x as u8 * 30, 0, 0]));
    assert_error(HeightMap::from_image(&red.into()), "in colour");
    let in_alpha = ImageBuffer::from_fn(8, 8, |x, _| LumaA([255, x as u8 * 30]));
    assert_error(HeightMap::from_image(&in_alpha.into()), "only its alpha varies");
}

#[test]
fn corrupt_files_are_errors() {
    let file = save(&grey16((40, 30), metres), ImageFormat::Png);
    assert_error(HeightMap::decode(&file[..file.len() / 2]), "Bad image");
    assert_error(HeightMap::decode(b""), "are not a PNG");
    assert_error(HeightMap::decode(b"ncols 4\nnrows 6\nxllcorner 0.0\n"), "are not a PNG");
}

#[test]
fn sizes_and_numbers_are_checked() {
    assert_error(
        HeightMap::from_image(&grey16((1, 9), metres)),
        "1 × 9; it must be at least 2 × 2",
    );
    assert_error(HeightMap::from_floats((0, 0), []), "at least 2 × 2");
    assert_error(HeightMap::from_floats((u32::MAX, u32::MAX), []), "limit is 16384");
    // Only the header is read, so the rest may as well be missing.
    let wide = save(&grey16((16_385, 2), |x, _| (x * x) as u16), ImageFormat::Png);
    assert_error(HeightMap::decode(&wide[..200]), "16385 × 2, and the limit is 16384");

    assert_error(HeightMap::from_floats((3, 2), [0.0; 5]), "takes 6 heights, not 5");
    for bad in [f32::NAN, f32::NEG_INFINITY] {
        assert_error(
            HeightMap::from_floats((2, 2), [0.0, 0.0, bad, 0.0]),
            &format!("column 0, row 1 is {bad}"),
        );
    }
    assert_error(HeightMap::from_floats((2, 2), [f32::MIN, 0.0, 0.0, f32::MAX]), "too far apart");
    assert_error(HeightMap::from_floats_with((2, 2), [1.0; 4], NoData::Value(1.0)), "Every sample");
}
