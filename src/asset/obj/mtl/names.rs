//! Interpreting the file names in OBJ and MTL files.

use image::ImageFormat;

use crate::asset::files;
use crate::asset::obj::statement;

/// The names to try for a file that a statement names, likeliest first. The name may be quoted, and
/// what follows it may be a comment.
pub fn candidates(name: &str, folders: &[&str]) -> Vec<String> {
    let spellings = [name, statement::without_comment(name)].map(|name| name.trim_matches('"'));
    files::candidates(&spellings, folders)
}

/// [`candidates`] for an image, and then where downloads tend to have it: in a folder of textures,
/// or converted to another format.
pub fn image_candidates(name: &str, folders: &[&str]) -> Vec<String> {
    let mut names = candidates(name, folders);
    let Some(first) = names.first().cloned() else { return names };
    let file_name = first.rsplit('/').next().unwrap_or_default();
    let (stem, extension) = file_name.rsplit_once('.').unwrap_or((file_name, ""));
    let [png, jpg] = ["png", "jpg"].map(|extension| format!("{stem}.{extension}"));
    let mut converted = files::candidates(&[&png, &jpg], &[files::folder_of(&first)]);
    converted.extend(files::candidates(&[&png, &jpg], folders));
    let moved = files::candidates(&[&format!("textures/{file_name}")], &folders[..1]);

    let is_unreadable = match &*extension.to_ascii_lowercase() {
        "dds" | "exr" | "psd" => true,
        other => ImageFormat::from_extension(other).is_some_and(|format| !format.reading_enabled()),
    };
    // A converted copy is better than a file that exists but cannot be decoded.
    if is_unreadable {
        std::mem::swap(&mut names, &mut converted);
    }
    files::without_repeats([names, converted, moved].concat())
}

/// Splits the arguments of an `mtllib` statement into several names.
///
/// A space ends a name unless it is quoted or escaped. If any word ends in `.mtl`, a name also goes
/// on until such a word.
pub fn split_libraries(arguments: &str) -> Vec<String> {
    let has_extension = |word: &str| word.trim_end_matches('"').to_lowercase().ends_with(".mtl");
    let arguments = statement::without_comment(arguments);
    let uses_extensions = arguments.split_whitespace().any(has_extension);
    let mut names = Vec::new();
    let mut name = String::new();
    for word in arguments.split_whitespace() {
        let before_escape = word.strip_suffix('\\');
        name.push_str(before_escape.unwrap_or(word));
        let name_goes_on = if before_escape.is_some() {
            true
        } else if name.starts_with('"') {
            !word.ends_with('"')
        } else {
            uses_extensions && !has_extension(word)
        };
        if name_goes_on {
            name.push(' ');
        } else {
            names.push(std::mem::take(&mut name));
        }
    }
    if !name.is_empty() {
        names.push(name.trim_end().into());
    }
    names
}
