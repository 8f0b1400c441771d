//! Reading a whole glTF file.

use std::ops::Range;

use super::buffers::Document;
use super::fault::{self, Within, item};
use super::material::{self, UvSets};
use super::primitive::Decoded;
use super::scene::{self, Tree};
use super::schema::Root;
use super::{animation, container, extensions, images, primitive, schema};
use crate::asset::files::Files;
use crate::asset::job::Job;
use crate::asset::model::{ModelData, Node};
use crate::asset::warning::Report;
use crate::error::Result;

/// Below this many vertices, one thread is faster than several.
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
    let uv_sets = add_materials(&mut data, &root, report)?;

    let [fetching, decoding] = job.split(0.6);
    let [buffer_job, image_job] = fetching.split(0.5);
    let document = Document::load(&root, chunk, bytes.len(), files, &buffer_job).await?;
    // Decompressing gets no share of the progress.
    #[cfg(feature = "meshopt")]
    let document = super::meshopt::decompress_views(document, &buffer_job.split(1.0)[1]).await?;
    data.images = images::load(&document, &mut data.materials, files, report, &image_job).await?;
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

/// Returns the uv sets that each material needs. If a primitive names no material, the
/// specification's default is added after the file's own.
fn add_materials(data: &mut ModelData, root: &Root, report: &mut Report) -> Result<Vec<UvSets>> {
    let mut primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let needs_default = primitives.any(|primitive| primitive.material.is_none());
    let default = needs_default.then(schema::Material::default);
    let mut uv_sets = Vec::new();
    for (index, json) in root.materials.iter().chain(&default).enumerate() {
        let (material, sets) = material::convert(root, json, report).within("material", index)?;
        data.materials.push(material);
        uv_sets.push(sets);
    }
    Ok(uv_sets)
}

/// A primitive that is drawn.
struct Task<'a> {
    mesh: usize,
    /// The primitive's index within its mesh.
    index: usize,
    json: &'a schema::Primitive,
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
    let tasks = drawn_primitives(root, tree)?;
    let results = job.map(&tasks, is_large(root, &tasks), |task| {
        decode(task, document, uv_sets).within("primitive", task.index).within("mesh", task.mesh)
    });

    let mut mesh_parts = vec![0..0; root.meshes.len()];
    for (&Task { mesh, index, .. }, result) in tasks.iter().zip(results.await?) {
        let Decoded { part, warnings } = result?;
        if index == 0 {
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

/// The primitives of the meshes in the default scene, or of all meshes if the file has no nodes.
fn drawn_primitives<'a>(root: &'a Root, tree: &Tree) -> Result<Vec<Task<'a>>> {
    let mut is_drawn = vec![root.nodes.is_empty(); root.meshes.len()];
    for (index, node) in root.nodes.iter().enumerate() {
        if let Some(mesh) = node.mesh
            && tree.is_shown[index]
        {
            item(&root.meshes, "mesh", mesh).within("node", index)?;
            is_drawn[mesh] = true;
        }
    }
    let mut tasks = Vec::new();
    for mesh in (0..root.meshes.len()).filter(|&mesh| is_drawn[mesh]) {
        for (index, json) in root.meshes[mesh].primitives.iter().enumerate() {
            tasks.push(Task { mesh, index, json });
        }
    }
    Ok(tasks)
}

/// Whether there is enough work for several threads.
fn is_large(root: &Root, tasks: &[Task]) -> bool {
    let vertex_count = |task: &Task| {
        let positions = *task.json.attributes.get("POSITION")?;
        Some(root.accessors.get(positions)?.count)
    };
    let vertices = tasks.iter().filter_map(vertex_count).fold(0, usize::saturating_add);
    vertices > MANY_VERTICES || tasks.iter().any(|task| task.json.extensions.draco.is_some())
}

fn decode(task: &Task, document: &Document, uv_sets: &[UvSets]) -> Result<Decoded> {
    let root = document.root;
    if let Some(index) = task.json.material {
        item(&root.materials, "material", index)?;
    }
    // The default material comes after the file's own.
    let material = task.json.material.unwrap_or(root.materials.len());
    let mesh = &root.meshes[task.mesh];
    let mut decoded = primitive::decode(document, mesh, task.json, uv_sets[material])?;
    if let Some(part) = &mut decoded.part {
        part.material = Some(material);
    }
    Ok(decoded)
}
