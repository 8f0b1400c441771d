//! The built-in shaders, of which a context compiles each once.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::ground::Terrain;
use super::style::Coloring;
use crate::scene::light::LightFeatures;
use crate::{Context, Result, Shader};

const GROUND: &str = include_str!("../../../shaders_glsl/terrain.frag");
const LINES: &str = include_str!("../../../shaders_glsl/terrain_lines.frag");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Pass {
    Lit(LightFeatures, Coloring),
    Depth,
    Lines,
}

impl Pass {
    pub fn fragment_shader(self) -> String {
        match self {
            Self::Lit(features, coloring) => {
                let defines = match coloring {
                    Coloring::Bands => "",
                    Coloring::LinearTexture => "#define DRAPED\n",
                    Coloring::EncodedTexture => "#define DRAPED\n#define ENCODED\n",
                };
                format!("#version 300 es\n#define MATTE\n{defines}{}\n{GROUND}", features.glsl())
            }
            Self::Depth => "void main() {}".into(),
            Self::Lines => LINES.into(),
        }
    }

    /// Runs `draw` with the context's shader for this pass.
    pub fn with_shader(
        self,
        gl: &Context,
        draw: impl FnOnce(&mut Shader) -> Result<()>,
    ) -> Result<()> {
        let shaders =
            gl.shared(|gl| Ok(Shaders { gl: gl.clone(), by_pass: Default::default() }))?;
        let Shaders { gl, by_pass } = &mut *shaders.borrow_mut();
        draw(match by_pass.entry(self) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                entry.insert(Shader::new(gl, Terrain::VERTEX_SHADER, &self.fragment_shader())?)
            }
        })
    }
}

struct Shaders {
    gl: Context,
    by_pass: FxHashMap<Pass, Shader>,
}
