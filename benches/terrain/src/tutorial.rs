//! Terrain as tutorials draw it: a plane with a vertex for each sample, which the vertex shader
//! displaces by a height texture.

use mini3d::prelude::*;

const VERTEX_SHADER: &str = include_str!("../../../shaders_glsl/terrain_tutorial.vert");

pub struct Tutorial {
    gl: Context,
    plane: Mesh,
    shader: Shader,
}

impl Tutorial {
    /// The same ground as `terrain`, with the same shading.
    pub fn matching(gl: &Context, terrain: &Terrain) -> Result<Self> {
        let (columns, rows) = terrain.map().size();
        let size = terrain.bounds().size();
        let mut plane = Geometry::plane(Vec2::new(size.x, size.z), [columns - 1, rows - 1])?;
        plane.normals.clear();

        let mut shader = Shader::new(gl, VERTEX_SHADER, &terrain.fragment_shader()?)?;
        shader.set_uniform("u_Heights", &terrain.map().to_texture(gl)?)?;
        shader.set_uniform("u_MapSize", [columns as f32, rows as f32])?;
        shader.set_uniform("u_Lift", size.y)?;
        shader.set_uniform("u_RotateMatrix", Mat4::IDENTITY)?;
        Ok(Self { gl: gl.clone(), plane: Mesh::from_geometry(gl, &plane)?, shader })
    }

    pub fn render(&mut self, terrain: &Terrain, camera: &Camera) -> Result<()> {
        self.gl.set_state(RenderState { depth_test: Some(Compare::Less), ..Default::default() });
        self.shader.set_uniform("u_MvpMatrix", camera.view_projection())?;
        terrain.set_uniforms(&mut self.shader, camera)?;
        self.plane.render(&self.shader)
    }
}
