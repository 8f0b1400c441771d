//! The user's function and its tasks, and the frames that they are given.

use std::rc::Rc;
use std::task::{self, Poll};

use futures_util::future::LocalBoxFuture;
use futures_util::stream::{FuturesUnordered, StreamExt};
use glam::UVec2;

use super::handle::{Shared, Turn};
use super::{App, Config, Frame, Redraw};
use crate::error::Result;
use crate::gpu::{Context, FrameStats};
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
    pub(super) gl: Context,
    pub(super) shared: Rc<Shared>,
    redraw: Redraw,
    frames: u64,
    refusals: u32,
    /// The size and statistics of the last frame.
    size: (u32, u32),
    stats: FrameStats,
}

impl Program {
    pub(super) fn new(
        driver: Driver,
        (width, height): (u32, u32),
        config: &Config,
        start: Start,
    ) -> Result<Self> {
        let gl = Context::on_driver(Rc::new(driver), width, height, config.samples)?;
        let shared = Rc::new(Shared::default());
        shared.request_redraw();
        let app =
            App { gl: gl.clone(), assets: Assets::new(&config.assets), shared: shared.clone() };
        Ok(Self {
            main: Some(start(app)),
            tasks: FuturesUnordered::new(),
            gl,
            shared,
            redraw: config.redraw,
            frames: 0,
            refusals: 0,
            size: (0, 0),
            stats: FrameStats::default(),
        })
    }

    /// Runs the tasks and the function as far as they get. An error is the function's own.
    pub(super) fn poll(&mut self, context: &mut task::Context<'_>) -> Result<()> {
        self.shared.loop_waker.replace(Some(context.waker().clone()));
        self.tasks.extend(self.shared.spawned.take());
        while let Poll::Ready(Some(())) = self.tasks.poll_next_unpin(context) {
            self.shared.redraw_requested.set(true);
        }
        let Some(main) = &mut self.main else {
            return Ok(());
        };
        if let Poll::Ready(outcome) = main.as_mut().poll(context) {
            outcome?;
            self.stop();
        } else if self.is_waiting() && self.is_out_of_frames() {
            self.refusals += 1;
            self.answer(None);
            if self.refusals > MOST_REFUSALS {
                self.stop();
            }
        }
        Ok(())
    }

    fn stop(&mut self) {
        self.main = None;
        self.shared.returned.set(true);
        self.gl.keep_picture();
        self.shared.picture_ready.set(true);
    }

    fn is_out_of_frames(&self) -> bool {
        self.shared.closing.get() || (self.redraw == Redraw::Once && self.frames > 0)
    }

    /// Ends the frames. A program that has had none is still loading, and is not waited for.
    pub(super) fn close(&mut self) {
        self.shared.closing.set(true);
        if self.frames == 0 {
            self.main = None;
        }
    }

    pub(super) fn has_returned(&self) -> bool {
        self.main.is_none()
    }

    /// Whether the function is in `next_frame`.
    pub(super) fn is_waiting(&self) -> bool {
        matches!(*self.shared.turn.borrow(), Turn::Waiting(_))
    }

    pub(super) fn has_tasks(&self) -> bool {
        !self.tasks.is_empty() || !self.shared.spawned.borrow().is_empty()
    }

    /// Whether the window has reason to be drawn again.
    pub(super) fn wants_redraw(&self) -> bool {
        let requested = self.shared.redraw_requested.get();
        if self.is_waiting() {
            requested || self.redraw != Redraw::OnDemand || self.shared.input.borrow().is_steering()
        } else {
            requested && self.has_returned()
        }
    }

    /// Closes the books on a picture.
    pub(super) fn end_frame(&mut self) {
        self.stats = self.gl.end_frame();
    }

    /// Answers `next_frame`. The function goes on at the next `poll`.
    pub(super) fn start_frame(&mut self, time: f64, delta: f64, scale: f64) {
        let (size, scale) = (self.gl.size(), scale as f32);
        let logical_size = UVec2::from(size).as_vec2() / scale;
        let frame = Frame {
            index: self.frames,
            time: time as f32,
            delta: if self.frames == 0 { 0.0 } else { delta as f32 },
            size,
            resized: size != self.size,
            scale,
            input: self.shared.input.borrow_mut().take_frame(logical_size),
            stats: self.stats,
            context_restored: self.gl.take_restored(),
        };
        self.frames += 1;
        self.size = size;
        self.answer(Some(frame));
    }

    fn answer(&self, frame: Option<Frame>) {
        if let Turn::Waiting(waker) = self.shared.turn.replace(Turn::Answered(frame)) {
            waker.wake();
        }
    }
}
