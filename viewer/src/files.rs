//! What a file is for, as far as its name tells.

use std::path::Path;

pub const MODELS: [&str; 5] = ["glb", "gltf", "obj", "ply", "stl"];
/// Textures or height maps.
pub const IMAGES: [&str; 9] = ["bmp", "gif", "jpeg", "jpg", "png", "tga", "tif", "tiff", "webp"];
/// Height maps that cannot be textures.
pub const SURVEYS: [&str; 1] = ["hgt"];
/// Files that only a model has a use for.
pub const COMPANIONS: [&str; 3] = ["bin", "ktx2", "mtl"];
pub const PANORAMAS: [&str; 1] = ["hdr"];

pub fn is_any_of(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Any other file is tried as a model, whose format is told from its contents.
pub fn is_height_map(path: &Path) -> bool {
    is_any_of(path, &IMAGES) || is_any_of(path, &SURVEYS)
}

/// Whether a file in a folder is one to show. Images there are taken for textures.
pub fn stands_alone(path: &Path) -> bool {
    is_any_of(path, &MODELS) || is_any_of(path, &SURVEYS)
}

pub fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// A message about `path` without its folder, which says nothing new and in a browser is made up.
pub fn shorten(message: &impl ToString, path: &Path) -> String {
    let message = message.to_string();
    match path.to_string_lossy().strip_suffix(&name(path)) {
        Some(folder) if folder.len() > 2 => message.replace(folder, ""),
        _ => message,
    }
}
