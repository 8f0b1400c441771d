//! What an attribute means, and the names that shaders usually give it.

use crate::glsl::is_listed;

/// What a vertex attribute means. A mesh's attribute feeds the shader's attribute that has the same
/// semantic, which the library recognises by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum VertexSemantic {
    /// The position, usually `a_position`, `aPos` or `aVertexPosition`.
    Position,
    /// The normal, usually `a_normal` or `aVertexNormal`.
    Normal,
    /// The tangent, usually `a_tangent`.
    Tangent,
    /// The colour, usually `a_color` or `aVertexColor`.
    Color,
    /// The first set of texture coordinates, usually `a_texcoord`, `aTextureCoord` or `uv`.
    Uv0,
    /// The second set, usually `a_texcoord1` or `uv1`.
    Uv1,
    /// The third set, usually `a_texcoord2` or `uv2`.
    Uv2,
    /// The fourth set, usually `a_texcoord3` or `uv3`.
    Uv3,
    /// Anything else. It feeds the shader attribute of exactly this name.
    Custom(&'static str),
}

impl VertexSemantic {
    /// The semantic that tutorials mean by this attribute name, if it is a usual one.
    pub(crate) fn usual_for(name: &str) -> Option<Self> {
        let mut plain_name = String::new();
        for c in name.chars().filter(|&c| c != '_') {
            plain_name.push(c.to_ascii_lowercase());
        }
        for storage_prefix in ["", "a", "v", "i", "in", "attr"] {
            for vertex_prefix in ["", "vertex", "vert"] {
                if let Some(rest) = plain_name.strip_prefix(storage_prefix)
                    && let Some(word) = rest.strip_prefix(vertex_prefix)
                    && let Some(semantic) = Self::from_word(word)
                {
                    return Some(semantic);
                }
            }
        }
        None
    }

    /// `word` is a name without its prefixes, and may end in the number of a set.
    fn from_word(word: &str) -> Option<Self> {
        // Each row has the spellings of a name, and the semantic for each set.
        const NAMES: [(&str, &[VertexSemantic]); 5] = [
            ("position positions pos vertex vertices", &[VertexSemantic::Position]),
            ("normal normals norm", &[VertexSemantic::Normal]),
            ("tangent tangents", &[VertexSemantic::Tangent]),
            ("color colors colour colours col", &[VertexSemantic::Color]),
            (
                "uv uvs st texcoord texcoords texturecoord texturecoords texturecoordinate \
                 texturecoordinates",
                &[
                    VertexSemantic::Uv0,
                    VertexSemantic::Uv1,
                    VertexSemantic::Uv2,
                    VertexSemantic::Uv3,
                ],
            ),
        ];
        let digit_count = word.bytes().rev().take_while(u8::is_ascii_digit).count();
        let (stem, digits) = word.split_at_checked(word.len() - digit_count)?;
        let set: usize = if digits.is_empty() { 0 } else { digits.parse().ok()? };
        let (_, sets) = NAMES.iter().find(|(names, _)| is_listed(stem, names))?;
        sets.get(set).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::VertexSemantic::{self, *};

    #[test]
    fn usual_names_map_and_others_do_not() {
        let table: [(Option<VertexSemantic>, &str); 7] = [
            (Some(Position), "position a_Position aPos aVertexPosition vPosition in_pos vertices"),
            (Some(Normal), "normal a_normal aVertexNormal vertNormal"),
            (Some(Tangent), "a_Tangent"),
            (Some(Color), "color aVertexColor v_colour colours"),
            (Some(Uv0), "uv a_TexCoord aTexCoords aTextureCoord a_texcoord0 textureCoordinates"),
            (Some(Uv3), "uv3 a_texcoord3"),
            (None, "a_size position2 uv4 a_matrix oldPosition a"),
        ];
        for (semantic, names) in table {
            for name in names.split(' ') {
                assert_eq!(VertexSemantic::usual_for(name), semantic, "{name}");
            }
        }
    }
}
