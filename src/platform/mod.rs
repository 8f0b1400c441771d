//! What differs between platforms: GL contexts, files and threads.
//!
//! `desktop` and `web` offer the same names, so the rest of the crate needs no `cfg`.

mod assets;
mod backend;
#[cfg(not(target_arch = "wasm32"))]
mod desktop;
mod explain;
#[cfg(target_arch = "wasm32")]
mod web;

pub use assets::{Assets, Load};
pub use backend::Backend;
#[cfg(not(target_arch = "wasm32"))]
pub use desktop::*;
#[cfg(window)]
pub(crate) use explain::choose_explanations;
pub(crate) use explain::{MAY_EXPLAIN_UNASKED, explanations_on};
#[cfg(target_arch = "wasm32")]
pub(crate) use web::*;

/// Runs slow `work`, such as parsing or decoding, without holding up frames.
///
/// On the desktop it starts at once on another thread, and a panic there resumes in whoever awaits
/// it. A page has one thread: there it runs when awaited, after the browser has had a turn.
///
/// ```
/// let sum = mini3d::background(|| (1..=100).sum::<u32>());
/// assert_eq!(mini3d::block_on(sum), 5050);
/// ```
pub fn background<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> impl Future<Output = T> {
    run_aside(work)
}

/// Tells the user of a likely mistake. In a browser it is shown on the page too.
pub(crate) fn show_explanation(message: &str) {
    warn(message);
    #[cfg(target_arch = "wasm32")]
    web::add_banner("mini3d-explanation", message);
}

/// Tells the user, through `log` if the program has a logger and directly if it has none.
pub(crate) fn warn(message: &str) {
    if log::max_level() == log::LevelFilter::Off {
        print_warning(&format!("mini3d: {message}"));
    } else {
        log::warn!(target: "mini3d", "{message}");
    }
}
