//! Runs a program with no window, and saves one frame.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use image::{DynamicImage, ImageError, Rgba, RgbaImage};

use super::environment::variable;
use crate::app::config::Config;
use crate::app::executor::{Executor, ProgramFn};
use crate::app::fixed_loop;
use crate::app::window::Window;
use crate::error::{Error, Result};
use crate::gpu::unpremultiply;
use crate::platform::{Driver, block_on};

/// With no `path`, it saves to a new temporary file and prints that file's path.
pub(super) fn take(config: &Config, program: ProgramFn, path: Option<PathBuf>) -> Result<()> {
    let frames = match variable("MINI3D_FRAMES") {
        Some(text) => fixed_loop::parse_frame_count("MINI3D_FRAMES", &text.to_string_lossy())?,
        None => NonZeroU32::MIN,
    };
    let driver = Driver::headless()?;
    let mut executor = Executor::new(driver, config.size, Window::headless(), config, program)?;
    block_on(fixed_loop::draw(&mut executor, frames))?;

    let mut picture = executor.gl.read_screen()?;
    if config.transparent {
        // A window takes premultiplied alpha, but an image file holds straight alpha.
        unpremultiply(&mut picture);
    } else {
        make_opaque(&mut picture);
    }
    if let Some(path) = path {
        save(picture, &path)?;
    } else {
        let path = new_temporary_file()?;
        save(picture, &path)?;
        println!(
            "Neither DISPLAY nor WAYLAND_DISPLAY is set, so frame {frames} was saved to {}",
            path.display()
        );
    }
    block_on(fixed_loop::finish(&mut executor))
}

fn make_opaque(picture: &mut RgbaImage) {
    for Rgba([.., alpha]) in picture.pixels_mut() {
        *alpha = u8::MAX;
    }
}

fn save(picture: RgbaImage, path: &Path) -> Result<()> {
    DynamicImage::from(picture).save(path).map_err(|error| {
        let source = match error {
            ImageError::IoError(error) => error,
            other => std::io::Error::other(format!("{other}; name a .png file")),
        };
        Error::File { path: path.into(), source }
    })
}

fn new_temporary_file() -> Result<PathBuf> {
    let file = tempfile::Builder::new()
        .prefix("mini3d-")
        .suffix(".png")
        .disable_cleanup(true)
        .tempfile()?;
    Ok(file.path().into())
}
