//! Drawing a terrain: from a camera to a mesh, and from the mesh to the screen.

use glam::{DMat4, DVec3, Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::Terrain;
use super::refine::{Surface, View};
use super::shading::{Shaders, Shading};
use crate::error::{Result, fail};
use crate::{
    Camera, Compare, Context, DrawOptions, Mesh, Primitive, Projection, RenderState, Shader,
    VertexFormat, VertexSemantic,
};

const LINE_SHADER: &str = include_str!("../../../shaders_glsl/terrain_lines.frag");

/// The mesh is drawn in parts, so that a software rasteriser can fill one as it sets up the next.
const MOST_PARTS: u32 = 8;
/// In triangles.
const SMALLEST_PART: u32 = 6000;

/// What is kept from one frame to the next.
pub(super) struct Drawing {
    gl: Context,
    surface: Surface,
    mesh: Mesh,
    /// The view that the mesh is for.
    view: Option<View>,
    shaders: Shaders,
    lines: Option<Shader>,
}

impl Drawing {
    pub fn new(gl: &Context) -> Self {
        let mesh = Mesh::new(gl, VertexFormat::new().with_attrib(VertexSemantic::Position, 3));
        let surface = Surface::default();
        Self { gl: gl.clone(), surface, mesh, view: None, shaders: Shaders::default(), lines: None }
    }
}

impl Terrain {
    /// Draws the ground in its [`style`](Self::style), as `camera` sees it in the current viewport.
    ///
    /// It tests depth even if the context's state does not, and draws both sides of the ground.
    /// The rest of the state applies, and none of it is changed.
    pub fn render(&mut self, camera: &Camera) -> Result<()> {
        let mut shaders = std::mem::take(&mut self.drawing.shaders);
        let drawn = self.draw_styled(&mut shaders, camera);
        self.drawing.shaders = shaders;
        drawn
    }

    fn draw_styled(&mut self, shaders: &mut Shaders, camera: &Camera) -> Result<()> {
        let shader = shaders.get(&self.drawing.gl, self.shading()?)?;
        if let Some(texture) = &self.style.texture {
            shader.set_uniform("u_Texture", texture)?;
        }
        self.render_with(shader, camera)
    }

    /// The fragment shader of [`render`](Self::render), with the present style in it as constants:
    /// a start for your own, or a way to give other ground the same look.
    pub fn fragment_shader(&self) -> Result<String> {
        Ok(self.shading()?.source(0))
    }

    fn shading(&self) -> Result<Shading> {
        Shading::new(&self.style, self.transform.normal_matrix())
    }

    /// Draws the ground with [`VERTEX_SHADER`](Self::VERTEX_SHADER) and your own fragment shader.
    ///
    /// That can declare any of these:
    ///
    /// | Declaration | Is |
    /// |---|---|
    /// | `varying vec3 v_Position` | the place in the world |
    /// | `varying float v_Height` | 0 at the lowest sample and 1 at the highest |
    /// | `varying vec2 v_Uv` | 0 at the first column and row and 1 at the last |
    /// | `varying vec2 v_SampleUv` | for a texture with one texel per sample |
    /// | `uniform vec3 u_Eye` | the camera's position |
    /// | `uniform sampler2D u_NormalMap`, `uniform mat3 u_NormalMatrix` | the normal in the world is `normalize(u_NormalMatrix * (texture2D(u_NormalMap, v_SampleUv).xyz - 0.502))` |
    pub fn render_with(&mut self, shader: &mut Shader, camera: &Camera) -> Result<()> {
        if self.prepare(shader, camera)?.is_none() {
            return Ok(());
        }
        // Some drivers cull by a sliver's winding before it is rounded to pixels, leaving pinholes.
        let state = RenderState { cull: None, ..self.drawing.gl.state() };
        self.drawing.draw(&self.drawing.mesh, 3, shader, state)
    }

    /// Draws the edges of the triangles that `camera` gets: over the ground if that is drawn first.
    pub fn render_wireframe(&mut self, camera: &Camera, color: Vec4) -> Result<()> {
        let mut shader = match self.drawing.lines.take() {
            Some(shader) => shader,
            None => Shader::new(&self.drawing.gl, Self::VERTEX_SHADER, LINE_SHADER)?,
        };
        let drawn = self.draw_lines(&mut shader, camera, color);
        self.drawing.lines = Some(shader);
        drawn
    }

    fn draw_lines(&mut self, shader: &mut Shader, camera: &Camera, color: Vec4) -> Result<()> {
        let Some(view) = self.prepare(shader, camera)? else { return Ok(()) };
        let Drawing { gl, surface, mesh, .. } = &self.drawing;
        let mut lines = Mesh::new(gl, mesh.format().clone());
        lines.set_primitive(Primitive::Lines);
        lines.set_vertices(&surface.vertices)?;
        lines.set_indices(&surface.edges())?;
        lines.upload()?;
        // Lines have no polygon offset, so they are brought a little nearer along their rays.
        let nearer = match view.perspective {
            true => {
                Mat4::from_translation(Vec3::from(view.eye) * 0.01)
                    * Mat4::from_scale(Vec3::splat(0.99))
            }
            false => Mat4::IDENTITY,
        };
        let bias = Mat4::from_translation(Vec3::Z * if view.perspective { 0.0 } else { -0.002 });
        shader.set_uniform("u_MapToClip", bias * view.matrix * nearer)?;
        shader.set_uniform("u_Color", color)?;
        self.drawing.draw(&lines, 6, shader, RenderState { depth_write: false, ..gl.state() })
    }

    /// Brings the mesh and the shader's uniforms up to date, unless there is nothing to draw.
    fn prepare(&mut self, shader: &mut Shader, camera: &Camera) -> Result<Option<View>> {
        if !shader.has_uniform("u_MapToClip") {
            fail!(Terrain, "A terrain's shader must be made with `Terrain::VERTEX_SHADER`.");
        }
        let Some(view) = self.view(camera)? else { return Ok(None) };
        let Drawing { surface, mesh, view: refined, .. } = &mut self.drawing;
        let wanted = view.for_mesh();
        if refined.take() != Some(wanted) {
            surface.refine(&self.tree, &wanted);
            mesh.set_vertices(&surface.vertices)?;
            mesh.set_indices(&surface.indices)?;
            mesh.upload()?;
        }
        *refined = Some(wanted);
        if surface.indices.is_empty() {
            return Ok(None);
        }

        let (columns, rows) = self.map().size();
        shader.set_uniform("u_MapToClip", view.matrix)?;
        shader.set_uniform("u_MapToWorld", DMat4::from(self.map_to_world()).as_mat4())?;
        shader.set_uniform("u_MapSize", Vec2::new(columns as f32, rows as f32))?;
        if shader.has_uniform("u_Eye") {
            shader.set_uniform("u_Eye", camera.position)?;
        }
        if shader.has_uniform("u_NormalMap") {
            shader.set_uniform("u_NormalMap", &self.normals)?;
        }
        if shader.has_uniform("u_NormalMatrix") {
            shader.set_uniform("u_NormalMatrix", self.transform.normal_matrix())?;
        }
        Ok(Some(view))
    }

    /// `None` if the terrain is scaled to nothing or the viewport is empty.
    fn view(&self, camera: &Camera) -> Result<Option<View>> {
        if self.pixel_error.is_nan() || self.pixel_error < 0.0 {
            fail!(Terrain, "`pixel_error` is {}; it must be 0 or more.", self.pixel_error);
        }
        let viewport = self.drawing.gl.viewport();
        if self.transform.scale.xz().cmpeq(Vec2::ZERO).any()
            || viewport.width.min(viewport.height) == 0
        {
            return Ok(None);
        }
        let to_world = self.map_to_world();
        let position = camera.position.as_dvec3();
        // In f64, so that ground far from the origin does not shake.
        let from_eye = DMat4::from_translation(-position) * DMat4::from(to_world);
        let turn = DMat4::from_quat(camera.rotation.as_dquat().conjugate());
        let matrix = (camera.projection().as_dmat4() * turn * from_eye).as_mat4();
        if !matrix.is_finite() {
            fail!(Terrain, "The terrain cannot be drawn with {camera:?} and {:?}.", self.transform);
        }

        // Lengths are counted in cells, which keeps their squares within f32 at any scale.
        let axes = to_world.matrix3;
        let scale = DVec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length());
        let cell = scale.x.max(scale.z);
        let pixel = (2.0 * camera.half_view()
            / Vec2::new(viewport.width as f32, viewport.height as f32))
        .abs()
        .min_element();
        let perspective = matches!(camera.lens, Projection::Perspective { .. });
        let (eye, pixel) = match perspective {
            true => (position, pixel),
            false => (position - camera.forward().as_dvec3() * cell * 1e9, pixel / cell as f32),
        };
        Ok(Some(View {
            matrix,
            eye: to_world.inverse().transform_point3(eye).as_vec3a(),
            scale: (scale / cell).as_vec3a(),
            tolerance: self.pixel_error * pixel,
            perspective,
        }))
    }
}

impl Drawing {
    /// Draws a mesh that has `per_triangle` indices for each triangle of the surface.
    fn draw(
        &self,
        mesh: &Mesh,
        per_triangle: u32,
        shader: &Shader,
        state: RenderState,
    ) -> Result<()> {
        let before = self.gl.state();
        self.gl.set_state(RenderState {
            depth_test: state.depth_test.or(Some(Compare::Less)),
            ..state
        });
        let triangles = self.surface.indices.len() as u32 / 3;
        let per_part = triangles.div_ceil(MOST_PARTS).max(SMALLEST_PART);
        let drawn = (0..triangles).step_by(per_part as usize).try_for_each(|first| {
            let range = first * per_triangle..(first + per_part).min(triangles) * per_triangle;
            mesh.render_with(shader, DrawOptions { range: Some(range), ..Default::default() })
        });
        self.gl.set_state(before);
        drawn
    }
}
