//! The list of all that one frame draws.

use std::fmt;

use super::instance::ModelInstance;
use super::pick::ModelHit;
use super::render::render;
use crate::scene::light::Scenery;
use crate::{Camera, Light, Ray, Result};

/// The models of one frame. It skips what is out of view, sorts the rest, and lets each model
/// shadow the others. Make a new one in every frame.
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

    /// Adds a copy of a model, and gives its index, counted from 0.
    pub fn add(&mut self, instance: ModelInstance<'a>) -> usize {
        self.instances.push(instance);
        self.instances.len() - 1
    }

    pub(crate) fn add_scenery(&mut self, scenery: &'a dyn Scenery) {
        self.scenery.push(scenery);
    }

    /// Draws everything under `light`, in place of each model's own.
    ///
    /// The context's state holds as it does for [`Model::render`](crate::Model::render).
    pub fn render(&self, camera: &Camera, light: &Light) -> Result<()> {
        let of_models = self.instances.first().map(|instance| &instance.model.gl);
        match of_models.or(self.scenery.first().map(|scenery| scenery.context())) {
            Some(gl) => render(gl, &self.instances, &self.scenery, camera, light),
            None => Ok(()),
        }
    }

    /// The index of the model that `ray` meets first, and where it does.
    #[doc(alias("pick", "raycast", "intersectObjects"))]
    pub fn hit(&self, ray: Ray) -> Option<(usize, ModelHit)> {
        let mut nearest: Option<(usize, ModelHit)> = None;
        for (index, instance) in self.instances.iter().enumerate() {
            let limit = nearest.map_or(f32::INFINITY, |(_, hit)| hit.distance);
            nearest = instance.hit_within(ray, limit).map(|hit| (index, hit)).or(nearest);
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
