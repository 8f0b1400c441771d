//! Keeps frames to the display's rate where a swap does not wait for it, as on macOS, on a
//! virtual display, or in a window that is out of sight.

use std::time::{Duration, Instant};

use winit::window::Window;

/// When the next frame may begin.
pub(super) struct Pacer {
    period: Duration,
    due: Instant,
}

impl Pacer {
    pub fn new(window: &Window) -> Self {
        Self { period: period(window), due: Instant::now() }
    }

    /// Takes the rate anew, for a window that may have come to another monitor.
    pub fn follow_monitor(&mut self, window: &Window) {
        self.period = period(window);
    }

    pub fn due(&self) -> Instant {
        self.due
    }

    /// Deadlines follow each other and not the frames, so a timer that fires late loses no time.
    pub fn start_frame(&mut self, now: Instant) {
        // The system also asks for frames, as when it resizes the window. Those delay no others.
        let soonest = now + self.period / 2;
        let latest = now + self.period;
        self.due = (self.due + self.period).clamp(soonest, latest);
    }
}

fn period(window: &Window) -> Duration {
    let millihertz = if cfg!(target_os = "macos") {
        // The swap does not wait, so this alone sets the rate.
        let rate = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        rate.filter(|&rate| rate > 0).unwrap_or(60_000)
    } else {
        // A swap may wait for any monitor, and Windows reports 59.94 Hz as 59. With 2% to spare,
        // this is never the slower of the two.
        let rates = window.available_monitors().filter_map(|it| it.refresh_rate_millihertz());
        let fastest = rates.fold(60_000, u32::max);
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
        let mut pacer = Pacer { period: PERIOD, due: origin };
        let starts = std::iter::repeat_with(|| {
            let time = start(pacer.due() - origin);
            pacer.start_frame(origin + time);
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
