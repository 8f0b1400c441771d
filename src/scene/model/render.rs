//! Drawing with the built-in shader: first the shadow map, and then what is in view.

use glam::{Mat4, Vec3, Vec4};
use image::RgbaImage;

use super::deform::upload_deformations;
use super::instance::ModelInstance;
use super::items::{DrawItem, DrawItems};
use super::model::Model;
use super::order::{self, ANY_ALPHA, Step};
use super::pass::{Output, Pass};
use crate::scene::keeping_state;
use crate::scene::light::{Cascades, Lighting, Scenery, ShadowMap, srgb_to_linear};
use crate::scene::thumbnail::{ThumbnailOptions, take_thumbnail};
use crate::{Bounds, Camera, Context, Light, RenderState, Result, Texture};

/// The limits of the side of a shadow map that follows the size of the viewport.
const MIN_AUTO_SHADOW_RESOLUTION: u32 = 512;
const MAX_AUTO_SHADOW_RESOLUTION: u32 = 2048;

/// A smaller shadow map would be mostly margin.
const MIN_SHADOW_RESOLUTION: u32 = 64;

impl Model {
    /// Draws the model at a [`Transform`](crate::Transform) or a `Mat4`, under its own
    /// [`light`](Self::light).
    ///
    /// The context's state applies and is left as it was, but the depth test is always on.
    /// Transparent parts are blended, so draw a model that has some after whatever is behind it, or
    /// use a [`DrawList`](crate::DrawList).
    pub fn render(&self, camera: &Camera, transform: impl Into<Mat4>) -> Result<()> {
        self.at(transform).render(camera)
    }

    /// Draws the edges of the triangles, and the model's lines and points, in one sRGB colour.
    ///
    /// To show them on the model, draw the model first. An alpha under 1 is blended.
    pub fn render_wireframe(
        &self,
        camera: &Camera,
        transform: impl Into<Mat4>,
        color: Vec4,
    ) -> Result<()> {
        self.at(transform).render_wireframe(camera, color)
    }

    /// Takes an anti-aliased picture that the model fills, under its own [`light`](Self::light).
    /// Nothing is drawn to the screen.
    ///
    /// ```
    /// use mini3d::ThumbnailOptions;
    /// use mini3d::prelude::*;
    ///
    /// let gl = Context::headless(1, 1)?;
    /// let ring = Model::new(&gl, Geometry::torus(1.0, 0.3, [48, 16])?, Material::default())?;
    /// let options = ThumbnailOptions { background: Vec4::ZERO, ..Default::default() };
    /// let picture = ring.thumbnail(options)?; // `picture.save("ring.png")?` writes it
    /// assert_eq!(picture[(0, 0)][3], 0);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias("screenshot", "preview"))]
    pub fn thumbnail(&self, options: ThumbnailOptions) -> Result<RgbaImage> {
        self.at(Mat4::IDENTITY).thumbnail(options)
    }
}

impl ModelInstance<'_> {
    /// Draws the instance as [`Model::render`] does. It fails if the pose is for another model.
    pub fn render(&self, camera: &Camera) -> Result<()> {
        Scene {
            gl: &self.model.gl,
            instances: &[*self],
            scenery: &[],
            camera,
            light: &self.model.light,
        }
        .render()
    }

    /// Draws its edges as [`Model::render_wireframe`] does.
    pub fn render_wireframe(&self, camera: &Camera, color: Vec4) -> Result<()> {
        let gl = &self.model.gl;
        let items = DrawItems::new(&[*self], camera.position)?;
        let deformations = deformation_texture(gl, &items)?;
        let lighting = Lighting::new(gl, &Light::default(), camera)?;
        let linear_color = color.truncate().map(srgb_to_linear).extend(color.w);
        let pass = Pass {
            gl,
            camera: at_origin(camera),
            output: Output::Wireframe(&lighting, linear_color),
            deformations: deformations.as_ref(),
        };
        let step =
            |item| Step { item, alpha_range: ANY_ALPHA, is_blended: color.w < 1.0, cull: None };
        let steps: Vec<Step> = items.list.iter().map(step).collect();

        keeping_state(gl, |user_state| {
            // A polygon offset is for faces, but Chromium's software renderer applies it to lines.
            gl.set_state(RenderState { polygon_offset: None, ..user_state });
            pass.render(&steps)
        })
    }

    /// Takes a picture of the instance in its pose, as [`Model::thumbnail`] does.
    pub fn thumbnail(&self, options: ThumbnailOptions) -> Result<RgbaImage> {
        take_thumbnail(&self.model.gl, options, self.positions(), &|camera| self.render(camera))
    }
}

/// All that one call to `render` draws, and how it is seen and lit.
pub(super) struct Scene<'a> {
    pub gl: &'a Context,
    pub instances: &'a [ModelInstance<'a>],
    pub scenery: &'a [&'a dyn Scenery],
    pub camera: &'a Camera,
    pub light: &'a Light,
}

impl Scene<'_> {
    pub fn render(&self) -> Result<()> {
        let Self { gl, instances, scenery, camera, light } = *self;
        let items = DrawItems::new(instances, camera.position)?;
        let deformations = deformation_texture(gl, &items)?;
        let frustum = at_origin(camera).frustum();
        let in_view: Vec<&DrawItem> =
            items.list.iter().filter(|item| frustum.intersects(item.bounds)).collect();
        if in_view.is_empty() && scenery.is_empty() {
            return Ok(());
        }

        let depth_pass = Pass {
            gl,
            camera: at_origin(camera),
            output: Output::Depth,
            deformations: deformations.as_ref(),
        };
        let mut shadows = None;
        if light.shadows {
            shadows = Some(self.render_shadows(&depth_pass, &items.list, &in_view)?);
        }
        let mut lamps = light.lamps.clone();
        lamps.extend(instances.iter().flat_map(ModelInstance::lamps));
        let lighting = Lighting::for_scene(gl, light, camera, lamps, shadows)?;

        let pass = Pass { output: Output::Lit(&lighting), ..depth_pass };
        let steps = order::color_steps(in_view, camera.forward(), |step| pass.defines(step));
        let (opaque, blended) = steps.split_at(steps.partition_point(|step| !step.is_blended));
        pass.render(opaque)?;
        for scenery in scenery {
            scenery.render_lit(camera, &lighting)?;
        }
        pass.render(blended)
    }

    /// Fits the cascades to the view, and draws the shadow casters into them.
    fn render_shadows(
        &self,
        depth_pass: &Pass,
        items: &[DrawItem],
        in_view: &[&DrawItem],
    ) -> Result<ShadowMap> {
        let Self { gl, scenery, camera, light, .. } = *self;
        let from_eye = Mat4::from_translation(-camera.position);
        let scenery_bounds = scenery.iter().map(|scenery| scenery.bounds().transformed(from_eye));

        let all_bounds = items.iter().map(|item| item.bounds).chain(scenery_bounds.clone());
        let floor = FloorTest::new(all_bounds, camera.unit_up(), light.sun_direction(camera));
        let above_floor = items.iter().filter(|item| !floor.is_floor(item.bounds));
        let mut casters: Vec<Step> = above_floor.filter_map(order::shadow_step).collect();
        order::sort_opaque(&mut casters, Vec3::ZERO, |step| depth_pass.defines(step));

        let caster_bounds = |to_sun: Mat4| {
            let each = casters.iter().map(|step| step.item.bounds).chain(scenery_bounds.clone());
            each.map(|bounds| bounds.transformed(to_sun)).fold(Bounds::EMPTY, Bounds::union)
        };
        let receivers = in_view.iter().map(|item| item.bounds).chain(scenery_bounds.clone());
        let resolution = shadow_resolution(gl, light);
        let cascades = Cascades::fit(light, camera, resolution, caster_bounds, receivers);

        let eye_viewport = gl.viewport();
        ShadowMap::render(gl, cascades, |&sun| {
            let frustum = sun.frustum();
            let in_cascade: Vec<Step> = casters
                .iter()
                .filter(|step| frustum.intersects(step.item.bounds))
                .copied()
                .collect();
            Pass { camera: sun, ..*depth_pass }.render(&in_cascade)?;

            let sun_in_world = Camera { position: sun.position + camera.position, ..sun };
            for scenery in scenery {
                scenery.render_depth(&sun_in_world, camera, eye_viewport)?;
            }
            Ok(())
        })
    }
}

/// The camera for positions that are relative to its eye.
fn at_origin(camera: &Camera) -> Camera {
    Camera { position: Vec3::ZERO, ..*camera }
}

/// Uploads the joint matrices and morph weights, if any item needs them.
fn deformation_texture(gl: &Context, items: &DrawItems) -> Result<Option<Texture>> {
    if !items.list.iter().any(|item| item.is_skinned || item.batch.morphs.is_some()) {
        return Ok(None);
    }
    upload_deformations(gl, &items.deformations).map(Some)
}

/// Finds a flat floor under everything else, which can shadow nothing. Leaving it out of the
/// casters lets the shadow maps fit what stands on it, however large the floor is.
struct FloorTest {
    up: Vec3,
    is_sun_above: bool,
    /// The lowest height at which any box ends.
    lowest_top: f32,
}

impl FloorTest {
    fn new(all: impl Iterator<Item = Bounds>, up: Vec3, sun: Vec3) -> Self {
        let lowest_top = all.map(|bounds| top(bounds, up)).fold(f32::INFINITY, f32::min);
        Self { up, is_sun_above: sun.dot(up) > 0.0, lowest_top }
    }

    fn is_floor(&self, bounds: Bounds) -> bool {
        let is_flat = thickness(bounds, self.up) <= bounds.size().max_element() * 1e-6;
        self.is_sun_above && is_flat && top(bounds, self.up) <= self.lowest_top
    }
}

fn thickness(bounds: Bounds, up: Vec3) -> f32 {
    bounds.size().dot(up.abs())
}

fn top(bounds: Bounds, up: Vec3) -> f32 {
    bounds.center().dot(up) + thickness(bounds, up) / 2.0
}

fn shadow_resolution(gl: &Context, light: &Light) -> u32 {
    let viewport = gl.viewport();
    let longer_side = viewport.width.max(viewport.height);
    let automatic = longer_side
        .clamp(MIN_AUTO_SHADOW_RESOLUTION, MAX_AUTO_SHADOW_RESOLUTION)
        .next_power_of_two();
    // Two maps lie side by side in one texture.
    let device_limit = gl.capabilities().max_texture_size / 2;
    light.shadow_resolution.unwrap_or(automatic).max(MIN_SHADOW_RESOLUTION).min(device_limit)
}
