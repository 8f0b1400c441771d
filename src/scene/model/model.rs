//! The model itself, and what can be read and changed in it.

use std::cell::OnceCell;

use glam::DVec3;

use super::batch::{Batch, JoinedMesh};
use super::bvh::Bvh;
use super::pose::Pose;
use super::textures::MaterialTextures;
use super::variants::TextureRelease;
use crate::{Bounds, Clip, Context, Light, Material, ModelData, Part, Texture, Warning};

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
    /// The light of [`render`](Self::render). By default it is a sky, and a sun that follows the
    /// camera and casts no shadows.
    pub light: Light,
    /// Whether the lights in the model's file shine too. They do by default.
    pub own_lights: bool,
    /// The width of the model's points, if it has any, in physical pixels. The default is 2.
    pub point_size: f32,
    pub(super) gl: Context,
    /// Counts up from model to model, so that sorting by it gives the same order in every run.
    pub(super) serial: u32,
    pub(super) data: ModelData,
    pub(super) bounds: Bounds,
    pub(super) rest_pose: Pose,
    pub(super) batches: Vec<Batch>,
    pub(super) node_batches: Vec<NodeBatch>,
    /// One for each material, and then one for the parts that have no material.
    pub(super) textures: Vec<MaterialTextures>,
    pub(super) default_material: Material,
    /// One for each part. It is built when a ray first enters the part's box.
    pub(super) bvhs: Vec<OnceCell<Bvh>>,
    pub(super) _release: TextureRelease,
}

/// A batch that a node draws. Several nodes may share a batch.
#[derive(Debug)]
pub(super) struct NodeBatch {
    pub node: usize,
    pub batch: usize,
    /// The mesh for a user's shader in the rest pose, if that differs from the batch's mesh.
    pub custom_shader_mesh: OnceCell<Box<JoinedMesh>>,
}

impl Model {
    /// Gives every material a texture, which multiplies its base colour.
    ///
    /// As in any shader, the texture's first row is at v = 0. Load an image with
    /// [`flip_y`](crate::TextureOptions::flip_y), so that it is upright.
    #[must_use]
    pub fn with_texture(mut self, texture: &Texture) -> Self {
        for textures in &mut self.textures {
            textures.set_base_color(texture);
        }
        self
    }

    /// Gives one material a texture, as [`with_texture`](Self::with_texture) does for all.
    ///
    /// `material` is an index into [`materials`](Self::materials). An index past their end stands
    /// for the parts that have no material.
    pub fn set_texture(&mut self, material: usize, texture: &Texture) {
        self.textures[material.min(self.data.materials.len())].set_base_color(texture);
    }

    /// What the model was made from: its nodes, parts, skins, cameras and lights.
    pub fn data(&self) -> &ModelData {
        &self.data
    }

    /// The box around all parts, hidden or not, before any transform and with no clip playing.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Add this to a position to get the file's coordinates. See [`ModelData::origin`].
    pub fn origin(&self) -> DVec3 {
        self.data.origin
    }

    /// The parts, with their names and geometry.
    pub fn parts(&self) -> &[Part] {
        &self.data.parts
    }

    /// The materials that the parts refer to.
    pub fn materials(&self) -> &[Material] {
        &self.data.materials
    }

    /// The materials, to change their colours and other values. To change a texture, use
    /// [`set_texture`](Self::set_texture): changes to the maps here have no effect.
    pub fn materials_mut(&mut self) -> &mut [Material] {
        &mut self.data.materials
    }

    /// The animations, which a [`Pose`] plays.
    pub fn clips(&self) -> &[Clip] {
        &self.data.clips
    }

    /// The index of the first node with this name.
    pub fn find_node(&self, name: &str) -> Option<usize> {
        self.data.nodes.iter().position(|node| node.name == name)
    }

    /// A new pose, with no clip playing. Each instance that is animated by itself needs one.
    pub fn pose(&self) -> Pose {
        self.rest_pose.clone()
    }

    /// What was repaired or left out while the model was loaded.
    pub fn warnings(&self) -> &[Warning] {
        &self.data.warnings
    }

    /// Chooses the parts that are drawn and picked from now on. At first, all are.
    ///
    /// `is_shown` is called once for each of the [`parts`](Self::parts), in order.
    #[doc(alias("hide", "visible"))]
    pub fn show_parts(&mut self, is_shown: impl FnMut(&Part) -> bool) {
        let is_shown: Vec<bool> = self.data.parts.iter().map(is_shown).collect();
        for batch in &mut self.batches {
            batch.show(&is_shown);
        }
    }

    /// The material of a batch, and its textures.
    pub(super) fn material_of(&self, batch: &Batch) -> (&Material, &MaterialTextures) {
        let index = batch.key.material.unwrap_or(self.data.materials.len());
        (self.data.materials.get(index).unwrap_or(&self.default_material), &self.textures[index])
    }
}
