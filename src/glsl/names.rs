//! What the driver calls the user's names and WebGL's.
//!
//! Every name that a shader declares gets a prefix. So none can be a keyword or a built-in of
//! any later GLSL or of one vendor's compiler, and none can meet a generated name, which is `m3d`
//! and a capital.

use super::lexer::is_word_byte;

/// It does not end in `_`, since a name may start with one and `__` is reserved.
pub const PREFIX: &str = "m3du";

pub const FRAG_COLOR: &str = "m3dFragColor";
pub const FRAG_DATA: &str = "m3dFragData";
pub const POINT_COORD: &str = "m3dPointCoord";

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
    ("gl_FragColor", FRAG_COLOR),
    ("gl_FragData", FRAG_DATA),
    ("gl_PointCoord", POINT_COORD),
];

/// The name that both targets have for a built-in, if it is another.
pub fn alias(name: &str) -> Option<&'static str> {
    ALIASES.iter().find(|(old, _)| *old == name).map(|(_, new)| *new)
}

/// What the driver's name for a declared name starts with.
pub fn prefix(name: &str) -> &'static str {
    // After a dot these may be a swizzle or a member of `gl_DepthRange`. No GLSL reserves them.
    if is_swizzle(name) || matches!(name, "near" | "far" | "diff") { "" } else { PREFIX }
}

pub fn is_swizzle(name: &str) -> bool {
    let is_made_of = |letters: &&[u8; 4]| name.bytes().all(|byte| letters.contains(&byte));
    name.len() <= 4 && [b"xyzw", b"rgba", b"stpq"].iter().any(is_made_of)
}

pub fn gl_name(name: &str) -> String {
    format!("{}{name}", prefix(name))
}

/// A driver's message in the user's words. `line` is the source line that it is about.
pub fn restore(message: &str, line: &str) -> String {
    let (mut restored, written) = (String::new(), words(line));
    for word in words(message) {
        let was_written = |old| word.starts_with("m3d") || written.contains(&old);
        let alias = ALIASES.iter().find(|&&(old, new)| new == word && was_written(old));
        let mut rest = alias.map_or(word.strip_prefix(PREFIX).unwrap_or(word), |(old, _)| old);
        // Within a name, the prefix stands for the dot between a varying block and its member.
        while let Some(c) = rest.chars().next() {
            let member = rest.strip_prefix(PREFIX);
            restored.push(if member.is_some() { '.' } else { c });
            rest = member.unwrap_or(rest.split_at(c.len_utf8()).1);
        }
    }
    restored
}

/// Cuts text into names and the stretches between them.
pub fn words(text: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), text);
    while let Some(in_word) = rest.bytes().next().map(is_word_byte) {
        let word;
        (word, rest) =
            rest.split_at(rest.bytes().take_while(|&b| is_word_byte(b) == in_word).count());
        words.push(word);
    }
    words
}
