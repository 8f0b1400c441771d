//! `run` in a browser.

mod canvas;
mod listeners;
mod report;
mod window;

use std::num::NonZeroU32;

use canvas::Canvas;
pub(super) use window::Window;
use winit::event_loop::EventLoop;
use winit::platform::web::EventLoopExtWebSys;

use super::program::{Program, Start};
use super::window_loop::WindowLoop;
use super::{Config, fixed_loop};
use crate::error::{Error, Result};
use crate::platform::{Driver, dom_error, page};

/// What `main` returns is lost in a browser, so errors go to the page instead.
pub(super) fn run(config: Config, start: Start) -> Result<()> {
    report::show_panics();
    launch(config, start).unwrap_or_else(report::show_error);
    Ok(())
}

fn launch(config: Config, start: Start) -> Result<()> {
    config.check()?;
    let query = page()?.0.location().search().map_err(dom_error)?;
    let query = web_sys::UrlSearchParams::new_with_str(&query).map_err(dom_error)?;
    if let Some(text) = query.get("mini3d_frames") {
        let frames = fixed_loop::frame_count("mini3d_frames", &text)?;
        wasm_bindgen_futures::spawn_local(async move {
            let outcome = draw_still(&config, start, frames).await;
            outcome.unwrap_or_else(report::show_error);
        });
        return Ok(());
    }
    let event_loop = EventLoop::new()
        .map_err(|_| Error::Context("`run` is already running in this module".into()))?;
    let window_loop = WindowLoop::new(&event_loop, config, start, report::show_error);
    event_loop.spawn_app(window_loop);
    Ok(())
}

/// Shows the frame that a desktop screenshot would save, and marks the canvas when it is there.
async fn draw_still(config: &Config, start: Start, frames: NonZeroU32) -> Result<()> {
    let canvas = Canvas::new(config)?;
    canvas.fix_css_size(config.size);
    let driver = Driver::on_canvas(&canvas.element, config.transparent, true)?;
    let mut program = Program::new(driver, config.size, config, start)?;
    fixed_loop::draw(&mut program, frames).await?;
    canvas.present(&program.gl, config.size)?;
    if let Some(title) = program.shared.title.take() {
        canvas.set_title(&title);
    }
    fixed_loop::finish(&mut program).await?;
    let marked = canvas.element.set_attribute("data-mini3d", "done");
    // Dropping them would take the picture off the page.
    std::mem::forget((program, canvas));
    marked.map_err(dom_error)
}
