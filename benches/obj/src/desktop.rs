//! The timings on the desktop, from files that the system has cached.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bench_common::inputs::cached_file;
use bench_common::loaders::{Loader, Medians, SampleRequest, measure};
use mini3d::obj::Obj;
use mini3d::prelude::*;

use crate::inputs::CASES;
use crate::{agreement, picture};

const ROUNDS: usize = 5;
/// A sample repeats a short load for this long.
const SAMPLE_TIME: Duration = Duration::from_millis(10);

pub fn main() -> Result<()> {
    if let Some(request) = SampleRequest::from_arguments() {
        return match request.loader {
            Loader::Peer => request.answer(SAMPLE_TIME, load_with_tobj),
            ours => request.answer(SAMPLE_TIME, |path| Obj::load_with(path, ours.options())),
        };
    }

    let mut names: Vec<String> = std::env::args().skip(1).collect();
    let wants_pictures = names.iter().any(|name| name == "--picture");
    names.retain(|name| name != "--picture");
    if names.is_empty() {
        names.extend(CASES.map(|case| case.name.into()));
    }
    if wants_pictures { time_pictures(&names) } else { time_loads(&names) }
}

fn time_loads(names: &[String]) -> Result<()> {
    println!("Median of {ROUNDS} runs, with the peak memory of the process.\n");
    println!("| Case | File | tobj | mini3d | Ratio | mini3d, one thread | Ratio |");
    println!("|---|---|---|---|---|---|---|");
    for name in names {
        let path = path_of(name)?;
        agreement::check(&load_with_tobj(&path)?, &Obj::load(&path)?)
            .map_err(|error| format!("{name}: {error}"))?;
        let medians = measure(&path, ROUNDS)?;
        let Medians { peer, mini3d, one_thread } = &medians;
        let megabytes = fs::metadata(&path)?.len() as f64 / 1e6;
        println!(
            "| {name} | {megabytes:.3} MB | {peer} | {mini3d} | {:.1}× | {one_thread} | {:.1}× |",
            medians.ratio(),
            medians.one_thread_ratio(),
        );
    }
    Ok(())
}

fn time_pictures(names: &[String]) -> Result<()> {
    println!("{}", picture::HEADER);
    for name in names {
        let path = path_of(name)?;
        let load = async |gl: &Context| Model::load(gl, &Assets::default(), path).await;
        println!("{}", block_on(picture::row(name, load))?);
    }
    Ok(())
}

/// The file of the case with this name. Any other name is a path.
fn path_of(name: &str) -> Result<PathBuf> {
    match CASES.iter().find(|case| case.name == name) {
        Some(case) => Ok(cached_file(&format!("{name}.obj"), |out| case.write(out))?),
        None => Ok(name.into()),
    }
}

fn load_with_tobj(path: &Path) -> Result<Vec<tobj::Model>> {
    let (models, _materials) =
        tobj::load_obj(path, &tobj::GPU_LOAD_OPTIONS).map_err(Error::other)?;
    Ok(models)
}
