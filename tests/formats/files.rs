//! Finding the files that a model names, on disk, and stopping a load.

use std::fs;
use std::task::{Context, Waker};
use std::time::Duration;

use mini3d::LoadOptions;
use mini3d::image::{ImageFormat, RgbImage};
use mini3d::prelude::*;
use tempfile::TempDir;

use crate::images::save;
use crate::*;

/// A folder with `assets/models/chair/a.obj`, whose texture is `written`, and with `images`.
fn folder(written: &[u8], images: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    };
    write(
        "assets/models/chair/a.obj",
        b"mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3",
    );
    write("assets/models/chair/a.mtl", &[b"newmtl a\nmap_Kd ", written].concat());
    images.iter().for_each(|name| write(name, &save(RgbImage::new(1, 1), ImageFormat::Png)));
    folder
}

fn load_from(folder: &TempDir, assets: &str) -> ModelData {
    let assets = Assets::new(folder.path().join(assets));
    let path = folder.path().join("assets/models/chair/a.obj");
    block_on(ModelData::load(&assets, path)).unwrap()
}

#[test]
fn a_named_file_is_read_only_from_inside_the_assets_folder_or_the_models_parent() {
    for (written, image, assets, refusal) in [
        ("../../t.png", "assets/t.png", "assets", ""),
        ("../../../t.png", "t.png", "assets", "outside the assets folder"),
        ("../../../absent.png", "t.png", "assets", "outside the assets folder"),
        ("x/../../t.png", "assets/models/t.png", "assets/models/chair", "outside the assets"),
        ("../t.png", "assets/models/t.png", "elsewhere", ""),
        ("../../t.png", "assets/t.png", "elsewhere", "outside the parent of the model's folder"),
    ] {
        let data = load_from(&folder(written.as_bytes(), &[image]), assets);
        assert_eq!(data.images.len(), usize::from(refusal.is_empty()), "{written}");
        assert_warns(&data, refusal);
    }
}

#[test]
#[cfg(unix)]
fn a_symbolic_link_does_not_lead_outside() {
    let folder = folder(b"link.png", &["t.png"]);
    let link = folder.path().join("assets/models/chair/link.png");
    std::os::unix::fs::symlink(folder.path().join("t.png"), link).unwrap();
    assert_warns(&load_from(&folder, "assets"), "outside the assets folder");
}

#[test]
fn names_are_found_by_their_longest_suffix_and_in_any_encoding() {
    for (written, wanted) in [
        (&br"D:\work\chair\metal\t.png"[..], "metal/t.png"),
        ("caf\u{E9}.png".as_bytes(), "cafe\u{301}.png"),
        (b"\x8Akoda\x92s.png", "Škoda’s.png"),
    ] {
        let path = format!("assets/models/chair/{wanted}");
        let folder = folder(written, &["assets/models/chair/t.png", &path]);
        let data = load_from(&folder, "assets");
        assert_eq!(warnings(&data), "");
        assert!(!Path::new(&data.images[0].name).ends_with("chair/t.png"));
    }
}

#[test]
fn dropping_a_load_stops_it() {
    let folder = tempfile::tempdir().unwrap();
    // The slowest lines to read.
    let lines = "V 0,5 0,25 0,125\n".repeat(1_500_000);
    fs::write(folder.path().join("large.obj"), lines).unwrap();
    let options = LoadOptions::default();
    let progress = options.progress.clone();
    let mut load = ModelData::load_with(&Assets::new(folder.path()), "large.obj", options);
    assert!(load.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
    drop(load);
    // A load that went on would only ever get further, so a slow machine cannot fail this.
    std::thread::sleep(Duration::from_millis(400));
    assert!(progress.fraction() < 0.5, "{}", progress.fraction());
}
