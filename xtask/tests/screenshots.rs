//! Programs that run with no window.

mod support;

use anyhow::{Context, Result};
use glam::camera::rh::{proj::opengl::perspective, view::look_at_mat4};
use glam::{Mat4, Vec3, vec3};
use image::RgbaImage;
use support::course::Step;
use support::*;

#[test]
fn the_colour_cube_starts_with_three_faces() -> Result<()> {
    let picture = screenshot(&mut program("color_cube"), 1)?;
    assert_eq!(picture.dimensions(), (800, 600));
    assert_eq!(main_colours(&picture), [FRONT, RIGHT, TOP].into());
    Ok(())
}

#[test]
fn each_desktop_step_of_the_course_draws_its_picture() -> Result<()> {
    let steps = Step::all()?;
    assert_eq!(steps.len(), 6);
    // The site's tests run the last step, in a browser.
    for step in &steps[..5] {
        let folder = tempfile::tempdir()?;
        let program = step.build(Platform::Desktop, folder.path())?;
        // The cube needs time to rotate.
        let frame = if step.name()? == "course_cube" { 43 } else { 1 };
        step.expect_picture(&screenshot(alone(program).current_dir(&folder), frame)?, 0)?;
    }
    Ok(())
}

/// The mean colour around a place, which hides how the texture was filtered.
fn colour_near(picture: &RgbaImage, x: f32, y: f32, reach: i32) -> Vec3 {
    let steps = || -reach..=reach;
    let around = steps().flat_map(|dx| steps().map(move |dy| (x as i32 + dx, y as i32 + dy)));
    let colours =
        around.map(|(x, y)| Vec3::from_slice(&picture[(x as u32, y as u32)].0.map(f32::from)));
    colours.sum::<Vec3>() / steps().count().pow(2) as f32
}

#[test]
fn the_lit_cube_is_its_texture_times_the_lambert_term_as_it_rotates() -> Result<()> {
    let wall = image::open(xtask::root().join("examples/assets/wall.jpg"))?.into();
    let camera = perspective(40_f32.to_radians(), 800.0 / 600.0, 1.0, 100.0)
        * look_at_mat4(vec3(6.0, 3.4, 4.4), vec3(0.0, -0.55, 0.0), Vec3::Y);

    // Frame 51 is at 50/60 seconds, a sixth of the five that half a turn takes.
    for (frame, degrees) in [(51, 30_f32), (126, 75.0)] {
        let picture = screenshot(&mut program("textured_lit"), frame)?;
        let rotation = Mat4::from_rotation_y(degrees.to_radians());
        let lambert = rotation.transform_vector3(Vec3::Z).dot(vec3(0.45, 0.6, 0.75).normalize());
        let light = vec3(0.95, 0.88, 0.75) * lambert + vec3(0.25, 0.27, 0.33);

        // The painted head of the arrow, and the brick that would be there without the flip.
        for (u, v) in [(0.61, 0.55), (0.65, 0.45)] {
            let point = (camera * rotation).project_point3(vec3(u * 2.0 - 1.0, v * 2.0 - 1.0, 1.0));
            let seen = colour_near(&picture, (point.x + 1.0) * 400.0, (1.0 - point.y) * 300.0, 1);
            let expected = colour_near(&wall, u * 512.0, (1.0 - v) * 512.0, 4) * light;
            assert!(seen.abs_diff_eq(expected, 6.0), "frame {frame}: {seen} is not {expected}");
        }
    }
    Ok(())
}

#[test]
fn a_screenshot_is_opaque_unless_the_program_is_transparent() -> Result<()> {
    let corner = |name| screenshot(program("probe").arg(name), 3).map(|picture| picture[(0, 0)].0);
    assert_eq!(corner("translucent")?, [0, 51, 0, 255]);
    assert_eq!(corner("transparent")?, [0, 255, 0, 51]);
    Ok(())
}

#[test]
fn bad_settings_are_named() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let file = |name| folder.path().join(name).display().to_string();
    for (variable, value, expected) in [
        ("MINI3D_FRAMES", "0".into(), "MINI3D_FRAMES is `0`"),
        ("MINI3D_FRAMES", "many".into(), "MINI3D_FRAMES is `many`"),
        ("MINI3D_BACKEND", "vulkan".into(), "use `gl` or `gles`"),
        ("MINI3D_SCREENSHOT", file("absent/out.png"), "out.png: "),
        ("MINI3D_SCREENSHOT", file("out.txt"), "name a .png file"),
    ] {
        let said = error_message(
            program("color_cube").env("MINI3D_SCREENSHOT", file("out.png")).env(variable, value),
        )?;
        assert!(said.contains(expected), "{said}");
    }
    assert_eq!(folder.path().read_dir()?.count(), 0);
    Ok(())
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_each_run_saves_a_new_file_and_says_where() -> Result<()> {
    let folder = tempfile::tempdir()?;
    for _ in 0..2 {
        let said = xtask::output(
            program("probe").arg("once").env("TMPDIR", folder.path()).env("DISPLAY", ""),
        )?;
        let (why, path) = said.trim_end().split_once(" saved to ").context("no path")?;
        assert!(why.contains("DISPLAY"), "{said}");
        assert_eq!(main_colours(&image::open(path)?.into()), [GREEN].into());
    }
    assert_eq!(folder.path().read_dir()?.count(), 2);
    Ok(())
}

#[test]
#[cfg(target_os = "linux")]
fn a_broken_display_and_a_missing_driver_are_errors() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let absent = folder.path().join("absent");
    let said = error_message(program("color_cube").env("WAYLAND_DISPLAY", &absent))?;
    assert!(said.contains("Cannot open a window on WAYLAND_DISPLAY="), "{said}");
    let said = error_message(program("color_cube").env("DISPLAY", "not a display"))?;
    assert!(said.contains("Cannot open a window on DISPLAY=not a display"), "{said}");
    let said = error_message(program("color_cube").env("__EGL_VENDOR_LIBRARY_FILENAMES", &absent))?;
    assert!(said.contains("apt install libegl1"), "{said}");
    Ok(())
}
