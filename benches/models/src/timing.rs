//! The two times that are taken of a frame.

use bench_common::timing::milliseconds;
use mini3d::Result;
use web_time::Instant;

#[derive(Clone, Copy)]
pub struct Times {
    /// The time until the last command was sent.
    pub sent_ms: f64,
    /// The time until the picture was finished.
    pub done_ms: f64,
}

impl Times {
    /// Ends the timing of work that began at `start` and has just been sent. `wait` must return
    /// when the GPU is done.
    pub fn finish(start: Instant, wait: impl FnOnce() -> Result<()>) -> Result<Self> {
        let sent_ms = milliseconds(start.elapsed());
        wait()?;
        Ok(Self { sent_ms, done_ms: milliseconds(start.elapsed()) })
    }
}
