//! The site as a visitor uses it in Chromium: on a desktop, on a phone and by keyboard.

mod support;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use image::{GrayImage, RgbaImage};
use serde_json::json;
use support::browser::{Browser, Engine};
use support::course::Step;
use support::gallery::*;
use support::page::expect_no_errors;
use support::*;
use tempfile::TempDir;
use xtask::examples::Example;
use xtask::server::Server;
use xtask::site;

const TAB: &str = "\u{e004}";
const ENTER: &str = "\u{e007}";

fn desktop() -> Result<Browser> {
    let browser = Browser::start_with(Engine::Chromium, 1)?;
    browser.resize((1100, 700), 1.0)?;
    Ok(browser)
}

fn phone() -> Result<Browser> {
    let browser = Browser::start_with(Engine::Chromium, 1)?;
    browser.become_phone()?;
    Ok(browser)
}

fn tap(browser: &Browser, selector: &str) -> Result<()> {
    let centre = [centre_of(browser, selector)?];
    browser.touch(&centre, &centre)
}

fn press(browser: &Browser, key: &str) -> Result<()> {
    let actions = json!([{ "type": "keyDown", "value": key }, { "type": "keyUp", "value": key }]);
    browser.act("key", actions)
}

/// Presses Tab until the element that `selector` finds has the focus.
fn tab_to(browser: &Browser, selector: &str) -> Result<()> {
    let has_focus = || {
        press(browser, TAB)?;
        browser.run(&format!("return document.activeElement.matches(`{selector}`)"))
    };
    until_equal(has_focus, json!(true))
}

fn expect_no_sideways_scrolling(browser: &Browser, path: &str) -> Result<()> {
    let too_wide = browser.run(
        "return [...document.querySelectorAll('html, pre')]
            .filter(element => element.scrollWidth > element.clientWidth)
            .map(element => element.localName)",
    )?;
    assert_eq!(too_wide, json!([]), "{path} scrolls sideways");
    Ok(())
}

/// A site whose one example is the probe, which reports its input in the title.
fn probe_site() -> Result<(TempDir, Server)> {
    let source = "\
//! Shows <b>input</b>.
//!
//! Controls:
//! - `W` `Left` `Space`: are <i>keys</i>
//! - Drop a file: read it
";
    let example = Example { name: "probe".into(), source: source.into(), features: Vec::new() };
    let folder = tempfile::tempdir()?;
    site::write(&[example], folder.path(), |_| built("probe", Platform::Web))?;
    let server = Server::start(folder.path(), 0)?;
    Ok((folder, server))
}

#[test]
fn every_link_leads_somewhere_and_the_gallery_is_light() -> Result<()> {
    let (site, browser) = (site_url(""), desktop()?);
    browser.open(&site)?;
    wait_for(&browser, "document.getElementById('install').innerText.includes('cargo add')")?;
    let bytes = browser.run(
        "return performance.getEntriesByType('resource')
            .reduce((sum, file) => sum + file.encodedBodySize, 0)",
    )?;
    assert!((1..500_000).contains(&bytes.as_u64().unwrap_or(0)), "the gallery loads {bytes} bytes");

    let broken = browser.run(include_str!("support/broken_links.js"))?;
    assert_eq!(broken, json!([]));
    click(&browser, "a[href$='#manual']")?;
    wait_for(&browser, "document.querySelector('h2:target')?.innerText == 'Manual'")
}

#[test]
fn every_page_explains_itself_and_fits_a_desktop_and_a_phone() -> Result<()> {
    let site = site_url("");
    for (layout, browser) in [("desktop", desktop()?), ("phone", phone()?)] {
        // The pictures are left for a person to look at.
        let pictures = Path::new(env!("CARGO_TARGET_TMPDIR")).join(layout);
        fs::create_dir_all(&pictures)?;
        for example in Example::all()? {
            let name = &example.name;
            browser.open(&format!("{site}{name}/"))?;
            wait_for_picture(&browser)?;
            let page = browser.run(
                "const box = selector => document.querySelector(selector).getBoundingClientRect();
                 const [canvas, bar, panel] = ['canvas', 'header', 'main'].map(box);
                 return {
                     name: document.querySelector('h1').innerText,
                     described: document.querySelector('#about p').innerText.length > 40,
                     controls: document.querySelectorAll('dt').length,
                     large: canvas.width * canvas.height > innerWidth * innerHeight / 2,
                     uncovered: canvas.top >= bar.bottom
                         && (canvas.right <= panel.left || canvas.bottom <= panel.top),
                 }",
            )?;
            let controls = example.controls()?.len();
            let expected = json!({ "name": name, "described": true, "controls": controls, "large": true, "uncovered": true });
            assert_eq!(page, expected, "on a {layout}");
            expect_no_sideways_scrolling(&browser, name)?;
            browser.picture()?.save(pictures.join(format!("{name}.png")))?;
            expect_no_errors(&browser)?;
        }
        for path in
            ["index.html", "terrain/source.html", "manual/index.html", "manual/porting.html"]
        {
            browser.open(&format!("{site}{path}"))?;
            expect_no_sideways_scrolling(&browser, path)?;
            browser.picture()?.save(pictures.join(path.replace('/', "-")).with_extension("png"))?;
        }
    }
    Ok(())
}

#[test]
fn a_finger_opens_the_whole_cube_and_rotates_it() -> Result<()> {
    let (site, browser) = (site_url(""), phone()?);
    browser.open(&site)?;
    tap(&browser, "article img")?;
    wait_for_picture(&browser)?;
    browser.expect_colours((390, 760), &[FRONT, RIGHT, TOP])?;
    let picture = browser.picture()?;
    let mut edges = (0..760).flat_map(|y| [picture[(0, y)].0, picture[(389, y)].0]);
    assert!(!edges.any(|colour| [FRONT, RIGHT, TOP].contains(&colour)), "the cube is cropped");

    browser.touch(&[(100, 300)], &[(220, 300)])?;
    browser.expect_colours((390, 760), &[FRONT, LEFT, TOP])?;
    // Chromium takes a tap that follows a quick swipe as the end of its fling.
    std::thread::sleep(std::time::Duration::from_secs(2));
    tap(&browser, "a[href='../index.html']")?;
    wait_for(&browser, "document.querySelector('article')")
}

#[test]
fn buttons_stand_in_for_keys_and_drops_on_a_phone() -> Result<()> {
    let ((folder, server), browser) = (probe_site()?, phone()?);
    browser.open(&server.url("probe/#input"))?;
    browser.expect("keys", "[]")?;
    wait_for(&browser, "document.body.innerText.includes('are <i>keys</i>')")?;
    wait_for(&browser, "document.body.innerText.includes('Shows <b>input</b>.')")?;
    for code in ["KeyW", "ArrowLeft", "Space"] {
        tap(&browser, &format!("[data-code={code}]"))?;
    }
    browser.expect("keys", "[W, ArrowLeft, Space]")?;
    // A key that stayed down would keep the frames coming.
    until_equal(|| browser.frames_in_a_while(), 0)?;

    browser.run("picker.onclick = event => { window.opened = true; event.preventDefault() }")?;
    tap(&browser, "button.open")?;
    wait_for(&browser, "window.opened")?;
    let files = [folder.path().join("model.obj"), folder.path().join("sibling.txt")];
    fs::write(&files[0], "one ")?;
    fs::write(&files[1], "two")?;
    browser.choose_files(&[&files[0], &files[1]])?;
    browser.expect("files", "one two")?;
    expect_no_errors(&browser)
}

/// Opens the example `name` on a phone, and returns the browser with its first picture.
fn open_on_phone(name: &str) -> Result<(Browser, RgbaImage)> {
    let (url, browser) = (site_url(&format!("{name}/")), phone()?);
    browser.open(&url)?;
    wait_for_picture(&browser)?;
    let picture = browser.picture()?;
    Ok((browser, picture))
}

/// Writes a file and chooses it in the page's picker.
fn choose_new_file(browser: &Browser, path: &Path, text: &str) -> Result<()> {
    fs::write(path, text)?;
    browser.choose_files(&[path])
}

#[test]
fn the_viewer_takes_a_model_then_its_materials_and_survives_a_wrong_file() -> Result<()> {
    let ((browser, _), folder) = (open_on_phone("obj_viewer")?, tempfile::tempdir()?);
    let magenta_fraction = || {
        let picture = browser.picture()?;
        let is_magenta = |[red, green, blue, _]: [u8; 4]| red.min(blue).saturating_sub(green) > 60;
        let count = picture.pixels().filter(|pixel| is_magenta(pixel.0)).count();
        Ok(count as f64 / picture.pixels().len() as f64)
    };
    let square = "mtllib square.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4";
    choose_new_file(&browser, &folder.path().join("square.obj"), square)?;
    choose_new_file(&browser, &folder.path().join("square.mtl"), "newmtl paint\nKd 1 0 1")?;
    until(magenta_fraction, |&fraction| fraction > 0.03)?;

    // The message is text on the canvas, over the model that stays.
    let before = browser.picture()?;
    choose_new_file(&browser, &folder.path().join("<b>letter.txt"), "Dear all")?;
    until(|| Ok(difference(&browser.picture()?, &before)), |&fraction| fraction > 0.001)?;
    assert!(magenta_fraction()? > 0.03);
    expect_no_errors(&browser)
}

#[test]
fn the_terrain_takes_a_height_map() -> Result<()> {
    let ((browser, island), folder) = (open_on_phone("terrain")?, tempfile::tempdir()?);
    let path = folder.path().join("ramp.png");
    GrayImage::from_fn(64, 64, |x, y| [(x * 2 + y) as u8].into()).save(&path)?;
    browser.choose_files(&[&path])?;
    until(|| Ok(difference(&browser.picture()?, &island)), |&fraction| fraction > 0.3)?;
    expect_no_errors(&browser)
}

#[test]
fn the_keyboard_reaches_the_canvas_the_buttons_and_the_links() -> Result<()> {
    let ((_folder, server), browser) = (probe_site()?, desktop()?);
    browser.open(&server.url("probe/#input"))?;
    browser.expect("keys", "[]")?;
    press(&browser, "a")?;
    browser.expect("keys", "[A]")?;
    tab_to(&browser, "[data-code=KeyW]")?;
    press(&browser, ENTER)?;
    until(|| browser.value("keys"), |keys| keys.ends_with("W]"))?;
    tab_to(&browser, "a[href='../index.html']")?;
    press(&browser, ENTER)?;
    wait_for(&browser, "document.querySelector('article')")?;
    tab_to(&browser, "article h2 a")?;
    press(&browser, ENTER)?;
    wait_for(&browser, "location.pathname == '/probe/index.html'")
}

#[test]
fn loading_and_each_failure_show_as_text() -> Result<()> {
    let ((folder, server), browser) = (probe_site()?, desktop()?);
    let shows = |text| wait_for(&browser, &format!("document.body.innerText.includes('{text}')"));

    browser.open(&server.url("probe/#bad_shader"))?;
    assert!(browser.banner()?.contains("<b>bold</b>"));
    click(&browser, "a[href='../index.html']")?;
    wait_for(&browser, "document.querySelector('article')")?;

    browser.open(&format!("file://{}/probe/index.html", folder.path().display()))?;
    shows("only from a web server")?;
    fs::remove_file(folder.path().join("probe/probe_bg.wasm"))?;
    browser.open(&server.url("probe/#input"))?;
    shows("probe could not be loaded")?;

    let endless_download = json!({ "source": "fetch = () => new Promise(() => {})" });
    browser.devtools("Page.addScriptToEvaluateOnNewDocument", endless_download)?;
    browser.open(&server.url("probe/#input"))?;
    shows("Loading probe")
}

#[test]
fn the_last_step_of_the_course_draws_its_picture_on_its_page() -> Result<()> {
    let step = Step::all()?.pop().context("the course has no steps")?;
    let folder = tempfile::tempdir()?;
    site::write_page(&step.build(Platform::Web, folder.path())?, "hello", folder.path())?;
    // trunk puts a script like this one in place of its link.
    let script = "<link rel=icon href='data:,'>\
                  <script type=module>import start from './hello.js'; start()</script>";
    let page = step.listing("html")?.replace(r#"<link data-trunk rel="rust">"#, script);
    fs::write(folder.path().join("index.html"), page)?;

    let server = Server::start(folder.path(), 0)?;
    let browser = desktop()?;
    browser.resize((800, 600), 1.0)?;
    browser.open(&server.url(""))?;
    // The page's text depends on the machine's fonts.
    let rows_of_text = 65;
    until_equal(|| step.expect_picture(&browser.picture()?, rows_of_text), ())?;
    expect_no_errors(&browser)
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
