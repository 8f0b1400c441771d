//! Loading the images that materials use, from other files or from the glTF file itself.

use std::sync::Arc;

use super::buffers::{Document, decode_data_uri, file_name, is_data_uri};
use super::fault::{Within, invalid};
use super::schema;
use crate::asset::files::Files;
use crate::asset::image::{Image, ImageSource};
use crate::asset::job::Job;
use crate::asset::model::Material;
use crate::asset::text::quote;
use crate::asset::warning::Report;
use crate::error::Result;

/// Reads the images that `materials` use, and points their maps at those. A map whose image cannot
/// be read is left out, with a warning.
pub async fn load(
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

    let mut embedded = Vec::new();
    let mut external = Vec::new();
    let mut file_names = Vec::new();
    for index in used {
        match &all[index].uri {
            Some(uri) if !is_data_uri(uri) => {
                external.push(index);
                file_names.push(file_name(uri));
            }
            _ => embedded.push(index),
        }
    }

    let (mut images, found) = files.read_images(&file_names, report, job).await;
    let mut new_indices = vec![None; all.len()];
    for (index, image) in external.into_iter().zip(found) {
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
        for map in material.maps_mut() {
            map.image = new_indices[map.image].unwrap_or_default();
        }
    }
    Ok(images)
}

fn embedded_bytes(document: &Document, image: &schema::Image) -> Result<Arc<[u8]>> {
    match (&image.uri, image.buffer_view) {
        (Some(uri), _) => Ok(decode_data_uri(uri)?.into()),
        (None, Some(view)) => {
            let bytes = document.view(view)?;
            document.budget.spend(bytes.len(), 1)?;
            Ok(bytes.into())
        }
        (None, None) => invalid!("it has neither a `uri` nor a `bufferView`"),
    }
}
