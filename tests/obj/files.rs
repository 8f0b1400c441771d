//! Finding and opening files on disk.

use std::fs::{self, File};

use mini3d::obj::{LoadOptions, Obj};
use mini3d::prelude::*;
use tempfile::TempDir;

use crate::{POSITIONS, warnings};

/// A folder with `model.obj`, whose one face has the material `paint` of `library`, and `files`.
fn folder(library: &str, files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let model = format!("mtllib {library}\n{POSITIONS}usemtl paint\nf 1 2 3\n");
    for (name, text) in files.iter().chain([&("model.obj", &*model)]) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn load(folder: &TempDir) -> Obj {
    Obj::load(folder.path().join("model.obj")).unwrap()
}

#[test]
fn textures_are_found_as_exporters_name_them() {
    for (written, on_disk) in [
        (r"MAPS\\wood.PNG", "lib/Maps/Wood.png"),
        (r"..\shared\wood.png", "shared/wood.png"),
        ("maps/wood.png", "maps/wood.png"),
        ("gone/wood.png", "lib/wood.png"),
        (r#""old wood.png""#, "lib/old wood.png"),
        (r"D:\art\wood.png", "lib/Textures/wood.png"),
        ("wood.tga", "lib/wood.jpg"),
        ("maps/wood.DDS", "lib/maps/wood.png"),
        ("wood.png # oak", "lib/wood.png"),
        ("wood #2.png", "lib/wood #2.png"),
        (r"\\studio\maps\wood.png", "lib/wood.png"),
        ("file:///C:/maps/old%20wood.png", "lib/old wood.png"),
    ] {
        let library = format!("newmtl paint\nmap_Kd {written}");
        let folder = folder(r"LIB\a.mtl", &[("lib/a.mtl", &library), (on_disk, "texels")]);
        let obj = load(&folder);
        assert_eq!(warnings(&obj), "", "{written}");
        let map = obj.materials[0].diffuse_map.as_ref().unwrap();
        assert_eq!(block_on(map.load()).unwrap(), b"texels");
    }
}

#[test]
fn absolute_paths_are_not_followed() {
    let elsewhere = folder("", &[("red.mtl", "newmtl paint\nKd 1 0 0"), ("wood.png", "texels")]);
    let obj = load(&folder(elsewhere.path().join("red.mtl").to_str().unwrap(), &[]));
    assert_eq!(obj.materials[0].diffuse, Vec3::splat(0.8));

    let library = format!("newmtl paint\nmap_Kd {}", elsewhere.path().join("wood.png").display());
    let obj = load(&folder("a.mtl", &[("a.mtl", &library)]));
    assert_eq!(obj.materials[0].diffuse_map, None);
    assert!(warnings(&obj).contains("a.mtl:2: cannot find the texture"));
}

#[test]
fn a_renamed_library_is_found_by_the_models_name() {
    let obj = load(&folder("untitled.mtl", &[("model.mtl", "newmtl paint\nKd 1 0 0")]));
    assert_eq!(obj.materials[0].diffuse, Vec3::X);
    assert!(warnings(&obj).contains("materials are taken from `model.mtl`"));
}

#[test]
#[cfg(unix)]
fn only_regular_files_are_opened() {
    let folder = folder("pipe a.mtl", &[("a.mtl", "newmtl paint\nmap_Kd pipe")]);
    let pipe = folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    for path in [&pipe, folder.path()] {
        assert!(Obj::load(path).unwrap_err().to_string().ends_with("not a file"));
    }
    for library in ["pipe", "a.mtl"] {
        let model = format!("mtllib {library}\n{POSITIONS}usemtl paint\nf 1 2 3\n");
        fs::write(folder.path().join("model.obj"), model).unwrap();
        assert!(warnings(&load(&folder)).contains("`pipe`"));
    }
}

#[test]
fn oversized_files_are_refused_unread() {
    let folder = folder("huge.mtl", &[]);
    let huge = folder.path().join("huge.mtl");
    File::create(&huge).unwrap().set_len(Assets::MAX_FILE_BYTES + 1).unwrap();
    assert!(matches!(Obj::load(&huge), Err(Error::Limit(_))));
    assert!(warnings(&load(&folder)).contains("the limit of 64 MiB"));
}

#[test]
fn a_missing_file_is_named() {
    assert!(Obj::load("no such.obj").unwrap_err().to_string().starts_with("no such.obj: "));
}

#[test]
fn an_awaited_load_gives_the_same_model_and_reports_progress() {
    let folder = folder("a.mtl", &[("a.mtl", "newmtl paint\nmap_Kd a.png"), ("a.png", "")]);
    let options = LoadOptions::default();
    let progress = options.progress.clone();
    let pending = Obj::load_async(&Assets::new(folder.path()), "model.obj", options);
    assert_eq!(progress.fraction(), 0.0);
    assert_eq!(block_on(pending).unwrap(), load(&folder));
    assert_eq!(progress.fraction(), 1.0);
}
