//! Timing several contenders in turns, so that a busy machine slows all of them alike.

use bench_common::timing::{mean_time, median, milliseconds};
use mini3d::Result;
use web_time::{Duration, Instant};

/// A turn repeats its work for at least this long, which is far above a browser clock's step.
const TURN_TIME: Duration = Duration::from_millis(15);
const MIN_ROUNDS: usize = 7;
const MAX_ROUNDS: usize = 21;
/// A warm-up ends after this long. So does a race, once it has had `MIN_ROUNDS`.
const TIME_LIMIT: Duration = Duration::from_secs(4);

pub trait Timed {
    /// Makes the contender's GL context current before its turn. This is not timed.
    fn make_current(&mut self) -> Result<()> {
        Ok(())
    }

    /// Does the work once, and waits for the GPU.
    fn work(&mut self) -> Result<()>;

    /// Whether repeating the work will still make it faster.
    fn is_warming_up(&mut self) -> bool {
        false
    }
}

/// One contender's times.
#[derive(Clone, Default)]
pub struct Times {
    /// The mean of each turn.
    turns: Vec<Duration>,
    /// The slowest piece of work after the first, in which every driver compiles.
    worst: Duration,
}

impl Times {
    fn median_ms(&self) -> f64 {
        milliseconds(median(self.turns.iter().copied()))
    }

    fn work_and_track_worst(&mut self, contender: &mut dyn Timed) -> Result<()> {
        let start = Instant::now();
        contender.work()?;
        self.worst = self.worst.max(start.elapsed());
        Ok(())
    }

    fn describe(&self) -> String {
        format!("{:.3} (worst {:.1})", self.median_ms(), milliseconds(self.worst))
    }
}

/// Warms the contenders up, and then gives each a turn in every round.
pub fn race(contenders: &mut [&mut dyn Timed]) -> Result<Vec<Times>> {
    let mut all_times = vec![Times::default(); contenders.len()];
    for (contender, times) in contenders.iter_mut().zip(&mut all_times) {
        contender.make_current()?;
        contender.work()?;
        let start = Instant::now();
        while contender.is_warming_up() && start.elapsed() < TIME_LIMIT {
            times.work_and_track_worst(*contender)?;
        }
    }

    let start = Instant::now();
    for round in 0..MAX_ROUNDS {
        if round >= MIN_ROUNDS && start.elapsed() > TIME_LIMIT {
            break;
        }
        for (contender, times) in contenders.iter_mut().zip(&mut all_times) {
            contender.make_current()?;
            let mean = mean_time(TURN_TIME, || times.work_and_track_worst(*contender))?;
            times.turns.push(mean);
        }
    }
    Ok(all_times)
}

/// A row of a Markdown table. mini3d must be the first contender, and each peer gets a ratio to it.
pub fn table_row(title: &str, names: &[&str], times: &[Times]) -> String {
    let ours = &times[0];
    let mut peers = Vec::new();
    for (name, theirs) in names.iter().zip(times).skip(1) {
        let ratio = theirs.median_ms() / ours.median_ms();
        peers.push(format!("{name} {} {ratio:.2}×", theirs.describe()));
    }
    format!("| {title} | {} | {} |", ours.describe(), peers.join(", "))
}
