//! Times loading binary STL and PLY files into meshes, beside stl_io and ply-rs-bw.
//!
//! `cargo run --release -p bench-formats [FILE]…` times generated files of about 100 MB, 1 MB and
//! 10 kB, or the given ones.

mod inputs;

use std::fs::{self, File};
use std::hint::black_box;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use mini3d::prelude::*;
use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::DefaultElement;

const SAMPLES: usize = 3;

fn main() -> Result<()> {
    let mut paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    if let [flag, loader, path] = &paths[..]
        && flag.as_os_str() == "--sample"
    {
        return sample(&loader.to_string_lossy(), path);
    }
    if paths.is_empty() {
        paths = inputs::generate(&std::env::current_exe()?.with_file_name("bench-formats-files"))?;
    }
    println!("Median of {SAMPLES} runs, from a cached file.\n");
    println!("| File | Size | Peer | mini3d | Ratio | Ratio on one thread |");
    println!("|---|---|---|---|---|---|");
    for path in paths {
        // They take turns, so that a slow spell hits all alike.
        let mut samples = [const { Vec::new() }; 3];
        for _ in 0..SAMPLES {
            let loads = [run("peer", &path)?, run("mini3d", &path)?, run("one-thread", &path)?];
            if loads.iter().any(|load| load.triangles != loads[0].triangles) {
                return Err(format!("{}: the triangle counts differ", path.display()).into());
            }
            samples.iter_mut().zip(loads).for_each(|(samples, load)| samples.push(load.time));
        }
        let [peer, ours, single] = samples.map(|mut samples| {
            samples.sort();
            samples[SAMPLES / 2]
        });
        let name = path.file_name().unwrap_or_default().display();
        let size = fs::metadata(&path)?.len() as f64 / 1e6;
        let [ratio, single] = [ours, single].map(|time| peer.div_duration_f64(time));
        println!("| {name} | {size:.2} MB | {peer:.1?} | {ours:.1?} | {ratio:.1} | {single:.1} |");
    }
    Ok(())
}

/// Each sample is a process of its own, so that no load pays for memory that another has freed.
fn run(loader: &str, path: &Path) -> Result<Load> {
    let output =
        Command::new(std::env::current_exe()?).args(["--sample", loader]).arg(path).output()?;
    let text = String::from_utf8_lossy(&output.stdout);
    match text.split_whitespace().flat_map(str::parse).collect::<Vec<u64>>()[..] {
        [nanoseconds, triangles] => Ok(Load { time: Duration::from_nanos(nanoseconds), triangles }),
        _ => Err(format!("{loader} failed: {output:?}").into()),
    }
}

/// Prints the nanoseconds per load and the triangles. A load too short to time is repeated.
fn sample(loader: &str, path: &Path) -> Result<()> {
    let mut spent = Duration::ZERO;
    for count in 1.. {
        let Load { time, triangles } = match loader {
            "peer" => load_with_peer(path)?,
            _ => load(path, usize::from(loader == "one-thread"))?,
        };
        spent += time;
        if spent > Duration::from_millis(20) {
            println!("{} {triangles}", (spent / count).as_nanos());
            break;
        }
    }
    Ok(())
}

/// The clock stops before the result is dropped.
struct Load {
    time: Duration,
    triangles: u64,
}

fn load(path: &Path, threads: usize) -> Result<Load> {
    let start = Instant::now();
    let data = ModelData::load_with(path, LoadOptions { threads, ..Default::default() })?;
    Ok(Load { time: start.elapsed(), triangles: black_box(&data).triangle_count() })
}

/// Each peer is used as its README shows.
fn load_with_peer(path: &Path) -> Result<Load> {
    let start = Instant::now();
    let mut file = BufReader::new(File::open(path)?);
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("stl")) {
        let mesh = stl_io::read_stl(&mut file)?;
        return Ok(Load { time: start.elapsed(), triangles: black_box(&mesh).faces.len() as u64 });
    }
    let ply = Parser::<DefaultElement>::new().read_ply(&mut file).map_err(Error::other)?;
    let time = start.elapsed();
    Ok(Load { time, triangles: black_box(&ply).payload.get("face").map_or(0, Vec::len) as u64 })
}
