//! What a file is for, as far as its name tells.

use std::path::Path;

pub const MODELS: [&str; 5] = ["glb", "gltf", "obj", "ply", "stl"];
/// Textures or height maps.
pub const IMAGES: [&str; 9] = ["bmp", "gif", "jpeg", "jpg", "png", "tga", "tif", "tiff", "webp"];
/// Height maps that cannot be textures.
pub const SURVEYS: [&str; 1] = ["hgt"];
/// Files that are of use only as part of a model.
pub const COMPANIONS: [&str; 3] = ["bin", "ktx2", "mtl"];
pub const PANORAMAS: [&str; 1] = ["hdr"];

pub fn is_any_of(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Any other file is tried as a model, whose format is detected from its contents.
pub fn is_height_map(path: &Path) -> bool {
    is_any_of(path, &IMAGES) || is_any_of(path, &SURVEYS)
}

/// Only such files of a folder are shown, because its images are most likely textures.
pub fn is_model_or_survey(path: &Path) -> bool {
    is_any_of(path, &MODELS) || is_any_of(path, &SURVEYS)
}

pub fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// Removes the folder of `path` from a message. It is long, and in a browser it is not a real one.
pub fn shorten(message: &impl ToString, path: &Path) -> String {
    let message = message.to_string();
    match path.to_string_lossy().strip_suffix(&name(path)) {
        Some(folder) if folder.len() > 2 => message.replace(folder, ""),
        _ => message,
    }
}
