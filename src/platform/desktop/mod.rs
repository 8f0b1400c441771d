//! Linux, Windows and macOS.

mod driver;
mod files;
#[cfg_attr(target_os = "macos", path = "headless_cgl.rs")]
#[cfg_attr(windows, path = "headless_wgl.rs")]
#[cfg_attr(not(any(target_os = "macos", windows)), path = "headless_egl.rs")]
mod headless;
#[cfg(any(feature = "window", windows))]
mod surface;
#[cfg(feature = "window")]
mod window;

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::task::Poll;

pub(crate) use driver::Driver;
pub(super) use files::read;
#[cfg(feature = "window")]
pub(crate) use surface::Surface;

/// Waits for a future, such as [`Assets::load`](crate::Assets::load), in a program with no frame
/// loop. Desktop only: a browser cannot wait.
pub fn block_on<T>(future: impl IntoFuture<Output = T>) -> T {
    pollster::block_on(future)
}

pub(super) fn run_aside<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> impl Future<Output = T> {
    let (sender, receiver) = futures_channel::oneshot::channel();
    std::thread::spawn(move || drop(sender.send(catch_unwind(AssertUnwindSafe(work)))));
    async {
        let outcome = receiver.await.expect("the thread always sends");
        outcome.unwrap_or_else(|panic| resume_unwind(panic))
    }
}

/// Lets the frame loop handle events before going on.
pub(crate) async fn yield_now() {
    let mut yielded = false;
    std::future::poll_fn(|context| {
        if std::mem::replace(&mut yielded, true) {
            return Poll::Ready(());
        }
        context.waker().wake_by_ref();
        Poll::Pending
    })
    .await;
}

pub(super) fn print_warning(message: &str) {
    // Unlike `eprintln!`, this does not panic when the stream is closed.
    _ = writeln!(std::io::stderr(), "{message}");
}
