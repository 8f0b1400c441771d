//! The frame loop of a window or canvas. Its host tells it what happens, and when to draw.

use std::rc::Rc;
use std::task;

use super::config::Config;
use super::host::native::NativeWindow;
use super::program::{Program, Start, TICK};
use super::shared::Shared;
use super::view::View;
use super::window::Window;
use crate::error::Result;
use crate::input::Claim;
use crate::platform::Driver;

/// The longest step of time that a frame reports, in seconds.
const LONGEST_DELTA: f64 = 0.25;

/// A program in its window.
pub(super) struct WindowLoop {
    pub program: Program,
    pub native: Rc<NativeWindow>,
    pub view: View,
    /// When the first frame began, in seconds.
    first_frame: Option<f64>,
    /// When the latest frame began, in seconds.
    latest_frame: f64,
    /// The loop has had nothing to draw since the latest frame.
    was_idle: bool,
}

impl WindowLoop {
    pub fn new(
        native: Rc<NativeWindow>,
        shared: Rc<Shared>,
        driver: Driver,
        view: View,
        config: &Config,
        start: Start,
    ) -> Result<Self> {
        let window = Window { shared, native: Some(native.clone()) };
        let program = Program::new(driver, view.size, window, config, start)?;
        Ok(Self { program, native, view, first_frame: None, latest_frame: 0.0, was_idle: false })
    }

    pub fn set_view(&mut self, view: View) {
        if self.view != view {
            self.view = view;
            self.program.shared.redraw.request_redraw();
        }
    }

    /// Whether the host should call `start_frame` at its next chance.
    pub fn wants_redraw(&mut self) -> bool {
        let is_visible = self.view.has_area() && !self.view.hidden && !self.is_closing();
        let wanted = is_visible && self.program.wants_redraw();
        if !wanted && self.program.is_waiting() {
            self.was_idle = true;
        }
        wanted
    }

    /// Starts the frame at `now`, in seconds, which the next `advance` draws.
    pub fn start_frame(&mut self, now: f64) -> Result<()> {
        if !self.view.has_area() || self.is_closing() {
            return Ok(());
        }
        let redraw = &self.program.shared.redraw;
        if self.program.has_returned() {
            redraw.clear_request();
            return self.present();
        }
        // A program that is awaiting something else has drawn half a picture, so it is asked later.
        if !self.program.is_waiting() {
            redraw.request_redraw();
            return Ok(());
        }
        redraw.clear_request();
        self.program.gl.resize_screen(self.view.size.0, self.view.size.1)?;
        let time = now - *self.first_frame.get_or_insert(now);
        let longest = if self.was_idle { TICK } else { LONGEST_DELTA };
        let delta = (now - self.latest_frame).min(longest);
        self.latest_frame = now;
        self.was_idle = false;
        self.program.start_frame(time, delta, self.view.scale);
        Ok(())
    }

    /// Runs the program as far as it gets, and shows the picture if it finished one.
    pub fn advance(&mut self, context: &mut task::Context<'_>) -> Result<()> {
        self.program.poll(context)?;
        if !self.is_closing() && self.program.shared.picture_ready.take() {
            // The frame ends before the swap, so a tiled GPU need not store its samples.
            self.draw_to_window()?;
            self.program.end_frame();
            self.swap()?;
            self.program.watch_frame(self.program.pace());
            self.end_stale_requests();
        }
        Ok(())
    }

    /// A user interface that is no longer drawn must not go on taking input.
    fn end_stale_requests(&self) {
        let shared = &self.program.shared;
        if !shared.claim_renewed.take() {
            shared.input.borrow_mut().claim = Claim::default();
        }
        if !shared.text_input_renewed.take() {
            self.native.end_text_input();
        }
    }

    pub fn present(&self) -> Result<()> {
        self.draw_to_window()?;
        self.swap()
    }

    fn draw_to_window(&self) -> Result<()> {
        if self.view.has_area() {
            self.native.draw(&self.program.gl, self.view.size)?;
        }
        Ok(())
    }

    fn swap(&self) -> Result<()> {
        if self.view.has_area() {
            self.native.swap()?;
        }
        Ok(())
    }

    /// Whether the window is closing and the program has ended.
    pub fn has_ended(&self) -> bool {
        self.is_closing() && self.program.has_returned()
    }

    pub fn is_closing(&self) -> bool {
        self.program.shared.closing.get()
    }
}
