//! Runs a program with no window, and saves one frame.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use image::{DynamicImage, ImageError, Rgba, RgbaImage};

use super::environment::variable;
use crate::app::config::Config;
use crate::app::fixed_loop;
use crate::app::program::{Program, Start};
use crate::app::shared::Shared;
use crate::app::window::Window;
use crate::error::{Error, Result};
use crate::gpu::unpremultiply;
use crate::platform::{Driver, block_on};

/// With no `path`, saves to a new temporary file and says so.
pub(super) fn take(config: &Config, start: Start, path: Option<PathBuf>) -> Result<()> {
    let frames = match variable("MINI3D_FRAMES") {
        Some(text) => fixed_loop::frame_count("MINI3D_FRAMES", &text.to_string_lossy())?,
        None => NonZeroU32::MIN,
    };
    let window = Window { shared: Rc::new(Shared::new()), native: None };
    let mut program = Program::new(Driver::headless()?, config.size, window, config, start)?;
    block_on(fixed_loop::draw(&mut program, frames))?;
    let mut picture = program.gl.read_screen()?;
    if config.transparent {
        // A window takes the colours as premultiplied, which a file's are not.
        unpremultiply(&mut picture);
    } else {
        for Rgba([.., alpha]) in picture.pixels_mut() {
            *alpha = u8::MAX;
        }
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
    block_on(fixed_loop::finish(&mut program))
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
