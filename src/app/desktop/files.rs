//! Files and folders that the user drops or picks.

use std::collections::VecDeque;
use std::fs;
use std::path::PathBuf;

use crate::app::folder_limit::EntryCounter;
use crate::app::shared::Shared;
use crate::platform::background;

/// Gives the program all the files in `folder` and below it, in one frame.
pub(super) async fn deliver_folder(folder: PathBuf, shared: &Shared) {
    for file in background(move || files_below(folder)).await {
        shared.record_input().drop_file(file);
    }
}

/// A breadth-first listing, by name within each folder. Names that start with a dot are left out,
/// and links to folders are not followed.
fn files_below(root: PathBuf) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let mut folders = VecDeque::from([root]);
    let mut counter = EntryCounter::default();
    while let Some(folder) = folders.pop_front() {
        // Folders and entries that cannot be read are skipped.
        let Ok(entries) = fs::read_dir(folder) else { continue };
        let mut entries: Vec<fs::DirEntry> = entries.filter_map(Result::ok).collect();
        entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        entries.sort_by_cached_key(fs::DirEntry::file_name);
        for entry in entries {
            if !counter.try_add() {
                return files;
            }
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push_back(entry.path());
            } else if entry.path().is_file() {
                files.push(entry.path());
            }
        }
    }
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_gives_its_own_files_first_and_nothing_hidden() -> std::io::Result<()> {
        let root = tempfile::tempdir()?;
        for name in ["a/map.png", "ship.obj", "ship.mtl", ".DS_Store", ".git/HEAD"] {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap())?;
            fs::write(path, "")?;
        }
        #[cfg(unix)]
        std::os::unix::fs::symlink(root.path(), root.path().join("a/loop"))?;
        let expected = ["ship.mtl", "ship.obj", "a/map.png"].map(|name| root.path().join(name));
        assert_eq!(files_below(root.path().into()), expected);
        Ok(())
    }
}
