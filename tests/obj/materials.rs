//! MTL files, and the paths that are asked for.

use mini3d::obj::{Channel, LoadOptions, Material, Obj};
use mini3d::prelude::*;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::{POSITIONS, warnings};

/// A model with one face of each material in `names`.
fn load(names: &[&str], library: impl AsRef<[u8]>) -> Obj {
    let faces: String = names.iter().map(|name| format!("usemtl {name}\nf 1 2 3\n")).collect();
    let model = format!("mtllib a.mtl\n{POSITIONS}{faces}");
    Obj::from_bytes_with(model.as_bytes(), LoadOptions::default(), |_| {
        Some(library.as_ref().to_vec())
    })
    .unwrap()
}

fn paint(statements: &str) -> Material {
    load(&["paint"], format!("newmtl paint\n{statements}")).materials.remove(0)
}

/// The paths that the caller is asked for, if it has only `present`.
fn asked_for(statement: &str, present: &[&str]) -> Vec<String> {
    let mut asked = Vec::new();
    let model = format!("mtllib {statement}\n{POSITIONS}");
    Obj::from_bytes_with(model.as_bytes(), LoadOptions::default(), |path| {
        let path = path.to_str().unwrap().replace('\\', "/");
        asked.push(path.clone());
        present.contains(&&*path).then(Vec::new)
    })
    .unwrap();
    asked
}

#[test]
fn every_value_is_read() {
    let material =
        paint("Ka 0.25\nKD 0,5 0 1 # blue\nKs 255 0 51\nKe 4 4 4\nNs 10\nd -halo 0.5\nNi 1.45");
    assert_eq!((material.ambient, material.diffuse), (Vec3::splat(0.25), Vec3::new(0.5, 0.0, 1.0)));
    assert_eq!(
        (material.specular, material.emissive),
        (Vec3::new(1.0, 0.0, 0.2), Vec3::splat(4.0))
    );
    assert_eq!((material.shininess, material.opacity), (10.0, 0.5));
    assert_eq!(paint("Ks 1 1 1\nillum 1").specular, Vec3::ZERO);
}

#[test]
fn every_map_is_read() {
    let material = paint(
        "map_Kd -mm 0 1 -blendu off a.png\nmap_Ks -t 1 -s 2 2 1 b 2.png\nmap_Ke -c.png\nmap_d -imfchan m d.png\nnorm e.png\nbump f.png\nd 0",
    );
    let maps = [
        &material.diffuse_map,
        &material.specular_map,
        &material.emissive_map,
        &material.alpha_map,
        &material.normal_map,
    ];
    assert_eq!(
        maps.map(|map| map.as_ref().unwrap().path.to_str().unwrap()),
        ["a.png", "b 2.png", "-c.png", "d.png", "e.png"]
    );
    assert_eq!(
        (material.alpha_map.unwrap().channel, material.opacity),
        (Some(Channel::Alpha), 1.0)
    );
    assert_eq!(paint("map_Kd ").diffuse_map, None);
    assert_eq!(paint("Ke 1 1 1\nmap_Ke /").emissive, Vec3::ZERO, "no glow without its map");
}

#[test]
fn unreadable_values_are_warned_of() {
    let obj = load(&["paint", "trim"], "newmtl paint\nKd nan 0 0\nKd spectral a.rfl\n");
    assert_eq!(obj.materials[0].diffuse, Material::default().diffuse);
    assert_eq!(
        warnings(&obj),
        "a.mtl:2: `kd` needs finite numbers; it is ignored (2 times)\n\
         model.obj:7: no MTL file defines `trim`; it gets default values\n"
    );
}

#[test]
fn names_match_with_or_without_comments() {
    let library = "newmtl a # first\nKd 1 0 0\nnewmtl b #x\nKd 0 0 0\nnewmtl b\nKd 0 1 0\nnewmtl b\nKd 1 1 1\nnewmtl c\nKd 0 0 1";
    let obj = load(&["a", "b", "c # third", "b #x", "c # again"], library);
    let materials: Vec<_> =
        obj.materials.iter().map(|material| (&*material.name, material.diffuse)).collect();
    assert_eq!(materials, [("a", Vec3::X), ("b", Vec3::Y), ("c", Vec3::Z), ("b #x", Vec3::ZERO)]);
}

#[test]
fn a_library_may_be_utf16() {
    let library: Vec<u8> =
        "\u{FEFF}newmtl grün\r\nKd 0 1 0".encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert_eq!(load(&["grün"], library).materials[0].diffuse, Vec3::Y);
}

#[test]
fn only_a_wholly_invisible_model_is_made_opaque() {
    assert_eq!(paint("d 0").opacity, 1.0);
    assert_eq!(
        load(&["glass", "wood"], "newmtl glass\nd 0\nnewmtl wood").materials[0].opacity,
        0.0
    );
}

#[test]
fn a_statement_may_name_several_libraries() {
    for statement in
        ["a b.mtl c.mtl", r"a\ b.mtl c.mtl", r#""a b.mtl" "c.mtl""#, "a b.mtl\tc.mtl # two"]
    {
        let asked = asked_for(statement, &["a b.mtl", "c.mtl"]);
        assert_eq!(asked[asked.len() - 2..], ["a b.mtl", "c.mtl"]);
    }
    assert_eq!(asked_for("a.mtl\nmtllib a.mtl", &["a.mtl"]), ["a.mtl"]);
}

#[test]
fn only_the_suffixes_of_an_absolute_path_or_url_are_asked_for() {
    for name in ["/art/a.mtl", r"C:\art\a.mtl", r"\\art\a.mtl", "file:///C:/art/a.mtl"] {
        assert_eq!(asked_for(name, &[]), ["art/a.mtl", "a.mtl"]);
    }
    assert_eq!(asked_for(r".\Lib\A.mtl", &[]), ["Lib/A.mtl", "A.mtl", "Lib/a.mtl", "a.mtl"]);
}
