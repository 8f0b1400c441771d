//! The state that a program shares with the loop that drives it.

use std::cell::{Cell, RefCell, RefMut};
use std::task::Waker;

use futures_util::future::{FutureExt, LocalBoxFuture};

use super::frame::Frame;
use super::redraw::RedrawHandle;
use crate::input::tracker::Tracker;

pub(super) struct Shared {
    pub next_frame: RefCell<NextFrame>,
    /// The program has finished a picture that is not shown yet.
    pub picture_ready: Cell<bool>,
    pub redraw: RedrawHandle,
    pub closing: Cell<bool>,
    /// The program's function has returned, so nobody reads the input.
    pub returned: Cell<bool>,
    pub input: RefCell<Tracker>,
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
    Waiting(Waker),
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

    /// The tracker, to record something that the user did and that deserves a frame.
    pub fn record(&self) -> RefMut<'_, Tracker> {
        if !self.returned.get() {
            self.redraw.request_redraw();
        }
        self.input.borrow_mut()
    }

    /// Has the frame loop run `task` until it ends or the window closes.
    pub fn spawn(&self, task: impl Future<Output = ()> + 'static) {
        self.spawned.borrow_mut().push(task.boxed_local());
        self.redraw.wake_loop();
    }
}
