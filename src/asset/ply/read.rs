//! Reading a whole PLY file, with the textures that it names.

use super::build;
use super::header::{self, Encoding};
use super::tables::Tables;
use super::values::{Binary, Text};
use crate::asset::files::Files;
use crate::asset::job::Job;
use crate::asset::model::{AlphaMode, Material, ModelData, TextureMap};
use crate::asset::warning::Report;
use crate::asset::{colors, text};
use crate::error::Result;

pub(in crate::asset) async fn read(
    bytes: &[u8],
    files: &Files<'_>,
    mut report: Report,
    job: &Job,
) -> Result<ModelData> {
    let [parsing, building] = job.split(0.6);
    let bytes = text::without_bom(bytes);
    let mut body = bytes.trim_ascii_start();
    let header = header::parse(&mut body, &report)?;
    let mut tables = match header.encoding {
        Encoding::Text => {
            let values = Text { rest: body, line: header.lines, row: &[] };
            Tables::read(&header, values, &mut report, &parsing).await?
        }
        Encoding::LittleEndian => {
            Tables::read(&header, Binary::<false>(body), &mut report, &parsing).await?
        }
        Encoding::BigEndian => {
            Tables::read(&header, Binary::<true>(body), &mut report, &parsing).await?
        }
    };
    let origin = tables.positions.recenter(0..tables.positions.len() as u32);
    let has_uvs = !tables.uvs.is_empty() || !tables.corner_uvs.is_empty();
    let names = if has_uvs { &header.textures[..] } else { &[] };
    let parts = build::parts(tables, names.len(), &mut report, &building)?;

    let (images, image_indices) = files.read_images(names, &mut report, &building).await;
    let material = |image: Option<usize>| Material {
        base_color_map: image.map(|image| TextureMap { image, ..Default::default() }),
        ..Default::default()
    };
    let mut materials: Vec<Material> = image_indices.into_iter().map(material).collect();
    for part in parts.iter().filter(|part| colors::has_alpha(&part.geometry.colors)) {
        if let Some(material) = part.material {
            materials[material].alpha_mode = AlphaMode::Blend;
        }
    }
    let data = ModelData::from_parts(parts, materials);
    Ok(ModelData { images, origin, warnings: report.warnings.0, ..data })
}
