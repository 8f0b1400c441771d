//! The state that a program shares with the loop that drives it.

use std::cell::{Cell, RefCell, RefMut};
use std::task::Waker;

use futures_util::future::{FutureExt, LocalBoxFuture};

use super::frame::Frame;
use super::redraw::RedrawHandle;
use crate::input::tracker::InputTracker;

pub(super) struct Shared {
    pub next_frame: RefCell<NextFrame>,
    /// The program has finished a picture that is not shown yet.
    pub picture_ready: Cell<bool>,
    pub redraw: RedrawHandle,
    /// The user has closed the window, or the program has called `quit`.
    pub closing: Cell<bool>,
    /// The program has returned, so nobody reads the input.
    pub returned: Cell<bool>,
    pub input: RefCell<InputTracker>,
    /// The program has claimed input during this frame.
    pub claim_renewed: Cell<bool>,
    /// The program has asked for text input during this frame.
    pub text_input_renewed: Cell<bool>,
    /// Tasks that the loop has not polled yet.
    pub spawned: RefCell<Vec<LocalBoxFuture<'static, ()>>>,
}

/// Where the program is in its call of `App::next_frame`.
#[derive(Default)]
#[allow(clippy::large_enum_variant, reason = "there is one, and a box would allocate each frame")]
pub(super) enum NextFrame {
    /// Outside the call: drawing, or awaiting something else.
    #[default]
    NotAsked,
    /// In the call, which the waker resumes.
    Waiting(Waker),
    /// In the call, which will return this at the next poll.
    Answered(Option<Frame>),
}

impl Shared {
    pub fn new() -> Self {
        Self {
            next_frame: RefCell::default(),
            picture_ready: Cell::new(false),
            redraw: RedrawHandle::new(),
            closing: Cell::new(false),
            returned: Cell::new(false),
            input: RefCell::default(),
            claim_renewed: Cell::new(false),
            text_input_renewed: Cell::new(false),
            spawned: RefCell::default(),
        }
    }

    /// Requests a frame, and returns the tracker so that the caller can record an event in it.
    pub fn record_input(&self) -> RefMut<'_, InputTracker> {
        if !self.returned.get() {
            self.redraw.request_redraw();
        }
        self.input.borrow_mut()
    }

    /// Makes the frame loop run `task` until it ends or the window closes.
    pub fn spawn(&self, task: impl Future<Output = ()> + 'static) {
        self.spawned.borrow_mut().push(task.boxed_local());
        self.redraw.wake_loop();
    }
}
