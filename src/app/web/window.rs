//! A canvas as winit's window.

use std::rc::Rc;

use gloo_events::EventListener;
use web_time::Instant;
use winit::dpi::PhysicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::platform::web::WindowAttributesExtWebSys;

use super::canvas::Canvas;
use super::listeners;
use crate::app::Config;
use crate::app::handle::Shared;
use crate::app::program::Program;
use crate::error::{Error, Result};
use crate::gpu::Context;
use crate::platform::Driver;

pub(in crate::app) struct Window {
    window: winit::window::Window,
    canvas: Canvas,
    listeners: Vec<EventListener>,
}

impl Window {
    pub(in crate::app) fn open(
        event_loop: &ActiveEventLoop,
        config: &Config,
    ) -> Result<(Self, Driver)> {
        let canvas = Canvas::new(config)?;
        let driver = Driver::on_canvas(&canvas.element, config.transparent, false)?;
        let attributes = winit::window::Window::default_attributes()
            .with_title(&config.title)
            .with_canvas(Some(canvas.element.clone()))
            // Taking the focus would scroll a page to its canvas.
            .with_active(canvas.fills_page)
            // winit would swallow every key, F5 and Tab too; `listeners` is more choosy.
            .with_prevent_default(false);
        let window = event_loop
            .create_window(attributes)
            .map_err(|error| Error::Context(format!("Cannot use the canvas: {error}")))?;
        let window = Self { window, canvas, listeners: Vec::new() };
        Ok((window, driver))
    }

    /// Passes on the events that winit does not.
    pub(in crate::app) fn connect(&mut self, shared: &Rc<Shared>) {
        self.listeners = listeners::attach(&self.canvas.element, shared);
    }

    pub(in crate::app) fn winit(&self) -> &winit::window::Window {
        &self.window
    }

    /// The size to draw at, given the one that winit reports.
    pub(in crate::app) fn measure(&self, reported: PhysicalSize<u32>) -> (u32, u32) {
        // winit's count of device pixels is exact, but ignores a ratio that developer tools
        // emulate, and is zero until the first layout.
        let scale = self.window.scale_factor();
        let [width, height] = self.canvas.css_size().map(|css| (css * scale).round() as u32);
        if reported.width.abs_diff(width) <= 1 && reported.height.abs_diff(height) <= 1 {
            reported.into()
        } else {
            (width, height)
        }
    }

    pub(in crate::app) fn set_title(&self, title: &str) {
        self.canvas.set_title(title);
    }

    pub(in crate::app) fn present(&mut self, gl: &Context, size: (u32, u32)) -> Result<()> {
        self.canvas.present(gl, size)
    }

    /// `requestAnimationFrame` sets the pace.
    pub(in crate::app) fn hold_back(&self, _: Option<Instant>) -> Option<Instant> {
        None
    }

    /// A page has no files to watch.
    pub(in crate::app) fn watch_shaders(&mut self, _: &Program) -> Option<Instant> {
        None
    }
}
