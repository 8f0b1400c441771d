//! The files that the user has dropped or picked, under paths that the file reader understands.
//!
//! File `name` of drop number N has the path `/dropped files/N/name`. A model's materials and
//! textures may come in the same drop or in another, and with or without their folders, so a file
//! is found by the end of its path.

use std::cell::RefCell;

use js_sys::JsString;
use web_sys::File;

const FOLDER: &str = "/dropped files/";

struct Dropped {
    /// The number of its drop.
    drop: usize,
    /// Relative to what was dropped, and composed.
    path: String,
    file: File,
    /// The first path of the drop for which it was read. That keeps one model's texture from
    /// standing in for the next model's, which may have the same name.
    read_for: Option<String>,
}

thread_local! {
    /// A `File` is only a handle, so keeping every drop costs next to nothing.
    static FILES: RefCell<Vec<Dropped>> = const { RefCell::new(Vec::new()) };
}

/// Keeps files that came together, by their relative paths, and returns their full paths.
#[cfg(window)]
pub(crate) fn keep(files: Vec<(String, File)>) -> Vec<std::path::PathBuf> {
    FILES.with_borrow_mut(|kept| {
        let drop = kept.last().map_or(0, |last| last.drop + 1);
        let mut full_paths = Vec::new();
        for (path, file) in files {
            full_paths.push(format!("{FOLDER}{drop}/{path}").into());
            kept.push(Dropped { drop, path: composed(&path), file, read_for: None });
        }
        full_paths
    })
}

/// `None` if `path` does not lie among dropped files, and else the file if it has been dropped.
pub(super) fn find(path: &str) -> Option<Option<File>> {
    let path = path.strip_prefix(FOLDER)?;
    Some(FILES.with_borrow_mut(|kept| best_match(kept, &composed(path))))
}

fn best_match(kept: &mut [Dropped], path: &str) -> Option<File> {
    let (drop, wanted) = path.split_once('/')?;
    let drop: usize = drop.parse().ok()?;
    let reader = kept.iter().find(|file| file.drop == drop)?.path.clone();
    let is_available = |file: &Dropped| {
        file.drop == drop || file.read_for.as_ref().is_none_or(|other| *other == reader)
    };
    let rank = |file: &Dropped| {
        (file.drop == drop, file.path == wanted, common_tail(&file.path, wanted), file.drop)
    };
    let best = kept
        .iter_mut()
        .filter(|file| common_tail(&file.path, wanted) > 0 && is_available(file))
        // Of equals this takes the last, which is then the one nearest to the top of its folder.
        .rev()
        .max_by_key(|file| rank(file))?;
    best.read_for.get_or_insert(reader);
    Some(best.file.clone())
}

/// Unicode's NFC. macOS writes an accent in a file's name as a character of its own.
fn composed(path: &str) -> String {
    JsString::from(path).normalize("NFC").into()
}

/// How many names at the end of two paths are the same, but for their case.
fn common_tail(a: &str, b: &str) -> usize {
    let pairs = a.rsplit(['/', '\\']).zip(b.rsplit(['/', '\\']));
    pairs.take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count()
}
