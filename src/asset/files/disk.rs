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
use crate::platform;

pub struct Folder {
    path: PathBuf,
    assets: Option<PathBuf>,
    /// This is computed when the model first names a file.
    boundary: OnceCell<Option<Boundary>>,
    /// The entries of each folder that has been searched, by their case-folded names.
    listings: RefCell<FxHashMap<PathBuf, FxHashMap<String, OsString>>>,
}

/// Where a model's files may be. The paths are canonical.
struct Boundary {
    model_folder: PathBuf,
    /// The folder that no name may leave.
    root: PathBuf,
    /// Whether `root` is the assets folder.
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

    /// Finds the file for one of the `candidates`, unless it lies outside the boundary.
    pub fn locate(&self, name: &str) -> Result<PathBuf> {
        let mut path = self.path.clone();
        path.extend(name.split('/'));
        let boundary = self.boundary.get_or_init(|| self.find_boundary());
        let Boundary { model_folder, root, is_assets } =
            boundary.as_ref().ok_or_else(|| not_found(&path))?;
        // The name alone is checked first, so that no message reveals what exists outside.
        let up = levels_up(name);
        let mut named = model_folder.ancestors().nth(up).unwrap_or(Path::new("")).to_owned();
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
        Some(Boundary { model_folder: folder, root, is_assets })
    }

    /// Finds a regular file whose path differs from `name` only in case or Unicode form, as macOS
    /// would.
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
                entries.map(|entry| (fold_case(&entry.file_name()), entry.file_name())).collect()
            });
            found.push(listing.get(&fold_case(part.as_ref()))?);
        }
        found.is_file().then_some(found)
    }
}

pub async fn read(path: &Path, limit: u64, job: &Job) -> Result<Vec<u8>> {
    platform::read_file_blocking(path, limit, &|| job.is_wanted())
}

/// An empty path stands for the working directory.
fn canonical(folder: &Path) -> Option<PathBuf> {
    fs::canonicalize(folder.join(".")).ok()
}

fn fold_case(name: &OsStr) -> String {
    text::decode(name.as_encoded_bytes()).to_lowercase().nfc().collect()
}
