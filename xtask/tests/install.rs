//! A new crate outside the checkout, written from docs/web.md against the packaged library.

mod support;

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};
use image::imageops::{FilterType, resize};
use support::browser::Browser;
use support::*;
use xtask::cargo::{self, cargo};
use xtask::server::Server;
use xtask::{WASM, root, run, site};

/// The profile matches the workspace's, so that the dependencies are not built a second time.
const MANIFEST: &str = r#"
[package]
name = "hello"
edition = "2024"

[dependencies]
mini3d = { path = "../mini3d" }

[profile.dev]
opt-level = 1
debug = "line-tables-only"
package."*".debug = false
"#;

#[test]
fn a_new_crate_draws_its_first_picture_from_the_package() -> Result<()> {
    let (target, outside) = (cargo::target_folder()?, tempfile::tempdir()?);
    let [library, hello] = ["mini3d", "hello"].map(|name| outside.path().join(name));
    for folder in [&library, &hello.join("src"), &hello.join("assets")] {
        fs::create_dir_all(folder)?;
    }

    run(&mut cargo("package --allow-dirty --no-verify"))?;
    let id = xtask::output(&mut cargo("pkgid"))?;
    let version = id.trim().rsplit(['#', '@']).next().context("no version")?;
    let package = target.join(format!("package/mini3d-{version}.crate"));
    assert!(fs::metadata(&package)?.len() < 1_000_000);
    run(Command::new("tar")
        .args(["--strip-components=1", "-xf"])
        .arg(package)
        .current_dir(&library))?;

    let guide = fs::read_to_string(root().join("docs/web.md"))?;
    let listing = guide.split("```").find_map(|block| block.strip_prefix("rust"));
    fs::write(hello.join("src/main.rs"), listing.context("the guide has no program")?)?;
    fs::write(hello.join("Cargo.toml"), MANIFEST)?;
    fs::copy(library.join("Cargo.lock"), hello.join("Cargo.lock"))?;
    fs::copy(library.join("examples/assets/wall.jpg"), hello.join("assets/wall.jpg"))?;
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
