//! Materials, and the images that they use.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4};

use super::buffers::{Document, decode_data, file_name, is_data};
use super::fault::{Within, invalid, item};
use super::schema::{self, Root, TextureInfo};
use crate::asset::files::Files;
use crate::asset::image::{Image, ImageSource};
use crate::asset::job::Job;
use crate::asset::model::{AlphaMode, Material, TextureMap};
use crate::asset::sampling::{Filter, Mipmaps, Wrap};
use crate::asset::text::quote;
use crate::asset::warning::Report;
use crate::error::Result;

/// The numbers `n` of the two attributes `TEXCOORD_n` that a material's parts need.
pub type UvSets = [usize; 2];

/// A map's `image` is still the file's own index.
pub fn convert(
    root: &Root,
    json: &schema::Material,
    report: &mut Report,
) -> Result<(Material, UvSets)> {
    let schema::MaterialExtensions { unlit, emissive, specular, transmission, glossiness } =
        &json.extensions;
    let pbr = &json.pbr_metallic_roughness;
    let base_color_texture =
        glossiness.as_ref().map_or(&pbr.base_color_texture, |it| &it.diffuse_texture);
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
        normal_scale: json.normal_texture.as_ref().and_then(|it| it.scale).unwrap_or(1.0),
        occlusion_map: map(&json.occlusion_texture)?,
        occlusion_strength: json
            .occlusion_texture
            .as_ref()
            .and_then(|it| it.strength)
            .unwrap_or(1.0),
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
    // Drawn solid, a window or a vase would hide what it is there to show. With a map, it may be
    // only a small piece of the surface.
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
        material.specular_color = json.specular_factor.map_or(Vec3::ONE, Vec3::from) / 0.04;
    }
}

fn uv_set(info: &TextureInfo) -> usize {
    info.extensions.transform.tex_coord.unwrap_or(info.tex_coord)
}

/// A part has two sets. They are the file's first two, unless the maps use others.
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
        9728 => (Filter::Nearest, Mipmaps::Off),
        9729 => (Filter::Linear, Mipmaps::Off),
        9984 => (Filter::Nearest, Mipmaps::Nearest),
        9985 => (Filter::Linear, Mipmaps::Nearest),
        9986 => (Filter::Nearest, Mipmaps::Linear),
        _ => (Filter::Linear, Mipmaps::Linear),
    };
    Ok(Some(TextureMap {
        image,
        uv_set: uv_set as u8,
        transform: transform(&info.extensions.transform),
        wrap: [sampler.wrap_s, sampler.wrap_t].map(|code| match code {
            33071 => Wrap::Clamp,
            33648 => Wrap::Mirror,
            _ => Wrap::Repeat,
        }),
        min_filter,
        mag_filter: if sampler.mag_filter == 9728 { Filter::Nearest } else { Filter::Linear },
        mipmaps,
    }))
}

/// glTF's v runs down the image and ours runs up, so the transform goes between two flips.
fn transform(json: &schema::TextureTransform) -> Affine2 {
    let flip = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
    let scale = json.scale.map_or(Vec2::ONE, Vec2::from);
    flip * Affine2::from_scale_angle_translation(scale, -json.rotation, json.offset.into()) * flip
}

/// Reads the images that `materials` use, and points their maps at those. A map whose image cannot
/// be read is left out, with a warning.
pub async fn load_images(
    document: &Document<'_>,
    materials: &mut [Material],
    files: &Files<'_>,
    report: &mut Report,
    job: &Job,
) -> Result<Vec<Image>> {
    let all = &document.root.images;
    let mut used: Vec<usize> =
        materials.iter().flat_map(Material::maps).map(|map| map.image).collect();
    used.sort_unstable();
    used.dedup();
    let external = |index: usize| all[index].uri.as_deref().filter(|uri| !is_data(uri));
    let (named, embedded): (Vec<_>, Vec<_>) = used.iter().partition(|&&it| external(it).is_some());

    let names: Vec<String> = named.iter().filter_map(|&it| external(it)).map(file_name).collect();
    let (mut images, found) = files.read_images(&names, report, job).await;
    let mut new_indices = vec![None; all.len()];
    for (index, image) in named.into_iter().zip(found) {
        new_indices[index] = image;
    }
    for index in embedded {
        let source =
            ImageSource::Bytes(embedded_bytes(document, &all[index]).within("image", index)?);
        let own_name = all[index].name.as_deref().map(|name| format!(" {}", quote(name)));
        let name = format!("{}: image {index}{}", report.file, own_name.unwrap_or_default());
        new_indices[index] = Some(images.len());
        images.push(Image { name, source });
    }
    for material in materials {
        material.remove_maps(|map| new_indices[map.image].is_none());
        material.maps_mut().for_each(|map| map.image = new_indices[map.image].unwrap_or_default());
    }
    Ok(images)
}

fn embedded_bytes(document: &Document, image: &schema::Image) -> Result<Arc<[u8]>> {
    match (&image.uri, image.buffer_view) {
        (Some(uri), _) => Ok(decode_data(uri)?.into()),
        (None, Some(view)) => {
            let bytes = document.view(view)?;
            document.budget.spend(bytes.len(), 1)?;
            Ok(bytes.into())
        }
        (None, None) => invalid!("it has neither a `uri` nor a `bufferView`"),
    }
}
