//! The frame loop of a window or canvas. `os` tells it what has changed, and when to draw.

use std::rc::Rc;
use std::task;

use super::config::Config;
use super::executor::{Executor, FIXED_TIMESTEP, ProgramFn};
use super::os::window::NativeWindow;
use super::shared::Shared;
use super::window::Window;
use super::window_state::WindowState;
use crate::error::Result;
use crate::input::Claim;
use crate::platform::Driver;

/// The largest `Frame::delta`, in seconds.
const MAX_DELTA: f64 = 0.25;

/// A program in its window.
pub(super) struct WindowLoop {
    pub executor: Executor,
    pub native: Rc<NativeWindow>,
    pub state: WindowState,
    /// When the first frame began, in seconds.
    first_frame_time: Option<f64>,
    /// When the latest frame began, in seconds.
    latest_frame_time: f64,
    /// Whether the loop has paused since the latest frame, because there was nothing to draw.
    was_idle: bool,
}

impl WindowLoop {
    pub fn new(
        native: Rc<NativeWindow>,
        shared: Rc<Shared>,
        driver: Driver,
        state: WindowState,
        config: &Config,
        program: ProgramFn,
    ) -> Result<Self> {
        let window = Window { shared, native: Some(native.clone()) };
        Ok(Self {
            executor: Executor::new(driver, state.size, window, config, program)?,
            native,
            state,
            first_frame_time: None,
            latest_frame_time: 0.0,
            was_idle: false,
        })
    }

    pub fn set_state(&mut self, state: WindowState) {
        if self.state != state {
            self.state = state;
            self.request_redraw();
        }
    }

    pub fn request_redraw(&self) {
        self.executor.shared.redraw.request_redraw();
    }

    /// Whether `start_frame` should be called at the next opportunity. If not, the loop is idle.
    pub fn needs_frame(&mut self) -> bool {
        let is_visible = self.state.has_area() && !self.state.hidden && !self.is_closing();
        let needs_frame = is_visible && self.executor.wants_redraw();
        if !needs_frame && self.executor.is_waiting_for_frame() {
            self.was_idle = true;
        }
        needs_frame
    }

    /// Starts a frame at the time `now`, in seconds. The next `advance` draws it.
    pub fn start_frame(&mut self, now: f64) -> Result<()> {
        if !self.state.has_area() || self.is_closing() {
            return Ok(());
        }
        let redraw = &self.executor.shared.redraw;
        if self.executor.has_returned() {
            redraw.clear_request();
            return self.present();
        }
        // A program that is awaiting something else is in the middle of a frame, so try later.
        if !self.executor.is_waiting_for_frame() {
            redraw.request_redraw();
            return Ok(());
        }
        redraw.clear_request();
        let (width, height) = self.state.size;
        self.executor.gl.resize_screen(width, height)?;

        let first_frame_time = *self.first_frame_time.get_or_insert(now);
        let max_delta = if self.was_idle { FIXED_TIMESTEP } else { MAX_DELTA };
        let delta = (now - self.latest_frame_time).min(max_delta);
        self.latest_frame_time = now;
        self.was_idle = false;
        self.executor.start_frame(now - first_frame_time, delta, self.state.scale);
        Ok(())
    }

    /// Runs the program until it has to wait, and shows its picture if it has finished one.
    pub fn advance(&mut self, context: &mut task::Context<'_>) -> Result<()> {
        self.executor.poll(context)?;
        if !self.is_closing() && self.executor.shared.picture_ready.take() {
            // The frame ends before the swap, so a tiled GPU need not store its samples.
            self.copy_to_window()?;
            self.executor.end_frame();
            self.swap_buffers()?;
            self.executor.explain_if_blank(self.executor.pace());
            self.expire_ui_requests();
        }
        Ok(())
    }

    /// A user interface that is no longer drawn must not keep taking input.
    fn expire_ui_requests(&self) {
        let shared = &self.executor.shared;
        if !shared.claim_renewed.take() {
            shared.input.borrow_mut().claim = Claim::default();
        }
        if !shared.text_input_renewed.take() {
            self.native.end_text_input();
        }
    }

    /// Shows the screen as it is, without ending the frame.
    pub fn present(&self) -> Result<()> {
        self.copy_to_window()?;
        self.swap_buffers()
    }

    fn copy_to_window(&self) -> Result<()> {
        if self.state.has_area() {
            self.native.copy_screen(&self.executor.gl, self.state.size)?;
        }
        Ok(())
    }

    fn swap_buffers(&self) -> Result<()> {
        if self.state.has_area() {
            self.native.swap_buffers()?;
        }
        Ok(())
    }

    /// Whether the window is closing and the program has ended.
    pub fn has_ended(&self) -> bool {
        self.is_closing() && self.executor.has_returned()
    }

    pub fn is_closing(&self) -> bool {
        self.executor.shared.closing.get()
    }
}
