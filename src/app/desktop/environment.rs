//! The environment variables that name a display, and the errors of connecting to it.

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

/// The Cargo feature for the only kind of display that there is, if this build lacks it.
fn missing_display_feature() -> Option<&'static str> {
    if cfg!(any(windows, target_os = "macos")) {
        return None;
    }
    let has_x11 = variable("DISPLAY").is_some();
    let has_wayland = variable("WAYLAND_DISPLAY").or(variable("WAYLAND_SOCKET")).is_some();
    match (has_x11, has_wayland) {
        (true, false) if !cfg!(feature = "x11") => Some("x11"),
        (false, true) if !cfg!(feature = "wayland") => Some("wayland"),
        _ => None,
    }
}

/// Rewords winit's error so that it names the display and a remedy.
pub(super) fn event_loop_error(error: EventLoopError) -> Error {
    if matches!(error, EventLoopError::RecreationAttempt) {
        return Error::Context("`run` can open only one window per process".into());
    }
    if let Some(feature) = missing_display_feature() {
        return Error::Context(format!(
            "Cannot open a window on this desktop; turn on mini3d's Cargo feature `{feature}`."
        ));
    }
    let mut display = String::new();
    for name in DISPLAY_VARIABLES {
        if let Some(value) = variable(name) {
            display = format!(" on {name}={}", value.display());
            break;
        }
    }
    // winit's message starts with a location in its own source code, which is of no use here.
    let error = error.to_string();
    let cause = error.split_once(": ").map_or(&*error, |(_, cause)| cause);
    Error::Context(format!(
        "Cannot open a window{display}: {cause}\n\
         To draw without one, set MINI3D_SCREENSHOT=out.png."
    ))
}
