//! Real windows, under Xvfb.

#![cfg(target_os = "linux")]

mod support;

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use anyhow::Result;
use support::x11::Window;
use support::*;

fn probe(name: &str) -> Result<Window> {
    Window::open(program("probe").arg(name))
}

/// Waits for a second in which the program uses next to no processor time.
fn expect_idle(window: &Window) -> Result<()> {
    let ticks_in_a_second = || {
        let before = window.cpu_ticks()?;
        sleep(Duration::from_secs(1));
        Ok(window.cpu_ticks()? - before)
    };
    until_equal(ticks_in_a_second, 0)
}

#[test]
fn the_colour_cube_is_dragged_resized_left_idle_and_closed() -> Result<()> {
    for backend in ["gl", "gles"] {
        let window = Window::open(program("color_cube").env("MINI3D_BACKEND", backend))?;
        window.expect_colours((800, 600), &[FRONT, RIGHT, TOP])?;
        let off_screen = screenshot(program("color_cube").env("MINI3D_BACKEND", backend), 1)?;
        assert!(window.picture()? == off_screen, "the window and the screenshot differ");

        // 120 pixels turn it from -0.6 to 0.6 radians about Y.
        window.xdotool("mousemove 300 300 mousedown 1 mousemove 420 300 mouseup 1")?;
        window.expect_colours((800, 600), &[FRONT, LEFT, TOP])?;

        // The height decides the cube's size, and it stays in the middle.
        let before = window.picture()?;
        window.xdotool("windowsize $W 1200 600")?;
        let middle =
            || Ok(image::imageops::crop_imm(&window.picture()?, 200, 0, 800, 600).to_image());
        until(
            || middle().map(|middle| middle.width() == 800 && difference(&middle, &before) < 0.001),
            |&same| same,
        )?;

        expect_idle(&window)?;
        window.close()?;
    }
    Ok(())
}

#[test]
fn input_arrives_in_logical_pixels_at_a_scale_of_two() -> Result<()> {
    let window = Window::open(program("probe").arg("input").env("WINIT_X11_SCALE_FACTOR", "2"))?;
    window.expect_colours((640, 480), &[GREEN])?;
    window.expect("size", "(640, 480)")?;
    window.expect("scale", "2")?;

    window.xdotool("windowfocus --sync $W")?;
    window.xdotool("mousemove 100 100 mousedown 1 mousemove 900 60 mouseup 1")?;
    window.expect("drag", "[400, -20]")?;
    window.xdotool("mousemove 100 100 mousedown 3 mousemove 120 160 mouseup 3")?;
    window.expect("pan", "[10, 30]")?;
    // winit counts the release of a faked wheel's button as a second notch.
    window.xdotool("mousedown 4")?;
    window.expect("wheel", "[0, 1]")?;
    window.xdotool("key w shift+a Left")?;
    window.expect("keys", "[W, ShiftLeft, A, ArrowLeft]")?;
    window.expect("text", "wA")?;

    until_equal(|| window.frames_in_a_while(), 0)?;
    assert_eq!(window.close()?, "after the loop\n");
    Ok(())
}

#[test]
fn the_picture_follows_a_change_of_scale() -> Result<()> {
    let window = probe("input")?;
    for (scale, size) in [(1.0, (320, 240)), (1.5, (480, 360)), (1.0, (320, 240))] {
        window.set_scale(scale)?;
        window.expect("scale", &scale.to_string())?;
        window.expect("size", &format!("{size:?}"))?;
        window.expect_colours(size, &[GREEN])?;
    }
    expect_idle(&window)?;
    window.close().map(drop)
}

#[test]
fn saving_a_shader_wakes_an_idle_window() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let save = |name, text: &str| fs::write(folder.path().join(name), text);
    let paint = |rgb| save("a.frag", &format!("void main() {{ gl_FragColor = vec4({rgb}, 1); }}"));
    save("a.vert", "attribute vec4 a_Position; void main() { gl_Position = a_Position; }")?;
    paint("1, 0, 0")?;
    let probe = Platform::Desktop.build_program("probe", &["hot-reload".into()])?;
    let window = Window::open(alone(probe).arg("reload").current_dir(&folder))?;
    window.expect_colours((320, 240), &[[255, 0, 0, 255]])?;
    paint("0., 1., 0.")?;
    window.expect_colours((320, 240), &[GREEN])?;
    window.close().map(drop)
}

#[test]
fn a_window_out_of_sight_rests_and_comes_back() -> Result<()> {
    let window = probe("continuous")?;
    let expect_frames = || until(|| window.frames_in_a_while(), |frames| (1..50).contains(frames));
    expect_frames()?;

    window.xdotool("windowmove $W 3000 3000")?;
    expect_idle(&window)?;
    window.xdotool("windowmove $W 0 0")?;
    expect_frames()?;

    window.set_minimised(true)?;
    expect_idle(&window)?;
    window.set_minimised(false)?;
    expect_frames()?;

    window.xdotool("windowsize $W 1 1")?;
    window.expect("size", "(1, 1)")?;
    window.xdotool("windowsize $W 500 3")?;
    window.expect_colours((500, 3), &[GREEN])?;

    window.set_minimised(true)?;
    window.close().map(drop)
}

#[test]
fn a_window_and_two_headless_contexts_share_a_thread() -> Result<()> {
    let window = probe("contexts")?;
    until(|| Ok(window.value("frames")?.parse::<u32>()?), |&frames| frames >= 3)?;
    window.expect_colours((320, 240), &[GREEN])?;
    window.close().map(drop)
}

#[test]
fn the_picture_of_a_program_that_returned_stays() -> Result<()> {
    let window = probe("once")?;
    window.expect_colours((320, 240), &[GREEN])?;
    window.xdotool("windowunmap --sync $W windowsize $W 640 480 windowmap --sync $W")?;
    until_equal(
        || Ok(window.picture()?.get_pixel_checked(639, 479).map(|pixel| pixel.0)),
        Some(GREEN),
    )?;
    expect_idle(&window)?;
    window.close().map(drop)
}

#[test]
fn a_window_destroyed_from_outside_ends_the_program_cleanly() -> Result<()> {
    for name in ["input", "continuous"] {
        let window = probe(name)?;
        window.expect_colours((320, 240), &[GREEN])?;
        window.xdotool("windowclose $W")?;
        assert_eq!(window.ended()?, "after the loop\n");
    }
    Ok(())
}

#[test]
fn a_program_that_quits_or_fails_closes_its_window() -> Result<()> {
    let host = probe("input")?;
    let printed = xtask::output(program("probe").arg("quit").env("DISPLAY", host.display()))?;
    assert_eq!(printed, "after the loop\n");
    let said = error_message(program("probe").arg("missing").env("DISPLAY", host.display()))?;
    assert!(said.contains("no such #1.png"), "{said}");
    Ok(())
}

/// The probe's `controls`, with the keyboard.
fn controls() -> Result<Window> {
    let window = probe("controls")?;
    window.expect("held", "[]")?;
    window.xdotool("windowfocus --sync $W mousemove 200 200")?;
    Ok(window)
}

#[test]
fn every_key_arrives_and_repeats_but_a_shortcut_is_not_held() -> Result<()> {
    let window = controls()?;
    window.xdotool("keydown KP_Add keydown Super_L")?;
    window.expect("held", "[NumpadAdd, SuperLeft]")?;
    window.expect("typing", "+")?;
    window.xdotool("keyup Super_L keyup KP_Add keydown BackSpace")?;
    until(|| window.value("repeated"), |keys| keys.contains("Backspace"))?;
    window.xdotool("keyup BackSpace keydown Control_L keydown minus")?;
    until(|| window.value("shortcuts"), |shortcuts| shortcuts.starts_with('-'))?;
    window.expect("held", "[ControlLeft]")?;
    window.expect("typing", "")?;
    window.close().map(drop)
}

#[test]
fn a_character_is_found_on_german_and_swedish_layouts() -> Result<()> {
    // X11 numbers the keys by their places.
    for (layout, code, place) in [("de", 35, "[BracketRight]"), ("se", 20, "[Minus]")] {
        let window = controls()?;
        // The layout is that of xdotool's own keyboard only once it has been used.
        window.xdotool("key Shift_L")?;
        xtask::run(Command::new("setxkbmap").args(["-display", window.display(), layout]))?;
        window.xdotool(&format!("keydown {code}"))?;
        window.expect("held", place)?;
        window.expect("typing", "+")?;
    }
    Ok(())
}

#[test]
fn a_locked_pointer_passes_the_edge_and_escape_frees_it() -> Result<()> {
    let window = controls()?;
    window.xdotool("click 1 key l")?;
    window.expect("clicks", "[[200, 200]]")?;
    window.expect("locked", "true")?;
    window.xdotool("mousemove_relative 500 0 mousemove_relative -- 500 -30")?;
    window.expect("motion", "[1000, -30]")?;
    window.xdotool("key Escape")?;
    window.expect("locked", "false")?;
    expect_idle(&window)?;
    window.close().map(drop)
}

#[test]
fn a_text_field_and_a_panel_keep_their_input() -> Result<()> {
    let window = controls()?;
    window.xdotool("key t")?;
    window.expect("field", "|")?;
    window.xdotool("key l u x BackSpace")?;
    window.expect("field", "lu|")?;
    window.xdotool("mousemove 50 50 mousedown 1 mousemove 250 50 mouseup 1 key Return")?;
    window.expect("field", "none")?;
    window.xdotool("mousemove 50 50 mousedown 1 mousemove 50 70 mouseup 1")?;
    window.expect("drag", "[0, 20]")?;
    window.expect("locked", "false")?;
    window.close().map(drop)
}

#[test]
fn a_thread_and_a_timer_wake_an_idle_window() -> Result<()> {
    let frames = |window: &Window| Ok(window.value("frames")?.parse::<u32>()?);
    let (reader, mut writer) = std::io::pipe()?;
    let window = Window::open(program("probe").arg("wakes").stdin(reader))?;
    until_equal(|| window.frames_in_a_while(), 0)?;
    let before = frames(&window)?;
    writeln!(writer)?;
    until_equal(|| frames(&window), before + 1)?;

    let window = controls()?;
    until_equal(|| window.frames_in_a_while(), 0)?;
    window.xdotool("key d sleep 1")?;
    let before = frames(&window)?;
    until(|| frames(&window), |&count| count > before).map(drop)
}

#[test]
fn closing_cancels_an_await_but_waits_for_what_follows_the_loop() -> Result<()> {
    let window = probe("stuck")?;
    window.expect("stuck", "true")?;
    assert_eq!(window.close()?, "");

    let window = probe("saving")?;
    window.expect_colours((320, 240), &[GREEN])?;
    assert_eq!(window.close()?, "saved\n");
    Ok(())
}

#[test]
fn a_backend_that_is_asked_for_in_vain_is_named_as_the_cause() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut command = program("probe");
    command.arg("once").env("MINI3D_SCREENSHOT", folder.path().join("out.png"));
    let said = error_message(
        command.env("MINI3D_BACKEND", "gles").env("MESA_GLES_VERSION_OVERRIDE", "2.0"),
    )?;
    assert!(said.contains("unset that variable") && !said.contains("Install"), "{said}");
    Ok(())
}

#[test]
fn picked_files_and_folders_arrive_as_drops() -> Result<()> {
    let root = tempfile::tempdir()?;
    let ship = root.path().join("ship");
    fs::create_dir_all(ship.join("maps"))?;
    fs::write(ship.join("ship.obj"), "")?;
    fs::write(ship.join("maps/Häuschen.txt"), "inside")?;
    // With no desktop portal on the session's bus, rfd runs zenity, which this script plays.
    let script = "#!/bin/sh
        case \"$*\" in *--directory*) echo ship;; *'*.mtl'*) echo ship/ship.obj;; esac";
    let zenity = root.path().join("zenity");
    fs::write(&zenity, script)?;
    fs::set_permissions(zenity, fs::Permissions::from_mode(0o755))?;
    let no_bus = format!("unix:path={}", root.path().join("absent").display());

    let mut command = program("probe");
    command.arg("drops").current_dir(&root).env("PATH", root.path());
    let window = Window::open(command.env("DBUS_SESSION_BUS_ADDRESS", no_bus))?;
    window.expect("names", "")?;
    window.xdotool("windowfocus --sync $W key p")?;
    window.expect("names", "ship.obj")?;
    window.expect("map", "inside")?;
    window.xdotool("key o")?;
    window.expect("names", "ship.obj,Häuschen.txt")?;
    window.close().map(drop)
}

#[test]
fn the_edge_of_a_white_shape_is_white_in_a_transparent_screenshot() -> Result<()> {
    let picture = screenshot(program("probe").arg("white_triangle"), 1)?;
    let edge: Vec<_> = picture.pixels().filter(|pixel| (1..255).contains(&pixel[3])).collect();
    assert!(edge.len() > 100, "only {} pixels are partly covered", edge.len());
    assert!(edge.iter().all(|pixel| pixel.0[..3] == [255; 3]));
    Ok(())
}
