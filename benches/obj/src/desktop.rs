//! The timings on the desktop. Each sample is a process of its own, so that no load finds memory
//! that another has left it.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fmt};

use mini3d::obj::{LoadOptions, Obj};
use mini3d::prelude::*;

use crate::inputs::{CASES, Case};
use crate::picture;

const SAMPLES: usize = 5;
const LOADERS: [&str; 3] = ["tobj", "mini3d", "one-thread"];

pub fn main() -> Result<()> {
    let mut names: Vec<String> = env::args().skip(1).collect();
    if let [flag, loader, path] = &names[..]
        && flag == "--sample"
    {
        return sample(loader, path.as_ref());
    }
    let wants_pictures = names.extract_if(.., |name| name == "--picture").count() > 0;
    if names.is_empty() {
        names.extend(CASES.map(|case| case.name.into()));
    }
    if wants_pictures {
        println!("{}", picture::HEADER);
        for name in names {
            let path = file_of(&name)?;
            let load = async |gl: &Context| Model::load(gl, &Assets::default(), path).await;
            println!("{}", block_on(picture::row(&name, load))?);
        }
        return Ok(());
    }
    println!("Median of {SAMPLES} runs, with the peak memory of the process.\n");
    println!("| Case | File | tobj | mini3d | Ratio | mini3d, one thread | Ratio |");
    println!("|---|---|---|---|---|---|---|");
    for name in names {
        let path = file_of(&name)?;
        check_agreement(&path)?;
        let [peer, ours, single] = measure(&path)?;
        let size = fs::metadata(&path)?.len() as f64 / 1e6;
        let [ratio, single_ratio] = [ours, single].map(|ours| peer.seconds / ours.seconds);
        println!(
            "| {name} | {size:.3} MB | {peer} | {ours} | {ratio:.1}× | {single} | {single_ratio:.1}× |"
        );
    }
    Ok(())
}

fn file_of(name: &str) -> Result<PathBuf> {
    CASES.iter().find(|case| case.name == name).map_or_else(|| Ok(name.into()), generate)
}

/// Writes a case's file beside the program, unless an earlier run has.
fn generate(case: &Case) -> Result<PathBuf> {
    let path = env::current_exe()?.with_file_name(format!("bench-{}.obj", case.name));
    if !path.exists() {
        let unfinished = path.with_extension("part");
        let mut out = BufWriter::new(File::create(&unfinished)?);
        case.write(&mut out)?;
        out.flush()?;
        out.get_ref().sync_all()?;
        fs::rename(unfinished, &path)?;
    }
    Ok(path)
}

fn load_with_tobj(path: &Path) -> Result<Vec<tobj::Model>> {
    Ok(tobj::load_obj(path, &tobj::GPU_LOAD_OPTIONS).map_err(Error::other)?.0)
}

/// Fails unless both loaders give the same values for every corner. The order of the triangles
/// is left out, and so are normals where mini3d alone makes them.
fn check_agreement(path: &Path) -> Result<()> {
    let (mut theirs, mut ours) = (Sums::default(), Sums::default());
    for tobj::Model { mesh, .. } in load_with_tobj(path)? {
        use mini3d::bytemuck::cast_slice;
        theirs.add(
            &mesh.indices,
            cast_slice(&mesh.positions),
            cast_slice(&mesh.texcoords),
            cast_slice(&mesh.normals),
        );
    }
    for part in Obj::load(path)?.parts {
        let Geometry { indices, positions, uvs, normals, .. } = &part.geometry;
        ours.add(indices, positions, uvs, if theirs.normals == 0 { &[] } else { normals });
    }
    if ours != theirs {
        return Err(
            format!("{}: tobj gives {theirs:?}, but mini3d {ours:?}", path.display()).into()
        );
    }
    Ok(())
}

#[derive(Debug, Default, PartialEq)]
struct Sums {
    triangles: usize,
    normals: usize,
    hash: u64,
}

impl Sums {
    fn add(&mut self, indices: &[u32], positions: &[Vec3], uvs: &[Vec2], normals: &[Vec3]) {
        self.triangles += indices.len() / 3;
        self.normals += normals.len();
        for triangle in indices.chunks(3) {
            let values = triangle.iter().map(|&index| index as usize).flat_map(|index| {
                let uv = uvs.get(index).map(|uv| uv.extend(0.0));
                [Some(positions[index]), uv, normals.get(index).copied()]
            });
            let bits = values.flatten().flat_map(|value| value.to_array()).map(f32::to_bits);
            let hash = bits.fold(0u64, |hash, bits| {
                (hash.rotate_left(23) ^ u64::from(bits)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
            });
            self.hash = self.hash.wrapping_add(hash);
        }
    }
}

#[derive(Clone, Copy)]
struct Sample {
    seconds: f64,
    /// Known on Linux only.
    peak_kib: Option<f64>,
}

impl fmt::Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1?}", Duration::from_secs_f64(self.seconds))?;
        self.peak_kib.map_or(Ok(()), |kib| write!(f, ", {:.0} MB", kib * 1024.0 / 1e6))
    }
}

/// The median sample of each loader. They take turns, so that a slow spell hits all alike.
fn measure(path: &Path) -> Result<[Sample; 3]> {
    let mut samples = LOADERS.map(|_| Vec::new());
    for _ in 0..SAMPLES {
        for (loader, samples) in LOADERS.iter().zip(&mut samples) {
            let output =
                Command::new(env::current_exe()?).args(["--sample", loader]).arg(path).output()?;
            let text = String::from_utf8_lossy(&output.stdout);
            let mut numbers = text.split_whitespace().filter_map(|number| number.parse().ok());
            let seconds = numbers.next().ok_or_else(|| format!("{loader} failed: {output:?}"))?;
            samples.push(Sample { seconds, peak_kib: numbers.next() });
        }
    }
    Ok(samples.map(|mut samples| {
        samples.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        samples[SAMPLES / 2]
    }))
}

/// Prints the seconds per load and the peak memory. A load too short to time is repeated.
fn sample(loader: &str, path: &Path) -> Result<()> {
    let threads = usize::from(loader == "one-thread");
    let (mut spent, mut loads) = (Duration::ZERO, 0);
    while spent < Duration::from_millis(10) {
        let start = Instant::now();
        // The clock stops before the result is dropped.
        let options = LoadOptions { threads, ..Default::default() };
        spent += match loader {
            "tobj" => (black_box(load_with_tobj(path)?), start.elapsed()).1,
            _ => (black_box(Obj::load_with(path, options)?), start.elapsed()).1,
        };
        loads += 1;
    }
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    println!("{} {}", spent.as_secs_f64() / f64::from(loads), peak.unwrap_or(""));
    Ok(())
}
