//! Drawing a terrain.

use glam::{DMat4, Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};
use image::RgbaImage;

use super::ground::Terrain;
use super::meshes::SharedMeshes;
use super::shaders::ShaderKind;
use super::view::{View, from_eye};
use crate::error::{Result, fail};
use crate::scene::keeping_state;
use crate::scene::light::{Lighting, Scenery};
use crate::scene::thumbnail::{ThumbnailOptions, take_thumbnail};
use crate::{
    Blend, Bounds, Camera, Compare, Context, DrawList, Projection, Ray, Rect, RenderState, Shader,
};

/// How far a skirt reaches past the edges that it joins, in pixels. Rasterisers round by less.
const SKIRT_OVERLAP: f32 = 0.125;

/// Lines have no polygon offset, so a wireframe is moved towards the eye by this share of its
/// distance.
const WIREFRAME_OFFSET: f32 = 0.01;
/// The same without perspective, in the z of clip space.
const ORTHOGRAPHIC_WIREFRAME_OFFSET: f32 = 0.002;

/// Stands for an infinite `pixel_error`, which would make NaN when it is multiplied by zero.
const MAX_PIXEL_ERROR: f32 = 1e9;

#[derive(Clone, Copy, PartialEq)]
enum Fill {
    Solid,
    Wireframe { is_blended: bool },
}

impl Terrain {
    /// Draws the ground in its [`style`](Self::style) and [`light`](Self::light), as `camera` sees
    /// it in the current viewport. To share shadows with models, add it to a [`DrawList`].
    ///
    /// The context's state applies and is left as it was, but the depth test is always on, and both
    /// sides of the ground are drawn. It fails if [`pixel_error`](Self::pixel_error) is negative,
    /// or if the camera, the transform or the style has a number that is not finite.
    pub fn render(&self, camera: &Camera) -> Result<()> {
        if self.light.shadows {
            let mut list = DrawList::new();
            list.add_terrain(self);
            return list.render(camera, &self.light);
        }
        self.render_lit(camera, &Lighting::new(&self.gl, &self.light, camera)?)
    }

    /// Draws the ground with [`VERTEX_SHADER`](Self::VERTEX_SHADER) and your own fragment shader.
    ///
    /// The fragment shader can declare any of these:
    ///
    /// | Declaration | Value |
    /// |---|---|
    /// | `varying vec3 v_Position` | the position in the world |
    /// | `varying vec3 v_FromEye` | the position minus the camera's, which stays precise far from the origin |
    /// | `varying float v_Height` | 0 at the lowest sample and 1 at the highest |
    /// | `varying vec2 v_Uv` | 0 at the first column and row and 1 at the last |
    /// | `varying vec2 v_SampleUv` | the texture coordinates for a texture with one texel per sample |
    /// | `uniform vec3 u_Eye` | the camera's position |
    /// | `uniform sampler2D u_NormalMap`, `uniform mat3 u_NormalMatrix` | the normal in the world is `normalize(u_NormalMatrix * (texture2D(u_NormalMap, v_SampleUv).xyz - 0.502))` |
    pub fn render_with(&self, shader: &mut Shader, camera: &Camera) -> Result<()> {
        if !shader.has_uniform("u_MapToClip") {
            fail!(Terrain, "A terrain's shader must be made with `Terrain::VERTEX_SHADER`.");
        }
        let Some(view) = self.view(camera, self.gl.viewport())? else { return Ok(()) };
        self.set_uniforms(shader, camera)?;
        self.draw(shader, &view, camera, Fill::Solid)
    }

    /// Draws the edges of the triangles that `camera` gets, in one sRGB colour.
    ///
    /// To show them on the ground, draw the ground first. An alpha under 1 is blended.
    pub fn render_wireframe(&self, camera: &Camera, color: Vec4) -> Result<()> {
        let Some(view) = self.view(camera, self.gl.viewport())? else { return Ok(()) };
        ShaderKind::Wireframe.with_shader(&self.gl, |shader| {
            shader.set_uniform("u_Color", color)?;
            self.draw(shader, &view, camera, Fill::Wireframe { is_blended: color.w < 1.0 })
        })
    }

    /// Takes an anti-aliased picture that the terrain's box fills, under its own
    /// [`light`](Self::light). Nothing is drawn to the screen.
    #[doc(alias("screenshot", "preview"))]
    pub fn thumbnail(&self, options: ThumbnailOptions) -> Result<RgbaImage> {
        let corners = self.bounds().corners().into();
        take_thumbnail(&self.gl, options, corners, &|camera| self.render(camera))
    }

    /// The source of the fragment shader that [`render`](Self::render) uses for the present style
    /// and light, without shadows. Use it as a start for your own.
    pub fn fragment_shader(&self) -> Result<String> {
        let features = Lighting::new(&self.gl, &self.light, &Camera::default())?.features();
        Ok(ShaderKind::Lit(features, self.style.coloring()).fragment_shader())
    }

    /// Sets the uniforms of a fragment shader, as [`render_with`](Self::render_with) does: those
    /// listed there, and those of [`fragment_shader`](Self::fragment_shader). This gives a mesh of
    /// your own the terrain's look.
    pub fn set_uniforms(&self, shader: &mut Shader, camera: &Camera) -> Result<()> {
        if shader.has_uniform("u_Eye") {
            shader.set_uniform("u_Eye", camera.position)?;
        }
        // Only a shader that was made from the built-in one has this uniform.
        if shader.has_uniform("u_CliffRamp")
            && let Some(view) = self.view(camera, self.gl.viewport())?
        {
            self.set_built_in_uniforms(
                shader,
                &view,
                &Lighting::new(&self.gl, &self.light, camera)?,
            )?;
        }
        self.set_normal_uniforms(shader)
    }

    /// Sets the uniforms that only the built-in fragment shader has.
    fn set_built_in_uniforms(
        &self,
        shader: &mut Shader,
        view: &View,
        lighting: &Lighting,
    ) -> Result<()> {
        let pixel_size = view.pixel.to_vec2() / Vec2::new(1.0, view.cell);
        shader.set_uniform("u_PixelSize", pixel_size)?;
        shader.set_uniform("u_Up", self.transform.rotation * Vec3::Y)?;
        self.style.apply(shader, self.map())?;
        lighting.apply(shader)
    }

    fn set_normal_uniforms(&self, shader: &mut Shader) -> Result<()> {
        if shader.has_uniform("u_NormalMap") {
            shader.set_uniform("u_NormalMap", self.normal_map())?;
        }
        if shader.has_uniform("u_NormalMatrix") {
            shader.set_uniform("u_NormalMatrix", self.transform.normal_matrix())?;
        }
        Ok(())
    }

    /// `None` if the terrain is scaled to nothing or the viewport is empty.
    fn view(&self, camera: &Camera, viewport: Rect) -> Result<Option<View>> {
        if self.pixel_error.is_nan() || self.pixel_error < 0.0 {
            fail!(Terrain, "`pixel_error` is {}; it must be 0 or more.", self.pixel_error);
        }
        let is_collapsed = self.transform.scale.xz().cmpeq(Vec2::ZERO).any();
        if is_collapsed || viewport.width.min(viewport.height) == 0 {
            return Ok(None);
        }
        let view =
            View::new(self.map_to_world(), camera, viewport, self.pixel_error.min(MAX_PIXEL_ERROR));
        if !view.to_clip.is_finite() {
            fail!(Terrain, "The terrain cannot be drawn with {camera:?} and {:?}.", self.transform);
        }
        Ok(Some(view))
    }

    fn draw(&self, shader: &mut Shader, view: &View, camera: &Camera, fill: Fill) -> Result<()> {
        let mut views = self.views.borrow_mut();
        let instances = views.get(&self.gl, &self.tree, view)?;
        if instances.is_empty() {
            return Ok(());
        }
        self.set_vertex_uniforms(shader, view, camera, fill)?;
        let meshes = self.gl.shared(SharedMeshes::new)?;
        let meshes = meshes.borrow();

        keeping_state(&self.gl, |user_state| {
            let is_blended = fill == Fill::Wireframe { is_blended: true };
            self.gl.set_state(RenderState {
                depth_test: user_state.depth_test.or(Some(Compare::Less)),
                depth_write: user_state.depth_write && fill == Fill::Solid,
                blend: user_state.blend.or(is_blended.then_some(Blend::ALPHA)),
                // Some drivers cull a thin triangle by its winding before its corners are rounded,
                // which would leave pinholes.
                cull: None,
                ..user_state
            });
            shader.set_uniform("u_IsSkirt", false)?;
            if fill != Fill::Solid {
                return meshes.draw_edges(instances, shader);
            }
            meshes.draw_patches(instances, shader)?;
            let is_flat = self.tree.levels.per_unit == 0.0 || self.extent.size().y == 0.0;
            if !is_flat {
                shader.set_uniform("u_IsSkirt", true)?;
                meshes.draw_skirts(instances, shader)?;
            }
            Ok(())
        })
    }

    fn set_vertex_uniforms(
        &self,
        shader: &mut Shader,
        view: &View,
        camera: &Camera,
        fill: Fill,
    ) -> Result<()> {
        let to_clip = match (fill, camera.lens) {
            (Fill::Solid, _) => view.to_clip,
            (_, Projection::Perspective { .. }) => {
                // Scaling about the eye moves each vertex along its own ray.
                let towards_eye = Mat4::from_translation(Vec3::from(view.eye) * WIREFRAME_OFFSET);
                view.to_clip * towards_eye * Mat4::from_scale(Vec3::splat(1.0 - WIREFRAME_OFFSET))
            }
            _ => Mat4::from_translation(Vec3::NEG_Z * ORTHOGRAPHIC_WIREFRAME_OFFSET) * view.to_clip,
        };
        let to_world = self.map_to_world();
        shader.set_uniform("u_MapLevels", &self.level_map)?;
        shader.set_uniform("u_MapSize", self.tree.levels.last.as_vec2() + 1.0)?;
        shader.set_uniform("u_MapToClip", to_clip)?;
        shader.set_uniform("u_MapToWorld", DMat4::from(to_world).as_mat4())?;
        shader.set_uniform("u_MapToEye", from_eye(to_world, camera).as_mat4())?;
        shader.set_uniform("u_MapScale", Vec3::from(view.scale))?;
        shader.set_uniform("u_MapEye", Vec3::from(view.eye))?;
        shader.set_uniform("u_SkirtOverlap", view.pixel.to_vec2() * SKIRT_OVERLAP)
    }
}

impl Scenery for Terrain {
    fn context(&self) -> &Context {
        &self.gl
    }

    fn bounds(&self) -> Bounds {
        Terrain::bounds(self)
    }

    fn hit_distance(&self, ray: Ray) -> Option<f32> {
        self.hit(ray).map(|hit| hit.distance)
    }

    fn render_depth(&self, sun: &Camera, eye: &Camera, eye_viewport: Rect) -> Result<()> {
        let Some(sun_view) = self.view(sun, self.gl.viewport())? else { return Ok(()) };
        let Some(eye_view) = self.view(eye, eye_viewport)? else { return Ok(()) };
        let view = eye_view.seen_by(sun_view);
        ShaderKind::Depth.with_shader(&self.gl, |shader| self.draw(shader, &view, eye, Fill::Solid))
    }

    fn render_lit(&self, camera: &Camera, lighting: &Lighting) -> Result<()> {
        let Some(view) = self.view(camera, self.gl.viewport())? else { return Ok(()) };
        ShaderKind::Lit(lighting.features(), self.style.coloring()).with_shader(
            &self.gl,
            |shader| {
                self.set_built_in_uniforms(shader, &view, lighting)?;
                self.set_normal_uniforms(shader)?;
                self.draw(shader, &view, camera, Fill::Solid)
            },
        )
    }
}

impl<'a> DrawList<'a> {
    /// Adds a terrain. It then casts shadows on the list's models and receives theirs, and the
    /// list's light takes the place of its own.
    pub fn add_terrain(&mut self, terrain: &'a Terrain) {
        self.add_scenery(terrain);
    }
}
