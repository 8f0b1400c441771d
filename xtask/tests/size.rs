//! What a visitor downloads for the smallest example. This is the suite's one optimised build.

mod support;

use std::fs;
use std::io::Write;

use anyhow::Result;
use flate2::{Compression, write::GzEncoder};
use support::browser::{Browser, Engine};
use support::*;
use xtask::examples::Example;
use xtask::server::Server;
use xtask::site;

/// How many image decoders are in a module. A crate's code comes with the paths of its source.
fn count_decoders(module: &[u8]) -> usize {
    let text = String::from_utf8_lossy(module);
    ["zune-jpeg-", "fdeflate-", "weezl-"].iter().filter(|name| text.contains(**name)).count()
}

#[test]
fn the_published_colour_cube_is_small_carries_no_decoder_and_runs() -> Result<()> {
    let folder = tempfile::tempdir()?;
    site::write(&[Example::named("color_cube")?], folder.path(), site::build_small)?;
    let module = fs::read(folder.path().join("color_cube/color_cube_bg.wasm"))?;
    let script = fs::read(folder.path().join("color_cube/color_cube.js"))?;

    let mut size = 0;
    for file in [&module, &script] {
        let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
        gzip.write_all(file)?;
        size += gzip.finish()?.len();
    }
    println!("color_cube: {size} bytes gzipped");
    assert!(size < 200_000, "color_cube is {size} bytes gzipped");

    assert_eq!(count_decoders(&module), 0);
    assert_eq!(count_decoders(&fs::read(built("textured_lit", Platform::Web)?)?), 3);

    let server = Server::start(folder.path(), 0)?;
    let browser = Browser::start_with(Engine::Chromium, 1)?;
    browser.open(&server.url("color_cube/?mini3d_frames=1"))?;
    browser.expect_colours((800, 600), &[FRONT, RIGHT, TOP])
}
