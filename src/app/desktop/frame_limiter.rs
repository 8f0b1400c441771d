//! Limits frames to the display's refresh rate where a buffer swap does not wait for vsync: on
//! macOS, on a virtual display, and in a window that is out of sight.

use std::time::{Duration, Instant};

use winit::window::Window;

/// The rate that is assumed when a monitor reports none.
const DEFAULT_MILLIHERTZ: u32 = 60_000;

pub(super) struct FrameLimiter {
    period: Duration,
    deadline: Instant,
}

impl FrameLimiter {
    pub fn new(window: &Window) -> Self {
        Self { period: refresh_period(window), deadline: Instant::now() }
    }

    /// Reads the refresh rate again, because the window may have moved to another monitor.
    pub fn update_rate(&mut self, window: &Window) {
        self.period = refresh_period(window);
    }

    /// When the next frame may begin.
    pub fn deadline(&self) -> Instant {
        self.deadline
    }

    /// Each deadline follows the previous deadline and not `now`, so late timers do not add up.
    pub fn start_frame(&mut self, now: Instant) {
        // The lower bound prevents a burst of frames after a pause. The upper bound keeps the
        // frames that the system asks for, as during a resize, from delaying the others.
        let earliest = now + self.period / 2;
        let latest = now + self.period;
        self.deadline = (self.deadline + self.period).clamp(earliest, latest);
    }
}

fn refresh_period(window: &Window) -> Duration {
    let millihertz = if cfg!(target_os = "macos") {
        // The swap does not wait, so the limiter alone sets the rate.
        let rate = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        rate.filter(|&rate| rate > 0).unwrap_or(DEFAULT_MILLIHERTZ)
    } else {
        // The limiter must not be slower than a swap that does wait. That may wait for any
        // monitor, and Windows reports 59.94 Hz as 59, so take the fastest rate and add 2%.
        let monitors = window.available_monitors();
        let rates = monitors.filter_map(|monitor| monitor.refresh_rate_millihertz());
        let fastest = rates.fold(DEFAULT_MILLIHERTZ, u32::max);
        fastest.saturating_add(fastest / 50)
    };
    Duration::from_secs(1000) / millihertz
}

#[cfg(test)]
mod tests {
    use super::*;

    const PERIOD: Duration = Duration::from_millis(20);

    /// How many frames begin in ten seconds, if `start` gives each one's time from its deadline.
    fn frames(start: impl Fn(Duration) -> Duration) -> usize {
        let origin = Instant::now();
        let mut limiter = FrameLimiter { period: PERIOD, deadline: origin };
        let starts = std::iter::repeat_with(|| {
            let time = start(limiter.deadline() - origin);
            limiter.start_frame(origin + time);
            time
        });
        starts.take_while(|&time| time < Duration::from_secs(10)).count()
    }

    #[test]
    fn the_rate_is_the_displays_even_if_every_timer_fires_late() {
        assert_eq!(frames(|due| due), 500);
        assert_eq!(frames(|due| due + Duration::from_millis(3)), 500);
    }

    #[test]
    fn a_swap_that_waits_misses_no_refresh() {
        let next_refresh =
            |due: Duration| Duration::from_millis(due.as_millis().next_multiple_of(25) as u64);
        assert_eq!(frames(next_refresh), 400);
    }
}
