//! Waking the frame loop from anywhere.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Waker;

use futures_util::task::AtomicWaker;

/// Asks an on-demand loop for a frame, from another thread or from a page's callback.
///
/// It comes from [`App::redraw_handle`](crate::App::redraw_handle), is cheap to clone, and does
/// nothing once the window has closed.
///
/// ```
/// use mini3d::prelude::*;
///
/// fn watch_sensor(app: &App, readings: std::sync::mpsc::Sender<f32>) {
///     let redraw = app.redraw_handle();
///     std::thread::spawn(move || {
///         while readings.send(0.5).is_ok() {
///             redraw.request_redraw();
///             std::thread::sleep(std::time::Duration::from_secs(1));
///         }
///     });
/// }
/// ```
#[derive(Clone, Debug)]
#[doc(alias("EventLoopProxy", "waker"))]
pub struct RedrawHandle(Arc<Signal>);

#[derive(Debug)]
struct Signal {
    requested: AtomicBool,
    frame_loop: AtomicWaker,
}

impl RedrawHandle {
    /// A handle on which the first frame is already requested.
    pub(super) fn new() -> Self {
        Self(Arc::new(Signal { requested: AtomicBool::new(true), frame_loop: AtomicWaker::new() }))
    }

    /// Asks for one more frame. Several requests before that frame count as one.
    pub fn request_redraw(&self) {
        let was_requested = self.0.requested.swap(true, Ordering::AcqRel);
        if !was_requested {
            self.wake_loop();
        }
    }

    pub(super) fn is_requested(&self) -> bool {
        self.0.requested.load(Ordering::Acquire)
    }

    pub(super) fn clear_request(&self) {
        // Unlike a store, a swap acquires, so the frame sees what the requesting thread wrote.
        self.0.requested.swap(false, Ordering::AcqRel);
    }

    /// Makes the loop poll the program, without asking for a frame.
    pub(super) fn wake_loop(&self) {
        self.0.frame_loop.wake();
    }

    /// Sets the waker that `wake_loop` uses.
    pub(super) fn register_loop(&self, waker: &Waker) {
        self.0.frame_loop.register(waker);
    }
}
