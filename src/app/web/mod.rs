//! `run` in a browser.
//!
//! This uses the DOM directly. winit would make every download a third larger.

mod canvas;
mod files;
mod keyboard;
mod listeners;
mod observer;
mod pointer;
mod report;
mod text_field;
pub(super) mod window;

use std::future::poll_fn;
use std::num::NonZeroU32;
use std::rc::Rc;
use std::task::Poll;

use canvas::Canvas;
use listeners::Listeners;
use observer::CanvasObserver;
use window::NativeWindow;

use super::config::Config;
use super::executor::{Executor, ProgramFn};
use super::fixed_loop;
use super::shared::Shared;
use super::window_loop::WindowLoop;
use crate::error::Result;
use crate::platform::{Driver, dom_error, page};

/// What `main` returns is lost in a browser, so errors go to the page instead.
pub(super) fn run(config: Config, program: ProgramFn) -> Result<()> {
    report::show_panics();
    wasm_bindgen_futures::spawn_local(async move {
        if let Err(error) = run_on_canvas(&config, program).await {
            report::show_error(error);
        }
    });
    Ok(())
}

async fn run_on_canvas(config: &Config, program: ProgramFn) -> Result<()> {
    config.check()?;
    let screenshot_frames = screenshot_frames()?;
    let is_screenshot = screenshot_frames.is_some();

    let canvas = Rc::new(Canvas::new(config)?);
    let mut state = canvas.state();
    if is_screenshot {
        canvas.set_css_size(config.size);
        state.size = config.size;
    }
    let driver = Driver::on_canvas(&canvas.element, config.transparent, is_screenshot)?;
    let shared = Rc::new(Shared::new());
    let native = Rc::new(NativeWindow::new(&canvas, &shared));
    let mut frame_loop = WindowLoop::new(native, shared.clone(), driver, state, config, program)?;

    if let Some(frames) = screenshot_frames {
        draw_screenshot(&mut frame_loop.executor, &canvas, config.size, frames).await?;
        // Dropping it would take the picture off the page.
        std::mem::forget(frame_loop);
        return Ok(());
    }
    let _listeners = listen_for_input(&canvas, &shared, config.capture_wheel);
    let mut observer = CanvasObserver::new(&canvas, &shared.redraw)?;
    // A task that an animation frame wakes still runs before that frame is painted.
    poll_fn(|context| {
        if let Some(state) = observer.take_state(&canvas) {
            frame_loop.set_state(state);
        }
        if let Some(now) = observer.take_frame_time() {
            frame_loop.start_frame(now)?;
        }
        frame_loop.advance(context)?;
        if frame_loop.needs_frame() {
            observer.request_frame()?;
        }
        if frame_loop.has_ended() { Poll::Ready(Ok(())) } else { Poll::Pending }
    })
    .await
}

/// The N of `?mini3d_frames=N` in the page's address.
fn screenshot_frames() -> Result<Option<NonZeroU32>> {
    const PARAMETER: &str = "mini3d_frames";
    let (window, _) = page()?;
    let query = window.location().search().map_err(dom_error)?;
    let parameters = web_sys::UrlSearchParams::new_with_str(&query).map_err(dom_error)?;
    match parameters.get(PARAMETER) {
        Some(text) => fixed_loop::parse_frame_count(PARAMETER, &text).map(Some),
        None => Ok(None),
    }
}

/// Shows the frame that a desktop screenshot would save, and then marks the canvas as done.
async fn draw_screenshot(
    executor: &mut Executor,
    canvas: &Canvas,
    size: (u32, u32),
    frames: NonZeroU32,
) -> Result<()> {
    fixed_loop::draw(executor, frames).await?;
    canvas.present(&executor.gl, size)?;
    fixed_loop::finish(executor).await?;
    canvas.element.set_attribute("data-mini3d", "done").map_err(dom_error)
}

fn listen_for_input(canvas: &Rc<Canvas>, shared: &Rc<Shared>, capture_wheel: bool) -> Listeners {
    let mut listeners = Listeners::new(canvas, shared);
    pointer::listen(&mut listeners, &canvas.element, capture_wheel);
    keyboard::listen(&mut listeners, &canvas.element);
    files::listen(&mut listeners, &canvas.element);
    listeners.add(&canvas.element, "webglcontextrestored", |_, _, shared| {
        shared.redraw.request_redraw();
    });
    listeners
}
