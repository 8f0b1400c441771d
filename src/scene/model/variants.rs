//! The variants of the built-in shader. Each has its own set of `#define`s, and a context compiles
//! it once, when it is first needed.

use std::collections::hash_map::Entry;
use std::fmt::Write;

use glam::Vec4;
use rustc_hash::FxHashMap;

use super::textures::Slot;
use crate::scene::light::LightFeatures;
use crate::{Context, Result, Shader, Texture, TextureFormat};

const VERTEX_SHADER: &str = include_str!("../../../shaders_glsl/model.vert");
const FRAGMENT_SHADER: &str = include_str!("../../../shaders_glsl/model.frag");

/// A set of `#define`s, with one bit for each. The lowest eight are those of [`Slot::define`], and
/// the rest are in [`define`].
pub(super) type Defines = u32;

/// Declares each bit, and a table of their names in GLSL.
macro_rules! defines {
    ($($name:ident = $bit:literal,)+) => {
        pub(super) mod define {
            $(pub const $name: super::Defines = 1 << $bit;)+
        }
        const DEFINE_NAMES: &[(Defines, &str)] = &[$((define::$name, stringify!($name)),)+];
    };
}

defines! {
    DECODE_BASE_COLOR = 8,
    TANGENTS = 9,
    SKIN = 10,
    MORPH = 11,
    POINTS = 12,
    NO_FACES = 13,
    UNLIT = 14,
    DEPTH_ONLY = 15,
    TILES = 16,
    // Opaque draws are sorted by their defines, and those that can discard are best drawn last.
    ALPHA_TEST = 17,
}

/// What the built-in shader calls one of a material's maps.
pub(super) struct MapNames {
    define: &'static str,
    pub sampler: &'static str,
    pub uv_matrix: &'static str,
}

impl Slot {
    /// The bit of the variants that have this map.
    pub fn define(self) -> Defines {
        1 << self as u32
    }

    pub fn glsl_names(self) -> MapNames {
        let [define, sampler, uv_matrix] = match self {
            Self::BaseColor => ["BASE_COLOR_MAP", "u_baseColorMap", "u_baseColorUv"],
            Self::Opacity => ["OPACITY_MAP", "u_opacityMap", "u_opacityUv"],
            Self::MetallicRoughness => {
                ["METALLIC_ROUGHNESS_MAP", "u_metallicRoughnessMap", "u_metallicRoughnessUv"]
            }
            Self::Normal => ["NORMAL_MAP", "u_normalMap", "u_normalUv"],
            Self::Occlusion => ["OCCLUSION_MAP", "u_occlusionMap", "u_occlusionUv"],
            Self::Emissive => ["EMISSIVE_MAP", "u_emissiveMap", "u_emissiveUv"],
            Self::Specular => ["SPECULAR_MAP", "u_specularMap", "u_specularUv"],
            Self::SpecularColor => {
                ["SPECULAR_COLOR_MAP", "u_specularColorMap", "u_specularColorUv"]
            }
        };
        MapNames { define, sampler, uv_matrix }
    }
}

/// The variants that a context has compiled.
#[derive(Default)]
pub(super) struct Variants {
    shaders: FxHashMap<(Defines, LightFeatures), Shader>,
}

impl Variants {
    pub fn get(
        &mut self,
        gl: &Context,
        defines: Defines,
        features: LightFeatures,
    ) -> Result<&mut Shader> {
        Ok(match self.shaders.entry((defines, features)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(compile(gl, defines, features)?),
        })
    }
}

/// A shader keeps alive the textures that it was last given, and the variants outlive any model.
/// So each model holds one of these, whose drop makes the variants release their textures.
#[derive(Debug)]
pub(super) struct TextureRelease(pub Context);

/// The one texel that a variant is given in place of a texture that it must release.
struct Placeholder(Texture);

impl Drop for TextureRelease {
    fn drop(&mut self) {
        // This fails only if the context cannot be used now. The next draw replaces the textures.
        _ = release_textures(&self.0);
    }
}

fn release_textures(gl: &Context) -> Result<()> {
    let variants = gl.shared(|_| Ok(Variants::default()))?;
    for (&(defines, _), shader) in &mut variants.borrow_mut().shaders {
        let mut samplers: Vec<&str> = maps_of(defines).map(|names| names.sampler).collect();
        if defines & define::MORPH != 0 {
            samplers.push("u_morphs");
        }
        for sampler in samplers {
            let placeholder = gl.shared(|gl| {
                Texture::empty(gl, (1, 1), TextureFormat::Rgba8, Default::default())
                    .map(Placeholder)
            })?;
            shader.set_uniform(sampler, &placeholder.borrow().0)?;
        }
    }
    Ok(())
}

/// Whether a variant draws only depth, and has no alpha test to run for each fragment.
pub(super) fn has_empty_fragment_shader(defines: Defines) -> bool {
    defines & (define::DEPTH_ONLY | define::ALPHA_TEST) == define::DEPTH_ONLY
}

/// The maps that a variant samples.
fn maps_of(defines: Defines) -> impl Iterator<Item = MapNames> {
    Slot::ALL.into_iter().filter(move |slot| defines & slot.define() != 0).map(Slot::glsl_names)
}

fn compile(gl: &Context, defines: Defines, features: LightFeatures) -> Result<Shader> {
    let mut header = String::from("#version 300 es\n");
    let of_maps = maps_of(defines).map(|names| names.define);
    let others = DEFINE_NAMES.iter().filter(|(bit, _)| defines & bit != 0).map(|&(_, name)| name);
    for name in of_maps.chain(others) {
        _ = writeln!(header, "#define {name}");
    }
    let lighting = if defines & define::DEPTH_ONLY == 0 { features.glsl() } else { String::new() };
    let body = if has_empty_fragment_shader(defines) { "void main() {}" } else { FRAGMENT_SHADER };
    let vertex = format!("{header}{VERTEX_SHADER}");
    let fragment = format!("{header}{lighting}{body}");

    let mut shader = Shader::new(gl, &vertex, &fragment)?;
    // These values serve meshes that lack the attribute. A normal of zero asks for flat shading.
    for name in ["a_normal", "a_tangent", "a_uv", "a_uv1"] {
        shader.set_attribute(name, Vec4::ZERO)?;
    }
    shader.set_attribute("a_color", Vec4::ONE)?;
    Ok(shader)
}
