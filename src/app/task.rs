//! Work that runs beside the frame loop.

use std::fmt;
use std::pin::{Pin, pin};
use std::task::{Context, Poll};

use futures_channel::oneshot;
use futures_util::future::{Either, FutureExt, select};

/// A future that runs beside the frame loop, from [`App::spawn`](crate::App::spawn) or
/// [`App::load`](crate::App::load).
///
/// Await it, or go on drawing and ask [`take`](Self::take) each frame. Dropping it cancels it.
#[must_use = "dropping a task cancels it"]
pub struct Task<T>(oneshot::Receiver<T>);

impl<T: 'static> Task<T> {
    /// The handle, and the work for the frame loop to poll.
    pub(super) fn new(
        future: impl Future<Output = T> + 'static,
    ) -> (Self, impl Future<Output = ()> + 'static) {
        let (mut sender, receiver) = oneshot::channel();
        let work = async move {
            let value = match select(sender.cancellation(), pin!(future)).await {
                Either::Left(_) => return,
                Either::Right((value, _)) => value,
            };
            _ = sender.send(value);
        };
        (Self(receiver), work)
    }
}

impl<T> Task<T> {
    /// The result, once: `None` before the task has finished, and after the result was taken.
    pub fn take(&mut self) -> Option<T> {
        self.0.try_recv().ok().flatten()
    }
}

impl<T> Future for Task<T> {
    type Output = T;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<T> {
        match self.0.poll_unpin(context) {
            Poll::Ready(Ok(value)) => Poll::Ready(value),
            _ => Poll::Pending,
        }
    }
}

impl<T> fmt::Debug for Task<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Task").finish_non_exhaustive()
    }
}
