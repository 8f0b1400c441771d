//! Files from real exporters, which are not part of the project.

use std::path::{Path, PathBuf};

use mini3d::Part;
use mini3d::prelude::*;

use crate::{assert_valid, warnings};

/// The columns are the file, its triangles, the two corners of its box, and its animations.
fn check(folder: &Path, row: &[&str]) {
    let data = block_on(ModelData::load(&Assets::new(folder), row[0])).unwrap();
    print!("{}", warnings(&data));
    assert_valid(&data);
    assert_eq!(data.triangle_count().to_string(), row[1], "triangles");
    assert_eq!(data.clips.len().to_string(), row[8], "animations");

    let corner =
        |first: usize| Vec3::from([0, 1, 2].map(|axis| row[first + axis].parse().unwrap()));
    let (min, max) = (corner(2), corner(5));
    let bounds = data.bounds().transformed(Mat4::from_translation(data.origin.as_vec3()));
    let tolerance = 1e-4 * (max - min).max_element();
    assert!(bounds.min.abs_diff_eq(min, tolerance), "{bounds:?}");
    assert!(bounds.max.abs_diff_eq(max, tolerance), "{bounds:?}");
    let is_mapped = |part: &&Part| data.materials[part.material.unwrap()].normal_map.is_some();
    for Part { geometry, .. } in data.parts.iter().filter(is_mapped) {
        if !geometry.tangents.is_empty() && geometry.primitive == Primitive::Triangles {
            let differing = crate::tangents::differing_corners(geometry);
            assert!(differing <= geometry.indices.len() / 100, "{differing} tangents differ");
        }
    }
    for image in &data.images {
        block_on(image.decode(u32::MAX)).unwrap();
    }
}

#[test]
#[ignore = "needs MINI3D_REAL_MODELS: a folder of models with an expected.tsv"]
fn real_models() {
    let folder = std::env::var_os("MINI3D_REAL_MODELS").expect("set MINI3D_REAL_MODELS");
    let folder = PathBuf::from(folder);
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert!(!rows.is_empty());
    let fails = |row: &&Vec<&str>| std::panic::catch_unwind(|| check(&folder, row)).is_err();
    let failed: Vec<_> = rows.iter().filter(fails).map(|row| row[0]).collect();
    assert!(failed.is_empty(), "{failed:#?}");
    println!("{} files match", rows.len());
}
