//! Drawing with the built-in shader: first the shadows, and then what is in view.

use glam::{Mat4, Vec3, Vec4};

use super::deform::upload_deformations;
use super::instance::ModelInstance;
use super::items::{Item, Items};
use super::model::Model;
use super::order::{self, ANY_ALPHA, Step};
use super::pass::{Output, Pass};
use crate::scene::light::{Cascades, Lighting, Scenery, render_shadows, srgb_to_linear};
use crate::{Bounds, Camera, Context, Light, RenderState, Result, Texture};

/// The limits of the side of a shadow map that follows the picture.
const SHADOW_RESOLUTIONS: (u32, u32) = (512, 2048);

impl Model {
    /// Draws the model with the built-in shader, under its own [`light`](Self::light).
    ///
    /// The context's state holds, and is left as it was, but the depth test is always on, and
    /// transparent parts are blended. So draw a model that has such parts after what is behind
    /// it, or use a [`DrawList`](crate::DrawList).
    pub fn render(&self, camera: &Camera, transform: impl Into<Mat4>) -> Result<()> {
        self.at(transform).render(camera)
    }

    /// Draws the edges of the triangles, and the lines and points, in one colour.
    ///
    /// To lay them over the model, draw that first with a `polygon_offset`.
    pub fn render_wireframe(
        &self,
        camera: &Camera,
        transform: impl Into<Mat4>,
        color: Vec4,
    ) -> Result<()> {
        self.at(transform).render_wireframe(camera, color)
    }
}

impl ModelInstance<'_> {
    /// Draws it as [`Model::render`] does.
    pub fn render(&self, camera: &Camera) -> Result<()> {
        render(&self.model.gl, &[*self], &[], camera, &self.model.light)
    }

    /// Draws its edges as [`Model::render_wireframe`] does.
    pub fn render_wireframe(&self, camera: &Camera, color: Vec4) -> Result<()> {
        let gl = &self.model.gl;
        let items = Items::new(&[*self], camera.position)?;
        let deformations = deformations(gl, &items)?;
        let lighting = Lighting::new(gl, &Light::default(), camera)?;
        let linear = color.truncate().map(srgb_to_linear).extend(color.w);
        let output = Output::Edges(&lighting, linear);
        let camera = Camera { position: Vec3::ZERO, ..*camera };
        let step =
            |item| Step { item, alpha_range: ANY_ALPHA, is_blended: color.w < 1.0, cull: None };
        let steps: Vec<Step> = items.list.iter().map(step).collect();

        let before = gl.state();
        // Chromium's software renderer would offset the lines too.
        gl.set_state(RenderState { polygon_offset: None, ..before });
        let outcome =
            Pass { gl, camera, output, deformations: deformations.as_ref() }.render(&steps);
        gl.set_state(before);
        outcome
    }
}

pub(super) fn render(
    gl: &Context,
    instances: &[ModelInstance],
    scenery: &[&dyn Scenery],
    camera: &Camera,
    light: &Light,
) -> Result<()> {
    let items = Items::new(instances, camera.position)?;
    let deformations = deformations(gl, &items)?;
    let at_eye = Camera { position: Vec3::ZERO, ..*camera };
    let frustum = at_eye.frustum();
    let in_view: Vec<&Item> =
        items.list.iter().filter(|it| frustum.intersects(it.bounds)).collect();
    if in_view.is_empty() && scenery.is_empty() {
        return Ok(());
    }
    let depth_pass =
        Pass { gl, camera: at_eye, output: Output::Depth, deformations: deformations.as_ref() };

    let shadows = match light.shadows {
        true => Some(shadows(&depth_pass, &items.list, &in_view, scenery, camera, light)?),
        false => None,
    };
    let own_lamps = instances.iter().flat_map(ModelInstance::lamps);
    let lamps = light.lamps.iter().copied().chain(own_lamps).collect();
    let shadows = shadows.as_ref().map(|(cascades, texture)| (cascades, texture.clone()));
    let lighting = Lighting::with(gl, light, camera, lamps, shadows)?;

    let pass = Pass { output: Output::Lit(&lighting), ..depth_pass };
    let steps = order::color_steps(in_view.into_iter(), camera.forward(), |it| pass.switches(it));
    let (solid, blended) = steps.split_at(steps.partition_point(|step| !step.is_blended));
    pass.render(solid)?;
    scenery.iter().try_for_each(|scenery| scenery.render_lit(camera, &lighting))?;
    pass.render(blended)
}

fn deformations(gl: &Context, items: &Items) -> Result<Option<Texture>> {
    let is_needed = items.list.iter().any(|item| item.is_skinned || item.batch.morphs.is_some());
    is_needed.then(|| upload_deformations(gl, &items.deformations)).transpose()
}

/// Fits the cascades and draws them.
fn shadows(
    depth_pass: &Pass,
    items: &[Item],
    in_view: &[&Item],
    scenery: &[&dyn Scenery],
    camera: &Camera,
    light: &Light,
) -> Result<(Cascades, Texture)> {
    let from_eye = Mat4::from_translation(-camera.position);
    let scenery_bounds = scenery.iter().map(|scenery| scenery.bounds().transformed(from_eye));
    let all_bounds = items.iter().map(|item| item.bounds).chain(scenery_bounds.clone());
    let is_floor = floor_test(all_bounds, camera.unit_up(), light.sun_direction(camera));
    let casters = items.iter().filter(|item| !is_floor(item.bounds));
    let mut casters: Vec<Step> = casters.filter_map(order::shadow_step).collect();
    order::sort_solid(&mut casters, Vec3::ZERO, |step| depth_pass.switches(step));

    let around_casters = |to_sun: Mat4| {
        let each = casters.iter().map(|step| step.item.bounds).chain(scenery_bounds.clone());
        each.map(|bounds| bounds.transformed(to_sun)).fold(Bounds::EMPTY, Bounds::union)
    };
    let receivers = in_view.iter().map(|item| item.bounds).chain(scenery_bounds.clone());
    let viewport = depth_pass.gl.viewport();
    let resolution = shadow_resolution(depth_pass.gl, light);
    let cascades = Cascades::fit(light, camera, resolution, around_casters, receivers);

    let texture = render_shadows(depth_pass.gl, &cascades, |&sun| {
        let frustum = sun.frustum();
        let within = casters.iter().filter(|step| frustum.intersects(step.item.bounds));
        Pass { camera: sun, ..*depth_pass }.render(&within.copied().collect::<Vec<_>>())?;
        let sun = Camera { position: sun.position + camera.position, ..sun };
        scenery.iter().try_for_each(|scenery| scenery.render_depth(&sun, camera, viewport))
    })?;
    Ok((cascades, texture))
}

/// A flat floor under everything shadows nothing. Without it, the maps fit what stands on it.
fn floor_test<I: Iterator<Item = Bounds>>(all: I, up: Vec3, sun: Vec3) -> impl Fn(Bounds) -> bool {
    let thickness = move |bounds: Bounds| bounds.size().dot(up.abs());
    let top = move |bounds: Bounds| bounds.center().dot(up) + thickness(bounds) / 2.0;
    let lowest_top = all.map(top).fold(f32::INFINITY, f32::min);
    move |bounds| {
        let is_flat = thickness(bounds) <= bounds.size().max_element() * 1e-6;
        is_flat && top(bounds) <= lowest_top && sun.dot(up) > 0.0
    }
}

fn shadow_resolution(gl: &Context, light: &Light) -> u32 {
    let viewport = gl.viewport();
    let (lowest, highest) = SHADOW_RESOLUTIONS;
    let fitting = viewport.width.max(viewport.height).clamp(lowest, highest).next_power_of_two();
    // Two maps lie side by side.
    let limit = gl.capabilities().max_texture_size / 2;
    light.shadow_resolution.unwrap_or(fitting).max(64).min(limit)
}
