//! Finding the files that OBJ and MTL files name. Every rule for that is here.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashMap;

use super::text;
use crate::error::{Error, Result, fail};
use crate::platform::Assets;

/// No system has longer paths, and the bound keeps every search short.
const MAX_NAME_BYTES: usize = 4096;

/// Where a file called `name` may be, likeliest first, if it is relative to one of `folders`.
/// Of an absolute path or a URL, only the last part is used.
pub(super) fn candidates(name: &str, folders: &[&Path]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for name in [name, text::without_comment(name)] {
        let name = name.trim_matches('"');
        if name.len() > MAX_NAME_BYTES {
            continue;
        }
        let parts: Vec<&str> =
            name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
        let Some(&base) = parts.last() else { continue };
        // A drive letter, or a URL's scheme.
        let has_root = name.starts_with(['/', '\\', '~']) || parts[0].ends_with(':');
        let (spaced, lower) = (base.replace("%20", " "), base.to_lowercase());
        let whole = if has_root { &[base][..] } else { &parts };
        let lowered = [&whole[..whole.len() - 1], &[&lower]].concat();
        for parts in [whole, &[base], &[&spaced], &lowered] {
            for path in folders.iter().filter_map(|folder| join(folder, parts)) {
                if !paths.contains(&path) {
                    paths.push(path);
                }
            }
        }
    }
    paths
}

/// [`candidates`] for an image, and then where downloads tend to have it: in a folder of textures,
/// or converted to another format.
pub(super) fn image_candidates(name: &str, folders: &[&Path]) -> Vec<PathBuf> {
    let mut paths = candidates(name, folders);
    let Some(first) = paths.first().cloned() else { return paths };
    let moved = first.file_name().map(|base| folders[0].join("textures").join(base));
    let converted = ["png", "jpg"].map(|ending| first.with_extension(ending));
    let ending = first.extension().unwrap_or_default().to_ascii_lowercase();
    let is_unreadable = ["dds", "exr", "psd", "tif", "tiff", "webp"].iter().any(|it| ending == *it);
    let at = if is_unreadable { 0 } else { paths.len() };
    paths.splice(at..at, converted.into_iter().filter(|path| *path != first));
    paths.extend(moved.filter(|path| *path != first));
    paths
}

/// Refuses a part such as `C:name`, which on Windows would replace the folder.
fn join(folder: &Path, parts: &[&str]) -> Option<PathBuf> {
    let is_relative = |part| {
        matches!(
            Path::new(part).components().next(),
            Some(Component::Normal(_) | Component::ParentDir)
        )
    };
    parts.iter().all(is_relative).then(|| folder.join(parts.iter().collect::<PathBuf>()))
}

/// The names in an `mtllib` statement that is not the name of one file. A space separates them
/// unless it is quoted, escaped, or comes before the `.mtl` that ends the name.
pub(super) fn split_libraries(names: &str) -> Vec<String> {
    let is_library = |word: &str| word.trim_end_matches('"').to_lowercase().ends_with(".mtl");
    let names = text::without_comment(names);
    let has_endings = names.split_whitespace().any(is_library);
    let (mut list, mut name) = (Vec::new(), String::new());
    for word in names.split_whitespace() {
        let escaped = word.strip_suffix('\\');
        name.push_str(escaped.unwrap_or(word));
        let is_quoted = name.starts_with('"');
        if escaped.is_some()
            || if is_quoted { !word.ends_with('"') } else { has_endings && !is_library(word) }
        {
            name.push(' ');
        } else {
            list.push(std::mem::take(&mut name));
        }
    }
    list.extend((!name.is_empty()).then(|| name.trim_end().into()));
    list
}

/// Where further files come from.
pub(super) enum Files<'a> {
    /// Read at once, and found whatever their case.
    Disk(Listings),
    /// Fetched, where folders cannot be listed.
    Assets,
    Caller(&'a mut dyn FnMut(&Path) -> Option<Vec<u8>>),
}

impl Files<'_> {
    /// Reads the first of `paths` that can be read, or gives the first one's error.
    pub async fn read(
        &mut self,
        paths: impl IntoIterator<Item = &PathBuf>,
        limit: u64,
    ) -> Result<(PathBuf, Vec<u8>)> {
        let mut first_error = None;
        for path in paths {
            let mut path = path.clone();
            let bytes = match self {
                Self::Disk(listings) => {
                    path = listings.find(&path).unwrap_or(path);
                    read(&path, limit)
                }
                Self::Assets => Assets::default().load(&path).await,
                Self::Caller(read) => {
                    read(&path).ok_or_else(|| file_error(&path, ErrorKind::NotFound.into()))
                }
            };
            match bytes
                .and_then(|bytes| check_size(&path, bytes.len() as u64, limit).map(|()| bytes))
            {
                Ok(bytes) => return Ok((path, bytes)),
                Err(error) => _ = first_error.get_or_insert(error),
            }
        }
        Err(first_error.unwrap_or_else(|| Error::other("that is not a file's name")))
    }

    /// Leaves only the first of `paths` that exists, where that can be told without fetching them.
    pub fn narrow(&mut self, paths: &mut Vec<PathBuf>) {
        if let Self::Disk(listings) = self {
            *paths = Vec::from_iter(paths.iter().find_map(|path| listings.find(path)));
        }
    }
}

/// The entries of each folder that has been searched, by their names in lower case.
#[derive(Default)]
pub(super) struct Listings(FxHashMap<PathBuf, FxHashMap<String, OsString>>);

impl Listings {
    /// The regular file that Windows would open for `path`.
    fn find(&mut self, path: &Path) -> Option<PathBuf> {
        if path.is_file() {
            return Some(path.into());
        }
        let fold = |name: &std::ffi::OsStr| text::decode(name.as_encoded_bytes()).to_lowercase();
        let mut found = PathBuf::new();
        for part in path {
            if found.join(part).exists() {
                found.push(part);
                continue;
            }
            let folder = fs::canonicalize(found.join(".")).ok()?;
            let listing = self.0.entry(folder).or_insert_with_key(|folder| {
                let entries = fs::read_dir(folder).into_iter().flatten().flatten();
                entries.map(|entry| (fold(&entry.file_name()), entry.file_name())).collect()
            });
            found.push(listing.get(&fold(part))?);
        }
        found.is_file().then_some(found)
    }
}

/// Opens a regular file of at most `limit` bytes, and gives its length.
pub(super) fn open(path: &Path, limit: u64) -> Result<(File, u64)> {
    // Opening a pipe would wait for a writer, so this is asked first.
    let metadata = fs::metadata(path).map_err(|source| file_error(path, source))?;
    if !metadata.is_file() {
        let source = io::Error::new(ErrorKind::InvalidInput, "this is not a regular file");
        return Err(file_error(path, source));
    }
    check_size(path, metadata.len(), limit)?;
    Ok((File::open(path).map_err(|source| file_error(path, source))?, metadata.len()))
}

fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let (mut file, length) = open(path, limit)?;
    let mut bytes = vec![0; length as usize];
    file.read_exact(&mut bytes).map_err(|source| file_error(path, source))?;
    Ok(bytes)
}

pub(super) fn check_size(path: &Path, length: u64, limit: u64) -> Result<()> {
    if length > limit {
        fail!(Limit, "{} has {length} bytes, and the limit is {limit}", path.display());
    }
    Ok(())
}

fn file_error(path: &Path, source: io::Error) -> Error {
    Error::File { path: path.into(), source }
}
