//! A single-threaded executor for the program and its tasks, which also hands out the frames.

use std::rc::Rc;
use std::task::{self, Poll};

use futures_util::future::LocalBoxFuture;
use futures_util::stream::{FuturesUnordered, StreamExt};
use glam::UVec2;

use super::config::{Config, Redraw};
use super::explain::AfterFrame;
use super::frame::Frame;
use super::handle::App;
use super::shared::{NextFrame, Shared};
use super::window::Window;
use crate::error::Result;
use crate::gpu::{Context, FrameStats, Pace};
use crate::platform::{Assets, Driver};

/// The program, before it is called.
pub(super) type ProgramFn = Box<dyn FnOnce(App) -> LocalBoxFuture<'static, Result<()>>>;

/// How often `next_frame` may return `None`. A program can have several frame loops in a row, but
/// one that asks more often than this is ignoring the answer, and is stopped.
const MAX_REFUSED_FRAMES: u32 = 100;

/// The duration of a frame at 60 Hz, in seconds.
pub(super) const FIXED_TIMESTEP: f64 = 1.0 / 60.0;

pub(super) struct Executor {
    /// `None` once the program has returned or been cancelled.
    program: Option<LocalBoxFuture<'static, Result<()>>>,
    tasks: FuturesUnordered<LocalBoxFuture<'static, ()>>,
    pub gl: Context,
    pub shared: Rc<Shared>,
    redraw: Redraw,
    after_frame: Option<AfterFrame>,
    frames_started: u64,
    frames_refused: u32,
    /// Whether `next_frame` has returned `None` because the window is closing.
    pub has_reported_close: bool,
    previous_size: (u32, u32),
    previous_stats: FrameStats,
}

impl Executor {
    pub fn new(
        driver: Driver,
        (width, height): (u32, u32),
        window: Window,
        config: &Config,
        program: ProgramFn,
    ) -> Result<Self> {
        let gl = Context::on_driver(Rc::new(driver), width, height, config.samples)?;
        gl.set_preserve_screen(config.preserve_frame);
        let after_frame = config.explain.apply(&gl, config.transparent);
        let shared = window.shared.clone();
        let app = App { gl: gl.clone(), assets: Assets::new(&config.assets), window };
        Ok(Self {
            program: Some(program(app)),
            tasks: FuturesUnordered::new(),
            gl,
            shared,
            redraw: config.redraw,
            after_frame,
            frames_started: 0,
            frames_refused: 0,
            has_reported_close: false,
            previous_size: (0, 0),
            previous_stats: FrameStats::default(),
        })
    }

    /// Runs the tasks and the program until each has to wait. Fails with the program's own error.
    pub fn poll(&mut self, context: &mut task::Context<'_>) -> Result<()> {
        self.shared.redraw.register_loop(context.waker());
        self.poll_tasks(context);
        let Some(program) = &mut self.program else {
            return Ok(());
        };
        if let Poll::Ready(outcome) = program.as_mut().poll(context) {
            outcome?;
            self.finish();
        } else if self.is_waiting_for_frame() && self.is_out_of_frames() {
            self.refuse_frame();
        }
        Ok(())
    }

    /// Polls the tasks that are new or have been woken. Each one that ends asks for a frame.
    fn poll_tasks(&mut self, context: &mut task::Context<'_>) {
        self.tasks.extend(self.shared.spawned.take());
        while let Poll::Ready(Some(())) = self.tasks.poll_next_unpin(context) {
            self.shared.redraw.request_redraw();
        }
    }

    /// Makes `next_frame` return `None`.
    fn refuse_frame(&mut self) {
        self.frames_refused += 1;
        self.has_reported_close = self.shared.closing.get();
        self.answer_next_frame(None);
        if self.frames_refused > MAX_REFUSED_FRAMES {
            self.finish();
        }
    }

    /// Ends the program, and has its last picture shown.
    fn finish(&mut self) {
        self.cancel();
        self.gl.keep_picture();
        self.shared.picture_ready.set(true);
    }

    /// Drops the program, wherever it is waiting.
    pub fn cancel(&mut self) {
        self.program = None;
        self.shared.returned.set(true);
    }

    fn is_out_of_frames(&self) -> bool {
        self.shared.closing.get() || (self.redraw == Redraw::Once && self.frames_started > 0)
    }

    /// Gives out no more frames. A program that has had none is still loading, and is cancelled.
    pub fn close(&mut self) {
        self.shared.closing.set(true);
        if self.frames_started == 0 {
            self.cancel();
        }
    }

    pub fn has_returned(&self) -> bool {
        self.program.is_none()
    }

    /// Whether the program is in `next_frame`.
    pub fn is_waiting_for_frame(&self) -> bool {
        matches!(*self.shared.next_frame.borrow(), NextFrame::Waiting(_))
    }

    pub fn has_tasks(&self) -> bool {
        !self.tasks.is_empty() || !self.shared.spawned.borrow().is_empty()
    }

    /// Whether the window should be drawn again.
    pub fn wants_redraw(&self) -> bool {
        let is_requested = self.shared.redraw.is_requested();
        if self.has_returned() {
            // Its last picture is shown again, for example after a resize.
            return is_requested;
        }
        let is_animating =
            self.redraw != Redraw::OnDemand || self.shared.input.borrow().has_held_key();
        self.is_waiting_for_frame() && (is_requested || is_animating)
    }

    /// Collects the frame's statistics, and has the next frame start cleared.
    pub fn end_frame(&mut self) {
        self.previous_stats = self.gl.end_frame();
    }

    /// If explanations are on and the frame that was just drawn is blank, says why.
    pub fn explain_if_blank(&mut self, pace: Pace) {
        if let Some(after_frame) = &mut self.after_frame {
            after_frame(pace);
        }
    }

    /// Whether more frames are sure to follow.
    pub fn pace(&self) -> Pace {
        let is_continuous = self.redraw == Redraw::Continuous && !self.has_returned();
        if is_continuous { Pace::Animating } else { Pace::Resting }
    }

    /// Makes `next_frame` return a frame, which the program draws at the next `poll`. `time` and
    /// `delta` are in seconds, and `scale` is in physical pixels per logical pixel.
    pub fn start_frame(&mut self, time: f64, delta: f64, scale: f64) {
        let size = self.gl.size();
        let logical_size = UVec2::from(size).as_vec2() / scale as f32;
        let frame = Frame {
            index: self.frames_started,
            time: time as f32,
            delta: if self.frames_started == 0 { 0.0 } else { delta as f32 },
            size,
            resized: size != self.previous_size,
            scale: scale as f32,
            input: self.shared.input.borrow_mut().take_frame(logical_size),
            stats: self.previous_stats,
            context_restored: self.gl.take_restored(),
        };
        self.frames_started += 1;
        self.previous_size = size;
        self.answer_next_frame(Some(frame));
    }

    fn answer_next_frame(&self, frame: Option<Frame>) {
        let before = self.shared.next_frame.replace(NextFrame::Answered(frame));
        if let NextFrame::Waiting(waker) = before {
            waker.wake();
        }
    }
}

impl Drop for Executor {
    fn drop(&mut self) {
        // A task that was never polled may hold a `Window`, which would make a cycle of `Rc`s.
        self.shared.spawned.take();
    }
}
