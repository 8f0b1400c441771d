//! Reading a file from disk.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};

use crate::error::{Error, Result};
use crate::platform::assets::{Watch, reserve};

/// Starts reading `path` on another thread.
pub(in crate::platform) fn read(
    path: PathBuf,
    limit: u64,
    _: Watch,
) -> impl Future<Output = Result<Vec<u8>>> {
    // An error then names the place that was tried, whatever the working directory.
    let path = path::absolute(&path).unwrap_or(path);
    super::run_aside(move || read_regular_file(&path, limit))
}

fn read_regular_file(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let error = |source| Error::File { path: path.into(), source };
    // Asked before opening, because opening a pipe waits for a writer.
    let metadata = fs::metadata(path).map_err(error)?;
    if !metadata.is_file() {
        return Err(error(io::Error::new(
            io::ErrorKind::InvalidInput,
            "this is a folder, pipe or device, not a file",
        )));
    }
    let mut bytes = Vec::new();
    reserve(&mut bytes, metadata.len(), limit, path)?;
    File::open(path)
        .and_then(|file| file.take(metadata.len()).read_to_end(&mut bytes))
        .map_err(error)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::{Assets, block_on};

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
