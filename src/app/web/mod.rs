//! `run` in a browser.
//!
//! This uses the DOM directly. winit would make every download a third larger.

mod canvas;
mod display;
mod input;
mod report;

use std::future::poll_fn;
use std::num::NonZeroU32;
use std::rc::Rc;
use std::task::Poll;

use canvas::Canvas;
use display::Display;

use super::program::{Program, Start};
use super::window_loop::WindowLoop;
use super::{Config, fixed_loop};
use crate::error::Result;
use crate::platform::{Driver, dom_error, page};

pub(super) type Window = Rc<Canvas>;

/// What `main` returns is lost in a browser, so errors go to the page instead.
pub(super) fn run(config: Config, start: Start) -> Result<()> {
    report::show_panics();
    wasm_bindgen_futures::spawn_local(async move {
        launch(&config, start).await.unwrap_or_else(report::show_error);
    });
    Ok(())
}

async fn launch(config: &Config, start: Start) -> Result<()> {
    config.check()?;
    let query = page()?.0.location().search().map_err(dom_error)?;
    let query = web_sys::UrlSearchParams::new_with_str(&query).map_err(dom_error)?;
    match query.get("mini3d_frames") {
        Some(text) => {
            draw_still(config, start, fixed_loop::frame_count("mini3d_frames", &text)?).await
        }
        None => draw_frames(config, start).await,
    }
}

async fn draw_frames(config: &Config, start: Start) -> Result<()> {
    let canvas = Rc::new(Canvas::new(config)?);
    let driver = Driver::on_canvas(&canvas.element, config.transparent, false)?;
    let mut frames = WindowLoop::new(canvas.clone(), driver, canvas.view(), config, start)?;
    let mut display = Display::watch(&canvas, &frames.program.shared)?;
    let _listeners = input::listen(&canvas, &frames.program.shared);
    // A task that an animation frame wakes still runs before that frame is painted.
    poll_fn(|context| {
        if let Some(view) = display.take_view(&canvas) {
            frames.set_view(view);
        }
        if let Some(now) = display.take_frame() {
            frames.redraw(now)?;
        }
        frames.advance(context)?;
        if frames.wants_redraw() {
            display.request_frame()?;
        }
        if frames.has_ended() { Poll::Ready(Ok(())) } else { Poll::Pending }
    })
    .await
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
