//! What every contender draws: lit objects, each with two matrices and a colour.

use mini3d::bytemuck::{self, Pod, Zeroable};
use mini3d::glam::camera::rh::{proj::opengl::perspective, view::look_at_mat4};
use mini3d::prelude::*;

pub const SIZE: (u32, u32) = (1280, 720);
pub const BACKGROUND: Vec4 = Vec4::new(0.0, 0.0, 0.0, 1.0);
/// Two textures of one pixel.
pub const TEXELS: [[u8; 4]; 2] = [[255, 255, 255, 255], [255, 128, 64, 255]];

/// What changes between each draw and the next, beside the uniforms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alternate {
    Nothing,
    Meshes,
    Shaders,
    Textures,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[bytemuck(crate = "bytemuck")]
#[repr(C)]
pub struct Object {
    pub mvp: Mat4,
    pub rotation: Mat4,
    pub color: Vec4,
}

/// An indexed mesh whose vertices are a position and a normal.
pub struct Shape {
    pub vertices: Vec<[Vec3; 2]>,
    pub indices: Vec<u16>,
}

pub struct Scene {
    pub objects: Vec<Object>,
    /// The second is drawn only when meshes alternate.
    pub shapes: [Shape; 2],
    pub alternate: Alternate,
}

impl Scene {
    pub fn new(count: usize, geometry: &Geometry, alternate: Alternate) -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        let mut vector = || Vec3::from([(); 3].map(|()| random.f32()));
        let camera = perspective(0.8, SIZE.0 as f32 / SIZE.1 as f32, 20.0, 200.0)
            * look_at_mat4(Vec3::Z * 110.0, Vec3::ZERO, Vec3::Y);
        let objects = (0..count).map(|_| {
            let rotation = Mat4::from_quat(Quat::from_scaled_axis(vector() * 6.0));
            let place = Mat4::from_translation((vector() - 0.5) * Vec3::new(140.0, 76.0, 40.0));
            Object { mvp: camera * place * rotation, rotation, color: vector().extend(1.0) }
        });
        let shape = |scale: f32| {
            let vertices = geometry.positions.iter().zip(&geometry.normals);
            Shape {
                vertices: vertices.map(|(&position, &normal)| [position * scale, normal]).collect(),
                indices: geometry.indices.iter().map(|&index| index as u16).collect(),
            }
        };
        Self { objects: objects.collect(), shapes: [1.0, 0.8].map(shape), alternate }
    }

    /// Which of the two of `what` the object with this index uses.
    pub fn pick(&self, what: Alternate, index: usize) -> usize {
        if self.alternate == what { index % 2 } else { 0 }
    }

    /// The vertex and fragment source of shader 0 or 1, each after `header`.
    pub fn sources(&self, header: &str, which: usize) -> [String; 2] {
        let texel = match self.alternate {
            Alternate::Textures => "texture(u_map, vec2(0.5)).rgb",
            _ => "vec3(1)",
        };
        let ambient = ["0.2", "0.4"][which];
        let fragment = FRAGMENT.replace("TEXEL", texel).replace("AMBIENT", ambient);
        [format!("{header}{VERTEX}"), format!("{header}{fragment}")]
    }

    /// Shader 0 as someone who instances by hand would write it.
    pub fn instanced_sources(&self, header: &str) -> [String; 2] {
        let [vertex, fragment] = self.sources(header, 0);
        let inputs = "layout(location = 2) in mat4 u_mvp; layout(location = 6) in mat4 u_rotation;
            layout(location = 10) in vec4 a_color; out vec4 u_color;";
        let vertex = vertex.replace("uniform mat4 u_mvp, u_rotation;", inputs);
        [
            vertex.replace("main() {", "main() { u_color = a_color;"),
            fragment.replace("uniform vec4", "in vec4"),
        ]
    }
}

const VERTEX: &str = "
    layout(location = 0) in vec3 a_position;
    layout(location = 1) in vec3 a_normal;
    uniform mat4 u_mvp, u_rotation;
    out vec3 v_normal;
    void main() {
        v_normal = mat3(u_rotation) * a_normal;
        gl_Position = u_mvp * vec4(a_position, 1);
    }";

const FRAGMENT: &str = "
    precision highp float;
    in vec3 v_normal;
    uniform vec4 u_color;
    uniform sampler2D u_map;
    out vec4 color;
    void main() {
        float light = max(dot(normalize(v_normal), vec3(0.36, 0.48, 0.8)), 0.0) + AMBIENT;
        color = vec4(u_color.rgb * TEXEL * light, u_color.a);
    }";
