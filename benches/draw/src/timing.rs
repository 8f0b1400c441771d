//! Timing several contenders in turns, so that a slow moment of the machine hits them all.

use mini3d::Result;
use web_time::{Duration, Instant};

/// A turn repeats its work for at least this long, which is far above a browser clock's step.
const TURN: Duration = Duration::from_millis(15);

/// A race has `MOST_ROUNDS`, unless it is still going after `PATIENCE`.
const FEWEST_ROUNDS: usize = 7;
const MOST_ROUNDS: usize = 21;
const PATIENCE: Duration = Duration::from_secs(4);

pub trait Timed {
    /// Gets ready for a turn, which is not timed.
    fn enter(&mut self) -> Result<()> {
        Ok(())
    }

    /// Does the work once, and waits for the GPU.
    fn work(&mut self) -> Result<()>;

    /// Whether more of the same work will still make it quicker.
    fn is_warming_up(&mut self) -> bool {
        false
    }
}

/// Times of one piece of work, in milliseconds.
#[derive(Clone, Default)]
pub struct Times {
    /// The average of each turn.
    turns: Vec<f64>,
    /// The slowest of all but the very first, in which every driver compiles.
    worst: f64,
}

impl Times {
    fn median(&self) -> f64 {
        *self.turns.clone().select_nth_unstable_by(self.turns.len() / 2, f64::total_cmp).1
    }

    fn work(&mut self, contender: &mut dyn Timed) -> Result<()> {
        let start = Instant::now();
        contender.work()?;
        self.worst = self.worst.max(start.elapsed().as_secs_f64() * 1e3);
        Ok(())
    }
}

pub fn race(contenders: &mut [&mut dyn Timed]) -> Result<Vec<Times>> {
    let mut all = vec![Times::default(); contenders.len()];
    for (contender, times) in contenders.iter_mut().zip(&mut all) {
        contender.enter()?;
        contender.work()?;
        let start = Instant::now();
        while contender.is_warming_up() && start.elapsed() < PATIENCE {
            times.work(*contender)?;
        }
    }
    let race_start = Instant::now();
    for round in 0..MOST_ROUNDS {
        if round >= FEWEST_ROUNDS && race_start.elapsed() > PATIENCE {
            break;
        }
        for (contender, times) in contenders.iter_mut().zip(&mut all) {
            contender.enter()?;
            let (start, mut repeats) = (Instant::now(), 0);
            while repeats == 0 || start.elapsed() < TURN {
                times.work(*contender)?;
                repeats += 1;
            }
            times.turns.push(start.elapsed().as_secs_f64() * 1e3 / f64::from(repeats));
        }
    }
    Ok(all)
}

/// A Markdown row: our times, which are the first, then each other's and its ratio to ours.
pub fn row(name: &str, contenders: &[&str], times: &[Times]) -> String {
    let show = |times: &Times| format!("{:.3} (worst {:.1})", times.median(), times.worst);
    let ours = times[0].median();
    let others = contenders.iter().zip(times).skip(1);
    let others = others.map(|(name, it)| format!("{name} {} {:.2}×", show(it), it.median() / ours));
    format!("| {name} | {} | {} |", show(&times[0]), others.collect::<Vec<_>>().join(", "))
}
