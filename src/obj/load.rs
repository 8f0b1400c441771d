//! The ways to load a model. All of them drive one function, which can pause between small steps.

use std::io::Read;
use std::path::Path;
use std::pin::pin;
use std::task::{Context, Poll, Waker};
use std::thread;

use futures_util::future::LocalBoxFuture;

use super::blocks::{BLOCK_BYTES, Blocks};
use super::chunk::Chunk;
use super::files::{self, Files, Listings};
use super::mesher::Mesher;
use super::{LoadOptions, Obj, libraries, pipeline};
use crate::error::{Result, fail};
use crate::platform::{self, Assets};

/// Blocks are joined by one thread at a time, so more threads than this would only wait.
const MAX_THREADS: usize = 8;

impl Obj {
    /// Loads a file and its MTL files, and finds their textures. Desktop only.
    ///
    /// What cannot be read is an error that names the file, line and cause.
    /// What can be mended loads, and is listed in [`warnings`](Self::warnings).
    #[cfg(not(target_arch = "wasm32"))]
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, LoadOptions::default())
    }

    /// [`load`](Self::load) with options.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn load_with(path: impl AsRef<Path>, options: LoadOptions) -> Result<Self> {
        from_disk(path.as_ref(), options)
    }

    /// Loads a file and its MTL files without holding up the frame loop: on other threads on the
    /// desktop, and in short steps in the browser. The future borrows nothing.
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
        let path = assets.resolve(path);
        Box::pin(async move {
            if cfg!(target_arch = "wasm32") {
                let [fetching, progress] = options.progress.split(0.5);
                let watch = move |share| fetching.set(share);
                let bytes = Assets::default().load_watched(&path, watch).await?;
                let options = LoadOptions { progress, ..options };
                read(&path, &bytes[..], bytes.len() as u64, Files::Assets, options).await
            } else {
                platform::background(move || from_disk(&path, options)).await
            }
        })
    }

    /// Parses the contents of an OBJ file. No other file is read, so materials have only names.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_bytes_with(bytes, LoadOptions::default(), |_| None)
    }

    /// Parses the contents of an OBJ file, and asks `read_file` for its MTL files, by paths that
    /// are relative to it. After a `None` it may ask for another spelling.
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
        let (path, length) = (Path::new("model.obj"), bytes.len() as u64);
        files::check_size(path, length, Assets::MAX_FILE_BYTES)?;
        complete(read(path, bytes, length, Files::Caller(&mut read_file), options))
    }
}

fn from_disk(path: &Path, options: LoadOptions) -> Result<Obj> {
    let (file, length) = files::open(path, Assets::MAX_FILE_BYTES)?;
    complete(read(path, file, length, Files::Disk(Listings::default()), options))
}

/// Runs a load whose files are all at hand, so that it never has to wait.
fn complete<T>(load: impl Future<Output = T>) -> T {
    let mut load = pin!(load);
    loop {
        if let Poll::Ready(outcome) = load.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return outcome;
        }
    }
}

async fn read(
    path: &Path,
    reader: impl Read + Send,
    length: u64,
    files: Files<'_>,
    options: LoadOptions,
) -> Result<Obj> {
    let LoadOptions { crease_angle, threads, progress, .. } = options;
    if crease_angle.is_nan() {
        fail!(Mesh, "`crease_angle` is NaN; give radians from 0 to π");
    }
    let shares_thread = matches!(files, Files::Assets);
    let pause = async || {
        if shares_thread {
            platform::yield_now().await;
        }
    };
    let threads = thread_count(threads, length);
    let mut blocks = Blocks::new(reader, length);
    let mut mesher = Mesher::new(path.display().to_string());

    let [parsing, _] = progress.split(0.9);
    parsing.set(0.0);
    if threads > 1 {
        pipeline::feed(threads, &mut blocks, &mut mesher, &parsing)?;
    }
    let (mut buffer, mut chunk) = (Vec::new(), Chunk::default());
    while !blocks.is_finished() {
        mesher.add(blocks.next(&mut buffer).map(|block| chunk.parse(block)), &mut chunk)?;
        parsing.set(blocks.fraction_read());
        pause().await;
    }
    drop((blocks, buffer, chunk));
    while mesher.add_waiting()? {
        pause().await;
    }

    let origin = mesher.settle()?;
    pause().await;
    let mut parts = mesher.assemble(crease_angle, threads);
    let Mesher { libraries, drafts, mut report, .. } = mesher;
    report.warnings.0.sort_by_key(|warning| warning.line);
    let (materials, indices) =
        libraries::load(path, &libraries, &drafts.materials, files, &mut report).await;
    for part in &mut parts {
        part.material = part.material.and_then(|index| indices[index]);
    }
    progress.set(1.0);
    Ok(Obj { parts, materials, warnings: report.warnings.0, origin })
}

fn thread_count(wanted: usize, length: u64) -> usize {
    let blocks = (length / BLOCK_BYTES as u64) as usize;
    let threads = match wanted {
        _ if cfg!(target_arch = "wasm32") => 1,
        // Up to about 2 MB, starting threads takes longer than they save.
        0 if blocks < 8 => 1,
        0 => thread::available_parallelism().map_or(1, usize::from),
        _ => wanted,
    };
    threads.min(blocks).clamp(1, MAX_THREADS)
}
