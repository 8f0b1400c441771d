//! Turning a file name, as a model spells it, into the names that are looked for.
//!
//! Those names are relative to the model's folder, have `/` between their parts, and have `..` only
//! at their start.

use std::io::{self, ErrorKind};
use std::path::{Component, Path};

use crate::error::Error;

/// No system has longer paths, and the bound keeps every search short.
const MAX_NAME_BYTES: usize = 4096;

/// The most folders in a suffix of a path that is tried in place of the whole.
const MAX_SUFFIX_FOLDERS: usize = 4;

/// The names under which a file with one of these `spellings` may be found, likeliest first.
/// Each spelling is tried relative to each of `folders`.
pub fn candidates(spellings: &[&str], folders: &[&str]) -> Vec<String> {
    let mut names = Vec::new();
    for &spelling in spellings.iter().filter(|spelling| spelling.len() <= MAX_NAME_BYTES) {
        add_candidates(spelling, folders, &mut names);
        add_candidates(&spelling.replace("%20", " "), folders, &mut names);
    }
    without_repeats(names)
}

/// Adds the whole path, and then ever shorter suffixes of it. An absolute path or a URL comes from
/// another machine, so only its suffixes are added.
fn add_candidates(spelling: &str, folders: &[&str], names: &mut Vec<String>) {
    let parts: Vec<&str> =
        spelling.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    let Some((&file_name, parents)) = parts.split_last() else { return };
    let is_drive_or_scheme = |part: &str| part.ends_with(':');
    let is_absolute = spelling.starts_with(['/', '\\', '~']) || is_drive_or_scheme(parts[0]);

    let mut paths = Vec::new();
    if !is_absolute {
        paths.push(parents);
    }
    let plain_parents =
        parents.iter().rev().take_while(|&&part| part != ".." && !is_drive_or_scheme(part));
    for length in (0..=plain_parents.count().min(MAX_SUFFIX_FOLDERS)).rev() {
        paths.push(&parents[parents.len() - length..]);
    }

    // A server cannot be searched without regard to case, but lower case is the usual one.
    for file_name in [file_name, &file_name.to_lowercase()] {
        for path in &paths {
            names.extend(folders.iter().filter_map(|folder| join(folder, path, file_name)));
        }
    }
}

pub fn without_repeats(names: Vec<String>) -> Vec<String> {
    let mut kept = Vec::new();
    for name in names {
        if !kept.contains(&name) {
            kept.push(name);
        }
    }
    kept
}

/// Joins the pieces and resolves `..`. Returns `None` for a part such as `C:name`, which on Windows
/// would replace the folder.
fn join(folder: &str, path: &[&str], file_name: &str) -> Option<String> {
    let mut parts: Vec<&str> = folder.split('/').filter(|part| !part.is_empty()).collect();
    for &part in path.iter().chain([&file_name]) {
        match Path::new(part).components().next()? {
            Component::ParentDir if parts.last().is_some_and(|last| *last != "..") => {
                parts.pop();
            }
            Component::ParentDir | Component::Normal(_) => parts.push(part),
            _ => return None,
        }
    }
    Some(parts.join("/"))
}

pub fn folder_of(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// How many folders `name` goes up from the model's.
pub fn levels_up(name: &str) -> usize {
    name.split('/').take_while(|part| *part == "..").count()
}

pub fn outside(name: &str, is_in_assets: bool) -> Error {
    let folder = if is_in_assets { "assets folder" } else { "parent of the model's folder" };
    let cause = format!("it lies outside the {folder}");
    Error::File { path: name.into(), source: io::Error::new(ErrorKind::PermissionDenied, cause) }
}

pub fn not_found(path: &Path) -> Error {
    let source = io::Error::new(ErrorKind::NotFound, "there is no such file");
    Error::File { path: path.into(), source }
}
