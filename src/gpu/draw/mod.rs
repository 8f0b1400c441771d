//! Draws: asked for here, checked at once, queued, and sent in one place.

mod check;
mod queue;
mod rows;
mod submit;
mod vertex_array;

use std::ops::Range;

pub(super) use queue::Queue;
pub(super) use vertex_array::VertexArrays;

use super::handle::{BufferId, ProgramId};
use super::{Buffer, Mesh, Shader};
use crate::error::{Result, fail};
use crate::geometry::Primitive;

/// The less common ways to draw a mesh. The default draws all of it, once.
#[derive(Clone, Debug)]
pub struct DrawOptions<'a> {
    /// The indices to draw, or the vertices of a mesh that has none.
    pub range: Option<Range<u32>>,
    /// Joins the vertices in another way than the mesh says.
    pub primitive: Option<Primitive>,
    /// A second mesh with as many vertices, whose attributes the shader also gets.
    pub attributes: Option<&'a Mesh>,
    /// Draws the mesh once for each vertex of this one, whose attributes the shader also gets.
    #[doc(alias = "drawArraysInstanced", alias = "drawElementsInstanced")]
    pub instances: Option<&'a Mesh>,
    /// How many instances to draw: fewer than `instances` has, or any number without it.
    pub instance_count: Option<u32>,
    /// How many instances in a row share one vertex of `instances`. 1 by default.
    #[doc(alias = "vertexAttribDivisor")]
    pub divisor: u32,
    /// Receives the outputs named by [`Shader::capture_varyings`], from its start.
    #[doc(alias = "beginTransformFeedback", alias = "bindTransformFeedback")]
    pub capture: Option<&'a Buffer>,
}

impl Default for DrawOptions<'_> {
    fn default() -> Self {
        Self {
            range: None,
            primitive: None,
            attributes: None,
            instances: None,
            instance_count: None,
            divisor: 1,
            capture: None,
        }
    }
}

/// All that sets one draw apart from another, except for uniforms and state.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Draw {
    inputs: Inputs,
    vertices: BufferId,
    primitive: Primitive,
    first: u32,
    count: u32,
    wide_indices: bool,
    restarts: bool,
    instance_count: Option<u32>,
    capture: Option<BufferId>,
}

/// What a vertex array joins to a mesh's vertices.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Inputs {
    program: ProgramId,
    indices: Option<BufferId>,
    attributes: Option<BufferId>,
    /// The buffer and its divisor.
    instances: Option<(BufferId, u32)>,
}

impl Inputs {
    /// The buffers that attributes come from beside the mesh's own, each with its divisor.
    fn streams(&self) -> impl Iterator<Item = (BufferId, u32)> + Clone + use<> {
        self.attributes.map(|buffer| (buffer, 0)).into_iter().chain(self.instances)
    }
}

impl Mesh {
    /// Draws the mesh, with the shader's uniforms and the context's state as they are now.
    ///
    /// Calls in a row that differ only in uniform values reach GL as one instanced draw.
    #[inline]
    #[doc(alias = "drawElements", alias = "drawArrays")]
    pub fn render(&self, shader: &Shader) -> Result<()> {
        self.render_with(shader, DrawOptions::default())
    }

    /// Draws a part of the mesh, or instances of it, or captures its vertices.
    ///
    /// ```
    /// # use mini3d::prelude::*;
    /// let gl = Context::headless(64, 64)?;
    /// let shader = Shader::new(
    ///     &gl,
    ///     "attribute vec4 a_position; attribute mat4 a_model;
    ///      void main() { gl_Position = a_model * a_position; }",
    ///     "void main() { gl_FragColor = vec4(1.0); }",
    /// )?;
    /// let model = VertexSemantic::Custom("a_model");
    /// let mut places = Mesh::new(&gl, VertexFormat::new().with_attrib(model, 16));
    /// places.set_vertex_data(model, &[Vec3::X, Vec3::NEG_X].map(Mat4::from_translation))?;
    /// places.upload()?;
    ///
    /// let cube = Mesh::from_geometry(&gl, &Geometry::cube(0.5))?;
    /// cube.render_with(&shader, DrawOptions { instances: Some(&places), ..Default::default() })?;
    /// assert_eq!(gl.take_stats().vertices, 2 * 36);
    /// # Ok::<(), Error>(())
    /// ```
    #[inline]
    pub fn render_with(&self, shader: &Shader, options: DrawOptions) -> Result<()> {
        let draw = self.describe(shader, &options)?;
        self.context().device().queue_draw(&draw)
    }

    /// The checks that need only the meshes.
    #[inline]
    fn describe(&self, shader: &Shader, options: &DrawOptions) -> Result<Draw> {
        let context = self.context();
        if !self.uploaded {
            return Err(not_uploaded("mesh"));
        }
        let (indices, len) = match &self.indices {
            Some(indices) => (Some(indices), indices.count),
            None => (None, self.vertex_count()),
        };
        let Range { start, end } = options.range.clone().unwrap_or(0..len);
        if start > end || end > len.min(i32::MAX as u32) {
            let what = if indices.is_some() { "indices" } else { "vertices" };
            fail!(Draw, "The range {start}..{end} is outside the mesh, which has {len} {what}.");
        }
        let (instances, instance_count) = match options.instances {
            Some(instances) => {
                let buffer = instances.vertices.handle.within(context, "mesh of instances")?.id;
                (Some((buffer, options.divisor)), Some(instances.count_instances(options)?))
            }
            None => (None, options.instance_count),
        };
        let attributes = options.attributes.map(|other| self.second_attributes(other));
        let capture = options.capture.map(|buffer| buffer.handle.within(context, "buffer"));
        Ok(Draw {
            inputs: Inputs {
                program: shader.handle.within(context, "shader")?.id,
                indices: indices.map(|indices| indices.buffer.handle.id()),
                attributes: attributes.transpose()?,
                instances,
            },
            vertices: self.vertices.handle.id(),
            primitive: options.primitive.unwrap_or(self.primitive),
            first: start,
            count: end - start,
            wide_indices: indices.is_some_and(|indices| indices.wide),
            restarts: indices.is_some_and(|indices| indices.restarts),
            instance_count,
            capture: capture.transpose()?.map(|buffer| buffer.id),
        })
    }

    fn second_attributes(&self, other: &Self) -> Result<BufferId> {
        if !other.uploaded {
            return Err(not_uploaded("mesh of attributes"));
        }
        let (needed, found) = (self.vertex_count(), other.vertex_count());
        if found < needed {
            fail!(Draw, "The mesh has {needed} vertices, but `attributes` has only {found}.");
        }
        Ok(other.vertices.handle.within(self.context(), "mesh of attributes")?.id)
    }

    fn count_instances(&self, options: &DrawOptions) -> Result<u32> {
        if !self.uploaded {
            return Err(not_uploaded("mesh of instances"));
        }
        if options.divisor == 0 {
            fail!(Draw, "The divisor is 0; it must be at least 1.");
        }
        let available = self.vertex_count().saturating_mul(options.divisor);
        let count = options.instance_count.unwrap_or(available);
        if count > available {
            fail!(Draw, "{count} instances were asked for, but there is data for {available}.");
        }
        Ok(count)
    }
}

#[cold]
fn not_uploaded(what: &str) -> crate::Error {
    crate::Error::Mesh(format!(
        "The {what} is new or has changed; call `upload` before drawing it."
    ))
}
