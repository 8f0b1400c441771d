//! STL files.

use mini3d::LoadOptions;
use mini3d::glam::DVec3;
use mini3d::prelude::*;

use crate::*;

const TRIANGLE: [Vec3; 3] = [Vec3::ZERO, Vec3::X, Vec3::Y];

pub const TEXT: &str = "solid left foot
  facet normal 0 0 0
    outer loop
      vertex 0 0 0
      vertex 1.0 0 0
      vertex 0 1e0 0
    endloop
  endfacet
endsolid left foot
";

pub fn binary(header: &[u8], facets: &[([Vec3; 3], u16)]) -> Vec<u8> {
    let mut file = header.to_vec();
    file.resize(80, b' ');
    file.extend((facets.len() as u32).to_le_bytes());
    for (corners, attribute) in facets {
        file.extend([0; 12]);
        file.extend(corners.iter().flat_map(|it| it.to_array()).flat_map(f32::to_le_bytes));
        file.extend(attribute.to_le_bytes());
    }
    file
}

#[test]
fn text_reads_the_same_however_it_was_saved() {
    let clean = load(TEXT);
    assert_eq!((&*clean.parts[0].name, triangles(&clean)), ("left foot", vec![TRIANGLE]));
    assert_eq!(clean.parts[0].geometry.normals, [Vec3::Z; 3]);
    let utf16: Vec<u8> =
        format!("\u{FEFF}{TEXT}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(load(utf16), clean);
    for text in [
        TEXT.replace('\n', "\r\n\r\n"),
        TEXT.replace('\n', "\r"),
        TEXT.replace("vertex ", "VERTEX\t"),
        TEXT.replace('.', ","),
        format!("# by hand\n{TEXT}"),
        format!("\u{FEFF}\n{TEXT}\0"),
    ] {
        assert_eq!(load(text), clean);
    }
}

#[test]
fn each_solid_is_a_part() {
    let data = load(format!("{TEXT}solid none\nendsolid\n{}", TEXT.replace("left", "right")));
    let names: Vec<_> = data.parts.iter().map(|part| &part.name).collect();
    assert_eq!(names, ["left foot", "right foot"]);
}

#[test]
fn far_coordinates_keep_their_digits() {
    let data = load(TEXT.replace(" 0\n", " 5000000.125\n"));
    assert_eq!(
        data.origin + triangles(&data)[0][1].as_dvec3(),
        DVec3::new(1.0, 0.0, 5_000_000.125)
    );
}

#[test]
fn broken_text_names_its_line() {
    assert_refused(TEXT.replace("1.0", "one"), "model:5: `one` is not a number");
    assert_refused(TEXT.replace("vertex 0 0 0", ""), "model:7: this facet has 2 vertices");
    assert_refused(&TEXT[..TEXT.find("endloop").unwrap()], "cut short");
    assert_refused("solid\nendsolid", "no triangles");
    assert_warns(&load(&TEXT[..TEXT.find("endsolid").unwrap()]), "may be cut short");
}

#[test]
fn a_binary_header_may_say_anything() {
    for header in [&b"solid part"[..], b"ply\n", b"{", b"v 1 2 3\n", b"\0"] {
        let data = load(binary(header, &[(TRIANGLE, 0)]));
        assert_eq!((triangles(&data), warnings(&data)), (vec![TRIANGLE], String::new()));
    }
}

#[test]
fn a_wrong_count_is_an_error_or_a_warning() {
    let mut file = binary(b"solid", &[(TRIANGLE, 0); 3]);
    assert_refused(&file[..200], "cut short: it has 2 of its 3 triangles");
    file[80] = 0;
    assert_eq!(load(&file).triangle_count(), 3);
    file[80] = 1;
    assert_warns(&load(&file), "more data follows");
    file[82] = 255;
    assert_refused(&file, "cut short");
}

#[test]
fn both_colour_conventions_are_read() {
    let colors = |header: &[u8], attributes: [u16; 2]| {
        let data = load(binary(header, &attributes.map(|attribute| (TRIANGLE, attribute))));
        data.parts[0].geometry.colors.iter().step_by(3).map(|it| it.truncate()).collect::<Vec<_>>()
    };
    assert_eq!(colors(b"COLOR=\0\xFF\0\xFF", [31, 0x8000]), [Vec3::X, Vec3::Y]);
    assert_eq!(colors(b"COLOR=\0\xFF\0\xFF", [0, 0]), [Vec3::Y; 2]);
    assert_eq!(colors(b"", [0x8000 | 31, 0x8000 | 31 << 10]), [Vec3::Z, Vec3::X]);
    assert_eq!(colors(b"", [0x8000 | 31, 0]), []);
}

#[test]
fn a_triangle_that_is_not_finite_is_left_out() {
    let data = load(binary(b"", &[([Vec3::NAN; 3], 0), (TRIANGLE, 0)]));
    assert_eq!(triangles(&data), [TRIANGLE]);
    assert_warns(&data, "not finite");
}

#[test]
fn a_model_can_be_rotated_upright() {
    let file = binary(b"", &[([Vec3::ZERO, Vec3::X, Vec3::Z * 3.0], 0)]);
    let options = LoadOptions { up: Vec3::Z, ..Default::default() };
    let data = ModelData::decode_with(&file, options, |_| None).unwrap();
    assert_valid(&data);
    assert!(data.bounds().max.abs_diff_eq(Vec3::new(1.0, 3.0, 0.0), 1e-5));
}

#[test]
fn another_format_is_named() {
    assert_refused(b"Kaydara FBX Binary  \0", "this is an FBX file; the formats that load are");
    assert_refused(b"", "the file is empty");
    assert_refused(b"PK\x03\x04", "ZIP archive");
    #[cfg(not(feature = "gltf"))]
    assert_refused(b"glTF\x02\0\0\0", "Cargo feature `gltf`");
}
