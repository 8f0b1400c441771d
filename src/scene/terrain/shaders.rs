//! The built-in shaders. A context compiles each once, when it is first needed.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::ground::Terrain;
use super::style::Coloring;
use crate::scene::light::LightFeatures;
use crate::{Context, Result, Shader};

const GROUND: &str = include_str!("../../../shaders_glsl/terrain.frag");
const WIREFRAME: &str = include_str!("../../../shaders_glsl/terrain_wireframe.frag");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ShaderKind {
    Lit(LightFeatures, Coloring),
    Depth,
    Wireframe,
}

impl ShaderKind {
    pub fn fragment_shader(self) -> String {
        match self {
            Self::Lit(features, coloring) => {
                let defines = match coloring {
                    Coloring::Bands => "",
                    Coloring::LinearTexture => "#define DRAPED\n",
                    Coloring::SrgbTexture => "#define DRAPED\n#define ENCODED\n",
                };
                format!("#version 300 es\n#define MATTE\n{defines}{}\n{GROUND}", features.glsl())
            }
            Self::Depth => "void main() {}".into(),
            Self::Wireframe => WIREFRAME.into(),
        }
    }

    /// Runs `draw` with the context's shader of this kind.
    pub fn with_shader(
        self,
        gl: &Context,
        draw: impl FnOnce(&mut Shader) -> Result<()>,
    ) -> Result<()> {
        let shaders = gl.shared(|_| Ok(Shaders::default()))?;
        let Shaders(by_kind) = &mut *shaders.borrow_mut();
        draw(match by_kind.entry(self) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                entry.insert(Shader::new(gl, Terrain::VERTEX_SHADER, &self.fragment_shader())?)
            }
        })
    }
}

/// The shaders that a context has compiled.
#[derive(Default)]
struct Shaders(FxHashMap<ShaderKind, Shader>);
