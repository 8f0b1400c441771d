//! The user's function and its tasks, and the frames that they are given.

use std::rc::Rc;
use std::task::{self, Poll};

use futures_util::future::LocalBoxFuture;
use futures_util::stream::{FuturesUnordered, StreamExt};
use glam::UVec2;

use super::config::{Config, Redraw};
use super::explain::Watch;
use super::frame::Frame;
use super::handle::App;
use super::shared::{NextFrame, Shared};
use super::window::Window;
use crate::error::Result;
use crate::gpu::{Context, FrameStats, Pace};
use crate::platform::{Assets, Driver};

/// The user's function, before it is called.
pub(super) type Start = Box<dyn FnOnce(App) -> LocalBoxFuture<'static, Result<()>>>;

/// A program may have several frame loops in a row. One that still asks for frames after this
/// many refusals is ignoring them, and is stopped.
const MOST_REFUSALS: u32 = 100;

/// The time of a frame at 60 Hz, in seconds.
pub(super) const TICK: f64 = 1.0 / 60.0;

pub(super) struct Program {
    /// `None` once the function has returned.
    main: Option<LocalBoxFuture<'static, Result<()>>>,
    tasks: FuturesUnordered<LocalBoxFuture<'static, ()>>,
    pub gl: Context,
    pub shared: Rc<Shared>,
    redraw: Redraw,
    watch: Option<Watch>,
    frames: u64,
    refusals: u32,
    /// The function has been refused a frame because the window is closing.
    pub knows_of_closing: bool,
    last_size: (u32, u32),
    last_stats: FrameStats,
}

impl Program {
    pub fn new(
        driver: Driver,
        (width, height): (u32, u32),
        window: Window,
        config: &Config,
        start: Start,
    ) -> Result<Self> {
        let gl = Context::on_driver(Rc::new(driver), width, height, config.samples)?;
        gl.set_preserve_screen(config.preserve_frame);
        let watch = config.explain.start(&gl, config.transparent);
        let shared = window.shared.clone();
        let app = App { gl: gl.clone(), assets: Assets::new(&config.assets), window };
        Ok(Self {
            main: Some(start(app)),
            tasks: FuturesUnordered::new(),
            gl,
            shared,
            redraw: config.redraw,
            watch,
            frames: 0,
            refusals: 0,
            knows_of_closing: false,
            last_size: (0, 0),
            last_stats: FrameStats::default(),
        })
    }

    /// Runs the tasks and the function as far as they get. An error is the function's own.
    pub fn poll(&mut self, context: &mut task::Context<'_>) -> Result<()> {
        self.shared.redraw.register_loop(context.waker());
        self.tasks.extend(self.shared.spawned.take());
        while let Poll::Ready(Some(())) = self.tasks.poll_next_unpin(context) {
            self.shared.redraw.request_redraw();
        }
        let Some(main) = &mut self.main else {
            return Ok(());
        };
        if let Poll::Ready(outcome) = main.as_mut().poll(context) {
            outcome?;
            self.stop();
        } else if self.is_waiting() && self.is_out_of_frames() {
            self.refuse_frame();
        }
        Ok(())
    }

    fn refuse_frame(&mut self) {
        self.refusals += 1;
        self.knows_of_closing = self.shared.closing.get();
        self.answer(None);
        if self.refusals > MOST_REFUSALS {
            self.stop();
        }
    }

    fn stop(&mut self) {
        self.cancel();
        self.gl.keep_picture();
        self.shared.picture_ready.set(true);
    }

    /// Drops the function wherever it is.
    pub fn cancel(&mut self) {
        self.main = None;
        self.shared.returned.set(true);
    }

    fn is_out_of_frames(&self) -> bool {
        self.shared.closing.get() || (self.redraw == Redraw::Once && self.frames > 0)
    }

    /// Ends the frames. A program that has had none is still loading, and is not waited for.
    pub fn close(&mut self) {
        self.shared.closing.set(true);
        if self.frames == 0 {
            self.cancel();
        }
    }

    pub fn has_returned(&self) -> bool {
        self.main.is_none()
    }

    /// Whether the function is in `next_frame`.
    pub fn is_waiting(&self) -> bool {
        matches!(*self.shared.next_frame.borrow(), NextFrame::Waiting(_))
    }

    pub fn has_tasks(&self) -> bool {
        !self.tasks.is_empty() || !self.shared.spawned.borrow().is_empty()
    }

    /// Whether the window has reason to be drawn again.
    pub fn wants_redraw(&self) -> bool {
        let is_requested = self.shared.redraw.is_requested();
        if !self.is_waiting() {
            return is_requested && self.has_returned();
        }
        is_requested || self.redraw != Redraw::OnDemand || self.shared.input.borrow().is_steering()
    }

    /// Collects the statistics of the picture that was shown, and has the next one start cleared.
    pub fn end_frame(&mut self) {
        self.last_stats = self.gl.end_frame();
    }

    /// Has the frame that was just drawn explained if it is blank, and starts watching the next.
    pub fn watch_frame(&mut self, pace: Pace) {
        if let Some(watch) = &mut self.watch {
            watch(pace);
        }
    }

    /// Whether more frames are sure to follow.
    pub fn pace(&self) -> Pace {
        let goes_on = self.redraw == Redraw::Continuous && !self.has_returned();
        if goes_on { Pace::Animating } else { Pace::Resting }
    }

    /// Answers `next_frame`. The function goes on at the next `poll`.
    pub fn start_frame(&mut self, time: f64, delta: f64, scale: f64) {
        let size = self.gl.size();
        let logical_size = UVec2::from(size).as_vec2() / scale as f32;
        let frame = Frame {
            index: self.frames,
            time: time as f32,
            delta: if self.frames == 0 { 0.0 } else { delta as f32 },
            size,
            resized: size != self.last_size,
            scale: scale as f32,
            input: self.shared.input.borrow_mut().take_frame(logical_size),
            stats: self.last_stats,
            context_restored: self.gl.take_restored(),
        };
        self.frames += 1;
        self.last_size = size;
        self.answer(Some(frame));
    }

    fn answer(&self, frame: Option<Frame>) {
        let before = self.shared.next_frame.replace(NextFrame::Answered(frame));
        if let NextFrame::Waiting(waker) = before {
            waker.wake();
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // A task that was never polled may hold a `Window`, and so keep itself alive.
        self.shared.spawned.take();
    }
}
