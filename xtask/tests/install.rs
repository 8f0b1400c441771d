//! A new crate outside the checkout, written from docs/web.md.

mod support;

use std::fs;
use std::process::Command;
use std::sync::Mutex;

use anyhow::{Context, Result};
use image::imageops::{FilterType, resize};
use support::browser::Browser;
use support::*;
use xtask::cargo::{self, cargo};
use xtask::examples::Example;
use xtask::server::Server;
use xtask::{WASM, output, root, run, site};

/// The dependencies keep the workspace's profile, so that they are not built a second time.
const PROFILE: &str = r#"
[profile.dev.package]
"*" = { opt-level = 1, debug = false }
mini3d = { opt-level = 0, debug = false }
"#;

#[test]
fn the_package_is_small_and_draws_a_first_picture() -> Result<()> {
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
    draw_first_picture(&format!("path = '{}'", library.path().display()))
}

#[test]
fn a_git_url_draws_a_first_picture() -> Result<()> {
    draw_first_picture(&format!("git = 'file://{}'", root().display()))
}

#[test]
fn winit_comes_only_with_the_window_feature() -> Result<()> {
    let has_winit = |options| {
        output(cargo("tree --edges normal").args(options)).map(|tree| tree.contains("winit"))
    };
    assert!(has_winit(None)? && !has_winit(Some("--no-default-features"))?);
    Ok(())
}

/// Runs the guide's program on the desktop and in the browser, with the library from `source`.
fn draw_first_picture(source: &str) -> Result<()> {
    // Both crates are built to one path.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();

    let (target, outside) = (cargo::target_folder()?, tempfile::tempdir()?);
    let hello = outside.path().join("hello");
    run(cargo("new --vcs none").arg(&hello))?;
    let manifest = fs::read_to_string(hello.join("Cargo.toml"))?;
    fs::write(hello.join("Cargo.toml"), format!("{manifest}mini3d = {{ {source} }}\n{PROFILE}"))?;
    fs::copy(root().join("Cargo.lock"), hello.join("Cargo.lock"))?;
    let guide = fs::read_to_string(root().join("docs/web.md"))?;
    let listing = guide.split("```").find_map(|block| block.strip_prefix("rust,no_run"));
    fs::write(hello.join("src/main.rs"), listing.context("the guide has no program")?)?;
    fs::create_dir(hello.join("assets"))?;
    fs::copy(root().join("examples/assets/wall.jpg"), hello.join("assets/wall.jpg"))?;
    let build = |options: &[&str]| {
        cargo::program(cargo("build --target-dir").arg(&target).args(options).current_dir(&hello))
    };

    let desktop = screenshot(Command::new(build(&[])?).current_dir(&hello), 1)?;
    let wall = image::open(hello.join("assets/wall.jpg"))?.into_rgba8();
    assert!(difference(&desktop, &resize(&wall, 800, 600, FilterType::Triangle)) < 0.01);

    xtask::setup::target(WASM)?;
    site::write_page(&build(&["--target", WASM])?, "hello", &hello)?;
    let (server, browser) = (Server::start(outside.path(), 0)?, Browser::start()?);
    browser.open(&server.url("hello/"))?;
    until(|| Ok(difference(&browser.picture()?, &desktop)), |&share| share < 0.01)?;
    assert_eq!(browser.errors()?, [""; 0]);
    Ok(())
}
