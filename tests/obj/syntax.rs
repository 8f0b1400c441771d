//! What OBJ statements mean, what is repaired, and what is refused.

use mini3d::glam::DVec3;
use mini3d::prelude::*;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::{POSITIONS, area, assert_valid, error, parse, warnings};

const BOX: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n\
                   f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";

/// Two faces that meet at a shallow angle, with `between` between them.
fn roof(between: &str) -> String {
    format!("v 0 0 0\nv 0 0 1\nv 9 -1 0\nv -9 -1 0\nf 1 2 3\n{between}\nf 2 1 4\n")
}

fn geometry(text: impl AsRef<[u8]>) -> Geometry {
    let mut obj = parse(text);
    assert_valid(&obj);
    obj.parts.remove(0).geometry
}

fn indices(range: impl Iterator<Item = usize>) -> String {
    range.map(|index| format!(" {index}")).collect()
}

#[test]
fn without_normals_a_box_is_sharp_and_a_shallow_bend_smooth() {
    let sharp = geometry(BOX);
    assert_eq!(sharp.positions.len(), 24);
    assert!(sharp.normals.iter().all(|normal| normal.abs().max_element() == 1.0));
    for between in ["", "usemtl other"] {
        assert!(geometry(roof(between)).normals[0].abs_diff_eq(Vec3::Y, 1e-6));
    }
}

#[test]
fn repeated_positions_leave_no_seam() {
    let halves = "v 0 0 0\nv 0 0 1\nv 9 -1 0\nf 1 2 3\nv 0 0 1\nv 0 0 0\nv -9 -1 0\n";
    for rest in ["f 4 5 6", "o other\nf 4 5 6"] {
        let roof = geometry(format!("{halves}{rest}"));
        assert!(roof.normals[..2].iter().all(|normal| normal.abs_diff_eq(Vec3::Y, 1e-6)));
    }
    let corners = parse(BOX).triangles().flatten().collect::<Vec<_>>();
    let positions = corners.iter().map(|Vec3 { x, y, z }| format!("v {x} {y} {z}\n"));
    let faces = (0..12).map(|face| format!("f{}\n", indices(3 * face + 1..3 * face + 4)));
    let soup = geometry(positions.chain(faces).collect::<String>());
    assert_eq!(soup.positions.len(), 36);
    assert!(soup.normals.iter().all(|normal| normal.abs().max_element() == 1.0));
}

#[test]
fn a_sheet_with_faces_on_both_sides_has_normals_on_both() {
    for smoothing in ["", "s 1"] {
        let sheet = geometry(format!("{smoothing}\n{}f 3 2 1\nf 4 1 2", roof("")));
        let ridge = [0, 1, 7, 8].map(|corner| sheet.normals[sheet.indices[corner] as usize].y);
        assert_eq!(ridge, [1.0, 1.0, -1.0, -1.0]);
    }
}

#[test]
fn smoothing_groups_overrule_the_angle() {
    let round = geometry(format!("s 1\n{BOX}"));
    assert_eq!(round.positions.len(), 8);
    assert!(round.normals[0].abs_diff_eq(Vec3::NEG_ONE.normalize(), 1e-4));
    assert_eq!(geometry(format!("s off\n{}", roof(""))).positions.len(), 6);
    assert_eq!(geometry(format!("s 1\n{}", roof("s 2"))).positions.len(), 6);
}

#[test]
fn faces_may_come_before_their_vertices() {
    let padding = "# padding\n".repeat(60_000);
    let obj = parse(format!("f 1//1 2//1 3//1\n{padding}{POSITIONS}f -1 -2 -3\nvn 0 2 0"));
    assert_eq!((area(&obj), obj.parts[0].geometry.normals[0]), (12.0, Vec3::Y));
    assert_eq!(warnings(&obj), "");
}

#[test]
fn positions_alone_are_a_point_cloud() {
    let cloud = geometry("vn 1 0 0\nv 1 2 3 255 0 51\nvn 0 0 1\nv 4 5 6\n");
    assert_eq!((cloud.primitive, cloud.indices), (Primitive::Points, vec![0, 1]));
    assert_eq!(cloud.normals, [Vec3::X, Vec3::Z]);
    assert_eq!(cloud.colors, [Vec4::new(1.0, 0.0, 0.2, 1.0), Vec4::ONE]);
}

#[test]
fn zbrush_colours_are_read() {
    let painted = geometry(format!("{POSITIONS}#MRGB ffff0000ff00ff00\n#MRGB 000000ff\nf 1 2 3"));
    assert_eq!(painted.colors, Vec3::AXES.map(|color| color.extend(1.0)));
}

#[test]
fn parts_are_named_by_objects_and_groups() {
    let obj = parse(format!(
        "{POSITIONS}g left arm\nf 1 2 3\ng leg # upper\nf 1 2 3\ng left arm\nf 1 2 3\n\
         o Bolt #1\nf 1 2 3\no Bolt #1\nf 1 2 3\ng tip\no pen\nf 1 2 3\ng cap\nf 1 2 3\ng tip\nf 1 2 3"
    ));
    let parts: Vec<_> = obj
        .parts
        .iter()
        .map(|part| (&*part.name, &*part.group, part.geometry.indices.len() / 3))
        .collect();
    assert_eq!(
        parts,
        [
            ("left arm", "left arm", 2),
            ("leg", "leg", 1),
            ("Bolt #1", "", 1),
            ("Bolt #1", "", 1),
            ("pen", "tip", 2),
            ("pen", "cap", 1)
        ]
    );
}

#[test]
fn a_long_utf16_file_keeps_every_character() {
    let name = "🦀".repeat(999);
    let objects = format!("o {name}\nf 1 2 3\n").repeat(300);
    for padding in ["", " "] {
        let text = format!("\u{FEFF}{padding}{POSITIONS}{objects}");
        for unit in [u16::to_le_bytes, u16::to_be_bytes] {
            let obj = parse(text.encode_utf16().flat_map(unit).collect::<Vec<_>>());
            assert!(obj.parts.len() == 300 && obj.parts.iter().all(|part| part.name == name));
        }
    }
}

#[test]
fn a_comment_that_ends_in_a_backslash_does_not_go_on() {
    assert_eq!(area(&parse(format!("# from C:\\models\\\n{POSITIONS}f 1 2 3"))), 6.0);
}

#[test]
fn the_origin_moves_only_where_rounding_would_show() {
    let triangle =
        |x: f64, size: f64| format!("v {x} 0 0\nv {} 0 0\nv {x} {size} 0\nf -3 -2 -1\n", x + size);
    for (x, size) in [(0.1, 1e-3), (100.1, 1.0), (1e6, 1.0), (0.1, 1e9)] {
        assert_eq!(parse(triangle(x, size)).origin(), DVec3::ZERO);
    }
    let unused = "v 0 0 0\n";
    for (start, x, size) in
        [("", 1000.1, 1e-3), ("", 5e6 + 0.1, 5000.0), (unused, -1e12 - 0.1, 1.0)]
    {
        let obj = parse(format!("{start}{}", triangle(x, size)));
        let first = obj.origin().x + f64::from(obj.parts[0].geometry.positions[0].x);
        assert!((first - x).abs() < 1e-3 * size.min(1.0), "{first} is not {x}");
    }
}

#[test]
fn a_position_with_many_vertices_still_has_each_once() {
    let normals: String = (0..100).map(|x| format!("vn {x} 0 1\n")).collect();
    let faces: String = (1..=100).map(|n| format!("f 1//{n} 2//1 3//1\n")).collect();
    assert_eq!(geometry(format!("{POSITIONS}{normals}{faces}{faces}")).positions.len(), 102);
}

#[test]
fn what_can_be_repaired_is_warned_of_once() {
    let obj = parse(format!(
        "{POSITIONS}v nan 0 0\nv 1e39 0 0\nf 1 2 4\nf 1/7 2/7 3/7\nf 1 2 5\nweight a\n"
    ));
    assert_eq!(area(&obj), 6.0);
    assert_eq!(
        warnings(&obj),
        "model.obj:4: a position is not finite; whatever uses it is left out (2 times)\n\
         model.obj:7: a texture coordinate's index is out of range; it is left out (3 times)\n\
         model.obj:9: the unknown statement `weight` is ignored\n"
    );
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (line, cause) in [
        ("v 1 two 3", "`two` is not a number"),
        ("v 1.0,2.0,3.0", "`1.0,2.0,3.0` is not a number"),
        ("v 1", "`v` needs three numbers, with spaces between them"),
        ("f 0 1 2", "there is no position 0: indices start at 1"),
        ("f -4 1 2", "there is no position -4: only 3 come before this line"),
        ("f 1 2 x", "`x` is not a corner such as `1`, `1/2`, `1//3` or `1/2/3`"),
    ] {
        let text = format!(
            "{POSITIONS}f 1 \\\r\n2 3\r{line}\n# the end of the file is far from that line\n"
        );
        assert_eq!(error(text), format!("model.obj:6: {cause}"));
    }
}

#[test]
fn other_files_are_not_empty_models() {
    for (text, cause) in [
        (&b""[..], "has no positions"),
        (b"# nothing\no empty\n", "has no positions"),
        (b"solid cube\nvertex 0 0 0\n", "not an OBJ file: `solid cube`"),
        (b"Dear reader,\nthe line\nv 1 2 3\nis a position.", "not an OBJ file"),
        (
            &[&b"1,2,3\n".repeat(99_000)[..], b"v x"].concat(),
            ":1: this is not an OBJ file: `1,2,3`",
        ),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", "binary data"),
        (b"v\0 \x001\0 \x002\0 \x003\0", "UTF-16 with no byte order mark"),
        (b"v 0 0 0\nv 1 1 1\ncstype bezier\ncurv 0 1 1 2\n", "only free-form"),
        (b"v nan nan nan\nf 1 1 1", "finite positions"),
    ] {
        assert!(error(text).contains(cause), "{}", error(text));
    }
}

#[test]
fn limits_are_stated() {
    let face = format!("{POSITIONS}f{}", indices((1..=3).cycle().take(100_001)));
    assert_eq!(error(face), "model.obj:4: this face has 100001 corners, and the limit is 100000");
    let named = parse(format!("o {}\n{POSITIONS}f 1 2 3", "é".repeat(1001)));
    assert_eq!(named.parts[0].name, "é".repeat(1000));
    assert_eq!(warnings(&named), "model.obj:1: a name is cut at the limit of 1000 characters\n");
    let line = format!("{POSITIONS}#{}", "x".repeat(40 << 20));
    assert!(error(line).starts_with("model.obj:4: this line is longer than the limit of 16 MiB"));
}
