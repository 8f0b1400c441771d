//! PLY files.

use mini3d::glam::DVec3;
use mini3d::prelude::*;

use crate::*;

const XYZ: &str = "property float x\nproperty float y\nproperty float z\n";
const FACES: &str = "property list uchar int vertex_indices\n";
const SQUARE: &str = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n";

fn text(elements: &str, body: &str) -> String {
    format!("ply\nformat ascii 1.0\ncomment by hand\n{elements}end_header\n{body}")
}

pub fn square() -> String {
    text(
        &format!("element vertex 4\n{XYZ}element face 1\n{FACES}"),
        &format!("{SQUARE}4 0 1 2 3\n"),
    )
}

/// The same square, with a column and a table that mean nothing.
pub fn binary_square(is_big_endian: bool) -> Vec<u8> {
    let order = if is_big_endian { "big" } else { "little" };
    let header = format!(
        "ply\nformat binary_{order}_endian 1.0\nelement other 1\nproperty list uchar short junk\n\
         element vertex 4\n{XYZ}property int flags\nelement face 1\n{FACES}end_header\n"
    );
    let word = |bits: u32| if is_big_endian { bits.to_be_bytes() } else { bits.to_le_bytes() };
    // The data starts with a line feed.
    let mut file = [header.as_bytes(), b"\n", &[0; 20]].concat();
    for [x, y] in [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]] {
        file.extend([x, y, 0.0, 9.0_f32].map(|number| word(number.to_bits())).concat());
    }
    file.push(4);
    file.extend([0, 1, 2, 3].map(word).concat());
    file
}

#[test]
fn every_encoding_gives_the_same_mesh() {
    let clean = load(square());
    let geometry = &clean.parts[0].geometry;
    assert_eq!(
        (&geometry.indices[..], &geometry.normals[..]),
        (&[0, 1, 2, 0, 2, 3][..], &[Vec3::Z; 4][..])
    );
    assert_eq!(warnings(&clean), "");
    let faces_first = format!("element face 1\n{FACES}element vertex 4\n{XYZ}");
    for file in [
        binary_square(false),
        binary_square(true),
        square().replace('\n', " \r\n").into(),
        square().replace('\n', "\r").into(),
        format!("\u{FEFF}{}", square().replace('\n', "\n\n").trim_end()).into(),
        text(&faces_first, &format!("4 0 1 2 3\n{SQUARE}")).into(),
    ] {
        assert_eq!(load(file), clean);
    }
}

#[test]
fn vertices_alone_are_a_point_cloud_with_linear_colours() {
    for (scalar, colors) in
        [("uchar", "255 188 0"), ("float", "1 0.7373 0"), ("ushort", "65535 48316 0")]
    {
        let columns =
            ["red", "green", "blue"].map(|name| format!("property {scalar} {name}\n")).concat();
        let body = format!("nan 0 0 {colors}\n1 2 3 {colors}\n");
        let data =
            load(text(&format!("element vertex 2\n{XYZ}{columns}element face 0\n{FACES}"), &body));
        let cloud = &data.parts[0].geometry;
        assert_eq!(
            (cloud.primitive, &cloud.positions[..]),
            (Primitive::Points, &[vec3(1.0, 2.0, 3.0)][..])
        );
        assert!(
            cloud.colors[0].abs_diff_eq(vec4(1.0, 0.503, 0.0, 1.0), 1e-3),
            "{:?}",
            cloud.colors
        );
    }
}

#[test]
fn a_survey_keeps_its_digits() {
    let header = format!("element vertex 2\n{}", XYZ.replace("float", "double"));
    let data = load(text(&header, "500000.01 4000000.01 1\n500001.02 4000002.03 2\n"));
    let second = data.origin + data.parts[0].geometry.positions[1].as_dvec3();
    assert!(second.abs_diff_eq(DVec3::new(500_001.02, 4_000_002.03, 2.0), 1e-5));
}

#[test]
fn faces_have_their_own_colours_uvs_and_textures() {
    let header = format!(
        "comment TextureFile Old Wall.png\ncomment TextureFile gone.png\nelement vertex 4\n{XYZ}\
         element face 2\n{FACES}property list uchar float texcoord\nproperty int texnumber\n\
         property uchar red\nproperty uchar green\nproperty uchar blue\n"
    );
    let faces = "3 0 1 2 6 0 0 .5 0 .5 .5 1 255 0 0\n3 0 2 3 6 1 1 1 0 0 1 0 0 0 255\n";
    let data = load_with(text(&header, &format!("{SQUARE}{faces}")), &[("Old Wall.png", b"png")]);
    let [first, second] = &data.parts[..] else { panic!("{:?}", data.parts) };
    assert_eq!(first.geometry.uvs, [Vec2::ONE, Vec2::X, Vec2::Y]);
    assert_eq!(first.geometry.colors, [vec4(0.0, 0.0, 1.0, 1.0); 3]);
    assert_eq!(second.geometry.positions, [Vec3::ZERO, Vec3::X, vec3(1.0, 1.0, 0.0)]);
    let map = data.materials[first.material.unwrap()].base_color_map.unwrap();
    assert_eq!(data.images[map.image].name, "Old Wall.png");
    assert_warns(&data, "cannot find the texture `gone.png`");
}

#[test]
fn strips_edges_and_concave_faces_are_read() {
    let with = |element: &str, row: &str| {
        load(text(&format!("element vertex 4\n{XYZ}{element}"), &format!("{SQUARE}{row}\n")))
    };
    let strips = with(&format!("element tristrips 1\n{FACES}"), "8 0 1 3 2 -1 0 1 2");
    assert_eq!(strips.parts[0].geometry.indices, [0, 1, 3, 3, 1, 2, 0, 1, 2]);
    let edges = with("element edge 1\nproperty int vertex1\nproperty int vertex2\n", "1 3");
    let Geometry { primitive, indices, .. } = &edges.parts[0].geometry;
    assert_eq!((*primitive, &indices[..]), (Primitive::Lines, &[1, 3][..]));

    let dart = load(square().replace("1 0 0\n", "0.4 0.6 0\n"));
    assert!(triangles(&dart).iter().all(|[a, b, c]| (b - a).cross(c - a).z > 0.0));
}

#[test]
fn bad_input_names_its_place() {
    let changed = |from, to| square().replace(from, to);
    assert_refused(changed("2 3\n", "2 4\n"), "`face` 0: there is no vertex 4");
    assert_refused(changed("2 3\n", "2 -1\n"), "`face` 0: an index is negative");
    assert_refused(changed("1 1 0", "1 x 0"), "model:13: `vertex` 2: `x` is not a number");
    assert_refused(changed("vertex 4", "vertex 5"), "model:15: `vertex` 4: it has more numbers");
    assert_refused(changed("vertex 4", "vertex 4000000000"), "cannot hold 4000000000 of `vertex`");
    assert_refused(changed("float z", "real z"), "model:7: `real` is not a PLY type");
    assert_refused(changed("end_header", "end"), "header has no end");
    let binary = binary_square(false);
    assert_refused(&binary[..binary.len() - 1], "`face` 0: the file is cut short");
    assert_warns(&load(square() + "3 0 1 2\n"), "more data follows");
}
