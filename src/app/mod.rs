//! The window or canvas, its events and the frame loop.
//!
//! A `Program` is the user's function with its tasks. `window_loop` drives one in a window or
//! canvas, and `fixed_loop` on a fixed clock. `host` is what the desktop and a page each add: the
//! source of events, and the `NativeWindow` behind the public `Window`.

mod config;
mod cursor;
mod explain;
mod fixed_loop;
mod folder_limit;
mod frame;
#[cfg(feature = "egui")]
mod gui;
mod handle;
#[cfg_attr(not(target_arch = "wasm32"), path = "desktop/mod.rs")]
#[cfg_attr(target_arch = "wasm32", path = "web/mod.rs")]
mod host;
mod program;
mod redraw;
mod shared;
mod task;
mod view;
mod window;
mod window_loop;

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
/// What the program draws is shown at its next [`App::next_frame`], or when it returns. After a
/// return the last picture stays until the window closes.
///
/// On the desktop, call this once, from the main thread. It returns the program's result when the
/// window has closed. In the browser it returns at once, and an error or panic shows on the page.
///
/// With `MINI3D_SCREENSHOT=out.png`, or on Linux with no display, there is no window: frame
/// number `MINI3D_FRAMES` (by default 1) is saved instead.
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
    host::run(config, Box::new(|app| Box::pin(program(app))))
}
