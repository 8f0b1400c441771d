//! The list of all that one frame draws.

use std::fmt;

use super::instance::ModelInstance;
use super::pick::ModelHit;
use super::render::Scene;
use crate::scene::light::Scenery;
use crate::{Camera, Light, Ray, Result};

/// The models and terrains of one frame, which are drawn together under one light.
///
/// It skips what is out of view, sorts the rest, and lets everything cast shadows on everything
/// else. It only borrows what it holds, so make a new one in every frame.
///
/// ```
/// use mini3d::prelude::*;
///
/// let gl = Context::headless(64, 64)?;
/// let cube = Model::new(&gl, Geometry::cube(1.0), Material::default())?;
///
/// let mut list = DrawList::new();
/// list.add(cube.at(Transform::at(Vec3::X)));
/// list.add(cube.at(Transform::at(-Vec3::X)).tint(vec4(1.0, 0.2, 0.2, 1.0)));
/// list.render(&Camera::default(), &Light::sun(vec3(2.0, 1.0, 1.0)))?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Default)]
#[doc(alias("Scene", "RenderList"))]
pub struct DrawList<'a> {
    instances: Vec<ModelInstance<'a>>,
    scenery: Vec<&'a dyn Scenery>,
}

impl<'a> DrawList<'a> {
    /// An empty list.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an instance of a model, and returns its index among the instances, counted from 0.
    pub fn add(&mut self, instance: ModelInstance<'a>) -> usize {
        self.instances.push(instance);
        self.instances.len() - 1
    }

    pub(crate) fn add_scenery(&mut self, scenery: &'a dyn Scenery) {
        self.scenery.push(scenery);
    }

    /// Draws everything under `light`, in place of its own.
    ///
    /// The context's state applies as it does for [`Model::render`](crate::Model::render).
    pub fn render(&self, camera: &Camera, light: &Light) -> Result<()> {
        let gl = match (self.instances.first(), self.scenery.first()) {
            (Some(instance), _) => &instance.model.gl,
            (None, Some(scenery)) => scenery.context(),
            (None, None) => return Ok(()),
        };
        Scene { gl, instances: &self.instances, scenery: &self.scenery, camera, light }.render()
    }

    /// The index of the instance that `ray` hits first, as [`add`](Self::add) returned it, and the
    /// hit.
    ///
    /// A terrain in the list hides the models behind it. If the ray hits the ground first, this
    /// gives `None`, and `Terrain::hit` tells where.
    #[doc(alias("pick", "raycast", "intersectObjects"))]
    pub fn hit(&self, ray: Ray) -> Option<(usize, ModelHit)> {
        let to_scenery = self.scenery.iter().filter_map(|scenery| scenery.hit_distance(ray));
        let mut limit = to_scenery.fold(f32::INFINITY, f32::min);
        let mut nearest = None;
        for (index, instance) in self.instances.iter().enumerate() {
            if let Some(hit) = instance.hit_within(ray, limit) {
                limit = hit.distance;
                nearest = Some((index, hit));
            }
        }
        nearest
    }
}

impl<'a> Extend<ModelInstance<'a>> for DrawList<'a> {
    fn extend<I: IntoIterator<Item = ModelInstance<'a>>>(&mut self, instances: I) {
        self.instances.extend(instances);
    }
}

impl fmt::Debug for DrawList<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DrawList").field("len", &self.instances.len()).finish_non_exhaustive()
    }
}
