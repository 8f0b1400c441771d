//! A new crate outside the checkout, written from docs/web.md.

mod support;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use image::RgbaImage;
use image::imageops::{FilterType, resize};
use support::browser::Browser;
use support::*;
use tempfile::TempDir;
use xtask::cargo::{self, cargo};
use xtask::examples::Example;
use xtask::server::Server;
use xtask::{output, root, run, site};

/// The workspace's profile of that name, so that dependencies are not built a second time.
const PROFILE: &str = r#"
[profile.xtask]
inherits = "dev"
opt-level = 0
debug = false
incremental = false
"#;

#[test]
fn the_package_is_small_and_draws_a_first_picture_on_the_desktop() -> Result<()> {
    run(&mut cargo("package --allow-dirty --no-verify"))?;
    let id = output(&mut cargo("pkgid"))?;
    let version = id.trim().rsplit(['#', '@']).next().context("no version")?;
    let package = cargo::target_folder()?.join(format!("package/mini3d-{version}.crate"));
    let size = fs::metadata(&package)?.len();
    println!("package: {size} bytes");
    assert!(size < 1_000_000);

    let library = tempfile::tempdir()?;
    run(Command::new("tar")
        .args(["--strip-components=1", "-xf"])
        .arg(package)
        .current_dir(&library))?;
    for example in Example::all()? {
        for path in example.shaders() {
            assert!(library.path().join(path).is_file(), "the package lacks {path}");
        }
    }
    let hello = Hello::new(&format!("path = '{}'", library.path().display()))?;
    let program = hello.build(Platform::Desktop)?;
    let picture = screenshot(Command::new(program).current_dir(hello.folder()), 1)?;
    assert!(difference(&picture, &wall()?) < 0.01);
    Ok(())
}

#[test]
fn a_git_url_draws_a_first_picture_in_a_browser() -> Result<()> {
    let hello = Hello::new(&format!("git = 'file://{}'", root().display()))?;
    site::write_page(&hello.build(Platform::Web)?, "hello", &hello.folder())?;
    let (server, browser) = (Server::start(&hello.folder(), 0)?, Browser::start()?);
    browser.open(&server.url(""))?;
    let wall = wall()?;
    until(|| Ok(difference(&browser.picture()?, &wall)), |&share| share < 0.01)?;
    page::expect_no_errors(&browser)
}

#[test]
fn winit_comes_only_with_the_window_feature() -> Result<()> {
    let has_winit = |options| {
        output(cargo("tree --edges normal").args(options)).map(|tree| tree.contains("winit"))
    };
    assert!(has_winit(None)? && !has_winit(Some("--no-default-features"))?);
    Ok(())
}

/// What the guide's program draws.
fn wall() -> Result<RgbaImage> {
    let wall = image::open(root().join("examples/assets/wall.jpg"))?.into_rgba8();
    Ok(resize(&wall, 800, 600, FilterType::Triangle))
}

/// The guide's crate, in a temporary folder.
struct Hello(TempDir);

impl Hello {
    /// Writes the crate, with the library from `source`.
    fn new(source: &str) -> Result<Self> {
        let hello = Self(tempfile::tempdir()?);
        let folder = hello.folder();
        run(cargo("new --vcs none").arg(&folder))?;
        let manifest = fs::read_to_string(folder.join("Cargo.toml"))?;
        let manifest = format!("{manifest}mini3d = {{ {source} }}\n{PROFILE}");
        fs::write(folder.join("Cargo.toml"), manifest)?;
        fs::copy(root().join("Cargo.lock"), folder.join("Cargo.lock"))?;
        let guide = fs::read_to_string(root().join("docs/web.md"))?;
        let listing = guide.split("```").find_map(|block| block.strip_prefix("rust,no_run"));
        fs::write(folder.join("src/main.rs"), listing.context("the guide has no program")?)?;
        fs::create_dir(folder.join("assets"))?;
        fs::copy(root().join("examples/assets/wall.jpg"), folder.join("assets/wall.jpg"))?;
        Ok(hello)
    }

    fn folder(&self) -> PathBuf {
        self.0.path().join("hello")
    }

    fn build(&self, platform: Platform) -> Result<PathBuf> {
        let mut build = platform.cargo("build --profile xtask")?;
        build.arg("--target-dir").arg(cargo::target_folder()?).current_dir(self.folder());
        cargo::program(&mut build, "hello")
    }
}
