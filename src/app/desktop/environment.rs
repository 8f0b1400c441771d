//! What the environment's variables say about the display.

use std::env;
use std::ffi::OsString;

use winit::error::EventLoopError;

use crate::error::Error;

/// An empty variable counts as unset, as it does for winit.
pub(super) fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

/// The variables that winit looks at on Linux, in its order.
const DISPLAY_VARIABLES: [&str; 3] = ["WAYLAND_DISPLAY", "WAYLAND_SOCKET", "DISPLAY"];

pub(super) fn has_display() -> bool {
    cfg!(any(windows, target_os = "macos"))
        || DISPLAY_VARIABLES.into_iter().any(|name| variable(name).is_some())
}

pub(super) fn no_event_loop(error: EventLoopError) -> Error {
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
