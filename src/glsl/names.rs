//! What the driver calls the user's names and WebGL's.
//!
//! Every name that a shader declares gets a prefix. So none can be a keyword or a built-in of
//! any later GLSL or of one vendor's compiler, and none can meet a generated name.

use super::lexer::is_word_byte;

const PREFIX: &str = "m3d_";
/// For a name that the plain prefix would leave with `__`, which is reserved, or with a dot.
const ESCAPED_PREFIX: &str = "m3dX";

pub const FRAG_COLOR: &str = "m3dFragColor";
pub const FRAG_DATA: &str = "m3dFragData";
/// Turns the name of a built-in that GLSL 3.30 lacks into that of its stand-in.
pub const STAND_IN_PREFIX: &str = "m3dS";

/// Names of GLSL ES 1.00 and its extensions, and what they became.
const ALIASES: [(&str, &str); 15] = [
    ("texture2D", "texture"),
    ("textureCube", "texture"),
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
];

/// The name that both targets have for a built-in.
pub fn modern(name: &str) -> &str {
    ALIASES.iter().find(|(old, _)| *old == name).map_or(name, |(_, new)| new)
}

/// Appends the driver's name for a name that the shader declares.
pub fn push_gl_name(out: &mut String, name: &str) {
    // After a dot these may be a swizzle or a member of `gl_DepthRange`. No GLSL reserves them.
    let swizzles = |set: &&[u8; 4]| name.len() <= 4 && name.bytes().all(|b| set.contains(&b));
    if [b"xyzw", b"rgba", b"stpq"].iter().any(swizzles) || matches!(name, "near" | "far" | "diff") {
        return out.push_str(name);
    }
    let bytes = name.as_bytes();
    if !name.starts_with('_') && !bytes.windows(2).any(|pair| matches!(pair, b"__" | [b'.', _])) {
        return out.extend([PREFIX, name]);
    }
    out.push_str(ESCAPED_PREFIX);
    for c in name.chars() {
        match c {
            '_' => out.push_str("_0"),
            '.' => out.push_str("_1"),
            _ => out.push(c),
        }
    }
}

pub fn gl_name(name: &str) -> String {
    let mut renamed = String::new();
    push_gl_name(&mut renamed, name);
    renamed
}

/// A driver's message in the user's words. `line` is the source line that it is about.
pub fn restore(message: &str, line: &str) -> String {
    let mut restored = String::new();
    for word in words(message) {
        if let Some(escaped) = word.strip_prefix(ESCAPED_PREFIX) {
            for (i, part) in escaped.split('_').enumerate() {
                restored.extend(match part.split_at_checked(1) {
                    Some(("0", rest)) if i > 0 => ["_", rest],
                    Some(("1", rest)) if i > 0 => [".", rest],
                    _ => ["", part],
                });
            }
            continue;
        }
        let was_written = |old| word.starts_with("m3d") || words(line).any(|w| w == old);
        let alias = ALIASES.iter().find(|&&(old, new)| new == word && was_written(old));
        let own = word.strip_prefix(PREFIX).or(word.strip_prefix(STAND_IN_PREFIX));
        restored.push_str(own.or(alias.map(|(old, _)| *old)).unwrap_or(word));
    }
    restored
}

/// Cuts text into names and the stretches between them.
fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let in_word = is_word_byte(*text.as_bytes().first()?);
        let word;
        (word, text) =
            text.split_at(text.bytes().take_while(|&b| is_word_byte(b) == in_word).count());
        Some(word)
    })
}
