//! Which extensions are read.

use super::schema::Root;
use crate::asset::text::quote;
use crate::asset::warning::Report;
use crate::error::{Result, fail};

enum Support {
    Full,
    /// The text says how the picture differs.
    Approximate(&'static str),
    /// The text is the Cargo feature that would read it.
    NeedsFeature(&'static str),
    None,
}

fn support(extension: &str) -> Support {
    let feature = |is_on, name| if is_on { Support::Full } else { Support::NeedsFeature(name) };
    match extension {
        "EXT_mesh_gpu_instancing"
        | "EXT_texture_webp"
        | "KHR_lights_punctual"
        | "KHR_materials_emissive_strength"
        | "KHR_materials_specular"
        | "KHR_materials_unlit"
        | "KHR_mesh_quantization"
        | "KHR_texture_transform" => Support::Full,
        "KHR_draco_mesh_compression" => feature(cfg!(feature = "draco"), "draco"),
        "EXT_meshopt_compression" | "KHR_meshopt_compression" => {
            feature(cfg!(feature = "meshopt"), "meshopt")
        }
        "KHR_texture_basisu" => feature(cfg!(feature = "ktx2"), "ktx2"),
        "KHR_materials_pbrSpecularGlossiness" => {
            Support::Approximate("its materials become non-metals, without their specular maps")
        }
        "KHR_materials_transmission" => {
            Support::Approximate("glass is blended, and bends no light")
        }
        _ => Support::None,
    }
}

/// Fails if the file requires an extension that is not read. Warns about any other extension that
/// is not fully supported.
pub fn check(root: &Root, report: &mut Report) -> Result<()> {
    for extension in &root.extensions_required {
        let name = quote(extension);
        match support(extension) {
            Support::Full | Support::Approximate(_) => {}
            Support::NeedsFeature(feature) => fail!(
                Unsupported,
                "the file requires the extension {name}; turn on mini3d's Cargo feature `{feature}`"
            ),
            Support::None => fail!(
                Unsupported,
                "the file requires the extension {name}, which is not read; export it without that"
            ),
        }
    }
    for extension in &root.extensions_used {
        let outcome = match support(extension) {
            Support::Full => continue,
            Support::Approximate(how) => format!("is approximated: {how}"),
            Support::NeedsFeature(feature) => {
                format!("is ignored without the Cargo feature `{feature}`")
            }
            Support::None => "is ignored".into(),
        };
        report.warn(0, &format!("the extension {} {outcome}", quote(extension)));
    }
    Ok(())
}
