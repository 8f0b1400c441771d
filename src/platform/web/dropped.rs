//! The files that the user has dropped or picked, under paths that the file reader understands.
//!
//! The file `name` of drop number N has the path `/dropped files/N/name`. A model's materials and
//! textures may come in the same drop or in another, and with or without their folders, so a file
//! is looked up by the end of its path.

use std::cell::RefCell;
use std::path::PathBuf;

use js_sys::JsString;
use web_sys::File;

const FOLDER: &str = "/dropped files/";

pub(crate) struct DroppedFile {
    /// The path from the dropped folder, or just the name.
    path: String,
    file: File,
    /// The number of the drop that it came in.
    drop: usize,
    /// The drop that first read this file, named by the path of its first file. Dropping the same
    /// model again finds the file again, but another model with a texture of that name does not.
    used_by: Option<String>,
}

impl DroppedFile {
    pub(crate) fn new(path: String, file: File) -> Self {
        Self { path, file, drop: 0, used_by: None }
    }

    /// The number of folders in its path.
    pub(crate) fn depth(&self) -> usize {
        self.path.matches('/').count()
    }
}

thread_local! {
    /// A `File` is only a handle, so keeping every drop costs next to nothing.
    static FILES: RefCell<Vec<DroppedFile>> = const { RefCell::new(Vec::new()) };
}

/// Stores the files of one drop, and returns the paths under which they can be loaded.
pub(crate) fn register_drop(files: Vec<DroppedFile>) -> Vec<PathBuf> {
    FILES.with_borrow_mut(|known| {
        let drop = known.last().map_or(0, |last| last.drop + 1);
        let mut full_paths = Vec::new();
        for mut file in files {
            full_paths.push(format!("{FOLDER}{drop}/{}", file.path).into());
            file.path = normalize(&file.path);
            file.drop = drop;
            known.push(file);
        }
        full_paths
    })
}

/// Whether `path` names a dropped file, and not one on the server.
pub(super) fn is_dropped_path(path: &str) -> bool {
    path.starts_with(FOLDER)
}

/// The dropped file that matches `path` best, if any has its name.
pub(super) fn find(path: &str) -> Option<File> {
    let path = normalize(path.strip_prefix(FOLDER)?);
    let (drop, wanted) = path.split_once('/')?;
    let drop = drop.parse().ok()?;
    FILES.with_borrow_mut(|known| best_match(known, drop, wanted))
}

/// How well a file matches a path. The fields are compared in order, so the first matters most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_from_same_drop: bool,
    is_exact: bool,
    common_names: usize,
    /// Later drops have higher numbers.
    drop: usize,
}

fn best_match(known: &mut [DroppedFile], drop: usize, wanted: &str) -> Option<File> {
    let user = known.iter().find(|file| file.drop == drop)?.path.clone();
    let mut best: Option<(Rank, &mut DroppedFile)> = None;
    for file in known {
        let rank = Rank {
            is_from_same_drop: file.drop == drop,
            is_exact: file.path == wanted,
            common_names: common_suffix(&file.path, wanted),
            drop: file.drop,
        };
        let is_used_by_other = file.used_by.as_ref().is_some_and(|other| *other != user);
        if rank.common_names == 0 || (is_used_by_other && !rank.is_from_same_drop) {
            continue;
        }
        // Among equals the first wins, which is the shallowest in its folder.
        if best.as_ref().is_none_or(|(best_rank, _)| rank > *best_rank) {
            best = Some((rank, file));
        }
    }
    let (_, file) = best?;
    if file.used_by.is_none() {
        file.used_by = Some(user);
    }
    Some(file.file.clone())
}

/// Converts to Unicode's NFC. macOS writes an accent in a file's name as a character of its own.
fn normalize(path: &str) -> String {
    JsString::from(path).normalize("NFC").into()
}

/// How many names at the end of two paths are the same, ignoring ASCII case.
fn common_suffix(first: &str, second: &str) -> usize {
    let pairs = first.rsplit(['/', '\\']).zip(second.rsplit(['/', '\\']));
    pairs.take_while(|(first, second)| first.eq_ignore_ascii_case(second)).count()
}
