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
#[cfg(window)]
pub(crate) use surface::Surface;
pub use threads::block_on;
pub(super) use threads::run_aside;
pub(crate) use threads::yield_now;

use crate::error::Result;

impl Driver {
    /// A context that needs no display. It is current on return.
    pub(crate) fn headless() -> Result<Self> {
        headless::create(driver::wanted_backends()?)
    }
}

pub(super) fn print_warning(message: &str) {
    // Unlike `eprintln!`, this does not panic when the stream is closed.
    _ = writeln!(std::io::stderr(), "{message}");
}
