//! A load in progress: where it runs, its threads, and when it pauses or stops.

use std::pin::pin;
use std::sync::{Arc, Weak};
use std::task::{Context, Poll, Waker};
use std::{io, thread};

use futures_util::future::LocalBoxFuture;

use super::options::LoadOptions;
use crate::error::{Result, fail};
use crate::geometry::parallel;
use crate::platform;

/// One load, or one stage of it.
#[derive(Clone)]
pub(super) struct Job {
    pub options: LoadOptions,
    /// What the future of a load on another thread holds, until it is dropped.
    waiter: Option<Weak<()>>,
    /// Whether frames wait while it works, as they do in a browser.
    shares_thread: bool,
}

impl Job {
    /// Does `work` here and now. All that it reads must be at hand.
    pub fn run<T>(options: LoadOptions, work: impl AsyncFnOnce(Self) -> Result<T>) -> Result<T> {
        complete(Self { options, waiter: None, shares_thread: false }.start(work))
    }

    /// Does `work` while frames go on. Dropping the future stops it at its next pause.
    pub fn spawn<T: Send + 'static>(
        options: LoadOptions,
        work: impl AsyncFnOnce(Self) -> Result<T> + Send + 'static,
    ) -> LocalBoxFuture<'static, Result<T>> {
        if cfg!(target_arch = "wasm32") {
            return Box::pin(Self { options, waiter: None, shares_thread: true }.start(work));
        }
        Box::pin(async move {
            let waiter = Arc::new(());
            let job = Self { options, waiter: Some(Arc::downgrade(&waiter)), shares_thread: false };
            platform::background(move || complete(job.start(work))).await
        })
    }

    async fn start<T>(self, work: impl AsyncFnOnce(Self) -> Result<T>) -> Result<T> {
        if self.options.crease_angle.is_nan() {
            fail!(Mesh, "`crease_angle` is NaN; give radians from 0 to π");
        }
        self.options.progress.set(0.0);
        work(self).await
    }

    /// Two stages in a row, of which the first takes `share` of the progress.
    pub fn split(&self, share: f32) -> [Self; 2] {
        self.options.progress.split(share).map(|progress| Self {
            options: LoadOptions { progress, ..self.options.clone() },
            ..self.clone()
        })
    }

    /// Fails once nobody waits for the result.
    pub fn check(&self) -> Result<()> {
        if self.waiter.as_ref().is_some_and(|waiter| waiter.strong_count() == 0) {
            return Err(io::Error::from(io::ErrorKind::Interrupted).into());
        }
        Ok(())
    }

    /// Lets a frame go ahead if one is due, and fails once nobody waits for the result.
    pub async fn pause(&self) -> Result<()> {
        if self.shares_thread {
            yield_if_due().await;
        }
        self.check()
    }

    /// Reports progress from 0 to 1, and [pauses](Self::pause).
    pub async fn reach(&self, fraction: f32) -> Result<()> {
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
    /// One thread at a time takes the next item, when it is ready for it.
    pub async fn map<I: Send, T: Send>(
        &self,
        items: impl IntoIterator<Item = I, IntoIter: ExactSizeIterator + Send>,
        is_large: bool,
        work: impl Fn(I) -> T + Sync,
    ) -> Result<Vec<T>> {
        let items = items.into_iter();
        let count = items.len();
        let mut results: Vec<Option<T>> = (0..count).map(|_| None).collect();
        let tasks = items.zip(&mut results).enumerate();
        let threads = self.threads(is_large && count > 1).min(count);
        if threads > 1 {
            let wanted = tasks.take_while(|_| self.check().is_ok());
            let reported = wanted.inspect(|(index, _)| {
                self.options.progress.set(*index as f32 / count as f32);
            });
            parallel::for_each(threads, reported, |(_, (item, result))| *result = Some(work(item)));
        } else {
            for (index, (item, result)) in tasks {
                self.reach(index as f32 / count as f32).await?;
                *result = Some(work(item));
            }
        }
        self.check()?;
        Ok(results.into_iter().flatten().collect())
    }
}

/// Runs a future that never has to wait for anything but itself.
fn complete<T>(future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return output;
        }
    }
}

/// A turn of the browser's may draw a whole frame, so loads work for a while between two of them.
#[cfg(target_arch = "wasm32")]
async fn yield_if_due() {
    const WORK_MILLISECONDS: f64 = 10.0;
    thread_local!(static LAST_TURN: std::cell::Cell<f64> = const { std::cell::Cell::new(0.0) });
    if (js_sys::Date::now() - LAST_TURN.get()).abs() >= WORK_MILLISECONDS {
        platform::yield_now().await;
        LAST_TURN.set(js_sys::Date::now());
    }
}

#[cfg(not(target_arch = "wasm32"))]
use platform::yield_now as yield_if_due;
