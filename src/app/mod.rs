//! The window or canvas, its events and the frame loop.
//!
//! The user's async function is called the *program*. An `Executor` polls it and its tasks, and one
//! of two loops gives it frames: `window_loop` in real time, or `fixed_loop` for a screenshot.
//!
//! `os` stands for the folder `desktop` or `web`. Each has a `run`, which feeds the system's events
//! to the loop, and the `NativeWindow` behind the public `Window`.

mod config;
mod cursor;
mod executor;
mod explain;
mod fixed_loop;
mod folder_limit;
mod frame;
#[cfg(feature = "egui")]
mod gui;
mod handle;
#[cfg_attr(not(target_arch = "wasm32"), path = "desktop/mod.rs")]
#[cfg_attr(target_arch = "wasm32", path = "web/mod.rs")]
mod os;
mod redraw;
mod shared;
mod task;
mod window;
mod window_loop;
mod window_state;

pub use config::{Config, Redraw};
pub use cursor::CursorShape;
pub use explain::Explain;
pub use frame::Frame;
#[cfg(feature = "egui")]
pub use gui::Gui;
pub use handle::App;
pub use redraw::RedrawHandle;
pub use task::Task;
pub use window::Window;

use crate::error::Result;

/// Opens a window, or a canvas in the browser, and runs `program` in it.
///
/// What the program draws is shown when it next calls [`App::next_frame`], or when it returns `Ok`.
/// After it has returned, its last picture stays until the window closes.
///
/// On the desktop, call this once, from the main thread. It returns when the window has closed,
/// and fails if the program fails or if there is no usable display or GL driver. In a browser it
/// returns `Ok` at once, and errors and panics are shown on the page.
///
/// With `MINI3D_SCREENSHOT=out.png`, or on Linux with no display, it saves a frame and opens no
/// window. `MINI3D_FRAMES` says which frame, counted from 1. The default is the first.
///
/// ```
/// use mini3d::prelude::*;
///
/// fn main() -> Result<()> {
/// #   let folder = tempfile::tempdir()?;
/// #   unsafe { std::env::set_var("MINI3D_SCREENSHOT", folder.path().join("out.png")) };
///     mini3d::run(Config::new("Pulse"), pulse)
/// }
///
/// async fn pulse(mut app: App) -> Result<()> {
///     let gl = app.gl();
///     while let Some(frame) = app.next_frame().await {
///         gl.clear(Vec4::new(frame.time().sin().abs(), 0.2, 0.4, 1.0));
///     }
///     Ok(())
/// }
/// ```
pub fn run<F>(config: Config, program: impl FnOnce(App) -> F + 'static) -> Result<()>
where
    F: Future<Output = Result<()>> + 'static,
{
    os::run(config, Box::new(|app| Box::pin(program(app))))
}
