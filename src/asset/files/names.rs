//! From a name as a file spells it to the names that are looked for.
//!
//! Those are relative to the model's folder, have `/` between their parts, and have `..` only at
//! their start.

use std::io::{self, ErrorKind};
use std::path::{Component, Path};

use crate::error::Error;

/// No system has longer paths, and the bound keeps every search short.
const MAX_NAME_BYTES: usize = 4096;

/// The most folders at the end of a path that are tried in place of the whole.
const LONGEST_TAIL: usize = 4;

/// Where a file with one of these `spellings` may be, likeliest first, if it is relative to one of
/// `folders`. After the whole path come ever shorter tails of it. An absolute path or a URL comes
/// from another machine, so only its tails are used.
pub fn candidates(spellings: &[&str], folders: &[&str]) -> Vec<String> {
    let mut names = Vec::new();
    for &name in spellings.iter().filter(|name| name.len() <= MAX_NAME_BYTES) {
        for name in [name, &name.replace("%20", " ")] {
            let parts: Vec<&str> =
                name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
            let Some((base, path)) = parts.split_last() else { continue };
            // A drive letter, or a URL's scheme.
            let is_absolute = name.starts_with(['/', '\\', '~']) || parts[0].ends_with(':');
            let is_plain = |part: &&&str| **part != ".." && !part.ends_with(':');
            let longest = path.iter().rev().take_while(is_plain).count().min(LONGEST_TAIL);
            let tails = (0..=longest).rev().map(|length| &path[path.len() - length..]);
            let paths: Vec<_> = (!is_absolute).then_some(path).into_iter().chain(tails).collect();
            // A server cannot be asked for a name in any case, but lower case is the usual one.
            for base in [base, &*base.to_lowercase()] {
                for path in &paths {
                    names.extend(folders.iter().filter_map(|folder| join(folder, path, base)));
                }
            }
        }
    }
    without_repeats(names)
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

/// Refuses a part such as `C:name`, which on Windows would replace the folder.
fn join(folder: &str, path: &[&str], base: &str) -> Option<String> {
    let mut parts: Vec<&str> = folder.split('/').filter(|part| !part.is_empty()).collect();
    for &part in path.iter().chain([&base]) {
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
