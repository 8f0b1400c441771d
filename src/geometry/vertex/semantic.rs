//! What an attribute means, and the names that shaders usually give it.

/// What a vertex attribute means. Meshes and shaders meet through these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum VertexSemantic {
    /// Usually `a_position`, `aPos` or `aVertexPosition`.
    Position,
    /// Usually `a_normal` or `aVertexNormal`.
    Normal,
    /// Usually `a_tangent`.
    Tangent,
    /// Usually `a_color` or `aVertexColor`.
    Color,
    /// Usually `a_texcoord`, `aTextureCoord` or `uv`.
    Uv0,
    /// Usually `a_texcoord1` or `uv1`.
    Uv1,
    /// Usually `a_texcoord2` or `uv2`.
    Uv2,
    /// Usually `a_texcoord3` or `uv3`.
    Uv3,
    /// Anything else. It feeds the shader attribute of exactly this name.
    Custom(&'static str),
}

impl VertexSemantic {
    /// The semantic that tutorials mean by this attribute name, if it is a usual one.
    pub(crate) fn usual_for(name: &str) -> Option<Self> {
        let name = name.replace('_', "").to_ascii_lowercase();
        ["", "a", "v", "i", "in", "attr"]
            .iter()
            .filter_map(|prefix| name.strip_prefix(prefix))
            .flat_map(|rest| ["", "vertex", "vert"].map(|prefix| rest.strip_prefix(prefix)))
            .flatten()
            .find_map(Self::from_word)
    }

    fn from_word(word: &str) -> Option<Self> {
        let stem = word.trim_end_matches(|c: char| c.is_ascii_digit());
        let set: usize = match &word[stem.len()..] {
            "" => 0,
            digits => digits.parse().ok()?,
        };
        match (stem, set) {
            ("position" | "positions" | "pos" | "vertex" | "vertices", 0) => Some(Self::Position),
            ("normal" | "normals" | "norm", 0) => Some(Self::Normal),
            ("tangent" | "tangents", 0) => Some(Self::Tangent),
            ("color" | "colors" | "colour" | "colours" | "col", 0) => Some(Self::Color),
            ("uv" | "uvs" | "st" | "texcoord" | "texcoords", _)
            | ("texturecoord" | "texturecoords" | "texturecoordinate" | "texturecoordinates", _) => {
                [Self::Uv0, Self::Uv1, Self::Uv2, Self::Uv3].get(set).copied()
            }
            _ => None,
        }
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
