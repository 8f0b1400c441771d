//! Windows builds in real windows, under Wine.

#![cfg(target_os = "linux")]

mod support;

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use image::RgbaImage;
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

#[test]
fn frames_go_on_while_the_title_bar_is_held() -> Result<()> {
    let program = built("probe", Platform::Windows)?;
    let wine = Wine::start()?;
    // On a desktop of its own, Wine draws the window's frame and runs the loop that drags it.
    let mut command = wine.command("explorer");
    command.arg("/desktop=d,600x500").arg(program).arg("blink");
    let desktop = Window::open_in_wine(wine, &mut command)?;
    let picture = || desktop.picture();
    let corner = |picture: &RgbaImage| {
        let mut pixels = picture.enumerate_pixels();
        pixels.find(|(_, _, pixel)| pixel.0[1..3] == [255, 0]).map(|(x, y, _)| (x, y))
    };
    let before = until(|| Ok(corner(&picture()?)), Option::is_some)?.context("no picture")?;
    let (x, y) = (before.0 + 150, before.1 - 10);
    desktop.xdotool(&format!("mousemove --window $W {x} {y} sleep 0.3 mousedown 1 sleep 0.3"))?;
    desktop.xdotool("mousemove_relative 20 20 sleep 0.3 mousemove_relative 20 20 sleep 1")?;

    let mut reds = BTreeSet::new();
    let count_reds = || {
        reds.insert(picture()?[(before.0 + 100, before.1 + 100)][0]);
        Ok(reds.len())
    };
    until(count_reds, |&count| count >= 10)?;
    desktop.xdotool("mouseup 1")?;
    until_equal(|| Ok(corner(&picture()?)), Some((before.0 + 40, before.1 + 40)))
}
