//! Waiting, and work on other threads.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::task::Poll;

/// Waits for a future, such as [`Assets::load`](crate::Assets::load), in a program with no frame
/// loop. It exists only on the desktop, because a page cannot block.
pub fn block_on<T>(future: impl IntoFuture<Output = T>) -> T {
    pollster::block_on(future)
}

/// Starts `work` on a thread of its own. If it panics, so does the code that awaits the result.
pub(in crate::platform) fn run_in_background<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> impl Future<Output = T> {
    let (sender, receiver) = futures_channel::oneshot::channel();
    std::thread::spawn(move || {
        let outcome = catch_unwind(AssertUnwindSafe(work));
        // This fails only when nobody waits any more.
        _ = sender.send(outcome);
    });
    async {
        let outcome = receiver.await.expect("the thread always sends");
        outcome.unwrap_or_else(|panic| resume_unwind(panic))
    }
}

/// Lets the frame loop handle events before continuing.
pub(crate) async fn yield_now() {
    let mut yielded = false;
    std::future::poll_fn(|context| {
        if yielded {
            return Poll::Ready(());
        }
        yielded = true;
        context.waker().wake_by_ref();
        Poll::Pending
    })
    .await;
}
