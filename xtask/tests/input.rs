//! Input on a page, in the engine that `MINI3D_BROWSER` names.

mod support;

use std::fs;

use anyhow::Result;
use serde_json::{Value, json};
use support::browser::{Browser, Engine};
use support::page::{expect_no_errors, open_probe, probe};
use support::*;

const TALL_PAGE: &str =
    "<canvas id=view style='width: 600px; height: 400px'></canvas><p style='height: 9999px'>";

/// WebDriver's names for some keys.
const ENTER: &str = "\u{e007}";
const BACKSPACE: &str = "\u{e003}";

fn press(browser: &Browser, keys: &[&str]) -> Result<()> {
    let stroke = |key| ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": key }));
    browser.act("key", keys.iter().flat_map(stroke).collect())
}

/// Sends a key's event from a script, which can name any layout. Returns whether the browser
/// would go on to act on it.
fn send_key(browser: &Browser, kind: &str, fields: &str) -> Result<bool> {
    let script = format!(
        "return document.activeElement.dispatchEvent(
            new KeyboardEvent('{kind}', {{ cancelable: true, {fields} }}))"
    );
    Ok(browser.run(&script)? == true)
}

/// One notch towards the user, as a real wheel gives it.
fn scroll(browser: &Browser, with_control: bool) -> Result<()> {
    if browser.engine == Engine::Chromium {
        let event = json!({
            "type": "mouseWheel", "x": 150, "y": 150, "deltaX": 0, "deltaY": 120,
            "modifiers": if with_control { 2 } else { 0 },
        });
        return browser.devtools("Input.dispatchMouseEvent", event).map(drop);
    }
    let script = if with_control { "keydown ctrl click 5 keyup ctrl" } else { "click 5" };
    browser.xdotool((150, 150), &format!("sleep 0.3 {script}"))
}

fn controls() -> Result<Browser> {
    let browser = probe("controls", "")?;
    browser.expect("held", "[]")?;
    Ok(browser)
}

#[test]
fn input_arrives_and_the_page_stays_still() -> Result<()> {
    let browser = Browser::start_with(Engine::chosen()?, 2)?;
    open_probe(&browser, "embedded", TALL_PAGE)?;
    browser.expect("size", "(1200, 800)")?;
    browser.expect("scale", "2")?;

    browser.drag(0, (100, 100), (700, 80))?;
    browser.expect("drag", "[600, -20]")?;
    browser.drag(2, (100, 100), (110, 130))?;
    browser.expect("pan", "[10, 30]")?;
    press(&browser, &["w", " "])?;
    browser.expect("keys", "[W, Space]")?;
    browser.expect("text", "w ")?;
    scroll(&browser, false)?;
    browser.expect("wheel", "[0, -1]")?;

    if browser.engine == Engine::Chromium {
        browser.touch(&[(300, 300)], &[(300, 200)])?;
        browser.expect("drag", "[600, -120]")?;
        browser.touch(&[(250, 200), (350, 200)], &[(200, 240), (400, 240)])?;
        browser.expect("pinch", "2.0")?;
        browser.expect("pan", "[10, 70]")?;
        // A trackpad's pinch is the wheel with Control.
        scroll(&browser, true)?;
        browser.expect("pinch", "1.6")?;
        browser.expect("wheel", "[0, -1]")?;
    }

    assert_eq!(browser.run("return [scrollY, visualViewport.scale]")?, json!([0, 1]));
    browser.run("view.blur()")?;
    until_equal(|| browser.frames_in_a_while(), 0)?;
    expect_no_errors(&browser)
}

#[test]
fn the_pointer_counts_from_the_picture_and_buttons_can_overlap() -> Result<()> {
    let page =
        "<canvas id=view style='margin: 10px; border: 5px solid; padding: 2px 3px'></canvas>";
    let browser = probe("embedded", page)?;
    browser.expect("pointer", "[-1, -1]")?;
    let to = |x| json!({ "type": "pointerMove", "x": x, "y": 57 });
    let button = |kind, button| json!({ "type": kind, "button": button });
    let (down, up) = ("pointerDown", "pointerUp");
    let chord = [to(100), button(down, 0), button(down, 2), to(110), button(up, 2), to(130)];
    // WebKit's driver does not release one of two buttons.
    let is_real = browser.engine == Engine::WebKit;
    if is_real {
        browser.xdotool((100, 57), "sleep 0.3 mousedown 1 mousedown 3 sleep 0.3")?;
        browser.xdotool((110, 57), "sleep 0.3 mouseup 3 sleep 0.3")?;
        browser.xdotool((130, 57), "")?;
    } else {
        browser.act("pointer", json!(chord))?;
    }
    browser.expect("pointer", "[112, 40]")?;
    browser.expect("pan", "[10, 0]")?;
    browser.expect("drag", "[20, 0]")?;
    if is_real {
        browser.xdotool((130, 57), "mouseup 1 sleep 0.3 mousemove_relative 570 0")?;
    } else {
        browser.act("pointer", json!([button(up, 0), to(700)]))?;
    }
    browser.expect("pointer", "[-1, -1]")?;
    browser.expect("drag", "[20, 0]")?;

    let page = "<canvas id=view style='transform: scale(2); transform-origin: 0 0'></canvas>";
    open_probe(&browser, "embedded", page)?;
    browser.expect("pointer", "[-1, -1]")?;
    browser.act("pointer", json!([to(100)]))?;
    browser.expect("pointer", "[50, 28.5]")
}

#[test]
fn a_notch_counts_once_and_a_page_can_keep_the_wheel() -> Result<()> {
    let browser = controls()?;
    scroll(&browser, false)?;
    browser.expect("wheel", "-1.00")?;

    open_probe(&browser, "page_wheel", TALL_PAGE)?;
    browser.expect("wheel", "0.00")?;
    scroll(&browser, false)?;
    until(|| browser.run("return scrollY"), |y| y.as_f64() > Some(0.0))?;
    browser.expect("wheel", "0.00")
}

#[test]
fn keys_follow_the_layout_and_shortcuts_stay_with_the_browser() -> Result<()> {
    let browser = controls()?;
    let down = |fields| send_key(&browser, "keydown", fields);
    let up = |fields| send_key(&browser, "keyup", fields);

    // A German keyboard's minus, which Firefox must not take for the slash of its Quick Find.
    assert!(!down("code: 'Slash', key: '-'")?);
    assert!(!down("code: 'NumpadAdd', key: '+'")?);
    browser.expect("typing", "-+")?;
    browser.expect("held", "[Slash, NumpadAdd]")?;
    up("code: 'Slash'")?;
    up("code: 'NumpadAdd'")?;

    down("code: 'Backspace', key: 'Backspace'")?;
    down("code: 'Backspace', key: 'Backspace', repeat: true")?;
    up("code: 'Backspace'")?;
    browser.expect("repeated", "[Backspace]")?;

    // macOS reports no release of the arrow.
    down("code: 'ArrowDown', key: 'ArrowDown'")?;
    down("code: 'MetaLeft', key: 'Meta', metaKey: true")?;
    browser.expect("held", "[ArrowDown, SuperLeft]")?;
    up("code: 'MetaLeft', key: 'Meta'")?;
    browser.expect("held", "[]")?;

    assert!(down("code: 'Minus', key: '-', ctrlKey: true")?, "the browser zooms");
    browser.expect("shortcuts", "-")?;
    browser.expect("held", "[]")?;
    browser.expect("typing", "")?;
    for key in ["code: 'F5', key: 'F5'", "code: 'Tab', key: 'Tab'"] {
        assert!(down(key)?, "{key}");
    }
    expect_no_errors(&browser)
}

#[test]
fn a_slash_or_a_quote_does_not_take_the_keyboard_away() -> Result<()> {
    if Engine::chosen()? != Engine::Firefox {
        return Ok(());
    }
    let browser = probe("input", "")?;
    browser.expect("text", "")?;
    browser.xdotool((50, 50), "click 1 sleep 0.5 key --delay 300 slash apostrophe w")?;
    browser.expect("text", "/'w")
}

#[test]
fn a_panel_takes_presses_for_as_long_as_it_is_shown() -> Result<()> {
    let browser = controls()?;
    press(&browser, &["u"])?;
    browser.expect("panel", "true")?;
    browser.drag(0, (50, 50), (250, 50))?;
    browser.drag(0, (60, 60), (60, 60))?;
    browser.drag(0, (200, 70), (201, 70))?;
    browser.expect("clicks", "[[200, 70]]")?;
    browser.expect("drag", "[1, 0]")?;

    press(&browser, &["u", "h"])?;
    browser.expect("panel", "false")?;
    browser.drag(0, (50, 50), (250, 50))?;
    browser.expect("drag", "[201, 0]")?;
    let cursor = "return getComputedStyle(document.querySelector('canvas')).cursor";
    until_equal(|| browser.run(cursor), json!("crosshair"))
}

#[test]
fn a_text_field_takes_keys_compositions_and_pastes() -> Result<()> {
    let browser = controls()?;
    let focused = || browser.run("return document.activeElement.localName");
    press(&browser, &["t"])?;
    until_equal(focused, json!("textarea"))?;
    press(&browser, &["u", "f", "x", BACKSPACE])?;
    browser.expect("field", "uf|")?;
    browser.expect("panel", "false")?;
    assert!(!send_key(&browser, "keydown", "code: 'Tab', key: 'Tab'")?);

    if browser.engine == Engine::Chromium {
        let composition = json!({ "text": "にほ", "selectionStart": 2, "selectionEnd": 2 });
        browser.devtools("Input.imeSetComposition", composition)?;
        browser.expect("field", "uf|にほ")?;
        browser.devtools("Input.insertText", json!({ "text": "日本" }))?;
        // With no composition, this is what a phone's keyboard does.
        browser.devtools("Input.insertText", json!({ "text": "é" }))?;
        browser.expect("field", "uf日本é|")?;
    } else {
        browser.run(
            "const source = document.body.appendChild(document.createElement('input'));
             source.value = 'copied';
             source.style = 'position: fixed; left: 300px; top: 300px'",
        )?;
        let copy_and_paste = || {
            browser.xdotool((320, 310), "click 1 sleep 0.5 key --delay 200 ctrl+a ctrl+c")?;
            browser.xdotool((50, 50), "click 1 sleep 0.5 key ctrl+v sleep 0.5")?;
            browser.value("field")
        };
        until(copy_and_paste, |field| field.starts_with("ufcopied"))?;
    }

    press(&browser, &[ENTER])?;
    browser.expect("field", "none")?;
    until_equal(focused, json!("canvas"))?;
    expect_no_errors(&browser)
}

#[test]
fn a_locked_pointer_moves_relatively_until_it_is_freed() -> Result<()> {
    let browser = controls()?;
    if browser.engine == Engine::Chromium {
        browser.drag(0, (200, 200), (200, 200))?;
        press(&browser, &["l"])?;
        browser.expect("locked", "true")?;
        browser.act("pointer", json!([{ "type": "pointerMove", "x": 230, "y": 190 }]))?;
        browser.expect("motion", "[30, -10]")?;
        browser.run("document.exitPointerLock()")?;
    } else {
        browser.xdotool((200, 200), "click 1 sleep 0.5 key l")?;
        browser.expect("locked", "true")?;
        browser.xdotool((420, 300), "sleep 0.3 mousemove_relative 30 0")?;
        until(|| browser.value("motion"), |motion| motion != "[0, 0]")?;
        browser.xdotool((400, 300), "key Escape")?;
    }
    browser.expect("locked", "false")?;
    browser.expect("drag", "[0, 0]")?;
    expect_no_errors(&browser)
}

#[test]
fn fullscreen_that_is_asked_for_too_early_begins_at_the_next_click() -> Result<()> {
    // The others wait for a window manager, which their test screen lacks.
    if Engine::chosen()? != Engine::Chromium {
        return Ok(());
    }
    // WebDriver's keys count as the user's own, so the page says that there was no input.
    let page = "<script>
        Object.defineProperty(navigator, 'userActivation', { value: { isActive: false } })</script>";
    let browser = probe("controls", page)?;
    browser.expect("full", "false")?;
    press(&browser, &["f"])?;
    until_equal(|| browser.frames_in_a_while(), 0)?;
    browser.expect("full", "false")?;
    browser.drag(0, (200, 200), (200, 200))?;
    until_equal(|| browser.run("return !!document.fullscreenElement"), json!(true))?;
    browser.expect("full", "true")?;
    press(&browser, &["f"])?;
    browser.expect("full", "false")?;
    expect_no_errors(&browser)
}

#[test]
fn a_pages_control_and_a_timer_wake_an_idle_loop() -> Result<()> {
    let browser = probe("wakes", "<input id=slider type=range>")?;
    until_equal(|| browser.frames_in_a_while(), 0)?;
    let frames = || Ok(browser.value("frames")?.parse::<u32>()?);
    let before = frames()?;
    browser.run("slider.dispatchEvent(new Event('input'))")?;
    until_equal(frames, before + 1)?;

    open_probe(&browser, "controls", "")?;
    until_equal(|| browser.frames_in_a_while(), 0)?;
    let before = frames()?;
    browser.run(
        "for (const kind of ['keydown', 'keyup'])
            document.activeElement.dispatchEvent(new KeyboardEvent(kind, { code: 'KeyD' }))",
    )?;
    until_equal(frames, before + 2)
}

fn drop_files(browser: &Browser, files: Value) -> Result<()> {
    let script = format!(
        "const dataTransfer = new DataTransfer();
         for (const [name, text] of {files}) dataTransfer.items.add(new File([text], name));
         document.querySelector('canvas').dispatchEvent(new DragEvent('drop', {{ dataTransfer }}))"
    );
    browser.run(&script).map(drop)
}

#[test]
fn dropped_files_find_each_other_but_not_another_models() -> Result<()> {
    let browser = probe("drops", "")?;
    browser.expect("names", "")?;
    // The second name is decomposed, as on macOS.
    drop_files(&browser, json!([["a #1.obj", ""], ["ha\u{308}uschen.TXT", "first"]]))?;
    browser.expect("map", "first")?;
    drop_files(&browser, json!([["b.obj", ""]]))?;
    browser.expect("map", "missing")?;
    drop_files(&browser, json!([["Häuschen.txt", "later"]]))?;
    browser.expect("map", "later")?;
    drop_files(&browser, json!([["Häuschen.txt", "earlier"]]))?;
    browser.expect("map", "earlier")?;
    expect_no_errors(&browser)
}

#[test]
fn a_dropped_folder_and_picked_files_arrive_alike() -> Result<()> {
    // Only the DevTools protocol can drop a real folder.
    if Engine::chosen()? != Engine::Chromium {
        return Ok(());
    }
    let root = tempfile::tempdir()?;
    let folder = root.path().join("ship");
    for (name, text) in [("maps/Häuschen.txt", "inside"), ("ship.obj", ""), (".DS_Store", "")] {
        fs::create_dir_all(folder.join(name).with_file_name(""))?;
        fs::write(folder.join(name), text)?;
    }
    let hold_picker = "<script>HTMLInputElement.prototype.click = function() {
        window.picker = this }</script>";
    let browser = probe("drops", hold_picker)?;
    browser.expect("names", "")?;
    for kind in ["dragEnter", "dragOver", "drop"] {
        let data = json!({ "items": [], "files": [folder], "dragOperationsMask": 1 });
        let event = json!({ "type": kind, "x": 50, "y": 50, "data": data });
        browser.devtools("Input.dispatchDragEvent", event)?;
    }
    browser.expect("names", "ship.obj,Häuschen.txt")?;
    browser.expect("map", "inside")?;

    press(&browser, &["p"])?;
    until_equal(|| browser.run("return picker.accept"), json!(".obj,.mtl"))?;
    let picker = browser.devtools("Runtime.evaluate", json!({ "expression": "picker" }))?;
    let files = [folder.join("ship.obj")];
    let choice = json!({ "objectId": picker["result"]["objectId"], "files": files });
    browser.devtools("DOM.setFileInputFiles", choice)?;
    browser.expect("names", "ship.obj")?;
    expect_no_errors(&browser)
}
