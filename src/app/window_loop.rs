//! The frame loop of a window or canvas. Its host tells it what happens, and when to draw.

use std::task;

use super::Config;
use super::host::Window;
use super::program::{Program, Start, TICK};
use crate::error::Result;
use crate::platform::Driver;

/// The longest step of time that a frame reports, in seconds.
const LONGEST_DELTA: f64 = 0.25;

/// How the window stands on its display.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct View {
    /// In physical pixels. The screen takes this size at the start of a frame.
    pub size: (u32, u32),
    pub scale: f64,
    /// Covered, or scrolled out of sight.
    pub hidden: bool,
}

impl View {
    fn has_area(self) -> bool {
        self.size.0 > 0 && self.size.1 > 0
    }
}

/// A program in its window.
pub(super) struct WindowLoop {
    pub program: Program,
    pub window: Window,
    pub view: View,
    /// When the first frame and the latest one began, in seconds.
    clock: Option<(f64, f64)>,
    /// The loop has had nothing to draw since the latest frame.
    rested: bool,
}

impl WindowLoop {
    pub fn new(
        window: Window,
        driver: Driver,
        view: View,
        config: &Config,
        start: Start,
    ) -> Result<Self> {
        let program = Program::new(driver, view.size, config, start)?;
        Ok(Self { program, window, view, clock: None, rested: false })
    }

    pub fn set_view(&mut self, view: View) {
        if std::mem::replace(&mut self.view, view) != view {
            self.program.shared.request_redraw();
        }
    }

    /// Whether the host should call `redraw` at its next chance.
    pub fn wants_redraw(&mut self) -> bool {
        let wanted = self.program.wants_redraw() && self.view.has_area() && !self.view.hidden;
        self.rested |= !wanted && self.program.is_waiting();
        wanted
    }

    /// Starts the frame at `now`, in seconds, which the next `advance` draws.
    pub fn redraw(&mut self, now: f64) -> Result<()> {
        if !self.view.has_area() || self.is_closing() {
            return Ok(());
        }
        // A program that is awaiting something else has drawn half a picture, so it is asked later.
        let busy = !self.program.is_waiting() && !self.program.has_returned();
        self.program.shared.redraw_requested.set(busy);
        if self.program.has_returned() {
            self.present()?;
        } else if !busy {
            self.program.gl.resize_screen(self.view.size.0, self.view.size.1)?;
            let (first, latest) = self.clock.unwrap_or((now, now));
            self.clock = Some((first, now));
            let longest = if std::mem::take(&mut self.rested) { TICK } else { LONGEST_DELTA };
            self.program.start_frame(now - first, (now - latest).min(longest), self.view.scale);
        }
        Ok(())
    }

    /// Runs the program as far as it gets, and shows the picture if it finished one.
    pub fn advance(&mut self, context: &mut task::Context<'_>) -> Result<()> {
        self.program.poll(context)?;
        if self.is_closing() {
            return Ok(());
        }
        if let Some(title) = self.program.shared.title.take() {
            self.window.set_title(&title);
        }
        if self.program.shared.picture_ready.take() {
            self.present()?;
            self.program.end_frame();
        }
        Ok(())
    }

    pub fn present(&mut self) -> Result<()> {
        if self.view.has_area() {
            self.window.present(&self.program.gl, self.view.size)?;
        }
        Ok(())
    }

    /// Whether the window is done with.
    pub fn has_ended(&self) -> bool {
        self.is_closing() && self.program.has_returned()
    }

    fn is_closing(&self) -> bool {
        self.program.shared.closing.get()
    }
}
