//! A shader, and setting its inputs.

use futures_util::future::LocalBoxFuture;

use super::value::{Collected, Kind, UniformValue};
use crate::error::{Result, fail};
use crate::geometry::VertexSemantic;
use crate::glsl::{self, Source};
use crate::gpu::api::context::Context;
use crate::gpu::api::handle::Handle;
use crate::gpu::api::texture::Texture;
use crate::gpu::device::Current;
use crate::gpu::resource::{AnyId, BlockSource, ProgramEntry, ProgramId, Resources};
use crate::platform::Assets;

/// A vertex and a fragment shader, linked, with the values of their uniforms.
///
/// The sources can be GLSL ES 1.00, GLSL ES 3.00 or desktop GLSL, as they stand in a tutorial.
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
    pub(in crate::gpu::api) handle: Handle<ProgramId>,
    value: Collected,
}

impl Shader {
    /// Compiles and links a vertex and a fragment shader. An error quotes the line at fault.
    #[doc(alias = "compileShader", alias = "linkProgram")]
    #[track_caller]
    pub fn new(gl: &Context, vertex: &str, fragment: &str) -> Result<Self> {
        let vertex = Source::new("vertex shader", vertex);
        let shader = Self::from_sources(gl, &[vertex, Source::new("fragment shader", fragment)])?;
        let origin = std::panic::Location::caller();
        shader.with_program(|program| program.origin = Some(origin));
        Ok(shader)
    }

    /// Loads two files, and those that they `#include`.
    ///
    /// With the `hot-reload` feature, on the desktop, the shader follows changes to the files.
    /// The future borrows nothing, so it can be awaited or spawned.
    pub fn load(
        gl: &Context,
        assets: &Assets,
        vertex: &str,
        fragment: &str,
    ) -> LocalBoxFuture<'static, Result<Self>> {
        let gl = gl.clone();
        let assets = assets.clone();
        let [vertex, fragment] = [vertex, fragment].map(String::from);
        Box::pin(async move { Self::read(&gl, &assets, &vertex, &fragment).await })
    }

    async fn read(gl: &Context, assets: &Assets, vertex: &str, fragment: &str) -> Result<Self> {
        let read = async |path: &str| assets.load_at_most(path, Source::MAX_FILE_BYTES).await;
        let sources = [Source::load(vertex, read).await?, Source::load(fragment, read).await?];
        let shader = Self::from_sources(gl, &sources)?;
        #[cfg(all(feature = "hot-reload", not(target_arch = "wasm32")))]
        shader.with_program(|program| {
            program.watch =
                Some(crate::gpu::resource::Watch::new(assets, [vertex, fragment], &sources));
        });
        Ok(shader)
    }

    fn from_sources(gl: &Context, [vertex, fragment]: &[Source; 2]) -> Result<Self> {
        let program = ProgramEntry::new(glsl::Program::new(vertex, fragment)?)?;
        let owned = gl.beside_queue(|Current { mut gl, resources, .. }| {
            let id = resources.programs.add(program, &mut gl, &())?;
            Ok(resources.unowned.claim(id, AnyId::Program))
        })?;
        gl.device().stats.programs_linked += 1;
        Ok(Self { handle: Handle::new(gl, owned), value: Collected::default() })
    }

    #[inline]
    fn with_program<T>(&self, work: impl FnOnce(&mut ProgramEntry) -> T) -> T {
        work(&mut self.handle.context().device().resources.programs[self.handle.id()])
    }

    /// Makes the attribute `name` read the mesh's data for `semantic`.
    ///
    /// Usual names, such as `a_position`, are mapped without this call.
    #[doc(alias = "mapAttributeSemantic", alias = "getAttribLocation")]
    pub fn map_attribute_semantic(&mut self, semantic: VertexSemantic, name: &str) -> Result<()> {
        let index = self.with_program(|program| program.find_attribute(name))?;
        if self.with_program(|program| program.attributes[index].mapped) != Some(semantic) {
            let id = self.handle.id();
            let mut device = self.handle.context().device();
            let resources = device.enter_to_change_program(id)?.resources;
            resources.programs[id].attributes[index].mapped = Some(semantic);
        }
        Ok(())
    }

    /// The name of the attribute that is mapped to this semantic, by a call or by its usual name.
    pub fn attribute_name(&self, semantic: VertexSemantic) -> Option<String> {
        let program = &self.handle.context().device().resources.programs[self.handle.id()];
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
        if let (Kind::Data(ty), Some(words)) = (T::KIND, value.words()) {
            let program = &mut self.handle.context().device().resources.programs[self.handle.id()];
            let (index, first) = program.find_uniform(name)?;
            return program.uniforms.set_words(index, first, ty, words);
        }
        if let Some(texture) = value.texture() {
            return set_textures(&self.handle, name, std::slice::from_ref(texture));
        }
        self.value.with(value, |value| set_collected(&self.handle, name, T::KIND, value))
    }

    /// Whether [`set_uniform`](Self::set_uniform) knows this name.
    pub fn has_uniform(&self, name: &str) -> bool {
        let program = &self.handle.context().device().resources.programs[self.handle.id()];
        program.uniforms.find(name).is_some()
            || program.source.blocks().iter().any(|it| it.name == name)
    }

    /// Gives an attribute one value for all vertices of a mesh that lacks it.
    #[doc(alias = "vertexAttrib3f", alias = "vertexAttrib4f", alias = "disableVertexAttribArray")]
    pub fn set_attribute<T: UniformValue>(&mut self, name: &str, value: T) -> Result<()> {
        let ty = if let Kind::Data(ty) = T::KIND { Some(ty) } else { None };
        self.value.with(value, |value| {
            let resources = &mut self.handle.context().device().resources;
            resources.programs[self.handle.id()].set_constant(name, ty, &value.words)
        })
    }

    /// Chooses the vertex shader's outputs that [`DrawOptions::capture`](crate::DrawOptions::capture)
    /// writes, interleaved in this order. It links the shader again.
    #[doc(alias = "transformFeedbackVaryings")]
    pub fn capture_varyings(&mut self, names: &[&str]) -> Result<()> {
        let id = self.handle.id();
        let mut device = self.handle.context().device();
        device.stats.programs_linked += 1;
        let Current { mut gl, resources, .. } = device.enter_to_change_program(id)?;
        resources.programs[id].link_capturing(&mut gl, names)
    }
}

fn set_collected(
    shader: &Handle<ProgramId>,
    name: &str,
    kind: Kind,
    value: &Collected,
) -> Result<()> {
    let context = shader.context();
    match kind {
        Kind::Data(ty) => {
            let program = &mut context.device().resources.programs[shader.id()];
            let (index, first) = program.find_uniform(name)?;
            program.uniforms.set_words(index, first, ty, &value.words)
        }
        Kind::Texture => set_textures(shader, name, &value.textures),
        Kind::Buffer => {
            let [(buffer, range)] = &value.buffers[..] else {
                fail!(
                    UniformType,
                    "A uniform block takes one buffer, not {}.",
                    value.buffers.len()
                );
            };
            let source = BlockSource {
                buffer: buffer.handle.within(context, "buffer")?.clone(),
                offset: range.as_ref().map_or(0, |range| range.start),
                len: range.as_ref().map(|range| range.len()),
            };
            let Resources { programs, buffers, .. } = &mut context.device().resources;
            let buffer = &mut buffers[source.buffer.id];
            buffer.is_block = true;
            programs[shader.id()].set_block(name, source, buffer.len)
        }
    }
}

#[inline]
fn set_textures(shader: &Handle<ProgramId>, name: &str, values: &[Texture]) -> Result<()> {
    let context = shader.context();
    let Resources { programs, textures, .. } = &mut context.device().resources;
    let program = &mut programs[shader.id()];
    let (index, first) = program.find_uniform(name)?;
    // All are checked first, so that an error changes nothing.
    let uniform = &program.uniforms.list[index];
    for value in values {
        uniform.check_texture(&textures[value.handle.within(context, "texture")?.id])?;
    }
    let slots = uniform.place(first, values.len())?;
    for (slot, value) in slots.zip(values) {
        program.uniforms.set_texture(
            index,
            slot,
            value.handle.within(context, "texture")?,
            value.sampler,
        );
    }
    Ok(())
}
