//! New crates outside the checkout, written from docs/web.md.

#![cfg(target_os = "linux")]

mod support;

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use image::RgbaImage;
use image::imageops::{FilterType, resize};
use serde_json::{Value, json};
use support::browser::Browser;
use support::x11::Window;
use support::*;
use tempfile::TempDir;
use xtask::cargo::{self, cargo};
use xtask::examples::Example;
use xtask::server::Server;
use xtask::{output, root, run, site};

const RED: [u8; 4] = [255, 0, 0, 255];

/// The workspace's profile of that name, so that dependencies are not built a second time.
const PROFILE: &str = r#"
[profile.xtask]
inherits = "dev"
opt-level = 0
debug = false
incremental = false
"#;

/// The packaged library, unpacked in a temporary folder.
struct Package {
    folder: TempDir,
    bytes: u64,
}

impl Package {
    fn new() -> Result<Self> {
        // Tests run side by side, and cargo always writes the package to the same file.
        static PACKAGING: Mutex<()> = Mutex::new(());
        let _turn = PACKAGING.lock();

        run(&mut cargo("package --allow-dirty --no-verify"))?;
        let id = output(&mut cargo("pkgid"))?;
        let version = id.trim().rsplit(['#', '@']).next().context("no version")?;
        let archive = cargo::target_folder()?.join(format!("package/mini3d-{version}.crate"));
        let folder = tempfile::tempdir()?;
        let mut tar = Command::new("tar");
        run(tar.args(["--strip-components=1", "-xf"]).arg(&archive).current_dir(&folder))?;
        Ok(Self { folder, bytes: fs::metadata(archive)?.len() })
    }

    /// How a manifest depends on it.
    fn source(&self) -> String {
        format!("path = '{}'", self.folder.path().display())
    }
}

/// How a manifest depends on this repository's last commit.
fn git_source() -> String {
    format!("git = 'file://{}'", root().display())
}

#[test]
fn the_package_is_small_and_draws_a_first_picture_on_the_desktop() -> Result<()> {
    let package = Package::new()?;
    println!("package: {} bytes", package.bytes);
    assert!(package.bytes < 1_000_000);
    for example in Example::all()? {
        for path in example.shaders() {
            assert!(package.folder.path().join(path).is_file(), "the package lacks {path}");
        }
    }

    let hello = GuideCrate::new("hello", &package.source(), "u_Sampler")?;
    let picture = screenshot(&mut hello.desktop_program()?, 1)?;
    assert!(difference(&picture, &wall()?) < 0.01);
    Ok(())
}

#[test]
fn a_git_url_draws_a_first_picture_in_a_browser() -> Result<()> {
    let hello = GuideCrate::new("hello_web", &git_source(), "u_Sampler")?;
    let server = hello.serve()?;
    let browser = Browser::start()?;
    browser.open(&server.url(""))?;
    let wall = wall()?;
    until(|| Ok(difference(&browser.picture()?, &wall)), |&share| share < 0.01)?;
    page::expect_no_errors(&browser)
}

#[test]
fn the_package_shows_a_gltf_file_and_a_slider() -> Result<()> {
    let package = Package::new()?;
    expect_model_and_slider("from_package", &package.source())
}

#[test]
fn a_git_url_shows_a_gltf_file_and_a_slider() -> Result<()> {
    expect_model_and_slider("from_git", &git_source())
}

/// Runs the guide's program with a model, in a window and in a browser, and drags its slider.
fn expect_model_and_slider(name: &str, source: &str) -> Result<()> {
    let source = format!("{source}, features = ['egui', 'gltf']");
    let guide = GuideCrate::new(name, &source, "egui::Slider")?;
    fs::write(guide.folder().join("assets/model.gltf"), red_triangle().to_string())?;

    let window = Window::open(&mut guide.desktop_program()?)?;
    expect_slider_to_rotate(&window, || {
        window.xdotool("mousemove 14 12 mousedown 1 mousemove 38 12 mouseup 1")
    })?;

    let server = guide.serve()?;
    let browser = Browser::start()?;
    browser.open(&server.url(""))?;
    expect_slider_to_rotate(&browser, || browser.drag(0, (14, 12), (38, 12)))?;
    page::expect_no_errors(&browser)
}

/// The red triangle covers fewer pixels once `drag` has rotated it by about a quarter of a turn.
fn expect_slider_to_rotate(program: &impl Probe, drag: impl FnOnce() -> Result<()>) -> Result<()> {
    let red_pixels = || Ok(program.picture()?.pixels().filter(|pixel| pixel.0 == RED).count());
    let facing = until(red_pixels, |&count| count > 10_000)?;
    drag()?;
    until(red_pixels, |&count| count > 0 && count < facing * 3 / 4).map(drop)
}

/// A glTF file of one unlit triangle.
fn red_triangle() -> Value {
    let corners: [f32; 9] = [-1.0, -1.0, 0.0, 1.0, -1.0, 0.0, 0.0, 1.0, 0.0];
    let bytes = corners.map(f32::to_le_bytes).concat();
    let uri = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&bytes));
    json!({
        "asset": { "version": "2.0" },
        "extensionsUsed": ["KHR_materials_unlit"],
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "materials": [{
            "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 1] },
            "extensions": { "KHR_materials_unlit": {} },
            "doubleSided": true,
        }],
        "accessors": [{
            "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
            "min": [-1, -1, 0], "max": [1, 1, 0],
        }],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "uri": uri, "byteLength": bytes.len() }],
    })
}

#[test]
fn each_large_dependency_comes_only_with_its_feature() -> Result<()> {
    let dependencies = |features: &str| {
        output(&mut cargo(&format!(
            "tree --edges normal --prefix none --no-default-features --features={features}"
        )))
    };
    let cases = [
        ("winit", "x11", ""),
        ("x11rb", "x11", "wayland"),
        ("wayland-client", "wayland", "x11"),
        ("ab_glyph", "text", "x11,terrain"),
        ("zune-jpeg", "jpeg", "window,terrain,text"),
        ("fast-float2", "models", "window,text"),
    ];
    for (package, with, without) in cases {
        let line = format!("\n{package} v");
        assert!(dependencies(with)?.contains(&line), "`{with}` lacks {package}");
        assert!(!dependencies(without)?.contains(&line), "`{without}` has {package}");
    }
    Ok(())
}

/// What the guide's first program draws.
fn wall() -> Result<RgbaImage> {
    let wall = image::open(root().join("examples/assets/wall.jpg"))?.into_rgba8();
    Ok(resize(&wall, 800, 600, FilterType::Triangle))
}

/// A crate with one of the guide's programs, in a temporary folder.
struct GuideCrate {
    name: String,
    parent: TempDir,
}

impl GuideCrate {
    /// Writes the crate, with the library from `source` and the first program that has `keyword`.
    fn new(name: &str, source: &str, keyword: &str) -> Result<Self> {
        let new = Self { name: name.into(), parent: tempfile::tempdir()? };
        let folder = new.folder();
        run(cargo("new --vcs none").arg(&folder))?;
        let manifest = fs::read_to_string(folder.join("Cargo.toml"))?;
        let manifest = format!("{manifest}mini3d = {{ {source} }}\n{PROFILE}");
        fs::write(folder.join("Cargo.toml"), manifest)?;
        fs::copy(root().join("Cargo.lock"), folder.join("Cargo.lock"))?;

        let guide = fs::read_to_string(root().join("docs/web.md"))?;
        let mut listings = guide.split("```").filter_map(|block| block.strip_prefix("rust,no_run"));
        let listing = listings.find(|listing| listing.contains(keyword));
        let listing =
            listing.with_context(|| format!("the guide has no program with {keyword}"))?;
        // Readers do not see the lines that rustdoc hides.
        let shown: Vec<&str> = listing.lines().filter(|line| !line.starts_with("# ")).collect();
        fs::write(folder.join("src/main.rs"), shown.join("\n"))?;
        fs::create_dir(folder.join("assets"))?;
        fs::copy(root().join("examples/assets/wall.jpg"), folder.join("assets/wall.jpg"))?;
        Ok(new)
    }

    fn folder(&self) -> PathBuf {
        self.parent.path().join(&self.name)
    }

    fn build(&self, platform: Platform) -> Result<PathBuf> {
        let mut build = platform.cargo("build --profile xtask")?;
        build.arg("--target-dir").arg(cargo::target_folder()?).current_dir(self.folder());
        cargo::program(&mut build, &self.name)
    }

    fn desktop_program(&self) -> Result<Command> {
        let mut program = alone(self.build(Platform::Desktop)?);
        program.current_dir(self.folder());
        Ok(program)
    }

    fn serve(&self) -> Result<Server> {
        site::write_page(&self.build(Platform::Web)?, &self.name, &self.folder())?;
        Server::start(&self.folder(), 0)
    }
}
