//! An OBJ model on the GPU, with its materials and textures.

mod batch;
mod images;
mod maps;
mod render;

use std::cell::RefCell;
use std::path::Path;

use futures_util::future::LocalBoxFuture;
use glam::{DVec3, Vec3};

use crate::obj::{LoadOptions, Material, Obj, Part, Progress, Warning};
use crate::{Assets, Bounds, Context, Result, Shader, background};
use batch::Batch;
use maps::Maps;

/// The share of a load's progress that stands for reading the OBJ file.
const READING: f32 = 0.7;

/// A model with its materials and textures, ready to draw.
///
/// ```
/// use mini3d::prelude::*;
///
/// # let assets = Assets::new(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assets"));
/// let gl = Context::headless(64, 64)?;
/// // In a program with a window: `Model::load(&gl, &app.assets(), path).await?`
/// let model = block_on(Model::load(&gl, &assets, "lighthouse/lighthouse.obj"))?;
///
/// let mut camera = Camera::default();
/// OrbitControls::new(model.bounds()).place(&mut camera);
/// model.render(&camera, Transform::IDENTITY)?;
/// assert_eq!(gl.read_pixels()?[(32, 48)][3], 255); // the island
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct Model {
    /// What the model is lit by.
    pub light: Light,
    /// The width of points, in physical pixels: 2.
    pub point_size: f32,
    gl: Context,
    obj: Obj,
    bounds: Bounds,
    /// For each part.
    is_visible: Vec<bool>,
    batches: Vec<Batch>,
    maps: Maps,
    /// Compiled by the first draw that needs it.
    shader: RefCell<Option<Shader>>,
}

/// A sun and a sky. Colours are amounts of light: a surface that gets 1 shows its own colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// The way to the sun.
    pub direction: Vec3,
    /// Whether `direction` is in the camera's coordinates, so that the side in view is always
    /// lit. It is by default, from above the viewer's left shoulder.
    pub follows_camera: bool,
    /// The sun's light.
    pub color: Vec3,
    /// The light on what faces the world's +Y, in sun or shade.
    pub sky: Vec3,
    /// The light on what faces -Y.
    pub ground: Vec3,
}

impl Default for Light {
    fn default() -> Self {
        Self {
            direction: Vec3::new(-0.5, 0.55, 0.67),
            follows_camera: true,
            color: Vec3::new(0.9, 0.86, 0.8),
            sky: Vec3::new(0.24, 0.27, 0.32),
            ground: Vec3::new(0.07, 0.06, 0.05),
        }
    }
}

impl Model {
    /// Loads an OBJ file with its MTL files and textures, while frames go on.
    ///
    /// A missing or broken MTL file or texture is only a [warning](Self::warnings). The future
    /// borrows nothing, so it can be given to `App::spawn`.
    pub fn load(
        gl: &Context,
        assets: &Assets,
        path: impl AsRef<Path>,
    ) -> LocalBoxFuture<'static, Result<Self>> {
        Self::load_with(gl, assets, path, LoadOptions::default())
    }

    /// [`load`](Self::load) with options, such as a [`Progress`] to watch.
    pub fn load_with(
        gl: &Context,
        assets: &Assets,
        path: impl AsRef<Path>,
        options: LoadOptions,
    ) -> LocalBoxFuture<'static, Result<Self>> {
        let [reading, rest] = options.progress.split(READING);
        let obj = Obj::load_async(assets, path, LoadOptions { progress: reading, ..options });
        let gl = gl.clone();
        Box::pin(async move { Self::build(gl, obj.await?, rest).await })
    }

    /// Uploads a file that is already loaded, and perhaps changed, and loads its textures.
    pub fn from_obj(gl: &Context, obj: Obj) -> impl Future<Output = Result<Self>> + use<> {
        Self::build(gl.clone(), obj, Progress::default())
    }

    async fn build(gl: Context, mut obj: Obj, progress: Progress) -> Result<Self> {
        let [textures, meshes] = progress.split(0.7);
        let maps = Maps::load(&gl, &mut obj.materials, &mut obj.warnings, &textures).await?;
        let (obj, plans) = background(move || {
            let plans = batch::plan(&mut obj);
            (obj, plans)
        })
        .await;
        let batches = batch::upload(&gl, &obj.parts, plans?, &meshes).await?;
        progress.set(1.0);
        Ok(Self {
            light: Light::default(),
            point_size: 2.0,
            bounds: batches.iter().map(Batch::bounds).fold(Bounds::EMPTY, Bounds::union),
            is_visible: vec![true; obj.parts.len()],
            shader: RefCell::default(),
            gl,
            obj,
            batches,
            maps,
        })
    }

    /// The box around all parts, before any transform.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Add this to a position to get the file's coordinates. See [`Obj::origin`].
    pub fn origin(&self) -> DVec3 {
        self.obj.origin()
    }

    /// The parts, with their names and geometry.
    pub fn parts(&self) -> &[Part] {
        &self.obj.parts
    }

    /// The materials that the parts refer to.
    pub fn materials(&self) -> &[Material] {
        &self.obj.materials
    }

    /// The materials, to change their colours, shininess and opacity. Their maps stay as loaded.
    pub fn materials_mut(&mut self) -> &mut [Material] {
        &mut self.obj.materials
    }

    /// What was mended or left out.
    pub fn warnings(&self) -> &[Warning] {
        &self.obj.warnings
    }

    /// Chooses the parts that are drawn from now on. At first, all are.
    #[doc(alias("hide", "visible"))]
    pub fn show_parts(&mut self, is_shown: impl FnMut(&Part) -> bool) {
        self.is_visible = self.obj.parts.iter().map(is_shown).collect();
    }
}
