//! `run` on the desktop: in a window, or into a file.

mod event_loop;
mod input;
mod screenshot;
mod window;

use std::env;

pub(super) use window::Window;
use winit::error::EventLoopError;
use winit::event_loop::EventLoop;

use super::Config;
use super::program::Start;
use crate::error::{Error, Result};

pub(super) fn run(config: Config, start: Start) -> Result<()> {
    config.check()?;
    let path = variable("MINI3D_SCREENSHOT");
    if path.is_some() || !has_display() {
        return screenshot::take(&config, start, path.map(Into::into));
    }
    event_loop::run(EventLoop::new().map_err(no_event_loop)?, config, start)
}

/// An empty variable counts as unset, as it does for winit.
fn variable(name: &str) -> Option<std::ffi::OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

/// The variables that winit looks at on Linux, in its order.
const DISPLAY_VARIABLES: [&str; 3] = ["WAYLAND_DISPLAY", "WAYLAND_SOCKET", "DISPLAY"];

fn has_display() -> bool {
    cfg!(any(windows, target_os = "macos"))
        || DISPLAY_VARIABLES.into_iter().any(|name| variable(name).is_some())
}

fn no_event_loop(error: EventLoopError) -> Error {
    if matches!(error, EventLoopError::RecreationAttempt) {
        return Error::Context("`run` can open only one window per process".into());
    }
    let display = DISPLAY_VARIABLES
        .into_iter()
        .find_map(|name| Some(format!(" on {name}={}", variable(name)?.display())))
        .unwrap_or_default();
    // winit puts a line of its own source before the cause.
    let error = error.to_string();
    let cause = error.split_once(": ").map_or(&*error, |(_, cause)| cause);
    Error::Context(format!(
        "Cannot open a window{display}: {cause}\n\
         To draw without one, set MINI3D_SCREENSHOT=out.png."
    ))
}
