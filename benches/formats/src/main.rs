//! Times loading binary STL and PLY files into meshes, beside stl_io and ply-rs-bw.
//!
//! `cargo run --release -p bench-formats [FILE]…` times the given files, or else generated ones of
//! about 100 MB, 1 MB and 10 kB.

mod inputs;

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bench_common::loaders::{Loader, SampleRequest, measure};
use mini3d::prelude::*;
use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{DefaultElement, Ply};

const ROUNDS: usize = 3;
/// A sample repeats a short load for this long.
const SAMPLE_TIME: Duration = Duration::from_millis(20);

fn main() -> Result<()> {
    if let Some(request) = SampleRequest::from_arguments() {
        return match request.loader {
            Loader::Peer => request.answer(SAMPLE_TIME, load_with_peer),
            ours => request.answer(SAMPLE_TIME, |path| load_with_mini3d(path, ours)),
        };
    }

    let mut paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    if paths.is_empty() {
        paths = inputs::generate()?;
    }
    println!("Median of {ROUNDS} runs, from a cached file.\n");
    println!("| File | Size | Peer | mini3d | Ratio | Ratio on one thread |");
    println!("|---|---|---|---|---|---|");
    for path in paths {
        check_triangle_counts(&path)?;
        let medians = measure(&path, ROUNDS)?;
        let name = path.file_name().unwrap_or_default().display();
        let megabytes = fs::metadata(&path)?.len() as f64 / 1e6;
        println!(
            "| {name} | {megabytes:.2} MB | {:.1?} | {:.1?} | {:.1} | {:.1} |",
            medians.peer.time,
            medians.mini3d.time,
            medians.ratio(),
            medians.one_thread_ratio(),
        );
    }
    Ok(())
}

fn load_with_mini3d(path: &Path, loader: Loader) -> Result<ModelData> {
    block_on(ModelData::load_with(&Assets::default(), path, loader.options()))
}

enum PeerMesh {
    Stl(stl_io::IndexedMesh),
    Ply(Ply<DefaultElement>),
}

/// Each peer is used as its README shows.
fn load_with_peer(path: &Path) -> Result<PeerMesh> {
    let mut file = BufReader::new(File::open(path)?);
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("stl")) {
        return Ok(PeerMesh::Stl(stl_io::read_stl(&mut file)?));
    }
    Ok(PeerMesh::Ply(Parser::new().read_ply(&mut file).map_err(Error::other)?))
}

fn check_triangle_counts(path: &Path) -> Result<()> {
    let expected = match load_with_peer(path)? {
        PeerMesh::Stl(mesh) => mesh.faces.len(),
        PeerMesh::Ply(ply) => ply.payload.get("face").map_or(0, Vec::len),
    };
    for loader in [Loader::Mini3d, Loader::Mini3dOnOneThread] {
        if load_with_mini3d(path, loader)?.triangle_count() != expected as u64 {
            return Err(format!("{}: the triangle counts differ", path.display()).into());
        }
    }
    Ok(())
}
