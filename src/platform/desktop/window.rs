//! A winit window with a GL context.

use std::num::NonZeroU32;

use glutin::config::Config;
use glutin::display::{Display, DisplayApiPreference};
use glutin::prelude::*;
use glutin::surface::SwapInterval;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawWindowHandle};
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowAttributes};

use super::driver::{NativeContext, no_driver_error, wanted_backends};
use super::surface::{Surface, at_least_one, choose_config};
use crate::error::{Error, Result};

impl Surface<Window> {
    pub(crate) fn open(event_loop: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self> {
        let backends = wanted_backends()?;
        let no_window = |error| Error::Context(format!("Cannot open a window: {error}"));
        let transparent = attributes.transparent;
        let find_config = |window| {
            find_config(event_loop, window, transparent)
                .map_err(|error| no_driver_error(backends, error))
        };
        // WGL needs the window to list its formats; X11 needs the format to make the window.
        let (window, config) = if cfg!(windows) {
            let window = event_loop.create_window(attributes).map_err(no_window)?;
            let config = find_config(Some(&window))?;
            (window, config)
        } else {
            let config = find_config(None)?;
            let window = glutin_winit::finalize_window(event_loop, attributes, &config);
            (window.map_err(no_window)?, config)
        };
        let size = window.inner_size().into();
        Self::new(window, &config, size, backends)
    }

    /// Turns vsync on or off, unless the driver refuses. The context must be current.
    pub(crate) fn set_vsync(&self, vsync: bool) {
        // On Wayland a swap that waits would hang while the window is hidden. There, winit paces
        // the frames from `pre_present_notify`.
        let handle = self.window.window_handle().map(|handle| handle.as_raw());
        let is_wayland = matches!(handle, Ok(RawWindowHandle::Wayland(_)));
        let interval = if vsync && !is_wayland {
            SwapInterval::Wait(NonZeroU32::MIN)
        } else {
            SwapInterval::DontWait
        };
        _ = self.surface.set_swap_interval(&self.context, interval);
    }

    pub(crate) fn resize(&self, (width, height): (u32, u32)) -> Result<()> {
        self.surface.resize(&self.context, at_least_one(width), at_least_one(height));
        self.make_current()
    }

    pub(crate) fn swap_buffers(&self) -> Result<()> {
        self.surface
            .swap_buffers(&self.context)
            .map_err(|error| Error::Context(format!("Cannot show the frame: {error}")))
    }
}

fn find_config(
    event_loop: &ActiveEventLoop,
    window: Option<&Window>,
    transparent: bool,
) -> Result<Config, Box<dyn std::error::Error>> {
    let window = window.map(Window::window_handle).transpose()?;
    let window = window.map(|handle| handle.as_raw());
    #[cfg(windows)]
    let preference = DisplayApiPreference::WglThenEgl(window);
    #[cfg(target_os = "macos")]
    let preference = DisplayApiPreference::Cgl;
    // EGL comes first, because headless contexts use it and it cannot share a thread with GLX.
    #[cfg(all(feature = "x11", not(any(windows, target_os = "macos"))))]
    let preference =
        DisplayApiPreference::EglThenGlx(Box::new(winit::platform::x11::register_xlib_error_hook));
    #[cfg(not(any(feature = "x11", windows, target_os = "macos")))]
    let preference = DisplayApiPreference::Egl;

    let display = event_loop.display_handle()?.as_raw();
    // SAFETY: the caller's window is alive, and the window that the config ends up in keeps the
    // connection to the display open.
    Ok(unsafe { choose_config(&Display::new(display, preference)?, window, transparent) }?)
}
