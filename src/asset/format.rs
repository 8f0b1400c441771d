//! Detecting a model's format from its contents.

use super::input::{Input, PEEK_BYTES};
use super::{stl, text};
use crate::error::{Error, Result};

pub(super) enum Format {
    #[cfg(feature = "gltf")]
    Gltf,
    Obj,
    Ply,
    BinaryStl,
    TextStl,
}

/// The signatures of formats that people try to load but that are not read, with their names.
const UNSUPPORTED: [(&[u8], &str); 9] = [
    (b"Kaydara FBX", "an FBX file"),
    (b"; FBX", "an FBX file"),
    (b"BLENDER", "a Blender file"),
    (b"PXR-USDC", "a USD file"),
    (b"#usda", "a USD file"),
    (b"ISO-10303", "a STEP file"),
    (b"DRACO", "a bare Draco file"),
    (b"<?xml", "an XML file, such as COLLADA"),
    (b"PK\x03\x04", "a ZIP archive, which may be 3MF or USDZ or need unpacking"),
];

/// OBJ has no signature, so a file with none is treated as OBJ.
pub(super) fn detect(input: &Input) -> Result<Format> {
    let start = &input.start[..input.start.len().min(PEEK_BYTES)];
    // The header of a binary STL file may say anything, and often says "solid".
    if stl::has_binary_length(start, input.length) {
        return Ok(Format::BinaryStl);
    }
    let text = text::without_bom(start);
    let first_word = first_word_after_comments(&text).to_ascii_lowercase();
    let refuse = |cause: String| {
        Err(Error::Parse { file: input.path.display().to_string(), line: 0, cause })
    };

    if input.length == 0 {
        return refuse("the file is empty".into());
    }
    if start.starts_with(b"glTF") || first_word.starts_with(b"{") {
        #[cfg(feature = "gltf")]
        return Ok(Format::Gltf);
        #[cfg(not(feature = "gltf"))]
        return Err(Error::Unsupported(format!(
            "{} is a glTF file; turn on mini3d's Cargo feature `gltf`",
            input.path.display()
        )));
    }
    if first_word == b"ply" {
        return Ok(Format::Ply);
    }
    if text.starts_with(b"version https://git-lfs") {
        return refuse(
            "this is a Git LFS pointer, not the model itself; run `git lfs pull`".into(),
        );
    }
    let unsupported = UNSUPPORTED.iter().find(|(signature, _)| text.starts_with(signature));
    if let Some((_, kind)) = unsupported {
        return refuse(format!("this is {kind}; the formats that load are glTF, OBJ, STL and PLY"));
    }

    // A binary STL file's triangle count has a zero byte in all but the largest files.
    let is_binary = text.get(stl::COUNT_BYTES).is_some_and(|count| count.contains(&0));
    let says_solid = first_word.starts_with(b"solid");
    // The name is the only other evidence for a binary STL file of the wrong length.
    let extension = input.path.extension().unwrap_or_default();
    let is_named_stl = extension.eq_ignore_ascii_case("stl");
    if is_binary && (says_solid || is_named_stl) {
        Ok(Format::BinaryStl)
    } else if says_solid || (is_named_stl && first_word == b"facet") {
        Ok(Format::TextStl)
    } else {
        Ok(Format::Obj)
    }
}

fn first_word_after_comments(mut text: &[u8]) -> &[u8] {
    while text.trim_ascii_start().starts_with(b"#") {
        text::take_line(&mut text);
    }
    text::take_word(&mut text).unwrap_or_default()
}
