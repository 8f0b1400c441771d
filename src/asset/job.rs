//! A load in progress: its options, its threads, its pauses and its cancellation.

use std::pin::pin;
use std::sync::{Arc, Weak};
use std::task::{Context, Poll, Waker};
use std::{io, iter, thread};

use futures_util::future::LocalBoxFuture;

use super::options::LoadOptions;
use crate::error::{Result, fail};
use crate::geometry::parallel;
use crate::platform;

/// One load, or one stage of it.
#[derive(Clone)]
pub(super) struct Job {
    pub options: LoadOptions,
    /// For a load on another thread, a token that lives as long as the caller's future does.
    caller: Option<Weak<()>>,
    /// Whether the load runs on the thread that draws frames, as it does in a browser.
    shares_thread: bool,
}

impl Job {
    /// Does `work` on this thread, and blocks until it is done. It must not await a download.
    pub fn run<T>(options: LoadOptions, work: impl AsyncFnOnce(Self) -> Result<T>) -> Result<T> {
        poll_until_ready(Self { options, caller: None, shares_thread: false }.start(work))
    }

    /// Does `work` while frames go on. Dropping the future cancels it at its next pause.
    pub fn spawn<T: Send + 'static>(
        options: LoadOptions,
        work: impl AsyncFnOnce(Self) -> Result<T> + Send + 'static,
    ) -> LocalBoxFuture<'static, Result<T>> {
        if cfg!(target_arch = "wasm32") {
            return Box::pin(Self { options, caller: None, shares_thread: true }.start(work));
        }
        Box::pin(async move {
            let token = Arc::new(());
            let job = Self { options, caller: Some(Arc::downgrade(&token)), shares_thread: false };
            platform::background(move || poll_until_ready(job.start(work))).await
        })
    }

    async fn start<T>(self, work: impl AsyncFnOnce(Self) -> Result<T>) -> Result<T> {
        if self.options.crease_angle.is_nan() {
            fail!(Mesh, "`crease_angle` is NaN; give radians from 0 to π");
        }
        self.options.progress.set(0.0);
        work(self).await
    }

    /// Splits the job into two consecutive stages. The first takes `share` of the progress.
    pub fn split(&self, share: f32) -> [Self; 2] {
        self.options.progress.split(share).map(|progress| Self {
            options: LoadOptions { progress, ..self.options.clone() },
            ..self.clone()
        })
    }

    /// Whether the caller still waits for the result.
    pub fn is_wanted(&self) -> bool {
        self.caller.as_ref().is_none_or(|token| token.strong_count() > 0)
    }

    /// Fails if the caller has dropped the future.
    pub fn check_cancelled(&self) -> Result<()> {
        if self.is_wanted() {
            Ok(())
        } else {
            Err(io::Error::from(io::ErrorKind::Interrupted).into())
        }
    }

    /// Lets a frame be drawn if one is due. Fails if the load is cancelled.
    pub async fn pause(&self) -> Result<()> {
        if self.shares_thread {
            yield_if_due().await;
        }
        self.check_cancelled()
    }

    /// Reports progress from 0 to 1, and [pauses](Self::pause).
    pub async fn advance_to(&self, fraction: f32) -> Result<()> {
        self.options.progress.set(fraction);
        self.pause().await
    }

    /// How many threads to use. Unless the options name a number, only work that `is_large` gets
    /// more than one.
    pub fn threads(&self, is_large: bool) -> usize {
        match self.options.threads {
            _ if cfg!(target_arch = "wasm32") => 1,
            0 if is_large => thread::available_parallelism().map_or(1, usize::from),
            0 => 1,
            wanted => wanted,
        }
    }

    /// Does `work` for each item, on several threads if it `is_large`, and keeps the order.
    ///
    /// `items` is advanced by one thread at a time and only on demand, so it may read a file.
    pub async fn map<I: Send, T: Send>(
        &self,
        items: impl IntoIterator<Item = I, IntoIter: ExactSizeIterator + Send>,
        is_large: bool,
        work: impl Fn(I) -> T + Sync,
    ) -> Result<Vec<T>> {
        let items = items.into_iter();
        let count = items.len();
        let mut results: Vec<Option<T>> = (0..count).map(|_| None).collect();
        let mut tasks = items.zip(&mut results).enumerate();
        let threads = self.threads(is_large && count > 1).min(count);
        if threads > 1 {
            let next_task = || {
                self.check_cancelled().ok()?;
                let (index, task) = tasks.next()?;
                self.options.progress.set(index as f32 / count as f32);
                Some(task)
            };
            let tasks = iter::from_fn(next_task);
            parallel::for_each(threads, tasks, |(item, result)| *result = Some(work(item)));
        } else {
            for (index, (item, result)) in tasks {
                self.advance_to(index as f32 / count as f32).await?;
                *result = Some(work(item));
            }
        }
        self.check_cancelled()?;
        Ok(results.into_iter().flatten().collect())
    }
}

/// Runs a future that may yield, but never waits for an outside event.
fn poll_until_ready<T>(future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return output;
        }
    }
}

/// Each yield may let the browser draw a whole frame, so a load works for a while between yields.
#[cfg(target_arch = "wasm32")]
async fn yield_if_due() {
    const WORK_MILLISECONDS: f64 = 10.0;
    thread_local!(static LAST_YIELD: std::cell::Cell<f64> = const { std::cell::Cell::new(0.0) });
    if (js_sys::Date::now() - LAST_YIELD.get()).abs() >= WORK_MILLISECONDS {
        platform::yield_now().await;
        LAST_YIELD.set(js_sys::Date::now());
    }
}

#[cfg(not(target_arch = "wasm32"))]
use platform::yield_now as yield_if_due;
