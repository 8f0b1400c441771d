//! Work that runs beside the frame loop.

use std::fmt;
use std::pin::{Pin, pin};
use std::task::{Context, Poll};

use futures_channel::oneshot;
use futures_util::future::{Either, FutureExt, select};

/// A future that runs beside the frame loop, from [`App::spawn`](crate::App::spawn) or
/// [`App::load`](crate::App::load).
///
/// Either await it, or keep drawing and call [`take`](Self::take) in each frame. Dropping it
/// cancels it.
///
/// ```
/// use mini3d::prelude::*;
///
/// # let folder = tempfile::tempdir()?;
/// # unsafe { std::env::set_var("MINI3D_SCREENSHOT", folder.path().join("out.png")) };
/// mini3d::run(Config::new("Sum"), async |mut app| {
///     let mut task = app.spawn(background(|| (1..=100).sum::<u32>()));
///     let mut sum = None;
///     while app.next_frame().await.is_some() {
///         if let Some(result) = task.take() {
///             sum = Some(result);
///         }
///     }
///     assert_eq!(sum, Some(5050));
///     Ok(())
/// })?;
/// # Ok::<(), Error>(())
/// ```
#[must_use = "dropping a task cancels it"]
pub struct Task<T>(oneshot::Receiver<T>);

impl<T: 'static> Task<T> {
    /// Returns the handle, and the future for the frame loop to poll.
    pub(super) fn new(
        future: impl Future<Output = T> + 'static,
    ) -> (Self, impl Future<Output = ()> + 'static) {
        let (mut sender, receiver) = oneshot::channel();
        let work = async move {
            let value = match select(sender.cancellation(), pin!(future)).await {
                Either::Left(_cancelled) => return,
                Either::Right((value, _)) => value,
            };
            _ = sender.send(value);
        };
        (Self(receiver), work)
    }
}

impl<T> Task<T> {
    /// Takes the result if the task has finished. After that it returns `None` again, and awaiting
    /// the task would never end.
    pub fn take(&mut self) -> Option<T> {
        self.0.try_recv().ok().flatten()
    }
}

impl<T> Future for Task<T> {
    type Output = T;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<T> {
        match self.0.poll_unpin(context) {
            Poll::Ready(Ok(value)) => Poll::Ready(value),
            // `Err` means that the result was taken or that the window has closed.
            Poll::Ready(Err(_)) | Poll::Pending => Poll::Pending,
        }
    }
}

impl<T> fmt::Debug for Task<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Task").finish_non_exhaustive()
    }
}
