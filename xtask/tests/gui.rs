//! egui's controls with real input, in a window and on a page.

#![cfg(target_os = "linux")]

mod support;

use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::Result;
use serde_json::json;
use support::browser::Browser;
use support::page::expect_no_errors;
use support::x11::Window;
use support::*;
use xtask::engine::Engine;
use xtask::server::Server;
use xtask::site;

const RED: [u8; 4] = [255, 0, 0, 255];
/// WebDriver's codes for keys.
const CONTROL: &str = "\u{e009}";
const BACKSPACE: &str = "\u{e003}";
const END: &str = "\u{e010}";
const ENTER: &str = "\u{e006}";

fn build(platform: Platform) -> Result<PathBuf> {
    platform.build_program("gui_probe", &["egui".into()])
}

fn window() -> Result<Window> {
    let window = Window::open(&mut alone(build(Platform::Desktop)?))?;
    window.xdotool("windowfocus $W")?;
    window.expect("level", "0")?;
    Ok(window)
}

fn page() -> Result<Browser> {
    static SERVER: LazyLock<Server> = LazyLock::new(|| {
        let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("gui_probe");
        let wasm = build(Platform::Web).expect("the program builds");
        site::write_page(&wasm, "gui_probe", &folder).expect("the page builds");
        Server::start(&folder, 0).expect("the server starts")
    });
    let url = SERVER.url("");
    let browser = Browser::start()?;
    browser.open(&url)?;
    browser.expect("level", "0")?;
    Ok(browser)
}

/// The probe's red bar ends at (110, 120) in logical pixels.
fn expect_bar(probe: &impl Probe, scale: u32) -> Result<()> {
    let corner = || {
        let picture = probe.picture()?;
        let red = picture.enumerate_pixels().filter(|(_, _, pixel)| pixel.0 == RED);
        Ok(red.last().map(|(x, y, _)| (x + 1, y + 1)))
    };
    until_equal(corner, Some((110 * scale, 120 * scale)))
}

/// Presses each key in turn, with `held` down meanwhile.
fn press(browser: &Browser, held: Option<&str>, keys: &[&str]) -> Result<()> {
    let action = |kind: &str, key: &str| json!({ "type": kind, "value": key });
    let mut actions = Vec::from_iter(held.map(|key| action("keyDown", key)));
    actions.extend(keys.iter().flat_map(|key| [action("keyDown", key), action("keyUp", key)]));
    actions.extend(held.map(|key| action("keyUp", key)));
    browser.act("key", actions.into())
}

#[test]
fn a_window_shares_the_pointer_between_controls_and_scene() -> Result<()> {
    let window = window()?;
    expect_bar(&window, 1)?;
    // From the slider into the scene, then on the panel's and the small window's backgrounds.
    window.xdotool("mousemove 20 20 mousedown 1 mousemove 200 20 mouseup 1")?;
    window.expect("level", "4")?;
    window.xdotool("mousemove 50 200 click 4 mousedown 1 mousemove 60 210 mouseup 1")?;
    window.xdotool("mousemove 230 160 click 4 mousedown 1 mousemove 240 165 mouseup 1")?;
    // From the scene onto the slider.
    window.xdotool("mousemove 200 20 mousedown 1 mousemove 20 20 mouseup 1")?;
    window.expect("drag", "-180,0")?;
    window.expect("wheeled", "false")?;
    window.expect("level", "4")?;
    until_equal(|| window.frames_in_a_while(), 0)?;

    window.xdotool("key h")?;
    window.expect("hidden", "true")?;
    window.xdotool("mousemove 50 200 click 4")?;
    window.expect("wheeled", "true")?;

    window.xdotool("key h")?;
    window.set_scale(2.0)?;
    expect_bar(&window, 2)?;
    window.xdotool("mousemove 120 40 click 1")?;
    window.expect("level", "2")?;
    window.close().map(drop)
}

#[test]
fn a_window_has_text_entry_and_a_clipboard() -> Result<()> {
    let window = window()?;
    window.xdotool("mousemove 50 60 click 1")?;
    window.expect("editing", "true")?;
    window.xdotool("key --delay 50 H i x BackSpace")?;
    window.expect("name", "Hi")?;
    window.xdotool("key --delay 400 ctrl+a ctrl+c End ctrl+v")?;
    window.expect("name", "HiHi")?;
    // The caret blinks, with no input.
    until(|| window.frames_in_a_while(), |frames| (1..5).contains(frames))?;

    window.xdotool("key Return")?;
    window.expect("editing", "false")?;
    window.xdotool("key w")?;
    window.expect("typed", "w")?;
    window.close().map(drop)
}

#[test]
fn a_page_shares_its_input_between_controls_and_scene() -> Result<()> {
    let browser = page()?;
    browser.drag(0, (20, 20), (100, 20))?;
    browser.expect("level", "4")?;
    browser.drag(0, (200, 20), (20, 20))?;
    browser.expect("drag", "-180,0")?;
    browser.expect("level", "4")?;

    browser.drag(0, (50, 60), (50, 60))?;
    browser.expect("editing", "true")?;
    if browser.engine == Engine::WebKit {
        // WebKit hovers where the real pointer is, not where WebDriver last clicked.
        browser.xdotool((50, 60), "")?;
    }
    let cursor = "return getComputedStyle(document.querySelector('canvas')).cursor";
    until_equal(|| browser.run(cursor), json!("text"))?;
    press(&browser, None, &["h", "i", "x", BACKSPACE])?;
    browser.expect("name", "hi")?;
    if browser.engine == Engine::Chromium {
        press(&browser, Some(CONTROL), &["a", "x"])?;
        browser.expect("name", "")?;
        let composition = json!({ "text": "にほ", "selectionStart": 2, "selectionEnd": 2 });
        browser.devtools("Input.imeSetComposition", composition)?;
        browser.expect("name", "にほ")?;
        browser.devtools("Input.insertText", json!({ "text": "日本" }))?;
        press(&browser, None, &[END])?;
        press(&browser, Some(CONTROL), &["v"])?;
        browser.expect("name", "日本hi")?;
    }
    press(&browser, None, &[ENTER])?;
    browser.expect("editing", "false")?;
    press(&browser, None, &["w"])?;
    browser.expect("typed", "w")?;
    until_equal(|| browser.frames_in_a_while(), 0)?;

    if browser.engine == Engine::Chromium {
        browser.resize((400, 300), 2.0)?;
        expect_bar(&browser, 2)?;
        browser.touch(&[(100, 20)], &[(60, 20)])?;
        browser.expect("level", "2")?;
        browser.touch(&[(200, 20)], &[(200, 50)])?;
        browser.expect("drag", "-180,30")?;
    }
    expect_no_errors(&browser)
}
