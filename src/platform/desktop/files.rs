//! Reading a file from disk.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{self, Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::platform::assets::{Assets, reserve};

/// After each step of this many bytes, reading stops if nobody waits for the file any more.
const STEP_BYTES: u64 = 16 << 20;

impl Assets {
    /// Starts reading `path` on another thread.
    pub(in crate::platform) fn read(
        path: PathBuf,
        limit: u64,
    ) -> impl Future<Output = Result<Vec<u8>>> {
        // An error then names the place that was tried, whatever the working directory.
        let path = if Assets::is_url(&path) { path } else { path::absolute(&path).unwrap_or(path) };
        let waiter = Arc::new(());
        let weak = Arc::downgrade(&waiter);
        let reading = super::threads::run_aside(move || {
            Assets::read_now(&path, limit, &|| weak.strong_count() > 0)
        });
        async move {
            let _waiter = waiter;
            reading.await
        }
    }

    /// A disk is too quick for shares on the way to be of use.
    pub(in crate::platform) fn read_watched(
        path: PathBuf,
        _: Rc<dyn Fn(f32)>,
    ) -> impl Future<Output = Result<Vec<u8>>> {
        Self::read(path, Self::MAX_FILE_BYTES)
    }

    /// Opens a regular file of at most `limit` bytes, and gives its length.
    pub(crate) fn open(path: &Path, limit: u64) -> Result<(File, u64)> {
        let error = |source| Error::File { path: path.into(), source };
        let refusal = |cause| error(io::Error::new(ErrorKind::InvalidInput, cause));
        if Self::is_url(path) {
            return Err(refusal("only a browser loads a URL; download the file and give its path"));
        }
        // Asked before opening, because opening a pipe waits for a writer.
        let metadata = fs::metadata(path).map_err(error)?;
        if !metadata.is_file() {
            return Err(refusal("this is a folder, pipe or device, not a file"));
        }
        Self::check_length(path, metadata.len(), limit)?;
        Ok((File::open(path).map_err(error)?, metadata.len()))
    }

    /// Reads a whole file on this thread, for as long as it `is_wanted`.
    pub(crate) fn read_now(
        path: &Path,
        limit: u64,
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<Vec<u8>> {
        let error = |source| Error::File { path: path.into(), source };
        let (file, length) = Self::open(path, limit)?;
        let mut bytes = Vec::new();
        reserve(&mut bytes, length, limit, path)?;
        for start in (0..length).step_by(STEP_BYTES as usize) {
            if !is_wanted() {
                return Err(error(ErrorKind::Interrupted.into()));
            }
            let step = STEP_BYTES.min(length - start);
            (&file).take(step).read_to_end(&mut bytes).map_err(error)?;
        }
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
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
