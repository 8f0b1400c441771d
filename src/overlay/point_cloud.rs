//! Many points that stay on the GPU.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3};

use super::stroke::pack_color;
use super::view::clip_to_pixel;
use crate::scene::keeping_state;
use crate::{
    AttribType, Bounds, Camera, Compare, Context, Mesh, Primitive, RenderState, Result, Shader,
    Transform, VertexFormat, VertexSemantic,
};

/// Points under this many pixels wide are drawn as squares. They look round anyway, and a shader
/// that discards no fragments is faster.
const SMALLEST_ROUND_SIZE: f32 = 3.0;

/// Opaque, coloured points that are uploaded once and drawn with one call, millions at a time.
///
/// ```
/// use mini3d::PointCloud;
/// use mini3d::prelude::*;
///
/// let gl = Context::headless(100, 100)?;
/// let (red, green) = (vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0));
/// let mut cloud = PointCloud::new(&gl, [(Vec3::ONE, red), (Vec3::ZERO, green)])?;
/// cloud.point_size = 4.0; // in a window: `4.0 * frame.scale()`
///
/// let camera = Camera::default();
/// cloud.render(&camera)?;
/// assert_eq!(gl.read_pixels()?[(50, 50)].0, [0, 255, 0, 255]);
/// assert_eq!(cloud.pick(&camera, vec2(52.0, 52.0), vec2(100.0, 100.0), 5.0), Some(1));
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
#[doc(alias("Points", "scatter"))]
pub struct PointCloud {
    /// Places the cloud in the world.
    pub transform: Transform,
    /// The diameter of each point, in physical pixels. The default is 2.
    pub point_size: f32,
    gl: Context,
    mesh: Mesh,
    positions: Vec<Vec3>,
    /// The box around the finite positions, before the transform.
    local_bounds: Bounds,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: Vec3,
    color: u32,
}

impl PointCloud {
    /// Uploads pairs of a position and an sRGB colour, whose channels run from 0 to 1.
    ///
    /// A point whose position is not finite keeps its index, but is never drawn or picked.
    pub fn new(gl: &Context, points: impl IntoIterator<Item = (Vec3, Vec3)>) -> Result<Self> {
        let mut positions = Vec::new();
        let mut vertices = Vec::new();
        for (position, color) in points {
            positions.push(position);
            // Scanners mark a missed point with NaN, which GL may draw anywhere.
            if position.is_finite() {
                vertices.push(Vertex { position, color: pack_color(color.extend(1.0)) });
            }
        }
        let format = VertexFormat::new()
            .with_attrib(VertexSemantic::Position, 3)
            .with_typed_attrib(VertexSemantic::Color, 4, AttribType::U8Norm);
        let mut mesh = Mesh::new(gl, format);
        mesh.set_primitive(Primitive::Points);
        mesh.set_vertices(&vertices)?;
        mesh.upload()?;
        Ok(Self {
            transform: Transform::IDENTITY,
            point_size: 2.0,
            gl: gl.clone(),
            mesh,
            positions,
            local_bounds: Bounds::from_points(vertices.iter().map(|vertex| vertex.position)),
        })
    }

    /// The positions as they were given, before the [`transform`](Self::transform).
    pub fn positions(&self) -> &[Vec3] {
        &self.positions
    }

    /// The box around the points, in the world.
    pub fn bounds(&self) -> Bounds {
        self.local_bounds.transformed(self.transform.matrix())
    }

    /// Draws the points as `camera` sees them.
    ///
    /// The context's state applies and is left as it was, but the depth test is always on.
    pub fn render(&self, camera: &Camera) -> Result<()> {
        let shaders = self.gl.shared(PointShaders::new)?;
        let PointShaders { square, round } = &mut *shaders.borrow_mut();
        let shader = if self.point_size < SMALLEST_ROUND_SIZE { square } else { round };
        shader.set_uniform("u_matrix", self.to_clip(camera))?;
        shader.set_uniform("u_size", self.point_size.max(1.0))?;
        keeping_state(&self.gl, |user_state| {
            let depth_test = user_state.depth_test.or(Some(Compare::LessEqual));
            self.gl.set_state(RenderState { depth_test, ..user_state });
            self.mesh.render(shader)
        })
    }

    /// The index of the point nearest to the camera, among those that show within `radius` of
    /// `pixel` in a picture of `size`. Points have no area, so a ray would not hit them.
    ///
    /// `pixel` and `size` are as for [`Camera::ray`]. Each call tests every point.
    pub fn pick(&self, camera: &Camera, pixel: Vec2, size: Vec2, radius: f32) -> Option<usize> {
        let to_clip = self.to_clip(camera);
        let mut nearest = None;
        let mut nearest_depth = f32::INFINITY;
        for (index, position) in self.positions.iter().enumerate() {
            let clip = to_clip * position.extend(1.0);
            let Some(shown_at) = clip_to_pixel(clip, size) else { continue };
            let depth = clip.z / clip.w;
            if shown_at.distance_squared(pixel) <= radius * radius && depth < nearest_depth {
                nearest = Some(index);
                nearest_depth = depth;
            }
        }
        nearest
    }

    fn to_clip(&self, camera: &Camera) -> Mat4 {
        camera.view_projection() * self.transform.matrix()
    }
}

struct PointShaders {
    square: Shader,
    round: Shader,
}

impl PointShaders {
    fn new(gl: &Context) -> Result<Self> {
        let vertex = include_str!("../../shaders_glsl/overlay_points.vert");
        let fragment = include_str!("../../shaders_glsl/overlay_points.frag");
        Ok(Self {
            square: Shader::new(gl, vertex, fragment)?,
            round: Shader::new(gl, vertex, &format!("#define ROUND\n{fragment}"))?,
        })
    }
}
