//! Putting the parts, materials and textures of an OBJ file together.

use super::alpha::Coverage;
use super::phong;
use super::textures::{Role, Textures};
use crate::asset::job::Job;
use crate::asset::model::{AlphaMode, Material, ModelData, Part, TextureMap};
use crate::asset::obj::data::Obj;
use crate::asset::obj::mtl::{self, Map};
use crate::asset::warning::Warning;
use crate::asset::{colors, normals};
use crate::error::Result;

/// `file` is what warnings call the OBJ file.
pub(in crate::asset) async fn convert(obj: Obj, file: &str, job: &Job) -> Result<ModelData> {
    let Obj { mut parts, materials: sources, mut warnings, origin } = obj;
    let uses = sources.iter().flat_map(images_of).collect();
    let mut textures = Textures::load(uses, &mut warnings, job).await?;

    let mut parts_by_material = vec![Vec::new(); sources.len()];
    for part in &parts {
        if let Some(users) = part.material.and_then(|index| parts_by_material.get_mut(index)) {
            users.push(part);
        }
    }
    let mut materials = Vec::new();
    for (source, parts) in sources.iter().zip(parts_by_material) {
        let mut material = convert_material(source, &textures);
        choose_alpha_mode(&mut material, source, &parts, &mut textures, &mut warnings);
        materials.push(material);
        job.pause().await?;
    }

    let mut rebuilt = 0;
    for Part { geometry, material, .. } in &mut parts {
        colors::make_linear(&mut geometry.colors);
        // Transparent cards of grass or hair have normals in their faces on purpose.
        let material = material.and_then(|material| materials.get(material));
        if material.is_none_or(|material| material.alpha_mode == AlphaMode::Opaque) {
            let was_rebuilt = normals::rebuild_if_in_faces(geometry, job.options.crease_angle)?;
            rebuilt += u64::from(was_rebuilt);
        }
        normals::match_winding(geometry);
        job.pause().await?;
    }
    if rebuilt > 0 {
        warnings.push(Warning { count: rebuilt, ..Warning::new(file, normals::REBUILT) });
    }
    let images = textures.images;
    Ok(ModelData { images, origin, warnings, ..ModelData::from_parts(parts, materials) })
}

fn images_of(source: &mtl::Material) -> impl Iterator<Item = (&Map, Role)> {
    let uses = [
        (source.diffuse_map.as_ref(), Role::Color),
        (source.specular_map.as_ref(), Role::Color),
        (source.emissive_map.as_ref(), Role::Color),
        (source.normal_map.as_ref(), Role::Normal),
        (own_alpha_map(source), Role::Opacity),
    ];
    uses.into_iter().filter_map(|(map, role)| Some((map?, role)))
}

/// `map_d`, unless it only names the diffuse image again. That asks for the diffuse image's alpha,
/// and never for its brightness.
fn own_alpha_map(source: &mtl::Material) -> Option<&Map> {
    let diffuse_path = source.diffuse_map.as_ref().map(|diffuse| &diffuse.path);
    let is_diffuse = |map: &Map| map.channel.is_none() && diffuse_path == Some(&map.path);
    source.alpha_map.as_ref().filter(|map| !is_diffuse(map))
}

fn convert_material(source: &mtl::Material, textures: &Textures) -> Material {
    // A map whose image did not load gets a placeholder, so that `remove_maps` also resets the
    // values that the map would have masked.
    let missing = TextureMap { image: usize::MAX, ..Default::default() };
    let get = |map: Option<&Map>, role| map.map(|map| textures.get(map, role).unwrap_or(missing));
    let mut material = Material {
        base_color_map: get(source.diffuse_map.as_ref(), Role::Color),
        specular_color_map: get(source.specular_map.as_ref(), Role::Color),
        emissive_map: get(source.emissive_map.as_ref(), Role::Color),
        normal_map: get(source.normal_map.as_ref(), Role::Normal),
        opacity_map: get(own_alpha_map(source), Role::Opacity),
        ..phong::convert(source)
    };
    material.remove_maps(|map| *map == missing);
    material
}

/// Decides whether the material is blended, and whether its diffuse image's alpha counts.
fn choose_alpha_mode(
    material: &mut Material,
    source: &mtl::Material,
    parts: &[&Part],
    textures: &mut Textures,
    warnings: &mut Vec<Warning>,
) {
    let measure = |map: Option<TextureMap>| {
        map.and_then(|map| Some(Coverage::measure(textures.texels(&map)?, &map, parts)))
    };
    let mut uses_diffuse_alpha = false;
    if let Some(coverage) = measure(material.opacity_map) {
        material.alpha_mode = coverage.mode();
    } else if let Some(coverage) = measure(material.base_color_map) {
        let is_named_in_map_d = source.alpha_map.is_some() && own_alpha_map(source).is_none();
        uses_diffuse_alpha = is_named_in_map_d || coverage.is_cut_out();
        if uses_diffuse_alpha {
            material.alpha_mode = coverage.mode();
        } else if coverage.matters() {
            let fault = "has alpha, which may not be opacity and is ignored; if it is opacity, name \
                         the image in `map_d` too";
            warnings.extend(source.diffuse_map.as_ref().map(|map| map.warning(fault)));
        }
    }
    if source.opacity < 1.0 || parts.iter().any(|part| colors::has_alpha(&part.geometry.colors)) {
        material.alpha_mode = AlphaMode::Blend;
    }
    if material.alpha_mode != AlphaMode::Opaque
        && !uses_diffuse_alpha
        && let Some(map) = &mut material.base_color_map
    {
        textures.remove_alpha(map);
    }
}
