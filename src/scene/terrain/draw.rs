//! Drawing a terrain.

use glam::{DMat4, Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::ground::Terrain;
use super::meshes::Shapes;
use super::shaders::Pass;
use super::view::{View, from_eye};
use crate::error::{Result, fail};
use crate::scene::light::{Lighting, Scenery};
use crate::{Bounds, Camera, Compare, Context, DrawList, Projection, Rect, RenderState, Shader};

/// How far a seam reaches past the edges that it joins, in pixels. Rasterisers round by less.
const SEAM_OVERLAP: f32 = 0.125;

#[derive(Clone, Copy, PartialEq)]
enum Fill {
    Solid,
    Wireframe,
}

impl Terrain {
    /// Draws the ground in its [`style`](Self::style) and [`light`](Self::light), as `camera` sees
    /// it in the current viewport. To share shadows with models, add it to a [`DrawList`].
    ///
    /// It tests depth even if the context's state does not, and draws both sides of the ground.
    /// The rest of the state applies, and none of it is changed.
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
    /// That can declare any of these:
    ///
    /// | Declaration | Is |
    /// |---|---|
    /// | `varying vec3 v_Position` | the place in the world |
    /// | `varying vec3 v_FromEye` | the same less the camera's position, which stays precise far from the origin |
    /// | `varying float v_Height` | 0 at the lowest sample and 1 at the highest |
    /// | `varying vec2 v_Uv` | 0 at the first column and row and 1 at the last |
    /// | `varying vec2 v_SampleUv` | for a texture with one texel per sample |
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

    /// Draws the edges of the triangles that `camera` gets: over the ground if that is drawn first.
    pub fn render_wireframe(&self, camera: &Camera, color: Vec4) -> Result<()> {
        let Some(view) = self.view(camera, self.gl.viewport())? else { return Ok(()) };
        Pass::Lines.with_shader(&self.gl, |shader| {
            shader.set_uniform("u_Color", color)?;
            self.draw(shader, &view, camera, Fill::Wireframe)
        })
    }

    /// The fragment shader of [`render`](Self::render) for the present style and light, without
    /// shadows: a start for your own.
    pub fn fragment_shader(&self) -> Result<String> {
        let features = Lighting::new(&self.gl, &self.light, &Camera::default())?.features();
        Ok(Pass::Lit(features, self.style.coloring()).fragment_shader())
    }

    /// Sets the uniforms of a fragment shader, as [`render_with`](Self::render_with) does: those
    /// listed there, and those of [`fragment_shader`](Self::fragment_shader). This gives a mesh of
    /// your own the terrain's look.
    pub fn set_uniforms(&self, shader: &mut Shader, camera: &Camera) -> Result<()> {
        if shader.has_uniform("u_Eye") {
            shader.set_uniform("u_Eye", camera.position)?;
        }
        if shader.has_uniform("u_CliffRamp")
            && let Some(view) = self.view(camera, self.gl.viewport())?
        {
            self.set_look(shader, &view, &Lighting::new(&self.gl, &self.light, camera)?)?;
        }
        self.set_normals(shader)
    }

    /// Sets the uniforms that only the built-in fragment shader has.
    fn set_look(&self, shader: &mut Shader, view: &View, lighting: &Lighting) -> Result<()> {
        let pixel_size = view.pixel.to_vec2() / Vec2::new(1.0, view.cell);
        shader.set_uniform("u_PixelSize", pixel_size)?;
        shader.set_uniform("u_Up", self.transform.rotation * Vec3::Y)?;
        self.style.apply(shader, self.map())?;
        lighting.apply(shader)
    }

    fn set_normals(&self, shader: &mut Shader) -> Result<()> {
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
        let view = View::new(self.map_to_world(), camera, viewport, self.pixel_error.min(1e9));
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
        let shapes = self.gl.shared(Shapes::new)?;
        let shapes = shapes.borrow();

        let before = self.gl.state();
        self.gl.set_state(RenderState {
            depth_test: before.depth_test.or(Some(Compare::Less)),
            depth_write: before.depth_write && fill == Fill::Solid,
            // Some drivers cull by a sliver's winding before it is rounded, leaving pinholes.
            cull: None,
            ..before
        });
        let mut draw_all = || {
            shader.set_uniform("u_IsSeam", false)?;
            if fill == Fill::Wireframe {
                return shapes.draw_edges(instances, shader);
            }
            shapes.draw_patches(instances, shader)?;
            if self.tree.levels.per_unit > 0.0 && self.extent.size().y > 0.0 {
                shader.set_uniform("u_IsSeam", true)?;
                shapes.draw_seams(instances, shader)?;
            }
            Ok(())
        };
        let drawn = draw_all();
        self.gl.set_state(before);
        drawn
    }

    fn set_vertex_uniforms(
        &self,
        shader: &mut Shader,
        view: &View,
        camera: &Camera,
        fill: Fill,
    ) -> Result<()> {
        // Lines have no polygon offset, so they are brought a little nearer along their rays.
        let to_clip = match (fill, camera.lens) {
            (Fill::Solid, _) => view.to_clip,
            (_, Projection::Perspective { .. }) => {
                let towards_eye = Mat4::from_translation(Vec3::from(view.eye) * 0.01);
                view.to_clip * towards_eye * Mat4::from_scale(Vec3::splat(0.99))
            }
            _ => Mat4::from_translation(Vec3::Z * -0.002) * view.to_clip,
        };
        let to_world = self.map_to_world();
        shader.set_uniform("u_MapLevels", &self.level_map)?;
        shader.set_uniform("u_MapSize", self.tree.levels.last.as_vec2() + 1.0)?;
        shader.set_uniform("u_MapToClip", to_clip)?;
        shader.set_uniform("u_MapToWorld", DMat4::from(to_world).as_mat4())?;
        shader.set_uniform("u_MapToEye", from_eye(to_world, camera).as_mat4())?;
        shader.set_uniform("u_MapScale", Vec3::from(view.scale))?;
        shader.set_uniform("u_MapEye", Vec3::from(view.eye))?;
        shader.set_uniform("u_SeamOverlap", view.pixel.to_vec2() * SEAM_OVERLAP)
    }
}

impl Scenery for Terrain {
    fn context(&self) -> &Context {
        &self.gl
    }

    fn bounds(&self) -> Bounds {
        Terrain::bounds(self)
    }

    fn render_depth(&self, sun: &Camera, eye: &Camera, eye_viewport: Rect) -> Result<()> {
        let from_sun = self.view(sun, self.gl.viewport())?;
        let Some((view, from_sun)) = self.view(eye, eye_viewport)?.zip(from_sun) else {
            return Ok(());
        };
        let view = view.seen_by(from_sun);
        Pass::Depth.with_shader(&self.gl, |shader| self.draw(shader, &view, eye, Fill::Solid))
    }

    fn render_lit(&self, camera: &Camera, lighting: &Lighting) -> Result<()> {
        let Some(view) = self.view(camera, self.gl.viewport())? else { return Ok(()) };
        Pass::Lit(lighting.features(), self.style.coloring()).with_shader(&self.gl, |shader| {
            self.set_look(shader, &view, lighting)?;
            self.set_normals(shader)?;
            self.draw(shader, &view, camera, Fill::Solid)
        })
    }
}

impl<'a> DrawList<'a> {
    /// Adds a terrain, which then casts and takes shadows with the list's models. The list's light
    /// takes the place of its own.
    pub fn add_terrain(&mut self, terrain: &'a Terrain) {
        self.add_scenery(terrain);
    }
}
