//! The files of `cases/` and of a folder of real models, against their `expected.tsv`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use mini3d::glam::DVec3;
use mini3d::obj::{Material, Obj};
use mini3d::prelude::*;

use crate::{area, assert_valid, warnings};

const RED: Vec3 = Vec3::X;
const BLUE: Vec3 = Vec3::Z;

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/obj/cases")
}

fn load(name: &str) -> Obj {
    Obj::load(folder().join(name).with_extension("obj")).unwrap()
}

fn geometry(name: &str) -> Geometry {
    load(name).parts.remove(0).geometry
}

fn material(name: &str) -> Material {
    load(name).materials.remove(0)
}

fn rows(folder: &Path) -> Vec<Vec<String>> {
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let rows = table.lines().skip(1);
    rows.map(|row| row.split('\t').map(String::from).collect()).collect()
}

/// What both tables say of a model's shape. The box is `-` where it is not checked.
struct Shape<'a> {
    triangles: &'a str,
    min: &'a str,
    max: &'a str,
    min_area: &'a str,
    max_area: &'a str,
}

fn check_shape(obj: &Obj, expected: Shape) {
    assert_valid(obj);
    assert_eq!(obj.triangles().count().to_string(), expected.triangles, "triangles");
    let number = |text: &str| text.parse::<f64>().unwrap();
    let areas = number(expected.min_area) * (1.0 - 1e-4)..=number(expected.max_area) * (1.0 + 1e-4);
    assert!(areas.contains(&area(obj)), "area {}", area(obj));
    if expected.min == "-" {
        return;
    }
    let bounds = Bounds::from_points(obj.triangles().flatten());
    for (corner, expected) in [(bounds.min, expected.min), (bounds.max, expected.max)] {
        let expected: Vec<f64> = expected.split(' ').map(number).collect();
        let off = obj.origin() + corner.as_dvec3() - DVec3::from_slice(&expected);
        assert!(off.length() <= 1e-4 * f64::from(bounds.radius()), "bounds are off by {off}");
    }
}

fn triangles_by_material(obj: &Obj) -> BTreeMap<&str, usize> {
    let mut counts = BTreeMap::new();
    for part in &obj.parts {
        if let (Some(material), count @ 1..) = (part.material, part.geometry.triangles().count()) {
            *counts.entry(&*obj.materials[material].name).or_default() += count;
        }
    }
    counts
}

#[test]
fn every_row_holds() {
    let rows = rows(&folder());
    assert_eq!(rows.len(), 38);
    for row in rows {
        let [file, triangles, min, max, area, materials, texture, ..] = &row[..] else {
            panic!("too few columns: {row:?}");
        };
        println!("{file}");
        let loaded = Obj::load(folder().join(file));
        if let Some(line) = triangles.strip_prefix("error at line ") {
            let ending = format!("{file}:{line}: there is no position 4: the file has only 3");
            assert!(loaded.unwrap_err().to_string().ends_with(&ending));
            continue;
        }
        let obj = loaded.unwrap();
        check_shape(&obj, Shape { triangles, min, max, min_area: area, max_area: area });
        assert_eq!(obj.origin() != DVec3::ZERO, file == "far_from_origin.obj");
        if materials != "-" {
            let counts = triangles_by_material(&obj).into_iter();
            let counts: Vec<_> = counts.map(|(name, count)| format!("{name}={count}")).collect();
            assert_eq!(counts.join("; "), *materials);
            assert_eq!(warnings(&obj), "");
        }
        let map = obj.materials.first().and_then(|material| material.diffuse_map.as_ref());
        let expected = (texture != "-").then(|| folder().join(texture));
        let bytes = |path: &PathBuf| std::fs::read(path).unwrap();
        assert_eq!(map.map(|map| bytes(&map.path)), expected.as_ref().map(bytes));
        let lower = |path: &PathBuf| PathBuf::from(path.to_string_lossy().to_lowercase());
        assert_eq!(map.map(|map| lower(&map.path)), expected.as_ref().map(lower));
    }
}

#[test]
#[ignore = "needs MINI3D_REAL_OBJ: a folder of models with an expected.tsv"]
fn real_files() {
    let folder = PathBuf::from(std::env::var_os("MINI3D_REAL_OBJ").expect("set MINI3D_REAL_OBJ"));
    let rows = rows(&folder);
    assert!(!rows.is_empty());
    let check = |row: &[String]| {
        let [file, triangles, min, max, min_area, max_area, materials, ..] = row else {
            panic!("too few columns: {row:?}");
        };
        let obj = Obj::load(folder.join(file)).unwrap();
        print!("{file}\n{}", warnings(&obj));
        check_shape(&obj, Shape { triangles, min, max, min_area, max_area });
        assert_eq!(triangles_by_material(&obj).len().to_string(), *materials, "materials");
    };
    let fails = |row: &&Vec<String>| std::panic::catch_unwind(|| check(row)).is_err();
    let failed: Vec<_> = rows.iter().filter(fails).map(|row| &row[0]).collect();
    assert!(failed.is_empty(), "{failed:#?}");
}

#[test]
fn concave_faces_keep_their_side() {
    let dart = geometry("concave_quad");
    let diagonal = [Vec3::new(2.0, 1.0, 0.0), Vec3::new(2.0, 3.0, 0.0)];
    assert!(dart.triangles().all(|triangle| diagonal.iter().all(|end| triangle.contains(end))));
    let u_shape = geometry("concave_ngon");
    assert!(u_shape.triangles().all(|[a, b, c]| (b - a).cross(c - a).normalize() == Vec3::X));
    assert_eq!(u_shape.normals, [Vec3::X; 8]);
}

#[test]
fn attributes_are_read_in_every_form() {
    let mixed = geometry("mixed_face_forms");
    assert_eq!(mixed.uvs.len(), mixed.positions.len());
    assert!(mixed.normals.iter().all(|&normal| normal == Vec3::Z));
    assert_eq!(geometry("empty_slashes").uvs, []);
    assert_eq!(geometry("uv_seam").positions.len(), 6);
    assert_eq!(geometry("inline_comment").colors, []);
    let counts = geometry("component_counts");
    assert_eq!(counts.colors, []);
    assert_eq!(counts.uvs, [Vec2::new(0.5, 0.0), Vec2::X, Vec2::Y]);
    assert_eq!(geometry("vertex_colours").colors, Vec3::AXES.map(|color| color.extend(1.0)));
}

#[test]
fn broken_normals_are_rebuilt() {
    assert_eq!(geometry("nan_attributes").normals, [Vec3::Z; 3]);
    assert_eq!(geometry("nan_attributes").uvs, [Vec2::ZERO, Vec2::X, Vec2::X]);
    assert_eq!(geometry("attribute_out_of_range").normals, [Vec3::Z; 3]);
    assert!(
        warnings(&load("attribute_out_of_range"))
            .contains(".obj:5: a normal's index is out of range")
    );
}

#[test]
fn lines_and_points_are_parts_of_their_own() {
    let obj = load("lines_and_points");
    let parts: Vec<_> = obj
        .parts
        .iter()
        .map(|part| (part.geometry.primitive, &part.geometry.indices[..]))
        .collect();
    assert_eq!(
        parts,
        [
            (Primitive::Lines, &[0, 1, 1, 2][..]),
            (Primitive::Points, &[0, 0]),
            (Primitive::Triangles, &[0, 1, 2])
        ]
    );
}

#[test]
fn missing_normals_follow_smoothing_groups() {
    let Geometry { positions, normals, .. } = geometry("smoothing_groups");
    let shared = Vec3::new(0.0, 1.0, 1.0).normalize();
    for (x, expected) in [
        (0.0, &[shared][..]),
        (2.0, &[shared]),
        (5.0, &[Vec3::Z, Vec3::Y]),
        (7.0, &[Vec3::Z, Vec3::Y]),
    ] {
        let here = positions.iter().zip(&normals).filter(|(position, _)| **position == Vec3::X * x);
        let here: Vec<_> = here.map(|(_, normal)| normal).collect();
        assert_eq!(here.len(), expected.len());
        assert!(
            here.iter().zip(expected).all(|(normal, expected)| normal.abs_diff_eq(*expected, 1e-6))
        );
    }
}

#[test]
fn materials_have_their_colours() {
    let colors =
        |name| load(name).materials.iter().map(|material| material.diffuse).collect::<Vec<_>>();
    for name in ["utf8_bom", "whitespace_crlf", "mtllib_spaces"] {
        assert_eq!(colors(name), [RED]);
    }
    for name in ["names_space_hash", "material_runs", "mtllib_two_files"] {
        assert_eq!(colors(name), [RED, BLUE]);
    }
    assert_eq!(colors("latin1_bytes"), [Vec3::Y]);
    assert_eq!([colors("kd_absent"), colors("kd_zero")], [[Vec3::ONE]; 2]);
    assert_eq!(
        ["d_and_tr", "tr_only", "tr_one"].map(|name| material(name).opacity),
        [0.75, 0.75, 1.0]
    );
}

#[test]
fn a_material_carries_across_objects() {
    let obj = load("material_runs");
    let parts: Vec<_> =
        obj.parts.iter().map(|part| (&*part.name, &*part.group, part.material)).collect();
    assert_eq!(parts, [("one", "", Some(0)), ("one", "", Some(1)), ("two", "part", Some(0))]);
    assert_eq!(obj.parts[0].geometry.positions.len(), 4);
}

#[test]
fn a_missing_library_gives_the_default_material() {
    let obj = load("mtllib_missing");
    let mut expected = Material::default();
    expected.name = "paint".into();
    assert_eq!((obj.warnings.len(), &obj.materials[..]), (1, &[expected][..]));
    assert!(warnings(&obj).contains(".obj:1: cannot read `not_here.mtl`"));
}

#[test]
fn maps_have_their_options() {
    let material = material("texture_options");
    let (diffuse, bump) = (material.diffuse_map.unwrap(), material.normal_map.unwrap());
    assert_eq!(
        (diffuse.scale, diffuse.offset, diffuse.clamp),
        (Vec2::new(-2.0, 3.0), Vec2::new(0.5, 0.0), true)
    );
    assert_eq!((bump.path, bump.bump_scale, bump.clamp), (folder().join("grid.png"), 0.25, false));
}

#[test]
fn uvs_start_at_the_bottom_left() {
    assert_eq!(geometry("uv_origin").uvs, [Vec2::ZERO, Vec2::X, Vec2::Y]);
    let bytes = block_on(material("uv_origin").diffuse_map.unwrap().load()).unwrap();
    let image = mini3d::image::load_from_memory(&bytes).unwrap().flipv().into_rgb8();
    let at = |u: u32, v: u32| image[(image.width() * u / 4, image.height() * v / 4)].0;
    assert_eq!([at(1, 1), at(1, 3), at(3, 1)], [[0, 0, 255], [255, 0, 0], [255; 3]]);
}
