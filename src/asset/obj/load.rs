//! The calls that load an OBJ file. All of them run [`read`], which can pause between steps.

use std::path::Path;

use futures_util::future::LocalBoxFuture;

use super::data::Obj;
use super::mesh::Mesher;
use super::parse::{BLOCK_BYTES, Blocks, ParsedBlock};
use super::{mtl, pipeline};
use crate::asset::files::Files;
use crate::asset::input::{self, Input};
use crate::asset::job::Job;
use crate::asset::options::LoadOptions;
use crate::error::Result;
use crate::platform::Assets;

/// Only one thread at a time can add a block to the mesher, so more threads would only wait.
const MAX_THREADS: usize = 8;

impl Obj {
    /// Loads a file and its MTL files, and finds their textures without reading them. It blocks
    /// until it is done, and exists only on the desktop.
    ///
    /// If the file cannot be read, the error names the file, the line and the cause. A file whose
    /// faults can be repaired loads, and [`warnings`](Self::warnings) lists them.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, LoadOptions::default())
    }

    /// Like [`load`](Self::load), with options.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn load_with(path: impl AsRef<Path>, options: LoadOptions) -> Result<Self> {
        input::from_disk(path.as_ref(), options, read)
    }

    /// Loads a file and its MTL files while frames go on: on other threads on the desktop, and in
    /// short steps in a browser. The future borrows nothing, and dropping it cancels the load.
    ///
    /// Errors and warnings are the same as for `load`.
    ///
    /// ```no_run
    /// # async fn load(assets: mini3d::Assets) -> mini3d::Result<()> {
    /// use mini3d::obj::{LoadOptions, Obj};
    ///
    /// let obj = Obj::load_async(&assets, "chair.obj", LoadOptions::default()).await?;
    /// for map in obj.materials.iter().flat_map(|material| &material.diffuse_map) {
    ///     let image = mini3d::image::load_from_memory(&map.load().await?)?;
    /// }
    /// # Ok(()) }
    /// ```
    pub fn load_async(
        assets: &Assets,
        path: impl AsRef<Path>,
        options: LoadOptions,
    ) -> LocalBoxFuture<'static, Result<Self>> {
        input::from_assets(assets, path.as_ref(), options, read)
    }

    /// Parses the contents of an OBJ file. No other file is read, so materials have only names.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_bytes_with(bytes, LoadOptions::default(), |_| None)
    }

    /// Parses the contents of an OBJ file, and asks `read_file` for its MTL files and textures.
    ///
    /// `read_file` gets a path relative to the OBJ file. If it returns `None`, it may be asked
    /// again with another spelling.
    ///
    /// ```
    /// use mini3d::obj::{LoadOptions, Obj};
    ///
    /// let bytes = b"mtllib paint.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3";
    /// let obj = Obj::from_bytes_with(bytes, LoadOptions::default(), |path| {
    ///     path.ends_with("paint.mtl").then(|| b"newmtl red\nKd 1 0 0".to_vec())
    /// })?;
    /// assert_eq!(obj.materials[0].diffuse.to_array(), [1.0, 0.0, 0.0]);
    /// # mini3d::Result::<()>::Ok(())
    /// ```
    pub fn from_bytes_with(
        bytes: &[u8],
        options: LoadOptions,
        mut read_file: impl FnMut(&Path) -> Option<Vec<u8>>,
    ) -> Result<Self> {
        input::from_bytes("model.obj", bytes, options, &mut read_file, read)
    }
}

pub(in crate::asset) async fn read(input: Input<'_>, files: &Files<'_>, job: Job) -> Result<Obj> {
    let path = input.path.clone();
    let threads = thread_count(&job, input.length);
    let [parsing, _] = job.split(0.9);
    let mut mesher = parse(input, threads, &parsing).await?;

    let origin = mesher.finish_reading()?;
    job.pause().await?;
    let mut parts = mesher.assemble(job.options.crease_angle, threads);
    let Mesher { libraries, builders, mut report, .. } = mesher;
    report.warnings.0.sort_by_key(|warning| warning.line);

    let (materials, new_indices) =
        mtl::load(&path, &libraries, &builders.materials, files, &job, &mut report).await;
    for part in &mut parts {
        part.material = part.material.and_then(|index| new_indices[index]);
    }
    job.advance_to(1.0).await?;
    Ok(Obj { parts, materials, warnings: report.warnings.0, origin })
}

/// Reads the whole file into a mesher.
async fn parse(input: Input<'_>, threads: usize, job: &Job) -> Result<Mesher> {
    let mut mesher = Mesher::new(input.path.display().to_string());
    let length = input.length;
    let mut blocks = Blocks::new(input.into_reader(), length);
    if threads > 1 {
        pipeline::parse_in_parallel(threads, &mut blocks, &mut mesher, job)?;
    } else {
        let mut buffer = Vec::new();
        let mut parsed = ParsedBlock::default();
        while !blocks.is_finished() {
            parsed.parse(blocks.next(&mut buffer).map_err(|error| mesher.unreadable(error))?);
            mesher.add(&mut parsed)?;
            job.advance_to(blocks.fraction_read()).await?;
        }
    }
    while mesher.add_next_deferred()? {
        job.pause().await?;
    }
    Ok(mesher)
}

fn thread_count(job: &Job, length: u64) -> usize {
    let blocks = (length / BLOCK_BYTES as u64) as usize;
    // Up to about 2 MB, starting threads takes longer than they save.
    job.threads(blocks >= 8).min(blocks).clamp(1, MAX_THREADS)
}
