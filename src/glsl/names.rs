//! Name mangling: what the shader's names, and WebGL1's built-in ones, become in the translation.
//!
//! A name that a shader declares gets the prefix `m3du`. So it cannot clash with a keyword or a
//! built-in of a later GLSL or of one vendor's compiler. Nor can it clash with a generated name,
//! since those are `m3d` and a capital letter.

use super::lexer::is_word_byte;

/// It does not end in `_`, because a name may start with `_` and GLSL reserves `__`.
pub const PREFIX: &str = "m3du";

/// Built-in names that a source may use, and what they become.
const ALIASES: [(&str, &str); 18] = [
    ("texture2D", "texture"),
    ("textureCube", "texture"),
    ("texture3D", "texture"),
    ("texture3DLod", "textureLod"),
    ("texture2DProj", "textureProj"),
    ("texture2DLod", "textureLod"),
    ("textureCubeLod", "textureLod"),
    ("texture2DProjLod", "textureProjLod"),
    ("texture2DLodEXT", "textureLod"),
    ("textureCubeLodEXT", "textureLod"),
    ("texture2DProjLodEXT", "textureProjLod"),
    ("texture2DGradEXT", "textureGrad"),
    ("textureCubeGradEXT", "textureGrad"),
    ("texture2DProjGradEXT", "textureProjGrad"),
    ("gl_FragDepthEXT", "gl_FragDepth"),
    // The generated `main` declares these three.
    ("gl_FragColor", "m3dFragColor"),
    ("gl_FragData", "m3dFragData"),
    ("gl_PointCoord", "m3dPointCoord"),
];

/// The name of a built-in in the translation, if that differs from its name in the source.
pub fn alias(name: &str) -> Option<&'static str> {
    let (_, alias) = ALIASES.iter().find(|(original, _)| *original == name)?;
    Some(alias)
}

/// The prefix that a declared name gets.
pub fn prefix(name: &str) -> &'static str {
    // After a dot, these may be a swizzle or a member of `gl_DepthRange`, which must keep their
    // names. No version of GLSL reserves them, so they are safe without a prefix.
    if is_swizzle(name) || matches!(name, "near" | "far" | "diff") { "" } else { PREFIX }
}

pub fn is_swizzle(name: &str) -> bool {
    let is_made_of = |letters: &&[u8; 4]| name.bytes().all(|byte| letters.contains(&byte));
    name.len() <= 4 && [b"xyzw", b"rgba", b"stpq"].iter().any(is_made_of)
}

/// A declared name as the driver knows it.
pub fn mangle(name: &str) -> String {
    format!("{}{name}", prefix(name))
}

/// Puts the source's names back into a driver's message. Several built-ins share an alias, so
/// `source_line`, the line that the message is about, decides which of them was meant.
pub fn demangle(message: &str, source_line: &str) -> String {
    let source_words = split_words(source_line);
    let mut demangled = String::new();
    for word in split_words(message) {
        let is_generated = word.starts_with("m3d");
        let built_in = ALIASES.iter().find(|(original, alias)| {
            *alias == word && (is_generated || source_words.contains(original))
        });
        match built_in {
            Some((original, _)) => demangled.push_str(original),
            None => push_with_dots(word.strip_prefix(PREFIX).unwrap_or(word), &mut demangled),
        }
    }
    demangled
}

/// Inside a name, the prefix stands for the dot between an `in` or `out` block and its member.
fn push_with_dots(name: &str, out: &mut String) {
    let mut rest = name.chars();
    loop {
        if let Some(member) = rest.as_str().strip_prefix(PREFIX) {
            out.push('.');
            rest = member.chars();
        } else if let Some(c) = rest.next() {
            out.push(c);
        } else {
            return;
        }
    }
}

/// Cuts text into words and the stretches between them, and loses nothing.
pub fn split_words(mut text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    while let Some(is_word) = text.bytes().next().map(is_word_byte) {
        let len = text.bytes().take_while(|&byte| is_word_byte(byte) == is_word).count();
        let (part, rest) = text.split_at_checked(len).unwrap_or_default();
        parts.push(part);
        text = rest;
    }
    parts
}
