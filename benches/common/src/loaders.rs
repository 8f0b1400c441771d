//! Timing file loaders on the desktop.
//!
//! Each sample is taken by a child process, so that no load reuses memory that another has freed.
//! [`measure`] starts this same program with `--sample LOADER FILE`, and its `main` must answer a
//! [`SampleRequest`] before it does anything else.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fmt};

use mini3d::{LoadOptions, Result};

use crate::memory;
use crate::timing::median;

const SAMPLE_FLAG: &str = "--sample";

#[derive(Clone, Copy, PartialEq)]
pub enum Loader {
    Peer,
    Mini3d,
    Mini3dOnOneThread,
}

impl Loader {
    const ALL: [Self; 3] = [Self::Peer, Self::Mini3d, Self::Mini3dOnOneThread];

    /// What mini3d is to load with.
    pub fn options(self) -> LoadOptions {
        match self {
            Self::Mini3dOnOneThread => LoadOptions { threads: 1, ..Default::default() },
            Self::Peer | Self::Mini3d => LoadOptions::default(),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Peer => "peer",
            Self::Mini3d => "mini3d",
            Self::Mini3dOnOneThread => "one-thread",
        }
    }
}

/// What one child process measured.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Sample {
    /// The time of one load. It is the first field, so that samples are ordered by it.
    pub time: Duration,
    pub peak_bytes: Option<u64>,
}

impl fmt::Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1?}", self.time)?;
        if let Some(bytes) = self.peak_bytes {
            write!(f, ", {:.0} MB", bytes as f64 / 1e6)?;
        }
        Ok(())
    }
}

/// The median sample of each loader.
pub struct Medians {
    pub peer: Sample,
    pub mini3d: Sample,
    pub one_thread: Sample,
}

impl Medians {
    /// How many times as fast as the peer mini3d is.
    pub fn ratio(&self) -> f64 {
        self.peer.time.div_duration_f64(self.mini3d.time)
    }

    pub fn one_thread_ratio(&self) -> f64 {
        self.peer.time.div_duration_f64(self.one_thread.time)
    }
}

/// Times the loaders on a file. They take turns, so that a busy machine slows all of them alike.
pub fn measure(path: &Path, rounds: usize) -> Result<Medians> {
    let mut samples = Loader::ALL.map(|_| Vec::new());
    for _ in 0..rounds {
        for (loader, samples) in Loader::ALL.into_iter().zip(&mut samples) {
            samples.push(sample_in_child(loader, path)?);
        }
    }
    let [peer, mini3d, one_thread] = samples.map(median);
    Ok(Medians { peer, mini3d, one_thread })
}

fn sample_in_child(loader: Loader, path: &Path) -> Result<Sample> {
    let mut child = Command::new(env::current_exe()?);
    let output = child.args([SAMPLE_FLAG, loader.name()]).arg(path).output()?;
    let answer = String::from_utf8_lossy(&output.stdout);
    let mut numbers = answer.split_whitespace().filter_map(|number| number.parse().ok());
    let Some(nanoseconds) = numbers.next() else {
        return Err(format!("{} failed: {output:?}", loader.name()).into());
    };
    Ok(Sample { time: Duration::from_nanos(nanoseconds), peak_bytes: numbers.next() })
}

/// What [`measure`] asks of a child process.
pub struct SampleRequest {
    pub loader: Loader,
    pub path: PathBuf,
}

impl SampleRequest {
    /// Returns `None` unless this process is such a child.
    pub fn from_arguments() -> Option<Self> {
        let mut arguments = env::args_os().skip(1);
        if arguments.next()? != SAMPLE_FLAG {
            return None;
        }
        let name = arguments.next()?;
        let loader = Loader::ALL.into_iter().find(|loader| name == loader.name())?;
        Some(Self { loader, path: arguments.next()?.into() })
    }

    /// Repeats `load` until it has taken `minimum` in all. Then prints the nanoseconds of one load
    /// and the peak memory, for the parent to read. Dropping what was loaded is not timed.
    pub fn answer<T>(&self, minimum: Duration, load: impl Fn(&Path) -> Result<T>) -> Result<()> {
        let mut total = Duration::ZERO;
        let mut loads = 0;
        while total < minimum {
            let start = Instant::now();
            let loaded = black_box(load(&self.path)?);
            total += start.elapsed();
            loads += 1;
            drop(loaded);
        }
        println!("{}", (total / loads).as_nanos());
        if let Some(bytes) = memory::peak_bytes() {
            println!("{bytes}");
        }
        Ok(())
    }
}
