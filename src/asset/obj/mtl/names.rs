//! The names of files in OBJ and MTL files.

use image::ImageFormat;

use crate::asset::files;
use crate::asset::obj::statement;

/// Where the file that a statement names may be, likeliest first. It may be quoted, and what
/// follows it may be a comment.
pub fn candidates(name: &str, folders: &[&str]) -> Vec<String> {
    let spellings = [name, statement::without_comment(name)].map(|name| name.trim_matches('"'));
    files::candidates(&spellings, folders)
}

/// [`candidates`] for an image, and then where downloads tend to have it: in a folder of textures,
/// or converted to another format.
pub fn image_candidates(name: &str, folders: &[&str]) -> Vec<String> {
    let mut names = candidates(name, folders);
    let Some(first) = names.first().cloned() else { return names };
    let base = first.rsplit('/').next().unwrap_or_default();
    let (stem, ending) = base.rsplit_once('.').unwrap_or((base, ""));
    let [png, jpg] = ["png", "jpg"].map(|ending| format!("{stem}.{ending}"));
    let mut converted = files::candidates(&[&png, &jpg], &[files::folder_of(&first)]);
    converted.extend(files::candidates(&[&png, &jpg], folders));
    let moved = files::candidates(&[&format!("textures/{base}")], &folders[..1]);

    let is_unreadable = match &*ending.to_ascii_lowercase() {
        "dds" | "exr" | "psd" => true,
        other => ImageFormat::from_extension(other).is_some_and(|format| !format.reading_enabled()),
    };
    if is_unreadable {
        std::mem::swap(&mut names, &mut converted);
    }
    files::without_repeats([names, converted, moved].concat())
}

/// The names in an `mtllib` statement that is not the name of one file. A space separates them
/// unless it is quoted, escaped, or comes before the `.mtl` that ends the name.
pub fn split_libraries(names: &str) -> Vec<String> {
    let is_library = |word: &str| word.trim_end_matches('"').to_lowercase().ends_with(".mtl");
    let names = statement::without_comment(names);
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
