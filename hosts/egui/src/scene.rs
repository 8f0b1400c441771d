//! Plain mini3d, which knows nothing of egui.

use std::f32::consts::TAU;

use mini3d::prelude::*;

const VERTEX_SHADER: &str = include_str!("../../../shaders_glsl/textured_lit.vert");
const FRAGMENT_SHADER: &str = include_str!("../../../shaders_glsl/textured_lit.frag");
const WALL: &[u8] = include_bytes!("../../../examples/assets/wall.jpg");

/// What the user interface decides about the picture.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The turn about Y, in radians.
    pub angle: f32,
    /// How many small cubes circle the large one.
    pub moons: u32,
    /// The light's colour.
    pub light: [f32; 3],
}

impl Default for Settings {
    fn default() -> Self {
        Self { angle: 0.6, moons: 24, light: [1.0, 0.9, 0.75] }
    }
}

/// A brick cube in a ring of small ones.
pub struct Scene {
    shader: Shader,
    cube: Mesh,
}

impl Scene {
    /// Makes the shader, the texture and the mesh.
    pub fn new(gl: &Context) -> Result<Self> {
        let options = TextureOptions { flip_y: true, ..Default::default() };
        let mut shader = Shader::new(gl, VERTEX_SHADER, FRAGMENT_SHADER)?;
        shader.set_uniform("u_Sampler", &Texture::decode(gl, WALL, options)?)?;
        shader.set_uniform("u_LightDirection", Vec3::new(-0.3, 0.7, 0.8).normalize())?;
        shader.set_uniform("u_AmbientLight", Vec3::new(0.25, 0.27, 0.33))?;
        Ok(Self { shader, cube: Mesh::from_geometry(gl, &Geometry::cube(2.0))? })
    }

    /// Fills the context's screen.
    pub fn draw(&mut self, gl: &Context, settings: Settings) -> Result<()> {
        let mut camera = Camera { position: Vec3::new(0.0, 3.5, 7.0), ..Default::default() };
        camera.look_at(Vec3::ZERO);
        camera.set_size(gl.size());

        let (depth_test, cull) = (Some(Compare::Less), Some(Face::Back));
        gl.set_state(RenderState { depth_test, cull, ..Default::default() });
        gl.clear(Vec4::new(0.06, 0.07, 0.1, 1.0));
        self.shader.set_uniform("u_LightColor", settings.light)?;
        self.shader.set_uniform("u_RotateMatrix", Mat4::from_rotation_y(settings.angle))?;

        let moons = (0..settings.moons).map(|moon| {
            let around = Quat::from_rotation_y(moon as f32 / settings.moons as f32 * TAU);
            let place = Quat::from_rotation_y(settings.angle) * around * Vec3::new(2.6, 0.0, 0.0);
            Mat4::from_translation(place) * Mat4::from_scale(Vec3::splat(0.16))
        });
        for model in moons.chain([Mat4::IDENTITY]) {
            self.shader.set_uniform("u_MvpMatrix", camera.view_projection() * model)?;
            self.cube.render(&self.shader)?;
        }
        Ok(())
    }
}
