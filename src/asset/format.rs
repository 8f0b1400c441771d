//! Telling a model's format from its contents.

use super::input::Input;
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

/// How files start that people take for models, and what they are.
const OTHERS: [(&[u8], &str); 9] = [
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

/// OBJ has no signature, so whatever has none is taken for OBJ.
pub(super) fn detect(input: &Input) -> Result<Format> {
    let start = &input.start[..input.start.len().min(4096)];
    // The header of a binary STL file may say anything, and often says "solid".
    if stl::has_binary_length(start, input.length) {
        return Ok(Format::BinaryStl);
    }
    let text = text::without_mark(start);
    let mut rest = &text[..];
    while rest.trim_ascii_start().starts_with(b"#") {
        text::take_line(&mut rest);
    }
    let first_word = text::take_word(&mut rest).unwrap_or_default().to_ascii_lowercase();
    let refusal = |cause: String| {
        Err(Error::Parse { file: input.path.display().to_string(), line: 0, cause })
    };

    if input.length == 0 {
        return refusal("the file is empty".into());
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
        return refusal(
            "this is a Git LFS pointer, not the model itself; run `git lfs pull`".into(),
        );
    }
    if let Some((_, kind)) = OTHERS.iter().find(|(signature, _)| text.starts_with(signature)) {
        return refusal(format!(
            "this is {kind}; the formats that load are glTF, OBJ, STL and PLY"
        ));
    }
    // The count of triangles, after the header, has a zero byte in all but the largest files.
    let is_binary = text.get(80..84).is_some_and(|count| count.contains(&0));
    let says_solid = first_word.starts_with(b"solid");
    // A binary STL file of the wrong length has nothing else to go by.
    let is_named_stl = input.path.extension().is_some_and(|end| end.eq_ignore_ascii_case("stl"));
    Ok(match is_binary {
        true if says_solid || is_named_stl => Format::BinaryStl,
        false if says_solid || is_named_stl && first_word == b"facet" => Format::TextStl,
        _ => Format::Obj,
    })
}
