//! Making a model from a file, from plain data or from a shape.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use futures_util::future::{LocalBoxFuture, join};
use rustc_hash::FxHashMap;

use super::batch::{self, Batch, BatchPlan};
use super::model::{Model, NodeBatch};
use super::pose::Pose;
use super::textures::{self, MaterialTextures};
use super::variants::TextureRelease;
use crate::error::fail;
use crate::obj::Obj;
use crate::{Assets, Bounds, Context, Geometry, Light, LoadOptions, Material, ModelData};
use crate::{Progress, Result, background};

/// The share of a load's progress that stands for reading the file.
const READING_SHARE: f32 = 0.7;

/// Uploading pauses for the frame loop after about this many vertices.
const VERTICES_PER_STEP: usize = 200_000;

/// The most draws in one model. A few lines of a file could otherwise ask for billions.
const MAX_DRAWS: usize = 1 << 22;

/// How a model's parts are batched. This needs no context, so it is found on another thread.
struct Layout {
    plans: Vec<BatchPlan>,
    /// The index of a node, and of a plan that it draws.
    node_plans: Vec<(usize, usize)>,
    bounds: Bounds,
}

impl Model {
    /// Makes a model of one shape.
    ///
    /// It fails if the geometry is inconsistent, or if the material has maps. For a texture, use
    /// [`with_texture`](Self::with_texture).
    ///
    /// ```
    /// # use mini3d::prelude::*;
    /// # let gl = Context::headless(16, 16)?;
    /// let red = Material { base_color: vec4(0.8, 0.1, 0.1, 1.0), ..Default::default() };
    /// Model::new(&gl, Geometry::cube(1.0), red)?.render(&Camera::default(), Transform::IDENTITY)?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn new(gl: &Context, geometry: Geometry, material: Material) -> Result<Self> {
        if material.maps().next().is_some() {
            fail!(
                Texture,
                "The material has maps, but a shape has no images; use `with_texture`, or put \
                 the images in a `ModelData` for `Model::from_data`."
            );
        }
        let mut data = ModelData::new(geometry, material);
        let mut layout = Layout::new(&mut data)?;
        let batches = layout.plans.drain(..).map(|plan| plan.upload(gl, &data.parts));
        let batches = batches.collect::<Result<_>>()?;
        Ok(Self::assemble(gl, data, layout, batches, Vec::new()))
    }

    /// Loads an OBJ, STL, PLY or glTF file with its materials and textures, while frames go on.
    ///
    /// It fails if the file cannot be read or parsed. A missing or broken texture is only a
    /// [warning](Self::warnings). The future borrows nothing, so it can be given to `App::spawn`.
    pub fn load(
        gl: &Context,
        assets: &Assets,
        path: impl AsRef<Path>,
    ) -> LocalBoxFuture<'static, Result<Self>> {
        Self::load_with(gl, assets, path, LoadOptions::default())
    }

    /// Like [`load`](Self::load), with options such as a [`Progress`] to watch.
    pub fn load_with(
        gl: &Context,
        assets: &Assets,
        path: impl AsRef<Path>,
        options: LoadOptions,
    ) -> LocalBoxFuture<'static, Result<Self>> {
        let [reading, uploading] = options.progress.split(READING_SHARE);
        let data = ModelData::load_with(assets, path, LoadOptions { progress: reading, ..options });
        let gl = gl.clone();
        Box::pin(async move { Self::build(gl, data.await?, uploading).await })
    }

    /// Uploads a model that was built by hand, or loaded and changed, and decodes its images.
    ///
    /// It fails if the data is inconsistent, such as by an index that is out of range.
    pub fn from_data(gl: &Context, data: ModelData) -> impl Future<Output = Result<Self>> + use<> {
        Self::build(gl.clone(), data, Progress::default())
    }

    /// Uploads an OBJ file that is already loaded, and perhaps changed, and loads its textures.
    pub fn from_obj(gl: &Context, obj: Obj) -> impl Future<Output = Result<Self>> + use<> {
        let gl = gl.clone();
        async move { Self::from_data(&gl, ModelData::from_obj(obj).await?).await }
    }

    async fn build(gl: Context, mut data: ModelData, progress: Progress) -> Result<Self> {
        let images = data.images.clone();
        let materials = data.materials.clone();
        let meshes = async {
            let (data, layout) = background(move || {
                let layout = Layout::new(&mut data);
                (data, layout)
            })
            .await;
            let mut layout = layout?;
            let batches = upload_in_steps(&gl, &data, std::mem::take(&mut layout.plans)).await?;
            Result::<_>::Ok((data, layout, batches))
        };
        // Images are decoded on other threads while the meshes are uploaded.
        let (loaded, meshes) =
            join(textures::load(&gl, &images, &materials, &progress), meshes).await;
        let (mut data, layout, batches) = meshes?;
        let textures = loaded.assign(&mut data);
        progress.set(1.0);
        Ok(Self::assemble(&gl, data, layout, batches, textures))
    }

    fn assemble(
        gl: &Context,
        data: ModelData,
        layout: Layout,
        batches: Vec<Batch>,
        mut textures: Vec<MaterialTextures>,
    ) -> Self {
        static SERIAL: AtomicU32 = AtomicU32::new(0);
        textures.resize_with(data.materials.len() + 1, MaterialTextures::default);
        let node_batch =
            |(node, batch)| NodeBatch { node, batch, custom_shader_mesh: OnceCell::new() };
        Self {
            light: Light::default(),
            own_lights: true,
            point_size: 2.0,
            gl: gl.clone(),
            serial: SERIAL.fetch_add(1, Ordering::Relaxed),
            bounds: layout.bounds,
            rest_pose: Pose::new(&data),
            batches,
            node_batches: layout.node_plans.into_iter().map(node_batch).collect(),
            textures,
            default_material: Material::default(),
            bvhs: data.parts.iter().map(|_| OnceCell::new()).collect(),
            _release: TextureRelease(gl.clone()),
            data,
        }
    }
}

impl Layout {
    fn new(data: &mut ModelData) -> Result<Self> {
        data.check()?;
        data.generate_tangents()?;
        let mut plans = Vec::new();
        let mut node_plans = Vec::new();
        let mut draws = 0_usize;
        // Nodes that list the same parts share their meshes.
        let mut plans_of_parts = FxHashMap::default();
        for (index, node) in data.nodes.iter().enumerate() {
            let node_draws = node.parts.len().saturating_mul(node.instances.len().max(1));
            draws = draws.saturating_add(node_draws);
            if draws > MAX_DRAWS {
                fail!(Limit, "The model takes more than {MAX_DRAWS} draws, which is the limit.");
            }
            let range = plans_of_parts.entry(&node.parts).or_insert_with(|| {
                let start = plans.len();
                plans.extend(batch::plan(&data.parts, &node.parts));
                start..plans.len()
            });
            node_plans.extend(range.clone().map(|plan| (index, plan)));
        }
        Ok(Self { plans, node_plans, bounds: data.bounds() })
    }
}

async fn upload_in_steps(
    gl: &Context,
    data: &ModelData,
    plans: Vec<BatchPlan>,
) -> Result<Vec<Batch>> {
    let mut batches = Vec::new();
    let mut vertices_in_step = 0;
    for plan in plans {
        if vertices_in_step >= VERTICES_PER_STEP {
            // Waiting for an empty job lets the frame loop run.
            background(|| ()).await;
            vertices_in_step = 0;
        }
        vertices_in_step += plan.vertices;
        batches.push(plan.upload(gl, &data.parts)?);
    }
    Ok(batches)
}
