//! A model's folder on disk, where names are found whatever their case and Unicode form.

use std::cell::{OnceCell, RefCell};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::names::{levels_up, not_found, outside};
use crate::asset::job::Job;
use crate::asset::text;
use crate::error::Result;
use crate::platform::Assets;

pub struct Folder {
    path: PathBuf,
    assets: Option<PathBuf>,
    /// Worked out when a file is first named.
    boundary: OnceCell<Option<Boundary>>,
    /// The entries of each folder that has been searched, by their folded names.
    listings: RefCell<FxHashMap<PathBuf, FxHashMap<String, OsString>>>,
}

/// Canonical paths of the model's folder, and of the one that no name may leave.
struct Boundary {
    folder: PathBuf,
    root: PathBuf,
    is_assets: bool,
}

impl Folder {
    /// Whether a path from `locate` is known to exist.
    pub const IS_SEARCHABLE: bool = true;

    pub fn new(model: &Path, assets: Option<&Path>) -> Self {
        Self {
            path: model.parent().unwrap_or(Path::new("")).into(),
            assets: assets.map(PathBuf::from),
            boundary: OnceCell::new(),
            listings: RefCell::default(),
        }
    }

    pub fn locate(&self, name: &str) -> Result<PathBuf> {
        let mut path = self.path.clone();
        path.extend(name.split('/'));
        let boundary = self.boundary.get_or_init(|| self.find_boundary());
        let Boundary { folder, root, is_assets } =
            boundary.as_ref().ok_or_else(|| not_found(&path))?;
        // The name alone is judged first, so that no message tells what exists outside.
        let up = levels_up(name);
        let mut named = folder.ancestors().nth(up).unwrap_or(Path::new("")).to_owned();
        named.extend(name.split('/').skip(up));
        if !named.starts_with(root) {
            return Err(outside(name, *is_assets));
        }
        let found = if path.is_file() { Some(path.clone()) } else { self.search(name) };
        let found = found.ok_or_else(|| not_found(&path))?;
        // A symbolic link may still lead out.
        if !fs::canonicalize(&found).is_ok_and(|real| real.starts_with(root)) {
            return Err(outside(name, *is_assets));
        }
        Ok(found)
    }

    fn find_boundary(&self) -> Option<Boundary> {
        let folder = canonical(&self.path)?;
        let assets = self.assets.as_deref().and_then(canonical);
        let assets = assets.filter(|assets| folder.starts_with(assets));
        let is_assets = assets.is_some();
        let root = assets.unwrap_or_else(|| folder.parent().unwrap_or(&folder).into());
        Some(Boundary { folder, root, is_assets })
    }

    /// The regular file that macOS would open for `name`.
    fn search(&self, name: &str) -> Option<PathBuf> {
        let mut listings = self.listings.borrow_mut();
        let mut found = self.path.clone();
        for part in name.split('/') {
            if found.join(part).exists() {
                found.push(part);
                continue;
            }
            let listing = listings.entry(canonical(&found)?).or_insert_with_key(|folder| {
                let entries = fs::read_dir(folder).into_iter().flatten().flatten();
                entries.map(|entry| (fold(&entry.file_name()), entry.file_name())).collect()
            });
            found.push(listing.get(&fold(part.as_ref()))?);
        }
        found.is_file().then_some(found)
    }
}

pub async fn read(path: &Path, limit: u64, job: &Job) -> Result<Vec<u8>> {
    Assets::read_now(path, limit, &|| job.check().is_ok())
}

/// An empty path stands for the working directory.
fn canonical(folder: &Path) -> Option<PathBuf> {
    fs::canonicalize(folder.join(".")).ok()
}

fn fold(name: &OsStr) -> String {
    text::decode(name.as_encoded_bytes()).to_lowercase().nfc().collect()
}
