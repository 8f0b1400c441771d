//! glTF files that are broken, or that ask for what is not read.

use mini3d::prelude::*;
use serde_json::{Value, json};

use crate::gltf::{FLOAT, Gltf};
use crate::*;

/// The rich file, with the value at a JSON pointer set.
fn changed(pointer: &str, value: Value) -> Vec<u8> {
    let mut gltf = Gltf::rich();
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    gltf.json.pointer_mut(parent).unwrap()[key] = value;
    gltf.glb()
}

#[test]
fn an_error_names_its_place() {
    for (pointer, value, cause) in [
        ("/asset/version", json!("1.0"), "glTF version `1.0`"),
        ("/nodes/0/mesh", json!(4), "node 0: there is no mesh 4"),
        ("/nodes/0/mesh", json!("sail"), "not the JSON of a glTF file"),
        ("/nodes/1/children", json!([2]), "is its own ancestor"),
        ("/nodes/0/children", json!([1]), "node 1 is a child of both node 0 and node 2"),
        ("/skins/0/joints", json!([2]), "node 0: its mesh uses joint 1, but skin 0 has only 1"),
        ("/accessors/0/count", json!(4), "mesh 0: primitive 0: accessor 0: 4 elements from byte 0"),
        ("/accessors/0/count", json!(2), "there is no vertex 2"),
        ("/accessors/1/count", json!(2), "accessor 1 has 2 elements, for 3 vertices"),
        ("/accessors/0/type", json!("VEC2"), "accessor 0: its elements have 2 numbers"),
        ("/bufferViews/0/byteLength", json!(9999), "buffer view 0: it ends at byte 9999"),
        ("/buffers/0/uri", json!("gone.bin"), "cannot read the buffer `gone.bin`"),
        ("/buffers/0/uri", json!("../../secret"), "lies outside"),
        ("/textures/0/source", json!(3), "material 0: texture 0: there is no image 3"),
        (
            "/extensionsRequired",
            json!(["ACME_holograms"]),
            "requires the extension `ACME_holograms`",
        ),
        #[cfg(not(feature = "draco"))]
        ("/extensionsRequired", json!(["KHR_draco_mesh_compression"]), "feature `draco`"),
        #[cfg(not(feature = "meshopt"))]
        ("/extensionsRequired", json!(["EXT_meshopt_compression"]), "feature `meshopt`"),
        #[cfg(not(feature = "ktx2"))]
        ("/extensionsRequired", json!(["KHR_texture_basisu"]), "feature `ktx2`"),
    ] {
        assert_refused(changed(pointer, value), cause);
    }
}

#[test]
fn what_can_be_done_without_is_a_warning() {
    for (pointer, value, warning) in [
        ("/extensionsUsed", json!(["KHR_materials_sheen"]), "`KHR_materials_sheen` is ignored"),
        ("/images/0/uri", json!("gone.png"), "cannot find the texture `gone.png`"),
        ("/images/0/uri", json!("../../a.png"), "lies outside"),
        ("/animations/0/samplers/0/interpolation", json!("CUBICSPLINE"), "that track is left out"),
        ("/scenes/0/nodes", json!([]), "nothing to draw"),
    ] {
        assert_warns(&load(changed(pointer, value)), warning);
    }
}

#[test]
fn a_file_that_is_cut_anywhere_says_so() {
    let gltf = Gltf::rich();
    for file in [gltf.glb(), gltf.json.to_string().into()] {
        (4..file.len()).step_by(7).for_each(|length| assert_refused(&file[..length], "cut short"));
    }
}

#[test]
fn a_small_file_cannot_ask_for_much_memory() {
    let mut gltf = Gltf::new();
    gltf.json["accessors"][0] =
        json!({ "componentType": FLOAT, "type": "VEC3", "count": 300_000_000 });
    assert!(matches!(ModelData::decode(&gltf.glb()), Err(Error::Limit(_))));
}

#[test]
fn a_deep_tree_needs_no_deep_stack() {
    let mut gltf = Gltf::new();
    let links = (1..=50_000).map(|child| json!({ "children": [child], "translation": [1, 0, 0] }));
    gltf.json["nodes"] = links.chain([json!({ "mesh": 0 })]).collect();
    assert_eq!(load(gltf.glb()).bounds().min.x, 50_000.0);
}

#[test]
fn any_number_in_the_json_gives_a_valid_model_or_an_error() {
    fn numbers<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| numbers(item, found)),
            Value::Object(fields) => fields.values_mut().for_each(|field| numbers(field, found)),
            Value::Number(_) => found.push(value),
            _ => {}
        }
    }
    let mut random = fastrand::Rng::with_seed(7);
    let odd =
        [0, 1, 2, 3, 5, 9, 12, 5120, 5123, 5125, 5126, 1 << 31, u64::from(u32::MAX), u64::MAX];
    for _ in 0..3000 {
        let mut gltf = Gltf::rich();
        let mut found = Vec::new();
        numbers(&mut gltf.json, &mut found);
        for _ in 0..random.usize(1..3) {
            *found.swap_remove(random.usize(..found.len())) = random.choice(odd).into();
        }
        crate::properties::assert_valid_or_refused(&gltf.glb());
    }
}
