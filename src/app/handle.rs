//! `App`, and the state that it shares with the loop that drives it.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::future::poll_fn;
use std::path::Path;
use std::rc::Rc;
use std::task::{Poll, Waker};

use futures_util::future::LocalBoxFuture;

use super::{Frame, Task};
use crate::error::Result;
use crate::gpu::Context;
use crate::input::Input;
use crate::input::tracker::Event;
use crate::platform::Assets;

/// A program's way to its context, files and frames. [`run`](crate::run) passes it in.
pub struct App {
    pub(super) gl: Context,
    pub(super) assets: Assets,
    pub(super) shared: Rc<Shared>,
}

impl App {
    /// The context that draws to the window.
    #[doc(alias = "getContext")]
    pub fn gl(&self) -> Context {
        self.gl.clone()
    }

    /// Shows what has been drawn and waits for the next frame. `None` means that there are no
    /// more: the window is closing, or the program asked for just one.
    #[doc(alias = "requestAnimationFrame")]
    pub async fn next_frame(&mut self) -> Option<Frame> {
        self.shared.picture_ready.set(true);
        let turn = BackToWork(&self.shared.turn);
        poll_fn(|context| {
            let waiting = Turn::Waiting(context.waker().clone());
            match turn.0.replace(waiting) {
                Turn::Answered(frame) => Poll::Ready(frame),
                _ => Poll::Pending,
            }
        })
        .await
    }

    /// Starts loading a file of the assets folder: a read on the desktop, a fetch in the browser.
    /// Await the task for the bytes. See [`Assets::load`].
    #[doc(alias("fetch", "loadAsset"))]
    pub fn load(&self, path: impl AsRef<Path>) -> Task<Result<Vec<u8>>> {
        self.spawn(self.assets.load(path))
    }

    /// The assets folder, for what loads several files.
    pub fn assets(&self) -> Assets {
        self.assets.clone()
    }

    /// Runs `future` on this thread while frames go on. Its end wakes an on-demand loop.
    ///
    /// A screenshot run lets every task finish before each frame, so that the picture does not
    /// depend on the speed of the disk or the network.
    pub fn spawn<T: 'static>(&self, future: impl Future<Output = T> + 'static) -> Task<T> {
        let (task, work) = Task::new(future);
        self.shared.spawned.borrow_mut().push(work);
        self.shared.wake_loop();
        task
    }

    /// Changes the title of the window or the page.
    pub fn set_title(&self, title: impl Into<String>) {
        self.shared.title.set(Some(title.into()));
    }

    /// Asks an on-demand loop for one more frame.
    pub fn request_redraw(&self) {
        self.shared.request_redraw();
    }

    /// Closes the window. [`next_frame`](Self::next_frame) gives `None` from now on.
    #[doc(alias("exit", "close"))]
    pub fn quit(&self) {
        self.shared.closing.set(true);
    }
}

impl fmt::Debug for App {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("App").finish_non_exhaustive()
    }
}

/// Notes that the program and its loop leave for each other.
#[derive(Default)]
pub(super) struct Shared {
    pub(super) turn: RefCell<Turn>,
    /// The program has finished a picture that is not shown yet.
    pub(super) picture_ready: Cell<bool>,
    pub(super) redraw_requested: Cell<bool>,
    pub(super) closing: Cell<bool>,
    /// Nobody is left to read the input.
    pub(super) returned: Cell<bool>,
    pub(super) title: Cell<Option<String>>,
    pub(super) input: RefCell<Input>,
    pub(super) spawned: RefCell<Vec<LocalBoxFuture<'static, ()>>>,
    pub(super) loop_waker: RefCell<Option<Waker>>,
}

impl Shared {
    pub(super) fn record(&self, event: Event) {
        if !self.returned.get() {
            self.input.borrow_mut().record(event);
            self.request_redraw();
        }
    }

    pub(super) fn request_redraw(&self) {
        if !self.redraw_requested.replace(true) {
            self.wake_loop();
        }
    }

    pub(super) fn wake_loop(&self) {
        if let Some(waker) = &*self.loop_waker.borrow() {
            waker.wake_by_ref();
        }
    }
}

/// Where the program stands with `next_frame`.
#[derive(Default)]
#[allow(clippy::large_enum_variant, reason = "there is one, and a box would allocate each frame")]
pub(super) enum Turn {
    /// Outside it: drawing, or awaiting something else.
    #[default]
    Working,
    Waiting(Waker),
    Answered(Option<Frame>),
}

/// Marks the program as working when `next_frame` ends, also if it is dropped unfinished.
struct BackToWork<'a>(&'a RefCell<Turn>);

impl Drop for BackToWork<'_> {
    fn drop(&mut self) {
        self.0.take();
    }
}
