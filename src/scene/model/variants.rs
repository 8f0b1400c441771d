//! The variants of the built-in shader, each of which a context compiles once.

use std::collections::hash_map::Entry;
use std::fmt::Write;

use glam::Vec4;
use rustc_hash::FxHashMap;

use self::switch::{ALPHA_TEST, DEPTH_ONLY, MORPH};
use crate::scene::light::LightFeatures;
use crate::{Context, Result, Shader, Texture, TextureFormat};

const VERTEX_SHADER: &str = include_str!("../../../shaders_glsl/model.vert");
const FRAGMENT_SHADER: &str = include_str!("../../../shaders_glsl/model.frag");

/// For each slot of a material: its switch, its sampler and its matrix. Its bit is its index.
pub(super) const MAPS: [[&str; 3]; 8] = [
    ["BASE_COLOR_MAP", "u_baseColorMap", "u_baseColorUv"],
    ["OPACITY_MAP", "u_opacityMap", "u_opacityUv"],
    ["METALLIC_ROUGHNESS_MAP", "u_metallicRoughnessMap", "u_metallicRoughnessUv"],
    ["NORMAL_MAP", "u_normalMap", "u_normalUv"],
    ["OCCLUSION_MAP", "u_occlusionMap", "u_occlusionUv"],
    ["EMISSIVE_MAP", "u_emissiveMap", "u_emissiveUv"],
    ["SPECULAR_MAP", "u_specularMap", "u_specularUv"],
    ["SPECULAR_COLOR_MAP", "u_specularColorMap", "u_specularColorUv"],
];

/// Declares a bit for each of the shader's other switches.
macro_rules! switches {
    ($($name:ident = $bit:literal,)+) => {
        pub(super) mod switch {
            $(pub const $name: u32 = 1 << $bit;)+
        }
        const SWITCHES: &[(u32, &str)] = &[$((switch::$name, stringify!($name)),)+];
    };
}

switches! {
    DECODE_BASE_COLOR = 8,
    TANGENTS = 9,
    SKIN = 10,
    MORPH = 11,
    POINTS = 12,
    NO_FACES = 13,
    UNLIT = 14,
    DEPTH_ONLY = 15,
    TILES = 16,
    // Solid steps are sorted by these bits, and those that can discard are best drawn last.
    ALPHA_TEST = 17,
}

/// The variants that a context has compiled.
#[derive(Default)]
pub(super) struct Variants {
    shaders: FxHashMap<(u32, LightFeatures), Shader>,
    blank: Option<Texture>,
}

/// A shader keeps alive the textures that it was last given. Each model holds one
/// of these, which makes the variants let go of them when it is dropped.
#[derive(Debug)]
pub(super) struct TextureRelease(pub Context);

impl Variants {
    pub fn get(
        &mut self,
        gl: &Context,
        switches: u32,
        features: LightFeatures,
    ) -> Result<&mut Shader> {
        Ok(match self.shaders.entry((switches, features)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(compile(gl, switches, features)?),
        })
    }

    fn release_textures(&mut self, gl: &Context) -> Result<()> {
        for (&(switches, _), shader) in &mut self.shaders {
            let maps = (0..).zip(MAPS).map(|(bit, [_, sampler, _])| (1 << bit, sampler));
            for (_, sampler) in maps.chain([(MORPH, "u_morphs")]).filter(|it| switches & it.0 != 0)
            {
                let blank = match &mut self.blank {
                    Some(blank) => blank,
                    none => none.insert(Texture::empty(
                        gl,
                        (1, 1),
                        TextureFormat::Rgba8,
                        Default::default(),
                    )?),
                };
                shader.set_uniform(sampler, &*blank)?;
            }
        }
        Ok(())
    }
}

impl Drop for TextureRelease {
    fn drop(&mut self) {
        // This fails only if the context cannot be used now, and the next draw then does the same.
        let variants = self.0.shared(|_| Ok(Variants::default()));
        _ = variants.and_then(|variants| variants.borrow_mut().release_textures(&self.0));
    }
}

/// Whether a variant has nothing to do in its fragment shader.
pub(super) fn is_bare(switches: u32) -> bool {
    switches & (DEPTH_ONLY | ALPHA_TEST) == DEPTH_ONLY
}

fn compile(gl: &Context, switches: u32, features: LightFeatures) -> Result<Shader> {
    let mut header = String::from("#version 300 es\n");
    let maps = (0..).zip(MAPS).map(|(bit, [name, ..])| (1 << bit, name));
    for (_, name) in maps.chain(SWITCHES.iter().copied()).filter(|(bit, _)| switches & bit != 0) {
        _ = writeln!(header, "#define {name}");
    }
    let vertex = format!("{header}{VERTEX_SHADER}");
    let chunk = if switches & DEPTH_ONLY == 0 { features.glsl() } else { String::new() };
    let body = if is_bare(switches) { "void main() {}" } else { FRAGMENT_SHADER };
    let fragment = format!("{header}{chunk}{body}");
    let mut shader = Shader::new(gl, &vertex, &fragment)?;
    // For meshes that lack these. A normal of zero asks for flat shading.
    for name in ["a_normal", "a_tangent", "a_uv", "a_uv1"] {
        shader.set_attribute(name, Vec4::ZERO)?;
    }
    shader.set_attribute("a_color", Vec4::ONE)?;
    Ok(shader)
}
