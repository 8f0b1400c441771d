//! The probe's programs on a page, in the engine that `MINI3D_BROWSER` names.

mod support;

use anyhow::Result;
use support::browser::{Browser, Engine};
use support::page::{expect_no_errors, open_probe, probe, probe_url};
use support::*;

const AFTER_TEN_FRAMES: &str = "return (async () => {
    for (let frame = 0; frame < 10; frame++) await new Promise(requestAnimationFrame);
})()";

#[test]
fn two_programs_share_a_page() -> Result<()> {
    let browser = probe("two", "<canvas id=view style='position: relative'></canvas>")?;
    browser.expect_colours((800, 600), &[GREEN, [0, 0, 255, 255]])?;
    expect_no_errors(&browser)
}

#[test]
fn a_download_reports_its_progress_and_meets_its_limit() -> Result<()> {
    let in_two_parts = "<script>
        const real = fetch;
        const body = () => new ReadableStream({ start(stream) {
            [1, 3].forEach(length => stream.enqueue(new Uint8Array(length)));
            stream.close();
        } });
        window.fetch = async url =>
            url == './file' ? new Response(body(), { headers: { 'content-length': 4 } }) : real(url)
        </script>";
    let browser = probe("download", in_two_parts)?;
    browser.expect("progress", "[0.25, 1.0, 1.0]")?;
    browser.expect("refused", "true")
}

#[test]
fn css_decides_the_size_and_the_canvas_never_grows() -> Result<()> {
    let browser = Browser::start_with(Engine::chosen()?, 2)?;
    // Only Chromium can change its ratio while a page is open.
    let ratios: &[u32] = if browser.engine == Engine::Chromium { &[2, 3, 1] } else { &[2] };
    for (attributes, css_size) in [
        ("", (320, 240)),
        ("width=200 height=100", (200, 100)),
        ("width=400 height=100 style='width: 100%'", (800, 200)),
        ("style='width: 300px; aspect-ratio: 3'", (300, 100)),
        (
            "style='box-sizing: border-box; width: 230px; height: 130px; padding: 10px; border: 5px solid'",
            (200, 100),
        ),
    ] {
        open_probe(&browser, "embedded", &format!("<canvas id=view {attributes}></canvas>"))?;
        for &ratio in ratios {
            // Chromium tells the page of an emulated ratio only if the size changes too.
            browser.resize((800, 600 + ratio), ratio.into())?;
            browser.expect("size", &format!("{:?}", (css_size.0 * ratio, css_size.1 * ratio)))?;
        }
        until_equal(|| browser.frames_in_a_while(), 0)?;
    }
    expect_no_errors(&browser)
}

#[test]
fn a_hidden_or_empty_canvas_rests_and_comes_back() -> Result<()> {
    let browser = probe("continuous", "")?;
    for style in ["display: none", "height: 0", "top: 5000px"] {
        until(|| browser.frames_in_a_while(), |&frames| frames > 0)?;
        let canvas = "const { style } = document.querySelector('canvas');";
        browser
            .run(&format!("{canvas} window.before = style.cssText; style.cssText += '{style}'"))?;
        until_equal(|| browser.frames_in_a_while(), 0)?;
        browser.run(&format!("{canvas} style.cssText = before"))?;
    }
    browser.expect_colours((800, 600), &[GREEN])?;
    expect_no_errors(&browser)
}

#[test]
fn the_page_shows_through_only_a_transparent_canvas() -> Result<()> {
    let page = "<style>body { background: #f00 !important }</style>";
    let browser = probe("translucent", page)?;
    browser.expect_colours((800, 600), &[[0, 51, 0, 255]])?;
    open_probe(&browser, "transparent", page)?;
    browser.expect_colours((800, 600), &[[204, 51, 0, 255]])
}

#[test]
fn a_program_survives_twenty_lost_contexts_even_after_it_returned() -> Result<()> {
    let lose_and_restore = "
        const canvas = document.querySelector('canvas');
        const switches = canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
        return new Promise(restored => {
            const once = { once: true };
            canvas.addEventListener('webglcontextlost', () => setTimeout(() => switches.restoreContext(), 30), once);
            canvas.addEventListener('webglcontextrestored', () => restored(), once);
            switches.loseContext();
        })";
    for name in ["textured", "once"] {
        let browser = probe(name, "")?;
        browser.expect("restored", "0")?;
        for count in 1..=20 {
            browser.run(lose_and_restore)?;
            browser.expect("restored", &if name == "once" { 0 } else { count }.to_string())?;
            browser.expect_colours((800, 600), &[GREEN])?;
        }
        expect_no_errors(&browser)?;
    }
    Ok(())
}

#[test]
fn each_mistake_is_a_message_on_the_page() -> Result<()> {
    let no_webgl2 = "<script>HTMLCanvasElement.prototype.getContext = () => null</script>";
    let index_page_for_all = "<script>
        const real = fetch;
        window.fetch = url => real(String(url).endsWith('.png') ? 'index.html' : url)</script>";
    let browser = probe("input", "")?;
    for (name, html, expected) in [
        ("input", no_webgl2, "no WebGL2"),
        ("embedded", "", "no element with the id `view`"),
        ("embedded", "<div id=view></div>", "is a <div>, not a <canvas>"),
        ("missing", "", "/no%20such%20%231.png: the server answered 404"),
        ("missing", index_page_for_all, "the server sent a web page"),
        ("bad_shader", "", "<b>bold</b>;"),
        ("panic", "", "<b>on purpose</b>"),
    ] {
        open_probe(&browser, name, html)?;
        let banner = browser.banner()?;
        assert!(banner.contains(expected), "{banner}");
    }
    browser.open(&probe_url("?mini3d_frames=<i>#input"))?;
    assert!(browser.banner()?.contains("mini3d_frames is `<i>`"));
    Ok(())
}

// `?mini3d_frames` preserves the drawing buffer, which hides faults in showing a frame.
#[test]
fn a_live_page_keeps_showing_its_picture() -> Result<()> {
    let browser = probe("clear", "")?;
    for name in ["clear", "no_drawing"] {
        open_probe(&browser, name, "")?;
        browser.expect_colours((800, 600), &[GREEN])?;
        // A right first frame is not enough: the fault would come with a later one.
        for _ in 0..3 {
            browser.run(AFTER_TEN_FRAMES)?;
            assert_eq!(main_colours(&browser.picture()?), [GREEN].into(), "{name}");
        }
    }

    let long_page = "<style>html { scrollbar-width: none }</style>
        <canvas id=view></canvas><p style='height: 9999px'>";
    open_probe(&browser, "redraw_once", long_page)?;
    browser.expect_colours((800, 600), &[GREEN])?;
    browser.run("scrollTo(0, 5000)")?;
    browser.expect_colours((800, 600), &[])?;
    browser.run(AFTER_TEN_FRAMES)?;
    browser.run("scrollTo(0, 0)")?;
    browser.expect_colours((800, 600), &[GREEN])?;
    browser.run(AFTER_TEN_FRAMES)?;
    assert_eq!(main_colours(&browser.picture()?), [GREEN].into(), "after scrolling back");
    expect_no_errors(&browser)
}
