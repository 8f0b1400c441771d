//! The built site in Chromium.

mod support;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::Result;
use flate2::{Compression, write::GzEncoder};
use serde_json::json;
use support::browser::Browser;
use support::page::expect_no_errors;
use support::*;
use xtask::examples::Example;
use xtask::server::Server;
use xtask::site;

/// A folder, and a server of it.
type Served = LazyLock<(PathBuf, Server)>;

fn serve(folder: Result<PathBuf>) -> (PathBuf, Server) {
    let folder = folder.expect("the pages build");
    let server = Server::start(&folder, 0).expect("the server starts");
    (folder, server)
}

static SITE: Served = LazyLock::new(|| serve(site::write()));

#[test]
fn the_gallery_leads_to_a_cube_that_is_dragged_and_resized() -> Result<()> {
    let (url, browser) = (SITE.1.url(""), Browser::start()?);
    browser.open(&url)?;
    let cards = browser.run(
        "return Promise.all([...document.querySelectorAll('article')].map(async card => {
            const pages = await Promise.all([...card.querySelectorAll('a')].map(a => fetch(a.href)));
            return card.querySelector('img').naturalWidth > 0 && pages.every(page => page.ok)
                && card.querySelector('p').innerText != '';
        }))",
    )?;
    assert_eq!(cards, json!(vec![true; Example::all()?.len()]));

    browser.run("document.querySelector('article a').click()")?;
    browser.expect_colours((800, 600), &[FRONT, RIGHT, TOP])?;
    assert_eq!(browser.title()?, "Colour cube");
    browser.drag(0, (300, 300), (420, 300))?;
    browser.expect_colours((800, 600), &[FRONT, LEFT, TOP])?;

    browser.resize((500, 400), 2.0)?;
    let pixels =
        "const { width, height } = document.querySelector('canvas'); return [width, height]";
    until_equal(|| browser.run(pixels), json!([1000, 800]))?;
    browser.expect_colours((1000, 800), &[FRONT, LEFT, TOP])?;
    expect_no_errors(&browser)
}

#[test]
fn every_example_shows_its_desktop_picture() -> Result<()> {
    let ((folder, server), browser) = (&*SITE, Browser::start()?);
    let mut worst: f64 = 0.0;
    for Example { name, .. } in Example::all()? {
        let desktop = image::open(folder.join(&name).join("picture.png"))?.into_rgba8();
        assert!(desktop.pixels().any(|pixel| *pixel != desktop[(0, 0)]), "{name} is blank");
        browser.resize(desktop.dimensions(), 1.0)?;
        browser.open(&server.url(&format!("{name}/?mini3d_frames={}", site::PICTURE_FRAME)))?;
        let ended = "return !!document.querySelector('[data-mini3d=done], .mini3d-error')";
        until_equal(|| browser.run(ended), json!(true))?;
        expect_no_errors(&browser)?;
        let share = difference(&browser.picture()?, &desktop);
        println!("{name}: {:.3}% of pixels differ", share * 100.0);
        worst = worst.max(share);
    }
    assert!(worst < 0.01);
    Ok(())
}

#[test]
fn the_colour_cube_is_small_and_carries_no_decoder() -> Result<()> {
    let read = |path: &str| fs::read(SITE.0.join(path));
    let mut size = 0;
    for path in ["color_cube/color_cube_bg.wasm", "color_cube/color_cube.js"] {
        let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
        gzip.write_all(&read(path)?)?;
        size += gzip.finish()?.len();
    }
    println!("color_cube: {size} bytes gzipped");
    assert!(size <= 250_000);

    // A crate's code comes with the paths of its source, for panic messages.
    let decoders = |path| -> Result<usize> {
        let text = String::from_utf8_lossy(&read(path)?).into_owned();
        Ok(["zune-jpeg-", "fdeflate-", "weezl-"]
            .iter()
            .filter(|name| text.contains(**name))
            .count())
    };
    assert_eq!(decoders("color_cube/color_cube_bg.wasm")?, 0);
    assert_eq!(decoders("textured_lit/textured_lit_bg.wasm")?, 3);
    Ok(())
}

#[test]
fn the_server_gives_nothing_outside_its_folder() -> Result<()> {
    let folder = tempfile::tempdir()?;
    fs::create_dir(folder.path().join("site"))?;
    fs::write(folder.path().join("site/index.html"), "inside")?;
    fs::write(folder.path().join("outside"), "outside")?;
    let server = Server::start(&folder.path().join("site"), 0)?;
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    assert_eq!(agent.get(server.url("?query")).call()?.body_mut().read_to_string()?, "inside");
    for path in ["../outside", "%2e%2e/outside", "..%2foutside"] {
        assert!(matches!(agent.get(server.url(path)).call(), Err(ureq::Error::StatusCode(404))));
    }
    Ok(())
}
