//! `run` on the desktop: in a window, or into a file.

#[cfg(feature = "egui")]
mod clipboard;
mod environment;
mod event_loop;
mod files;
mod input;
pub(super) mod native;
mod pacing;
mod screenshot;

use winit::event_loop::EventLoop;

use super::config::Config;
use super::program::Start;
use crate::error::Result;

pub(super) fn run(config: Config, start: Start) -> Result<()> {
    config.check()?;
    let path = environment::variable("MINI3D_SCREENSHOT");
    if path.is_some() || !environment::has_display() {
        return screenshot::take(&config, start, path.map(Into::into));
    }
    let event_loop = EventLoop::new().map_err(environment::no_event_loop)?;
    event_loop::run(event_loop, config, start)
}
