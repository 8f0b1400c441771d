//! Shaders and their inputs.

mod link;
mod program;
#[cfg(all(feature = "hot-reload", not(target_arch = "wasm32")))]
mod reload;
mod set;
mod uniforms;
mod value;
mod variant;

pub(super) use link::Linked;
pub(super) use program::{ProgramEntry, shape_of};
pub(super) use uniforms::Uniform;
use uniforms::Uniforms;
pub use value::UniformValue;
use value::{Collect, Collected, Kind};
use variant::Variant;
pub(super) use variant::bits;

use super::Context;
use super::device::Device;
use super::handle::{Handle, ProgramId, Resource};
use crate::error::{Error, Result};
use crate::geometry::VertexSemantic;
use crate::glsl::{self, Source};
use crate::platform::Assets;

/// A vertex and a fragment shader, linked, with the values of their uniforms.
///
/// The sources are GLSL ES 1.00, GLSL ES 3.00 or `#version 330 core`, as a tutorial has them.
///
/// ```
/// use mini3d::prelude::*;
///
/// let gl = Context::headless(8, 8)?;
/// let mut shader = Shader::new(
///     &gl,
///     "attribute vec4 a_Position; void main() { gl_Position = a_Position; }",
///     "precision mediump float; uniform vec4 u_Color; void main() { gl_FragColor = u_Color; }",
/// )?;
/// shader.set_uniform("u_Color", Vec4::new(0.0, 1.0, 0.0, 1.0))?;
/// Mesh::from_geometry(&gl, &Geometry::screen_quad())?.render(&shader)?;
/// assert_eq!(gl.read_pixels()?[(4, 4)].0, [0, 255, 0, 255]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
#[doc(alias = "createProgram", alias = "useProgram", alias = "WebGLProgram")]
pub struct Shader {
    pub(super) handle: Handle<ProgramId>,
    value: Collected,
}

impl Shader {
    /// Compiles and links two sources.
    #[doc(alias = "compileShader", alias = "linkProgram")]
    pub fn new(gl: &Context, vertex: &str, fragment: &str) -> Result<Self> {
        let vertex = Source::new("vertex shader", vertex);
        Self::from_sources(gl, &[vertex, Source::new("fragment shader", fragment)])
    }

    /// Loads two files, and those that they `#include`.
    ///
    /// With the `hot-reload` feature, on the desktop, the shader follows changes to the files.
    pub async fn load(gl: &Context, assets: &Assets, vertex: &str, fragment: &str) -> Result<Self> {
        let read = async |path: &str| assets.load_at_most(path, Source::MAX_FILE_BYTES).await;
        let sources = [Source::load(vertex, read).await?, Source::load(fragment, read).await?];
        let shader = Self::from_sources(gl, &sources)?;
        #[cfg(all(feature = "hot-reload", not(target_arch = "wasm32")))]
        shader.watch(assets, [vertex, fragment], &sources);
        Ok(shader)
    }

    fn from_sources(gl: &Context, [vertex, fragment]: &[Source; 2]) -> Result<Self> {
        let mut program = ProgramEntry::new(glsl::Program::new(vertex, fragment)?)?;
        let mut device = gl.enter()?;
        program.link(&mut device.gl)?;
        device.stats.programs_linked += 1;
        let id = device.programs.insert(program);
        let handle = Handle::new(gl, device.unowned.claim(id, Resource::Program));
        Ok(Self { handle, value: Collected::default() })
    }

    /// Feeds an attribute from this semantic. Usual names, such as `a_position`, need no call.
    #[doc(alias = "mapAttributeSemantic", alias = "getAttribLocation")]
    pub fn map_attribute_semantic(&mut self, semantic: VertexSemantic, name: &str) -> Result<()> {
        let id = self.handle.id();
        let mut device = self.handle.context().enter()?;
        let program = &mut device.programs[id];
        let index = program.find_attribute(name)?;
        if program.attributes[index].mapped.replace(semantic) != Some(semantic) {
            device.forget_vertex_arrays_of_program(id);
        }
        Ok(())
    }

    /// The name of the attribute that is mapped to this semantic, by a call or by its usual name.
    pub fn attribute_name(&self, semantic: VertexSemantic) -> Option<String> {
        let program = &self.handle.context().device().programs[self.handle.id()];
        let mut attributes = program.attributes.iter().zip(program.source.attributes());
        let found = attributes.find(|(it, declared)| it.semantic(&declared.name) == Some(semantic));
        found.map(|(_, declared)| declared.name.clone())
    }

    /// Sets a uniform for the draws that follow. [`UniformValue`] lists the types.
    ///
    /// Names are GLSL's: `"u_color"`, `"u_weights[2]"`, `"u_lights[0].position"`, or a uniform
    /// block's. One that is declared but unused is accepted; one that is not declared is an error.
    #[inline]
    #[doc(alias = "setUniform", alias = "getUniformLocation", alias = "uniformMatrix4fv")]
    #[doc(alias = "uniform1f", alias = "uniform1i", alias = "uniform4fv", alias = "bindTexture")]
    #[doc(alias = "activeTexture", alias = "uniformBlockBinding", alias = "bindBufferBase")]
    pub fn set_uniform<T: UniformValue>(&mut self, name: &str, value: T) -> Result<()> {
        let (context, id) = (self.handle.context(), self.handle.id());
        if let (Kind::Data(ty), Some(words)) = (T::KIND, value.words()) {
            return context.device().set_words(id, name, ty, words);
        }
        self.value
            .with(value, |value| context.device().set_uniform(context, id, name, T::KIND, value))
    }

    /// Whether [`set_uniform`](Self::set_uniform) knows this name.
    pub fn has_uniform(&self, name: &str) -> bool {
        let program = &self.handle.context().device().programs[self.handle.id()];
        program.uniforms.find(name).is_some()
            || program.source.blocks().iter().any(|it| it.name == name)
    }

    /// Gives an attribute one value for all vertices of a mesh that lacks it.
    #[doc(alias = "vertexAttrib3f", alias = "vertexAttrib4f", alias = "disableVertexAttribArray")]
    pub fn set_attribute<T: UniformValue>(&mut self, name: &str, value: T) -> Result<()> {
        let (context, id) = (self.handle.context(), self.handle.id());
        self.value
            .with(value, |value| context.device().set_constant(id, name, T::KIND, &value.words))
    }

    /// Chooses the vertex shader's outputs that [`DrawOptions::capture`](crate::DrawOptions::capture)
    /// writes, interleaved in this order. It links the shader again.
    #[doc(alias = "transformFeedbackVaryings")]
    pub fn capture_varyings(&mut self, names: &[&str]) -> Result<()> {
        let id = self.handle.id();
        let mut device = self.handle.context().enter()?;
        device.forget_vertex_arrays_of_program(id);
        device.stats.programs_linked += 1;
        let Device { programs, gl, .. } = &mut *device;
        programs[id].link_capturing(gl, names)
    }
}

impl ProgramEntry {
    fn link_capturing(&mut self, gl: &mut super::gl::Gl, names: &[&str]) -> Result<()> {
        let declared = self.source.varyings().iter().map(|varying| &*varying.name);
        let find = |name: &&str| {
            let index = declared.clone().position(|declared| declared == *name);
            index
                .ok_or_else(|| Error::Shader(unknown_name("vertex output", name, declared.clone())))
        };
        let captured = names.iter().map(find).collect::<Result<_>>()?;
        let before = std::mem::replace(&mut self.captured, captured);
        self.link(gl).inspect_err(|_| self.captured = before)
    }
}

impl Collected {
    /// Takes `value` apart for the length of `work`, and keeps no texture or buffer alive after.
    #[inline]
    fn with<R>(&mut self, value: impl Collect, work: impl FnOnce(&Self) -> R) -> R {
        value.collect(self);
        let result = work(self);
        self.words.clear();
        self.textures.clear();
        self.buffers.clear();
        result
    }
}

/// Says that a name is not declared, and which one may have been meant.
fn unknown_name<'a>(what: &str, name: &str, declared: impl Iterator<Item = &'a str>) -> String {
    let name: String = name.chars().take(256).collect();
    let distance = |other: &str| strsim::osa_distance(&name.to_lowercase(), &other.to_lowercase());
    let declared: Vec<_> = declared.collect();
    let hint = match declared.iter().min_by_key(|other| distance(other)) {
        None => "it declares none.".into(),
        Some(near) if distance(near) <= near.len() / 2 => format!("did you mean `{near}`?"),
        Some(_) if declared.len() <= 12 => format!("it declares `{}`.", declared.join("`, `")),
        Some(near) => format!("the nearest is `{near}`."),
    };
    format!("Shader has no {what} `{name}`; {hint}")
}
