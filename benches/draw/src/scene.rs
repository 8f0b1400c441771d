//! What every contender draws: lit objects, each with two matrices and a colour.

use fastrand::Rng;
use mini3d::bytemuck::{self, Pod, Zeroable};
use mini3d::glam::camera::rh::{proj::opengl::perspective, view::look_at_mat4};
use mini3d::prelude::*;

pub const SIZE: (u32, u32) = (1280, 720);
pub const BACKGROUND: Vec4 = Vec4::new(0.0, 0.0, 0.0, 1.0);
pub const TEXTURE_SIDE: u32 = 64;

/// The values that are set before an object is drawn.
#[derive(Clone, Copy, Pod, Zeroable)]
#[bytemuck(crate = "bytemuck")]
#[repr(C)]
pub struct Uniforms {
    pub mvp: Mat4,
    pub rotation: Mat4,
    pub color: Vec4,
}

/// The indices of the shape, texture and shader that an object is drawn with.
#[derive(Clone, Copy, Pod, Zeroable)]
#[bytemuck(crate = "bytemuck")]
#[repr(C)]
pub struct Resources {
    pub shape: u16,
    pub texture: u16,
    pub shader: u16,
}

impl Resources {
    /// Differs from every object's resources.
    pub const NONE: Self = Self { shape: u16::MAX, texture: u16::MAX, shader: u16::MAX };
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[bytemuck(crate = "bytemuck")]
#[repr(C)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
}

pub fn interleave(geometry: &Geometry) -> Vec<Vertex> {
    let pairs = geometry.positions.iter().zip(&geometry.normals);
    pairs.map(|(&position, &normal)| Vertex { position, normal }).collect()
}

pub struct Shape {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u16>,
}

/// What a scene is made of. Each object takes its mesh and texture at random.
#[derive(Clone, Copy)]
pub struct Recipe {
    pub objects: usize,
    pub textures: u16,
    pub shaders: u16,
    /// How many consecutive objects share a shader.
    pub shader_run: usize,
    /// Blends the objects, with no depth test.
    pub blended: bool,
    /// Draws all objects for their depth alone first, as a shadow map does.
    pub depth_pass: bool,
}

impl Recipe {
    pub const fn of(objects: usize) -> Self {
        Self { objects, textures: 0, shaders: 1, shader_run: 1, blended: false, depth_pass: false }
    }
}

pub struct Scene {
    pub recipe: Recipe,
    /// This and `resources` have an item for each object.
    pub uniforms: Vec<Uniforms>,
    pub resources: Vec<Resources>,
    pub shapes: Vec<Shape>,
}

impl Scene {
    pub fn new(recipe: Recipe, geometries: &[Geometry]) -> Self {
        let mut random = Rng::with_seed(1);
        let mut random_vector = || vec3(random.f32(), random.f32(), random.f32());
        let view_projection = perspective(0.8, SIZE.0 as f32 / SIZE.1 as f32, 20.0, 200.0)
            * look_at_mat4(Vec3::Z * 110.0, Vec3::ZERO, Vec3::Y);
        let alpha = if recipe.blended { 0.6 } else { 1.0 };
        let mut uniforms = Vec::new();
        for _ in 0..recipe.objects {
            let rotation = Mat4::from_quat(Quat::from_scaled_axis(random_vector() * 6.0));
            let position = (random_vector() - 0.5) * vec3(140.0, 76.0, 40.0);
            let mvp = view_projection * Mat4::from_translation(position) * rotation;
            uniforms.push(Uniforms { mvp, rotation, color: random_vector().extend(alpha) });
        }

        let mut resources = Vec::new();
        for index in 0..recipe.objects {
            resources.push(Resources {
                shape: random.u16(..geometries.len() as u16),
                texture: random.u16(..recipe.textures.max(1)),
                shader: (index / recipe.shader_run) as u16 % recipe.shaders,
            });
        }

        let shapes = geometries.iter().map(|geometry| Shape {
            vertices: interleave(geometry),
            indices: geometry.indices.iter().map(|&index| index as u16).collect(),
        });
        Self { recipe, uniforms, resources, shapes: shapes.collect() }
    }

    /// The objects, in the order in which they are drawn.
    pub fn objects(&self) -> impl Iterator<Item = (&Uniforms, &Resources)> {
        self.uniforms.iter().zip(&self.resources)
    }

    /// Whether the scene has one mesh, one shader and nothing else. Only such a scene is instanced
    /// by hand, or given to the other Rust libraries.
    pub fn is_simple(&self) -> bool {
        let Recipe { textures, shaders, blended, depth_pass, .. } = self.recipe;
        self.shapes.len() == 1 && shaders == 1 && textures == 0 && !blended && !depth_pass
    }

    /// The RGBA pixels of a texture: a chequerboard in a colour of its own.
    pub fn texels(&self, texture: u16) -> Vec<u8> {
        const SQUARE_SIDE: u32 = 8;
        let mut random = Rng::with_seed(texture.into());
        let color = [random.u8(64..), random.u8(64..), random.u8(64..), 255];
        let mut texels = Vec::new();
        for y in 0..TEXTURE_SIDE {
            for x in 0..TEXTURE_SIDE {
                let is_white = (x / SQUARE_SIDE + y / SQUARE_SIDE).is_multiple_of(2);
                texels.extend(if is_white { [255; 4] } else { color });
            }
        }
        texels
    }

    /// The vertex and fragment source of a shader, each after `version_line`. The scene's shaders
    /// differ in their ambient light.
    pub fn sources(&self, version_line: &str, shader: u16) -> [String; 2] {
        let texel = if self.recipe.textures > 0 { "texture(u_map, v_uv).rgb" } else { "vec3(1)" };
        let ambient = format!("{:.2}", 0.2 + 0.1 * f32::from(shader));
        let fragment = FRAGMENT.replace("TEXEL", texel).replace("AMBIENT", &ambient);
        [format!("{version_line}{VERTEX}"), format!("{version_line}{fragment}")]
    }

    /// The shader of the depth pass, which pushes its depth back a little.
    pub fn depth_sources(&self, version_line: &str) -> [String; 2] {
        let vertex = "layout(location = 0) in vec3 a_position; uniform mat4 u_mvp;
            void main() { gl_Position = u_mvp * vec4(a_position, 1); gl_Position.z += 0.1; }";
        [format!("{version_line}{vertex}"), format!("{version_line}void main() {{}}")]
    }

    /// Shader 0 as someone who instances by hand would write it.
    pub fn instanced_sources(&self, version_line: &str) -> [String; 2] {
        let [vertex, fragment] = self.sources(version_line, 0);
        let inputs = "layout(location = 2) in mat4 u_mvp; layout(location = 6) in mat4 u_rotation;
            layout(location = 10) in vec4 a_color; out vec4 u_color;";
        let vertex = vertex.replace("uniform mat4 u_mvp, u_rotation;", inputs);
        let vertex = vertex.replace("main() {", "main() { u_color = a_color;");
        [vertex, fragment.replace("uniform vec4", "in vec4")]
    }
}

/// Twenty boxes and coarse spheres of 12 to 36 triangles, about as large as the unit cube.
pub fn small_shapes() -> Result<Vec<Geometry>> {
    let shape = |index: u32| {
        let sides = 3 + index % 7;
        let mut geometry = match index % 5 {
            0 => Geometry::cube(1.0),
            _ => Geometry::sphere(0.7, [sides, 3])?,
        };
        geometry.transform(Mat4::from_scale(Vec3::new(1.0, 0.8 + 0.02 * index as f32, 1.0)));
        Ok(geometry)
    };
    (0..20).map(shape).collect()
}

const VERTEX: &str = "
    layout(location = 0) in vec3 a_position;
    layout(location = 1) in vec3 a_normal;
    uniform mat4 u_mvp, u_rotation;
    out vec3 v_normal;
    out vec2 v_uv;
    void main() {
        v_normal = mat3(u_rotation) * a_normal;
        v_uv = a_position.xz * 0.2 + a_position.y * 0.1;
        gl_Position = u_mvp * vec4(a_position, 1);
    }";

/// `Scene::sources` replaces `AMBIENT` and `TEXEL`.
const FRAGMENT: &str = "
    precision highp float;
    in vec3 v_normal;
    in vec2 v_uv;
    uniform vec4 u_color;
    uniform sampler2D u_map;
    out vec4 color;
    void main() {
        float light = max(dot(normalize(v_normal), vec3(0.36, 0.48, 0.8)), 0.0) + AMBIENT;
        color = vec4(u_color.rgb * TEXEL * light, u_color.a);
    }";
