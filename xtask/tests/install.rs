//! New crates outside the checkout, written from docs/web.md.

#![cfg(target_os = "linux")]

mod support;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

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

/// The packaged library, unpacked in a temporary folder.
struct Package {
    folder: TempDir,
    bytes: u64,
}

impl Package {
    fn new() -> Result<Self> {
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

#[test]
fn the_package_is_small_and_runs_the_guide() -> Result<()> {
    let package = Package::new()?;
    println!("package: {} bytes", package.bytes);
    assert!(package.bytes < 1_000_000);
    for example in Example::all()? {
        for path in example.shaders() {
            assert!(package.folder.path().join(path).is_file(), "the package lacks {path}");
        }
    }
    run_the_guide("from_package", &package.source())
}

#[test]
fn a_git_url_runs_the_guide() -> Result<()> {
    run_the_guide("from_git", &format!("git = 'file://{}'", root().display()))
}

/// Runs the guide's picture and its model with a slider, on the desktop and in a browser.
fn run_the_guide(name: &str, source: &str) -> Result<()> {
    let guide = GuideCrate::new(name, source)?;
    let picture = guide.add_program("picture", "u_Sampler")?;
    let turntable = guide.add_program("turntable", "egui::Slider")?;
    let wall = wall()?;

    assert!(difference(&screenshot(&mut guide.desktop_program(&picture)?, 1)?, &wall) < 0.01);
    let window = Window::open(&mut guide.desktop_program(&turntable)?)?;
    expect_slider_to_rotate(&window, || {
        window.xdotool("mousemove 14 12 mousedown 1 mousemove 38 12 mouseup 1")
    })?;
    window.close()?;

    let server = Server::start(&guide.folder(), 0)?;
    guide.write_page(&picture)?;
    let browser = Browser::start()?;
    browser.open(&server.url(&format!("{picture}.html")))?;
    until(|| Ok(difference(&browser.picture()?, &wall)), |&share| share < 0.01)?;
    guide.write_page(&turntable)?;
    browser.open(&server.url(&format!("{turntable}.html")))?;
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

/// A crate for the guide's programs, in a temporary folder.
struct GuideCrate {
    name: String,
    parent: TempDir,
}

impl GuideCrate {
    /// Writes the crate and its assets, with the library from `source`.
    fn new(name: &str, source: &str) -> Result<Self> {
        let new = Self { name: name.into(), parent: tempfile::tempdir()? };
        let folder = new.folder();
        run(cargo("new --vcs none").arg(&folder))?;

        // With the workspace's profiles and versions, most dependencies are already built.
        let workspace = fs::read_to_string(root().join("Cargo.toml"))?;
        let profiles = &workspace[workspace.find("[profile.").context("there is no profile")?..];
        let manifest = fs::read_to_string(folder.join("Cargo.toml"))?;
        let library = format!("mini3d = {{ {source}, features = ['egui', 'gltf'] }}");
        fs::write(folder.join("Cargo.toml"), format!("{manifest}{library}\n{profiles}"))?;
        fs::copy(root().join("Cargo.lock"), folder.join("Cargo.lock"))?;

        fs::create_dir(folder.join("src/bin"))?;
        fs::create_dir(folder.join("assets"))?;
        fs::copy(root().join("examples/assets/wall.jpg"), folder.join("assets/wall.jpg"))?;
        fs::write(folder.join("assets/model.gltf"), red_triangle().to_string())?;
        Ok(new)
    }

    fn folder(&self) -> PathBuf {
        self.parent.path().join(&self.name)
    }

    /// Adds the guide's first program that has `keyword`. Returns a name that no other crate's has.
    fn add_program(&self, name: &str, keyword: &str) -> Result<String> {
        let guide = fs::read_to_string(root().join("docs/web.md"))?;
        let mut listings = guide.split("```").filter_map(|block| block.strip_prefix("rust,no_run"));
        let listing = listings.find(|listing| listing.contains(keyword));
        let listing =
            listing.with_context(|| format!("the guide has no program with {keyword}"))?;
        // Readers do not see the lines that rustdoc hides.
        let shown: Vec<&str> = listing.lines().filter(|line| !line.starts_with("# ")).collect();
        let program = format!("{name}_{}", self.name);
        fs::write(self.folder().join(format!("src/bin/{program}.rs")), shown.join("\n"))?;
        Ok(program)
    }

    fn build(&self, program: &str, platform: Platform) -> Result<PathBuf> {
        let mut build = platform.cargo(&format!("build --profile xtask --bin {program}"))?;
        build.arg("--target-dir").arg(cargo::target_folder()?).current_dir(self.folder());
        cargo::program(&mut build, program)
    }

    fn desktop_program(&self, program: &str) -> Result<Command> {
        let mut command = alone(self.build(program, Platform::Desktop)?);
        command.current_dir(self.folder());
        Ok(command)
    }

    /// Writes the program's page, as its name with `.html`.
    fn write_page(&self, program: &str) -> Result<()> {
        let folder = self.folder();
        site::write_page(&self.build(program, Platform::Web)?, program, &folder)?;
        Ok(fs::rename(folder.join("index.html"), folder.join(format!("{program}.html")))?)
    }
}
