//! Converting materials and their textures.

use glam::{Affine2, Vec2, Vec3, Vec4};

use super::fault::{Within, item};
use super::schema::{self, Root, TextureInfo};
use crate::asset::model::{AlphaMode, Material, TextureMap};
use crate::asset::sampling::{Filter, Mipmaps, Wrap};
use crate::asset::warning::Report;
use crate::error::Result;

// A sampler's values are GL's constants.
const NEAREST: u32 = 9728;
const LINEAR: u32 = 9729;
const NEAREST_MIPMAP_NEAREST: u32 = 9984;
const LINEAR_MIPMAP_NEAREST: u32 = 9985;
const NEAREST_MIPMAP_LINEAR: u32 = 9986;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

/// The share of light that a non-metal reflects head-on.
const USUAL_REFLECTANCE: f32 = 0.04;

/// The numbers `n` of the two attributes `TEXCOORD_n` that a material's parts need.
pub type UvSets = [usize; 2];

/// In the result, a map's `image` is still the file's own index.
pub fn convert(
    root: &Root,
    json: &schema::Material,
    report: &mut Report,
) -> Result<(Material, UvSets)> {
    let schema::MaterialExtensions { unlit, emissive, specular, transmission, glossiness } =
        &json.extensions;
    let pbr = &json.pbr_metallic_roughness;
    let base_color_texture = match glossiness {
        Some(glossiness) => &glossiness.diffuse_texture,
        None => &pbr.base_color_texture,
    };
    let uv_sets = uv_sets([
        base_color_texture,
        &json.normal_texture,
        &pbr.metallic_roughness_texture,
        &json.emissive_texture,
        &json.occlusion_texture,
        &specular.specular_texture,
        &specular.specular_color_texture,
    ]);
    let mut map = |info: &Option<TextureInfo>| match info {
        Some(info) => texture_map(root, info, uv_sets, report),
        None => Ok(None),
    };
    let normal_scale = json.normal_texture.as_ref().and_then(|info| info.scale);
    let occlusion_strength = json.occlusion_texture.as_ref().and_then(|info| info.strength);
    let mut material = Material {
        name: json.name.clone().unwrap_or_default(),
        base_color: pbr.base_color_factor.map_or(Vec4::ONE, Vec4::from),
        base_color_map: map(base_color_texture)?,
        opacity_map: None,
        alpha_mode: match &*json.alpha_mode {
            "MASK" => AlphaMode::Mask(json.alpha_cutoff.unwrap_or(0.5)),
            "BLEND" => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        },
        metallic: pbr.metallic_factor.unwrap_or(1.0).clamp(0.0, 1.0),
        roughness: pbr.roughness_factor.unwrap_or(1.0).clamp(0.0, 1.0),
        metallic_roughness_map: map(&pbr.metallic_roughness_texture)?,
        normal_map: map(&json.normal_texture)?,
        normal_scale: normal_scale.unwrap_or(1.0),
        occlusion_map: map(&json.occlusion_texture)?,
        occlusion_strength: occlusion_strength.unwrap_or(1.0),
        emissive: Vec3::from(json.emissive_factor) * emissive.emissive_strength.unwrap_or(1.0),
        emissive_map: map(&json.emissive_texture)?,
        specular: specular.specular_factor.unwrap_or(1.0),
        specular_map: map(&specular.specular_texture)?,
        specular_color: specular.specular_color_factor.map_or(Vec3::ONE, Vec3::from),
        specular_color_map: map(&specular.specular_color_texture)?,
        double_sided: json.double_sided,
        unlit: unlit.is_some(),
    };
    if let Some(glossiness) = glossiness {
        approximate_glossiness(&mut material, glossiness);
    }
    // An opaque window or vase would hide what is behind it, so it is blended. With a transmission
    // map it stays opaque, because the glass may be only a small piece of the surface.
    if transmission.transmission_factor > 0.0 && transmission.transmission_texture.is_none() {
        material.base_color.w *= 1.0 - 0.75 * transmission.transmission_factor.min(1.0);
        material.alpha_mode = AlphaMode::Blend;
    }
    Ok((material, uv_sets))
}

fn approximate_glossiness(material: &mut Material, json: &schema::SpecularGlossiness) {
    material.base_color = json.diffuse_factor.map_or(Vec4::ONE, Vec4::from);
    material.metallic = 0.0;
    material.metallic_roughness_map = None;
    // Beside a map the factors are 1, which alone would make a mirror.
    if json.specular_glossiness_texture.is_some() {
        material.roughness = Material::default().roughness;
    } else {
        material.roughness = (1.0 - json.glossiness_factor.unwrap_or(1.0)).clamp(0.0, 1.0);
        material.specular_color =
            json.specular_factor.map_or(Vec3::ONE, Vec3::from) / USUAL_REFLECTANCE;
    }
}

fn uv_set(info: &TextureInfo) -> usize {
    info.extensions.transform.tex_coord.unwrap_or(info.tex_coord)
}

/// A part has two uv sets. They are the file's first two, unless the maps use others.
fn uv_sets(infos: [&Option<TextureInfo>; 7]) -> UvSets {
    let used = || infos.into_iter().flatten().map(uv_set);
    if used().all(|set| set < 2) {
        return [0, 1];
    }
    let first = used().next().unwrap_or(0);
    [first, used().find(|&set| set != first).unwrap_or(0)]
}

fn texture_map(
    root: &Root,
    info: &TextureInfo,
    uv_sets: UvSets,
    report: &mut Report,
) -> Result<Option<TextureMap>> {
    let texture = item(&root.textures, "texture", info.index)?;
    let schema::TextureExtensions { webp, basis } = &texture.extensions;
    // KTX2 comes last: it is decoded to plain pixels, so beside another image it is only lossier.
    let Some(image) = webp.source.or(texture.source).or(basis.source) else {
        report
            .warn(0, &format!("texture {} has no image that is read; it is left out", info.index));
        return Ok(None);
    };
    item(&root.images, "image", image).within("texture", info.index)?;
    let Some(uv_set) = uv_sets.iter().position(|&set| set == uv_set(info)) else {
        report.warn(
            0,
            "a material has maps on more than two uv sets; those on the rest are left out",
        );
        return Ok(None);
    };
    let sampler = match texture.sampler {
        Some(sampler) => item(&root.samplers, "sampler", sampler).within("texture", info.index)?,
        None => &schema::Sampler::default(),
    };
    let (min_filter, mipmaps) = match sampler.min_filter {
        NEAREST => (Filter::Nearest, Mipmaps::Off),
        LINEAR => (Filter::Linear, Mipmaps::Off),
        NEAREST_MIPMAP_NEAREST => (Filter::Nearest, Mipmaps::Nearest),
        LINEAR_MIPMAP_NEAREST => (Filter::Linear, Mipmaps::Nearest),
        NEAREST_MIPMAP_LINEAR => (Filter::Nearest, Mipmaps::Linear),
        _ => (Filter::Linear, Mipmaps::Linear),
    };
    Ok(Some(TextureMap {
        image,
        uv_set: uv_set as u8,
        transform: transform(&info.extensions.transform),
        wrap: [sampler.wrap_s, sampler.wrap_t].map(|code| match code {
            CLAMP_TO_EDGE => Wrap::Clamp,
            MIRRORED_REPEAT => Wrap::Mirror,
            _ => Wrap::Repeat,
        }),
        min_filter,
        mag_filter: if sampler.mag_filter == NEAREST { Filter::Nearest } else { Filter::Linear },
        mipmaps,
    }))
}

/// glTF's v runs down the image and ours runs up, so the transform goes between two flips.
fn transform(json: &schema::TextureTransform) -> Affine2 {
    let flip = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
    let scale = json.scale.map_or(Vec2::ONE, Vec2::from);
    flip * Affine2::from_scale_angle_translation(scale, -json.rotation, json.offset.into()) * flip
}
