//! The examples on their pages, in the engine that `MINI3D_BROWSER` names.

mod support;

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use image::RgbaImage;
use support::browser::Browser;
use support::gallery::*;
use support::page::expect_no_errors;
use support::*;
use xtask::examples::Example;

/// The frame that is compared: late enough for things to have moved.
const FRAME: u32 = 6;

/// What the example draws on the desktop. The file is kept for the next engine's run.
fn desktop_picture(name: &str) -> Result<RgbaImage> {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-desktop.png"));
    let modified = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
    if modified(&path) < modified(&built(name, Platform::Desktop)?) {
        let mut command = program(name);
        if name == xtask::VIEWER {
            command.arg(xtask::root().join("examples/assets/lighthouse/lighthouse.obj"));
        }
        let log = tempfile::NamedTempFile::new()?;
        let picture = screenshot(command.stderr(log.reopen()?), FRAME);
        // A debug build explains each draw that leaves no pixel.
        let said = fs::read_to_string(log)?;
        ensure!(picture.is_ok() && !said.contains("mini3d: ["), "{name} said: {said}");
        picture?.save(&path)?;
    }
    Ok(image::open(path)?.into())
}

#[test]
fn every_example_shows_its_desktop_picture() -> Result<()> {
    let (site, browser) = (site_url(""), Browser::start()?);
    let mut faults = Vec::new();
    for Example { name, .. } in Example::all()? {
        let desktop = desktop_picture(&name)?;
        assert!(desktop.pixels().any(|pixel| *pixel != desktop[(0, 0)]), "{name} is blank");
        browser.resize(desktop.dimensions(), 1.0)?;
        browser.open(&format!("{site}{name}/?mini3d_frames={FRAME}"))?;
        wait_for(&browser, "document.querySelector('[data-mini3d=done], .mini3d-error')")?;
        faults.extend(browser.errors()?.iter().map(|error| format!("{name}: {error}")));
        let explanation = "return document.querySelector('.mini3d-explanation')?.textContent";
        faults.extend(browser.run(explanation)?.as_str().map(|text| format!("{name}: {text}")));

        // The screen shows a frame a moment after the page has drawn it.
        let compare = || Ok(difference(&browser.picture()?, &desktop));
        match until_within(10, compare, |&fraction| fraction < 0.01) {
            Ok(fraction) => println!("{name}: {:.3}% of pixels differ", fraction * 100.0),
            Err(error) => {
                let file = format!("{name}-{}.png", browser.engine.name());
                let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(file);
                browser.picture()?.save(&path)?;
                faults.push(format!("{}: the fraction that differs is {error}", path.display()));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
    Ok(())
}

#[test]
fn a_visitor_drags_the_cube_reads_its_source_and_goes_back() -> Result<()> {
    let (site, browser) = (site_url(""), Browser::start()?);
    let size = (1000, 640);
    browser.resize(size, 1.0)?;
    browser.open(&site)?;
    click(&browser, "article img")?;
    wait_for_picture(&browser)?;
    browser.expect_colours(size, &[FRONT, RIGHT, TOP])?;
    assert_eq!(browser.title()?, "Colour cube");

    browser.drag(0, (300, 300), (420, 300))?;
    browser.expect_colours(size, &[FRONT, LEFT, TOP])?;
    browser.resize((1100, 700), 1.0)?;
    wait_for(&browser, "document.querySelector('canvas').width == 1100 - 22 * 16")?;
    browser.expect_colours((1100, 700), &[FRONT, LEFT, TOP])?;
    expect_no_errors(&browser)?;

    click(&browser, "a[href='source.html']")?;
    wait_for(&browser, "document.body.innerText.includes('fn main() -> Result<()>')")?;
    click(&browser, "a[href='../index.html']")?;
    wait_for(&browser, "document.querySelector('article')")
}
