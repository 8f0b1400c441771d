//! Loading files the same way on the desktop and in the browser.

use std::fmt;
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll};

use super::file_checks::is_url;
use super::os;
use crate::error::Result;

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
    /// The size of the largest file that loads: 4 GiB on 64-bit systems, and 1 GiB on others and in
    /// browsers.
    pub const MAX_FILE_BYTES: u64 = if usize::BITS >= 64 { 4 << 30 } else { 1 << 30 };

    /// Loads from `folder`. [`Assets::default`] loads from the working directory.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        let folder = if cfg!(target_arch = "wasm32") { PathBuf::new() } else { folder.into() };
        Self { folder }
    }

    /// Starts reading a file, and gives its bytes when awaited.
    ///
    /// `#`, `?` and `%` are ordinary characters of a name. An absolute path is used as it is;
    /// in the browser it starts at the site's root. There, `path` may also be a URL that starts
    /// with `https://`, `http://`, `blob:` or `data:`, which is fetched as it is.
    ///
    /// It fails if the file is missing or unreadable, is not a regular file, or is larger than
    /// [`MAX_FILE_BYTES`](Self::MAX_FILE_BYTES). Dropping the future stops the reading.
    #[doc(alias = "fetch")]
    pub fn load(&self, path: impl AsRef<Path>) -> Load {
        self.load_at_most(path, Self::MAX_FILE_BYTES)
    }

    /// Like [`load`](Self::load), and calls `on_progress` with the fraction that has arrived, from
    /// 0 to 1.
    ///
    /// A load that succeeds always ends with a call with 1. Only a browser makes calls before that.
    #[doc(alias = "onprogress")]
    pub fn load_watched(
        &self,
        path: impl AsRef<Path>,
        on_progress: impl Fn(f32) + 'static,
    ) -> Load {
        let on_progress = Rc::new(on_progress);
        let path = self.resolve(path);
        let reading = os::read_file_with_progress(path, Self::MAX_FILE_BYTES, on_progress.clone());
        Load(Box::pin(async move {
            let bytes = reading.await?;
            on_progress(1.0);
            Ok(bytes)
        }))
    }

    /// Like [`load`](Self::load), but fails for a file of more than `limit` bytes, without reading
    /// all of it.
    pub fn load_at_most(&self, path: impl AsRef<Path>, limit: u64) -> Load {
        Load(Box::pin(os::read_file(self.resolve(path), limit.min(Self::MAX_FILE_BYTES))))
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    /// The path or URL that `load` reads for `path`.
    pub(crate) fn resolve(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = path.as_ref();
        if is_url(path) { path.into() } else { self.folder.join(path) }
    }
}

/// A file that is being read, from [`Assets::load`]. Await it for the bytes. It borrows nothing.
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

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use std::fs::{self, File};

    use super::*;
    use crate::platform::block_on;

    #[test]
    fn a_load_borrows_nothing_and_takes_names_as_they_are() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let name = "häuschen #1%20.txt";
        fs::write(folder.path().join(name), b"\xef\xbb\xbf\r\n")?;
        let relative = Assets::new(folder.path()).load(String::from(name).as_str());
        let absolute = Assets::new("elsewhere").load(folder.path().join(name));
        assert_eq!(block_on(relative)?, b"\xef\xbb\xbf\r\n");
        assert_eq!(block_on(absolute)?, b"\xef\xbb\xbf\r\n");
        Ok(())
    }

    #[test]
    fn a_url_is_refused_with_advice() {
        let load = Assets::new("assets").load("https://example.invalid/a.png");
        let said = block_on(load).unwrap_err().to_string();
        assert!(said.starts_with("https://example.invalid/a.png: only a browser"), "{said}");
    }

    #[test]
    fn a_limit_lets_through_a_file_of_just_that_size() -> Result<()> {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("five"), "12345")?;
        let load = |limit| block_on(Assets::new(folder.path()).load_at_most("five", limit));
        assert_eq!(load(5)?, b"12345");
        assert!(load(4).unwrap_err().to_string().ends_with("the limit of 4 bytes"));
        Ok(())
    }

    #[test]
    fn what_cannot_be_read_is_refused_with_the_path_tried() -> Result<()> {
        let folder = tempfile::tempdir()?;
        fs::create_dir(folder.path().join("folder"))?;
        File::create(folder.path().join("huge"))?.set_len(Assets::MAX_FILE_BYTES + 1)?;
        let mut cases = vec![("absent", "os error"), ("folder", "not a file"), ("huge", "limit")];
        if cfg!(unix) {
            std::process::Command::new("mkfifo").arg(folder.path().join("pipe")).status()?;
            cases.push(("pipe", "not a file"));
        }
        for (name, cause) in cases {
            let said = block_on(Assets::new(folder.path()).load(name)).unwrap_err().to_string();
            let path = folder.path().join(name).display().to_string();
            assert!(said.contains(&path) && said.contains(cause), "{said}");
        }
        Ok(())
    }
}
