//! A desktop window, and the pace of its frames.

use std::rc::Rc;
use std::time::{Duration, Instant};

use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;

use crate::app::Config;
use crate::app::program::Program;
use crate::error::Result;
use crate::gpu::Context;
use crate::platform::{Driver, Surface};

/// How often to look at what sends no event: a minimised window, and shader files.
const GLANCE: Duration = Duration::from_millis(250);

pub(in crate::app) struct Window {
    surface: Rc<Surface<winit::window::Window>>,
    /// The size at which the surface was last shown.
    shown: (u32, u32),
    transparent: bool,
    /// The least time from one frame to the next, or `None` without vsync.
    shortest_frame: Option<Duration>,
    #[cfg(feature = "hot-reload")]
    next_reload: Instant,
}

impl Window {
    pub fn open(event_loop: &ActiveEventLoop, config: &Config) -> Result<(Self, Driver)> {
        let attributes = winit::window::Window::default_attributes()
            .with_title(printable(&config.title))
            .with_inner_size(LogicalSize::<u32>::from(config.size))
            .with_transparent(config.transparent);
        let surface = Rc::new(Surface::open(event_loop, attributes)?);
        let driver = surface.driver()?;
        surface.set_vsync(config.vsync);

        // A swap does not wait on every display, nor for a window that is out of sight. Where it
        // does, a cap a little above the fastest monitor's rate is never felt.
        let monitors = event_loop.available_monitors();
        let millihertz = monitors.filter_map(|monitor| monitor.refresh_rate_millihertz());
        let shortest_frame = Duration::from_secs(800) / millihertz.fold(60_000, u32::max);
        let window = Self {
            surface,
            shown: (0, 0),
            transparent: config.transparent,
            shortest_frame: config.vsync.then_some(shortest_frame),
            #[cfg(feature = "hot-reload")]
            next_reload: Instant::now(),
        };
        Ok((window, driver))
    }

    pub fn winit(&self) -> &winit::window::Window {
        &self.surface.window
    }

    pub fn set_title(&self, title: &str) {
        self.winit().set_title(&printable(title));
    }

    pub fn present(&mut self, gl: &Context, size: (u32, u32)) -> Result<()> {
        if std::mem::replace(&mut self.shown, size) != size {
            // Mesa keeps the back buffer that it already holds, at the old size, until a swap.
            self.surface.resize(size)?;
            gl.present(size.0, size.1, self.transparent)?;
            self.surface.swap()?;
        }
        gl.present(size.0, size.1, self.transparent)?;
        if self.shortest_frame.is_some() {
            self.winit().pre_present_notify();
        }
        self.surface.swap()
    }

    /// When to ask again, if a frame should not begin yet. The one before began at `latest`.
    pub fn hold_back(&self, latest: Option<Instant>) -> Option<Instant> {
        let now = Instant::now();
        let earliest = latest.zip(self.shortest_frame).map(|(at, wait)| at + wait);
        earliest.filter(|&earliest| now < earliest).or_else(|| {
            // On X11 the answer takes a round trip, which a window in focus is spared.
            let minimised = !self.winit().has_focus() && self.winit().is_minimized() == Some(true);
            minimised.then(|| now + GLANCE)
        })
    }

    /// Asks for a frame if a shader file changed, and says when to look again.
    #[cfg(feature = "hot-reload")]
    pub fn watch_shaders(&mut self, program: &Program) -> Option<Instant> {
        if Instant::now() >= self.next_reload {
            self.next_reload = Instant::now() + GLANCE;
            if program.gl.poll_reloads() {
                program.shared.request_redraw();
            }
        }
        Some(self.next_reload)
    }

    #[cfg(not(feature = "hot-reload"))]
    pub fn watch_shaders(&mut self, _: &Program) -> Option<Instant> {
        None
    }
}

/// winit panics on a title with a NUL, and Wayland drops a client whose message passes 4 kB.
fn printable(title: &str) -> String {
    let spaced = |c: char| if c.is_control() { ' ' } else { c };
    title.chars().take(250).map(spaced).collect()
}
