//! What differs between platforms: GL contexts, files and threads.
//!
//! `desktop` and `web` offer the same names, so the rest of the crate needs no `cfg`.

mod assets;
mod backend;
#[cfg(not(target_arch = "wasm32"))]
mod desktop;
#[cfg(target_arch = "wasm32")]
mod web;

use std::sync::LazyLock;

pub use assets::{Assets, Load};
pub use backend::Backend;
#[cfg(not(target_arch = "wasm32"))]
pub use desktop::*;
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

/// Whether likely mistakes are explained: in debug builds, unless `MINI3D_EXPLAIN` says otherwise.
pub(crate) fn explanations_on() -> bool {
    static FORCED: LazyLock<Option<bool>> = LazyLock::new(|| {
        let value = std::env::var_os("MINI3D_EXPLAIN").filter(|value| !value.is_empty())?;
        Some(value != "0")
    });
    // A page has no variables, and so its release build can leave the explanations out.
    let forced = if cfg!(target_arch = "wasm32") { None } else { *FORCED };
    forced.unwrap_or(cfg!(debug_assertions))
}

/// Tells the user, through `log` if the program has a logger and directly if it has none.
pub(crate) fn warn(message: &str) {
    if log::max_level() == log::LevelFilter::Off {
        print_warning(&format!("mini3d: {message}"));
    } else {
        log::warn!(target: "mini3d", "{message}");
    }
}
