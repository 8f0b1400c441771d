//! What differs between platforms: GL contexts, files and threads.
//!
//! `os` stands for the folder `desktop` or `web`. They offer mostly the same names, so that the
//! rest of the crate rarely needs a `cfg`.

mod assets;
mod backend;
mod explain;
mod file_checks;
#[cfg_attr(not(target_arch = "wasm32"), path = "desktop/mod.rs")]
#[cfg_attr(target_arch = "wasm32", path = "web/mod.rs")]
mod os;

pub use assets::{Assets, Load};
pub use backend::Backend;
pub(crate) use explain::{MAY_EXPLAIN_UNASKED, explanations_on, set_explanations};
pub(crate) use file_checks::check_length;
#[cfg(target_arch = "wasm32")]
pub(crate) use file_checks::is_url;
#[cfg(all(window, not(target_arch = "wasm32")))]
pub(crate) use os::Surface;
#[cfg(not(target_arch = "wasm32"))]
pub use os::block_on;
pub(crate) use os::{Driver, yield_now};
#[cfg(target_arch = "wasm32")]
pub(crate) use os::{DroppedFile, add_banner, dom_error, page, register_drop};
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use os::{open_file, read_file_blocking};

/// Runs slow `work`, such as parsing or decoding, on another thread if there is one.
///
/// On the desktop it starts at once, and frames continue. If it panics, so does the code that
/// awaits it. A page has only one thread, so there it runs when it is awaited. It first lets the
/// browser paint and handle events, and then blocks the page until it is done.
///
/// ```
/// let sum = mini3d::background(|| (1..=100).sum::<u32>());
/// assert_eq!(mini3d::block_on(sum), 5050);
/// ```
pub fn background<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> impl Future<Output = T> {
    os::run_in_background(work)
}

/// Tells the user of a likely mistake. In a browser it is shown on the page too.
pub(crate) fn show_explanation(message: &str) {
    warn(message);
    #[cfg(target_arch = "wasm32")]
    add_banner("mini3d-explanation", message);
}

/// Warns the user, through `log` if the program has a logger and directly if it has none.
pub(crate) fn warn(message: &str) {
    if log::max_level() == log::LevelFilter::Off {
        os::print_warning(&format!("mini3d: {message}"));
    } else {
        log::warn!(target: "mini3d", "{message}");
    }
}
