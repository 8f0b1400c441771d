//! `run` on the desktop: in a window, or into a file.

#[cfg(feature = "egui")]
mod clipboard;
mod environment;
mod event_loop;
mod files;
mod frame_limiter;
mod input;
mod screenshot;
pub(super) mod window;

use winit::event_loop::EventLoop;

use super::config::Config;
use super::executor::ProgramFn;
use crate::error::Result;

pub(super) fn run(config: Config, program: ProgramFn) -> Result<()> {
    config.check()?;
    let screenshot_path = environment::variable("MINI3D_SCREENSHOT");
    if screenshot_path.is_some() || !environment::has_display() {
        return screenshot::take(&config, program, screenshot_path.map(Into::into));
    }
    let event_loop = EventLoop::new().map_err(environment::event_loop_error)?;
    event_loop::run(event_loop, config, program)
}
