//! Loading files the same way on the desktop and in the browser.

use std::fmt;
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll};

use crate::error::{Error, Result, fail};

/// The folder that a program's files are loaded from.
///
/// In the browser that is always the page's folder, and a load is a `fetch`.
///
/// ```
/// let assets = mini3d::Assets::new(env!("CARGO_MANIFEST_DIR"));
/// let bytes = mini3d::block_on(assets.load("Cargo.toml"))?;
/// assert!(bytes.starts_with(b"[package]"));
/// # mini3d::Result::<()>::Ok(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Assets {
    folder: PathBuf,
}

impl Assets {
    /// The size of the largest file that loads: 4 GiB on 64-bit machines, else (browsers too) 1 GiB.
    pub const MAX_FILE_BYTES: u64 = if usize::BITS >= 64 { 4 << 30 } else { 1 << 30 };

    /// Loads from `folder`. The default is the working directory.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        let folder = if cfg!(target_arch = "wasm32") { PathBuf::new() } else { folder.into() };
        Self { folder }
    }

    /// Starts reading a file, and gives its bytes when awaited.
    ///
    /// In a file's name, `#`, `?` and `%` stand for themselves. An absolute path is used as it is;
    /// in the browser it starts at the site's root. There, `path` may also be a URL that starts
    /// with `https://`, `http://`, `blob:` or `data:`, which is fetched as it is.
    ///
    /// Dropping the future stops the reading.
    #[doc(alias = "fetch")]
    pub fn load(&self, path: impl AsRef<Path>) -> Load {
        self.load_at_most(path, Self::MAX_FILE_BYTES)
    }

    /// Like [`load`](Self::load), and tells `watch` what share has arrived, from 0 to 1.
    ///
    /// Only a browser reports shares on the way. A load that succeeds always ends with 1.
    #[doc(alias = "onprogress")]
    pub fn load_watched(&self, path: impl AsRef<Path>, watch: impl Fn(f32) + 'static) -> Load {
        let watch = Rc::new(watch);
        let read = Self::read_watched(self.resolve(path), watch.clone());
        Load(Box::pin(async move { read.await.inspect(|_| watch(1.0)) }))
    }

    /// Like [`load`](Self::load), and refuses a file of more than `limit` bytes before reading it.
    pub fn load_at_most(&self, path: impl AsRef<Path>, limit: u64) -> Load {
        Load(Box::pin(Self::read(self.resolve(path), limit.min(Self::MAX_FILE_BYTES))))
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn resolve(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = path.as_ref();
        if Self::is_url(path) { path.into() } else { self.folder.join(path) }
    }

    /// Refuses the file at `path` if its `length` passes the `limit`.
    pub(crate) fn check_length(path: &Path, length: u64, limit: u64) -> Result<()> {
        if length > limit {
            let (count, unit) = match limit.trailing_zeros() {
                30.. => (limit >> 30, "GiB"),
                20.. => (limit >> 20, "MiB"),
                _ => (limit, "bytes"),
            };
            fail!(Limit, "{} is larger than the limit of {count} {unit}", path.display());
        }
        Ok(())
    }

    pub(crate) fn is_url(path: &Path) -> bool {
        let text = path.as_os_str().as_encoded_bytes();
        ["https://", "http://", "blob:", "data:"].iter().any(|scheme| {
            text.get(..scheme.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(scheme.as_bytes()))
        })
    }
}

/// A file on its way, from [`Assets::load`]. It borrows nothing.
#[must_use = "await it to get the bytes"]
pub struct Load(Pin<Box<dyn Future<Output = Result<Vec<u8>>>>>);

impl Future for Load {
    type Output = Result<Vec<u8>>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        self.0.as_mut().poll(context)
    }
}

impl fmt::Debug for Load {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Load").finish_non_exhaustive()
    }
}

/// Makes room for `more` bytes of the file at `path`, unless that passes the `limit`.
pub(super) fn reserve(bytes: &mut Vec<u8>, more: u64, limit: u64, path: &Path) -> Result<()> {
    Assets::check_length(path, more.saturating_add(bytes.len() as u64), limit)?;
    bytes
        .try_reserve(more as usize)
        .map_err(|error| Error::File { path: path.into(), source: error.into() })
}
