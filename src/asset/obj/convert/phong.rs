//! From the Phong values of an MTL file to a metallic-roughness material.

use glam::Vec3;

use crate::asset::colors;
use crate::asset::model::Material;
use crate::asset::obj::mtl;

/// The share of light that a non-metal reflects head-on, when `specular_color` is white.
const USUAL_REFLECTANCE: f32 = 0.04;

/// This is what a diamond reflects. Many files give plastic `Ks 1 1 1`, which would be a mirror.
const HIGHEST_REFLECTANCE: f32 = 0.17;

/// A highlight with a lower exponent is dimmed, or `Ks 1 1 1` with `Ns 0` would whiten everything.
const FULL_SHININESS: f32 = 32.0;

/// The material without its maps.
pub fn convert(source: &mtl::Material) -> Material {
    let linear = |color| to_linear(color, source);
    let (roughness, reflectance) = roughness_and_reflectance(source);
    // A material with `Pr` is physically based, so it reflects even if it has no `Ks`.
    let reflectance = match source.roughness {
        Some(_) if reflectance == Vec3::ZERO => Vec3::splat(USUAL_REFLECTANCE),
        _ => reflectance,
    };
    // A surface with no highlight does not reflect at grazing angles either.
    let specular = (reflectance.max_element() / USUAL_REFLECTANCE).min(1.0);
    let specular_color =
        if specular > 0.0 { reflectance / (specular * USUAL_REFLECTANCE) } else { Vec3::ONE };
    Material {
        name: source.name.clone(),
        base_color: linear(source.diffuse).extend(source.opacity),
        metallic: source.metallic,
        roughness: source.roughness.unwrap_or(roughness).clamp(0.0, 1.0),
        emissive: linear(source.emissive),
        specular,
        specular_color,
        normal_scale: source.normal_map.as_ref().map_or(1.0, |map| map.bump_scale),
        ..Default::default()
    }
}

/// The roughness and the head-on reflectance that `Ns` and `Ks` stand for.
fn roughness_and_reflectance(source: &mtl::Material) -> (f32, Vec3) {
    let has_specular_map = source.specular_map.is_some();
    if source.from_blender && !has_specular_map {
        // This undoes what Blender's exporter does to a principled material, where a specular
        // level of 0.5 is the usual one.
        let roughness = 1.0 - (source.shininess / 1000.0).sqrt();
        return (roughness, source.specular * 2.0 * USUAL_REFLECTANCE);
    }
    // With these, a GGX highlight is as wide and as bright as normalised Blinn-Phong's.
    let roughness = (2.0 / (source.shininess + 2.0)).powf(0.25);
    let dimming = (source.shininess / FULL_SHININESS).min(1.0);
    let reflectance = to_linear(source.specular, source) * dimming;
    // A painted specular map is deliberate, so it is not limited.
    let highest = if has_specular_map { 1.0 } else { HIGHEST_REFLECTANCE };
    (roughness, reflectance * (highest / reflectance.max_element()).min(1.0))
}

fn to_linear(color: Vec3, source: &mtl::Material) -> Vec3 {
    if source.from_blender { color } else { colors::srgb_to_linear(color) }
}
