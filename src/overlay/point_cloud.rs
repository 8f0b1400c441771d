//! Many points that stay on the GPU.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3};

use super::style::pack_color;
use super::view::{clip_to_pixel, keeping_state};
use crate::{
    AttribType, Bounds, Compare, Context, Mesh, Primitive, RenderState, Result, Shader,
    VertexFormat, VertexSemantic,
};

/// Smaller points look round anyway, and draw faster if no fragment is discarded.
const SMALLEST_ROUND: f32 = 3.0;

/// Opaque, coloured points that are uploaded once and drawn with one call, millions at a time.
///
/// ```
/// use mini3d::prelude::*;
///
/// let gl = Context::headless(100, 100)?;
/// let (red, green) = (Vec3::X, Vec3::Y);
/// let cloud = PointCloud::new(&gl, [(Vec3::ONE, red), (Vec3::ZERO, green)])?;
///
/// let matrix = Camera::default().view_projection();
/// cloud.render(matrix, 4.0)?; // in a window: `4.0 * frame.scale()`
/// assert_eq!(gl.read_pixels()?[(50, 50)].0, [0, 255, 0, 255]);
/// assert_eq!(cloud.pick(matrix, Vec2::splat(52.0), Vec2::splat(100.0), 5.0), Some(1));
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
#[doc(alias("Points", "scatter"))]
pub struct PointCloud {
    gl: Context,
    mesh: Mesh,
    positions: Vec<Vec3>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: Vec3,
    color: u32,
}

impl PointCloud {
    /// Uploads each point's position and its red, green and blue, from 0 to 1.
    pub fn new(gl: &Context, points: impl IntoIterator<Item = (Vec3, Vec3)>) -> Result<Self> {
        let (mut positions, mut vertices) = (Vec::new(), Vec::new());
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
        Ok(Self { gl: gl.clone(), mesh, positions })
    }

    /// The positions, in the order given.
    pub fn positions(&self) -> &[Vec3] {
        &self.positions
    }

    /// The box around the points.
    pub fn bounds(&self) -> Bounds {
        Bounds::from_points(self.positions.iter().copied().filter(|point| point.is_finite()))
    }

    /// Draws the points `size` physical pixels wide, testing and writing depth.
    ///
    /// The scissor rectangle applies, and the context's state is left as it was.
    pub fn render(&self, view_projection: Mat4, size: f32) -> Result<()> {
        let shaders = self.gl.shared(PointShaders::new)?;
        let PointShaders { square, round } = &mut *shaders.borrow_mut();
        let shader = if size < SMALLEST_ROUND { square } else { round };
        shader.set_uniform("u_matrix", view_projection)?;
        shader.set_uniform("u_size", size.max(1.0))?;
        keeping_state(&self.gl, || {
            self.gl.set_state(RenderState {
                depth_test: Some(Compare::LessEqual),
                scissor: self.gl.state().scissor,
                ..Default::default()
            });
            self.mesh.render(shader)
        })
    }

    /// The index of the point nearest to the eye, among those within `radius` of `pixel` in a
    /// picture of `size`. Use `Input::pointer` and `Input::size`. It looks at every point.
    pub fn pick(
        &self,
        view_projection: Mat4,
        pixel: Vec2,
        size: Vec2,
        radius: f32,
    ) -> Option<usize> {
        let hits = self.positions.iter().enumerate().filter_map(|(index, position)| {
            let clip = view_projection * position.extend(1.0);
            let is_hit = clip_to_pixel(clip, size)?.distance_squared(pixel) <= radius * radius;
            is_hit.then(|| (index, clip.z / clip.w))
        });
        hits.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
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
