//! Watching a load from outside.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

/// How far a load has come. Clones share one value, also across threads.
///
/// ```
/// let whole = mini3d::Progress::default();
/// let [_chair, table] = whole.split(0.5); // one for the options of each load
/// table.set(0.5);
/// assert_eq!(whole.fraction(), 0.75);
/// ```
#[derive(Clone, Debug)]
pub struct Progress {
    /// The bits of an `f32` from 0 to 1.
    whole: Arc<AtomicU32>,
    /// This covers the range from `start` to `end` of the whole.
    start: f32,
    end: f32,
}

impl Default for Progress {
    fn default() -> Self {
        Self { whole: Arc::default(), start: 0.0, end: 1.0 }
    }
}

impl Progress {
    /// Returns 0 at the start, rising to 1 when the load has succeeded.
    pub fn fraction(&self) -> f32 {
        let whole = f32::from_bits(self.whole.load(Ordering::Relaxed));
        if whole >= self.end {
            1.0
        } else {
            ((whole - self.start) / (self.end - self.start)).max(0.0)
        }
    }

    /// Reports how far the work has come, from 0 to 1.
    pub fn set(&self, fraction: f32) {
        self.whole.store(self.to_whole(fraction).to_bits(), Ordering::Relaxed);
    }

    /// Splits this into the progress of two consecutive steps. The first takes `share` of it,
    /// from 0 to 1.
    pub fn split(&self, share: f32) -> [Self; 2] {
        let middle = self.to_whole(share);
        [Self { end: middle, ..self.clone() }, Self { start: middle, ..self.clone() }]
    }

    /// Converts a fraction of this step to a fraction of the whole.
    fn to_whole(&self, fraction: f32) -> f32 {
        if fraction >= 1.0 {
            self.end
        } else {
            self.start + (self.end - self.start) * fraction.max(0.0)
        }
    }
}
