//! Drawing a mesh.

use std::ops::Range;

use super::buffer::Buffer;
use super::mesh::Mesh;
use super::shader::Shader;
use crate::error::{Result, fail};
use crate::geometry::Primitive;
use crate::gpu::draw::{Call, Draw, Sources};
use crate::gpu::resource::BufferId;

/// The options of [`Mesh::render_with`]. The default draws all of the mesh, once.
#[derive(Clone, Debug)]
pub struct DrawOptions<'a> {
    /// The indices to draw, or the vertices of a mesh that has none.
    pub range: Option<Range<u32>>,
    /// Overrides the mesh's own primitive, for example to draw its vertices as points.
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
    /// The buffer for transform feedback. It receives the outputs that
    /// [`Shader::capture_varyings`] names, from its start on.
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

impl Mesh {
    /// Draws the mesh, with the shader's uniforms and the context's state as they are now.
    ///
    /// Draws in a row with one shader and state reach GL as one call, if their meshes are small.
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
        self.context().device().draw(&draw)
    }

    /// The checks that need only the meshes.
    #[inline]
    pub(super) fn describe(&self, shader: &Shader, options: &DrawOptions) -> Result<Draw> {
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
        let sources = Sources {
            program: shader.handle.within(context, "shader")?.id,
            vertices: self.vertices.handle.id(),
            indices: indices.map(|indices| indices.buffer.handle.id()),
            attributes: attributes.transpose()?,
            instances,
        };
        let call = Call {
            primitive: options.primitive.unwrap_or(self.primitive),
            first: start,
            count: end - start,
            index_type: indices.map(|indices| indices.ty),
            restarts: indices.is_some_and(|indices| indices.restarts),
            instances: instance_count,
            capture: capture.transpose()?.map(|buffer| buffer.id),
        };
        Ok(Draw { sources, call, vertex_count: self.vertex_count() })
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
    crate::Error::NotUploaded(format!(
        "The {what} is new or has changed; call `upload` before drawing it."
    ))
}
