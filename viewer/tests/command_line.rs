//! `mini3d-view` with no window, used from outside.

#![cfg(not(target_arch = "wasm32"))]

use std::fs;
use std::process::Command;

use mini3d::image::{self, GrayImage, RgbaImage};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A rectangle that faces +Z, 2 wide and 4 tall.
const DOOR: &str = "v 1 0.1 0\nv 3 0.1 0\nv 3 4.1 0\nv 1 4.1 0\nf 1 2 3 4\n";
const BROKEN: &str = "ply\nformat ascii 1.0\nelement vertex 3\n";
/// A triangle whose node is moved along X by a clip. The times reuse its first two numbers.
const ANIMATED: &str = r#"{
    "asset": { "version": "2.0" },
    "buffers": [{ "byteLength": 36, "uri": "triangle.bin" }],
    "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
    "accessors": [
        { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [2, 1, 0] },
        { "bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1] },
        { "bufferView": 0, "componentType": 5126, "count": 2, "type": "VEC3" }
    ],
    "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
    "nodes": [{ "mesh": 0, "translation": [0, 0, 5] }],
    "scenes": [{ "nodes": [0] }],
    "animations": [{
        "name": "Slide",
        "samplers": [{ "input": 1, "output": 2 }],
        "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }]
    }]
}"#;

/// A working directory for the program.
struct Folder(TempDir);

struct Outcome {
    status: Option<i32>,
    objects: Vec<Value>,
    messages: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, text) in files {
            let path = folder.0.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        folder
    }

    fn run(&self, arguments: &str) -> Outcome {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mini3d-view"));
        command.args(arguments.split(' ')).current_dir(&self.0);
        let output = command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        Outcome {
            status: output.status.code(),
            objects: printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect(),
            messages: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    fn succeed(&self, arguments: &str) -> Vec<Value> {
        let Outcome { status, objects, messages } = self.run(arguments);
        assert_eq!(status, Some(0), "{messages}");
        objects
    }

    #[track_caller]
    fn fail(&self, arguments: &str, wanted: &str) -> Vec<Value> {
        let Outcome { status, objects, messages } = self.run(arguments);
        assert!(
            matches!(status, Some(1 | 2)) && messages.contains(wanted),
            "{status:?} {messages}"
        );
        objects
    }

    fn picture(&self, name: &str) -> RgbaImage {
        image::open(self.0.path().join(name)).unwrap().into_rgba8()
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }
}

/// The share of a transparent picture that is covered.
fn coverage(picture: &RgbaImage) -> f32 {
    let alpha: f32 = picture.pixels().map(|pixel| f32::from(pixel[3]) / 255.0).sum();
    alpha / picture.pixels().len() as f32
}

#[test]
fn json_is_in_the_files_own_axes_with_or_without_a_picture() {
    let folder = Folder::with(&[("door.obj", DOOR)]);
    for options in ["", " --up z --screenshot door.png"] {
        let [door] = &folder.succeed(&format!("door.obj --json{options}"))[..] else { panic!() };
        assert_eq!(door["triangles"], 2);
        assert_eq!(
            (&door["min"], &door["max"]),
            (&json!([1.0, 0.1, 0.0]), &json!([3.0, 4.1, 0.0]))
        );
        assert_eq!(door["animations"], json!([]));
    }
    assert_eq!(folder.picture("door.png").dimensions(), (512, 512));
}

#[test]
fn json_names_the_clips_and_keeps_far_coordinates() {
    let far = "v 5000000.25 0 0\nv 5000001.25 0 0\nv 5000000.25 1 0\nf 1 2 3\n";
    let folder = Folder::with(&[("slide.gltf", ANIMATED), ("far.obj", far)]);
    let corners = [0.0_f32, 1.0, 0.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0];
    fs::write(folder.0.path().join("triangle.bin"), corners.map(f32::to_le_bytes).concat())
        .unwrap();
    let objects = folder.succeed("slide.gltf far.obj --json");
    assert_eq!(objects[0]["animations"], json!(["Slide"]));
    assert_eq!(objects[0]["max"], json!([2.0, 1.0, 5.0]));
    assert_eq!(objects[1]["min"][0], 5_000_000.25);
}

#[test]
fn a_picture_is_framed_smooth_and_transparent_if_asked() {
    let folder = Folder::with(&[("door.obj", DOOR)]);
    let options = "door.obj --size 60x40 --transparent --screenshot";
    folder.succeed(&format!("{options} front.png --yaw 0 --pitch 0"));
    // The door takes nine tenths of the height, and is half as wide.
    let wanted = 36.0 * 18.0 / (60.0 * 40.0);
    assert!((coverage(&folder.picture("front.png")) - wanted).abs() < 0.01);

    folder.succeed(&format!("{options} above.png --yaw 0 --pitch 90 --up z"));
    assert!((coverage(&folder.picture("above.png")) - wanted).abs() < 0.01);

    folder.succeed(&format!("{options} slanted.png --yaw -30"));
    assert!(folder.picture("slanted.png").pixels().any(|pixel| (60..200).contains(&pixel[3])));

    folder.succeed("door.obj --size 32 --screenshot solid.jpg");
    assert_eq!(folder.picture("solid.jpg").dimensions(), (32, 32));
}

#[test]
fn a_panorama_lights_the_model() {
    let folder = Folder::with(&[("door.obj", DOOR)]);
    let red = RgbaImage::from_pixel(8, 4, [255, 0, 0, 255].into());
    red.save(folder.0.path().join("red.png")).unwrap();
    folder.succeed("door.obj --size 16 --environment red.png --screenshot lit.png");
    let [red, green, ..] = folder.picture("lit.png")[(8, 8)].0;
    assert!(red > 150 && green < 50, "{red} {green}");
    folder.fail("door.obj --environment none.hdr --screenshot lit.png", "none.hdr");
}

#[test]
fn a_height_map_is_drawn_and_never_overwritten() {
    let folder = Folder::with(&[]);
    let ramp = GrayImage::from_fn(9, 5, |x, _| [10 + 20 * x as u8].into());
    ramp.save(folder.0.path().join("ramp.png")).unwrap();
    let objects = folder.succeed("ramp.png --json --size 32 --transparent --screenshot out.png");
    assert_eq!(objects[0]["triangles"], 2 * 8 * 4);
    assert_eq!(objects[0]["max"], json!([8.0, 170.0, 4.0]));
    assert!((0.1..0.8).contains(&coverage(&folder.picture("out.png"))));

    let before = folder.bytes("ramp.png");
    folder.fail("ramp.png --screenshot ./ramp.png", "is an input");
    assert_eq!(folder.bytes("ramp.png"), before);
}

#[test]
fn a_bad_file_in_a_folder_is_reported_and_the_rest_go_on() {
    let folder = Folder::with(&[
        ("in/a.obj", DOOR),
        ("in/b.ply", BROKEN),
        ("in/sub/a.OBJ", DOOR),
        ("in/._a.obj", "hidden"),
        ("in/notes.txt", "no model"),
        ("other/a.obj", DOOR),
    ]);
    let objects = folder.fail("in other/a.obj gone.stl --json --size 8 --screenshot out", "b.ply");
    let failed: Vec<bool> = objects.iter().map(|object| object["error"].is_string()).collect();
    assert_eq!(failed, [false, true, false, false, true]);
    for name in ["out/a.obj.png", "out/sub/a.OBJ.png", "out/a.obj-2.png"] {
        assert_eq!(folder.picture(name).dimensions(), (8, 8));
    }
    assert_eq!(fs::read_dir(folder.0.path().join("out")).unwrap().count(), 3);
}

#[test]
fn only_what_was_named_is_overwritten() {
    let folder =
        Folder::with(&[("a.obj", DOOR), ("b.obj", DOOR), ("a.obj.png", "mine"), ("x.png", "old")]);
    folder.fail("a.obj b.obj --size 8 --screenshot .", "--overwrite");
    assert_eq!(folder.bytes("a.obj.png"), b"mine");
    assert_eq!(folder.picture("b.obj.png").width(), 8);
    folder.succeed("a.obj --size 8 --screenshot . --overwrite");
    assert_eq!(folder.picture("a.obj.png").width(), 8);

    // What a shell makes of `--screenshot *.obj`.
    folder.fail("--screenshot a.obj b.obj", "a picture or a folder");
    assert_eq!(folder.bytes("a.obj"), DOOR.as_bytes());
    folder.fail("a.obj b.obj --screenshot x.png", "needs a folder");
    folder.fail("gone.obj --screenshot x.png", "gone.obj");
    assert_eq!(folder.bytes("x.png"), b"old");
    folder.succeed("a.obj --size 8 --screenshot x.png");
    assert_eq!(folder.picture("x.png").width(), 8);
}

#[test]
fn mistaken_arguments_say_what_would_do() {
    let folder = Folder::with(&[("a.obj", DOOR), ("empty/notes.txt", "")]);
    folder.fail("a.obj --screenshot x.png --size 0", "800x600");
    folder.fail("a.obj --screenshot x.jpg --transparent", ".png");
    folder.fail("a.obj --transparent", "--screenshot");
    folder.fail("empty --json", "has no models");
}
