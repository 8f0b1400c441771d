//! Clocks and medians.

use mini3d::Result;
use web_time::{Duration, Instant};

pub fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e3
}

/// The middle value, or the higher of the two in the middle. There must be at least one value.
pub fn median<T: Copy + PartialOrd>(values: impl IntoIterator<Item = T>) -> T {
    let mut values = Vec::from_iter(values);
    values.sort_by(|a, b| a.partial_cmp(b).expect("a measurement is never NaN"));
    values[values.len() / 2]
}

/// Repeats `work` for at least `minimum`, and returns the mean time of one call.
///
/// A browser's clock is too coarse to time one short call.
pub fn mean_time(minimum: Duration, mut work: impl FnMut() -> Result<()>) -> Result<Duration> {
    let start = Instant::now();
    let mut calls = 0;
    while calls == 0 || start.elapsed() < minimum {
        work()?;
        calls += 1;
    }
    Ok(start.elapsed() / calls)
}
