//! Linux, Windows and macOS.

mod driver;
mod files;
#[cfg_attr(target_os = "macos", path = "headless_cgl.rs")]
#[cfg_attr(windows, path = "headless_wgl.rs")]
#[cfg_attr(not(any(target_os = "macos", windows)), path = "headless_egl.rs")]
mod headless;
#[cfg(any(window, windows))]
mod surface;
mod threads;
#[cfg(window)]
mod window;

use std::io::Write;

pub(crate) use driver::Driver;
pub(crate) use files::{open_file, read_file_blocking};
pub(super) use files::{read_file, read_file_with_progress};
#[cfg(window)]
pub(crate) use surface::Surface;
pub use threads::block_on;
pub(super) use threads::run_in_background;
pub(crate) use threads::yield_now;

use crate::error::Result;

impl Driver {
    /// Creates a context that needs no display, and makes it current.
    pub(crate) fn headless() -> Result<Self> {
        headless::create(driver::wanted_backends()?)
    }
}

pub(super) fn print_warning(message: &str) {
    // Unlike `eprintln!`, this does not panic when the stream is closed.
    _ = writeln!(std::io::stderr(), "{message}");
}
