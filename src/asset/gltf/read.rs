//! Reading a whole glTF file.

use std::ops::Range;

use super::buffers::Document;
use super::fault::{self, Within, item};
use super::material::{self, UvSets};
use super::scene::{self, Tree};
use super::{animation, container, extensions, primitive, schema};
use crate::asset::files::Files;
use crate::asset::job::Job;
use crate::asset::model::{ModelData, Node};
use crate::asset::warning::Report;
use crate::error::Result;

/// With fewer vertices than this, one thread is done sooner than several.
const MANY_VERTICES: usize = 50_000;

pub(in crate::asset) async fn read(
    bytes: &[u8],
    files: &Files<'_>,
    mut report: Report,
    job: &Job,
) -> Result<ModelData> {
    match convert(bytes, files, &mut report, job).await {
        Ok(data) => Ok(ModelData { warnings: report.warnings.0, ..data }),
        Err(error) => Err(fault::in_file(error, &report.file)),
    }
}

async fn convert(
    bytes: &[u8],
    files: &Files<'_>,
    report: &mut Report,
    job: &Job,
) -> Result<ModelData> {
    let (root, chunk) = container::parse(bytes)?;
    extensions::check(&root, report)?;
    let tree = Tree::new(&root)?;
    let mut data = ModelData::default();
    let mut uv_sets = Vec::new();
    // The last one is the specification's default, for primitives that name none.
    let default = schema::Material::default();
    let lacks_material =
        |mesh: &schema::Mesh| mesh.primitives.iter().any(|it| it.material.is_none());
    let default = root.meshes.iter().any(lacks_material).then_some(&default);
    for (index, json) in root.materials.iter().chain(default).enumerate() {
        let (material, sets) = material::convert(&root, json, report).within("material", index)?;
        data.materials.push(material);
        uv_sets.push(sets);
    }

    let [fetching, decoding] = job.split(0.6);
    let [buffers, images] = fetching.split(0.5);
    let document = Document::load(&root, chunk, bytes.len(), files, &buffers).await?;
    #[cfg(feature = "meshopt")]
    let document = super::meshopt::decompress_views(document, &buffers.split(1.0)[1]).await?;
    data.images =
        material::load_images(&document, &mut data.materials, files, report, &images).await?;
    let mesh_parts = add_parts(&mut data, &document, &tree, &uv_sets, report, &decoding).await?;
    scene::add(&mut data, &document, &tree, &mesh_parts, report)?;
    job.pause().await?;
    data.clips = animation::clips(&document, &tree, &data.nodes, report)?;

    if root.nodes.is_empty() && !data.parts.is_empty() {
        report.warn(0, "the file has no nodes; each mesh is drawn once");
        data.nodes.push(Node { parts: (0..data.parts.len()).collect(), ..Default::default() });
    }
    if data.nodes.iter().all(|node| node.parts.is_empty()) {
        report.warn(0, "the default scene has nothing to draw");
    }
    Ok(data)
}

/// Decodes the meshes that are drawn, and returns the indices of each mesh's parts.
async fn add_parts(
    data: &mut ModelData,
    document: &Document<'_>,
    tree: &Tree,
    uv_sets: &[UvSets],
    report: &mut Report,
    job: &Job,
) -> Result<Vec<Range<usize>>> {
    let root = document.root;
    let mut is_drawn = vec![root.nodes.is_empty(); root.meshes.len()];
    for (index, node) in root.nodes.iter().enumerate().filter(|(index, _)| tree.is_shown[*index]) {
        if let Some(mesh) = node.mesh {
            item(&root.meshes, "mesh", mesh).within("node", index)?;
            is_drawn[mesh] = true;
        }
    }
    let mut primitives = Vec::new();
    for (mesh, json) in root.meshes.iter().enumerate().filter(|(mesh, _)| is_drawn[*mesh]) {
        primitives
            .extend(json.primitives.iter().enumerate().map(|(number, json)| (mesh, number, json)));
    }
    let vertices = primitives.iter().filter_map(|(_, _, json)| {
        Some(root.accessors.get(*json.attributes.get("POSITION")?)?.count)
    });
    let is_large = vertices.fold(0, usize::saturating_add) > MANY_VERTICES
        || primitives.iter().any(|(_, _, json)| json.extensions.draco.is_some());

    let decode = |mesh: usize, json: &schema::Primitive| {
        let material = match json.material {
            Some(index) => item(&root.materials, "material", index).map(|_| index)?,
            None => root.materials.len(),
        };
        let (mut part, warnings) =
            primitive::decode(document, &root.meshes[mesh], json, uv_sets[material])?;
        if let Some(part) = &mut part {
            part.material = Some(material);
        }
        Ok((part, warnings))
    };
    let decoded = job.map(&primitives, is_large, |&(mesh, number, json)| {
        decode(mesh, json).within("primitive", number).within("mesh", mesh)
    });

    let mut mesh_parts = vec![0..0; root.meshes.len()];
    for (&(mesh, number, _), outcome) in primitives.iter().zip(decoded.await?) {
        let (part, warnings) = outcome?;
        if number == 0 {
            mesh_parts[mesh].start = data.parts.len();
        }
        data.parts.extend(part);
        mesh_parts[mesh].end = data.parts.len();
        for warning in warnings {
            report.warn(0, &format!("mesh {mesh}: {warning}"));
        }
    }
    Ok(mesh_parts)
}
