//! `run` in a browser.
//!
//! This uses the DOM directly. winit would make every download a third larger.

mod canvas;
mod display;
mod drop;
mod keyboard;
mod listen;
pub(super) mod native;
mod pointer;
mod report;
mod text_field;

use std::future::poll_fn;
use std::num::NonZeroU32;
use std::rc::Rc;
use std::task::Poll;

use canvas::Canvas;
use display::Display;
use listen::Listeners;
use native::NativeWindow;

use super::config::Config;
use super::fixed_loop;
use super::program::{Program, Start};
use super::shared::Shared;
use super::window::Window;
use super::window_loop::WindowLoop;
use crate::error::Result;
use crate::platform::{Driver, dom_error, page};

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
    let shared = Rc::new(Shared::new());
    let native = Rc::new(NativeWindow::new(&canvas, &shared));
    let mut frames = WindowLoop::new(native, shared.clone(), driver, canvas.view(), config, start)?;
    let mut display = Display::watch(&canvas, &shared.redraw)?;

    let mut listeners = Listeners::new(&canvas, &shared);
    pointer::listen(&mut listeners, &canvas.element, config.capture_wheel);
    keyboard::listen(&mut listeners, &canvas.element);
    drop::listen(&mut listeners, &canvas.element);
    listeners.add(&canvas.element, "webglcontextrestored", |_, _, shared| {
        shared.redraw.request_redraw();
    });

    // A task that an animation frame wakes still runs before that frame is painted.
    poll_fn(|context| {
        if let Some(view) = display.take_view(&canvas) {
            frames.set_view(view);
        }
        if let Some(now) = display.take_frame() {
            frames.start_frame(now)?;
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
    let canvas = Rc::new(Canvas::new(config)?);
    canvas.fix_css_size(config.size);
    let driver = Driver::on_canvas(&canvas.element, config.transparent, true)?;
    let shared = Rc::new(Shared::new());
    let native = Rc::new(NativeWindow::new(&canvas, &shared));
    let window = Window { shared, native: Some(native) };
    let mut program = Program::new(driver, config.size, window, config, start)?;
    fixed_loop::draw(&mut program, frames).await?;
    canvas.present(&program.gl, config.size)?;
    fixed_loop::finish(&mut program).await?;
    let marked = canvas.element.set_attribute("data-mini3d", "done");
    // Dropping them would take the picture off the page.
    std::mem::forget((program, canvas));
    marked.map_err(dom_error)
}
