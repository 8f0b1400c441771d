//! Timing several contenders in turns, so that a slow moment of the machine hits them all.

use mini3d::Result;
use web_time::{Duration, Instant};

/// A turn repeats its work for at least this long, which is far above a browser clock's step.
const TURN: Duration = Duration::from_millis(15);
const ROUNDS: usize = 21;

pub trait Timed {
    /// Gets ready for a turn, which is not timed.
    fn enter(&mut self) -> Result<()> {
        Ok(())
    }

    /// Does the work once, and waits for the GPU.
    fn work(&mut self) -> Result<()>;
}

/// Each contender's median time for its work, in milliseconds.
pub fn race(contenders: &mut [&mut dyn Timed]) -> Result<Vec<f64>> {
    let mut samples = vec![Vec::new(); contenders.len()];
    for _ in 0..=ROUNDS {
        for (contender, samples) in contenders.iter_mut().zip(&mut samples) {
            contender.enter()?;
            let (start, mut repeats) = (Instant::now(), 0);
            while repeats == 0 || start.elapsed() < TURN {
                contender.work()?;
                repeats += 1;
            }
            samples.push(start.elapsed().as_secs_f64() * 1e3 / f64::from(repeats));
        }
    }
    // The first round only warms up: drivers compile at the first draw.
    let median =
        |mut samples: Vec<f64>| *samples[1..].select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1;
    Ok(samples.into_iter().map(median).collect())
}

/// A Markdown row: our time, which is the first, then each other's and how many times ours it is.
pub fn row(name: &str, contenders: &[&str], times: &[f64]) -> String {
    let others = contenders.iter().zip(times).skip(1);
    let others = others.map(|(name, time)| format!("{name} {time:.3} ({:.2}×)", time / times[0]));
    format!("| {name} | {:.3} | {} |", times[0], others.collect::<Vec<_>>().join(", "))
}
