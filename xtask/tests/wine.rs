//! Windows builds in real windows, under Wine.

#![cfg(target_os = "linux")]

mod support;

use anyhow::Result;
use support::x11::Window;
use support::*;
use xtask::wine::Wine;

#[test]
fn the_colour_cube_is_dragged_and_closed() -> Result<()> {
    let program = built("color_cube", Platform::Windows)?;
    let wine = Wine::start()?;
    let mut command = wine.command(program);
    let window = Window::open_in_wine(wine, &mut command)?;
    window.expect_colours((800, 600), &[FRONT, RIGHT, TOP])?;
    window.xdotool("mousemove --window $W 300 300 mousedown 1 sleep 0.2")?;
    window.xdotool("mousemove --window $W 420 300 sleep 0.2 mouseup 1")?;
    window.expect_colours((800, 600), &[FRONT, LEFT, TOP])?;
    window.close().map(drop)
}

#[test]
fn both_cubes_look_as_they_do_on_linux() -> Result<()> {
    let wine = Wine::start()?;
    for name in ["color_cube", "textured_lit"] {
        let on_windows = screenshot(&mut wine.command(built(name, Platform::Windows)?), 10)?;
        let on_linux = screenshot(&mut program(name), 10)?;
        assert!(difference(&on_windows, &on_linux) < 0.001, "{name} differs");
    }
    Ok(())
}
