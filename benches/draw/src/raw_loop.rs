//! The draw loop in raw GL. It caches its uniform locations, and binds nothing twice.

use std::rc::Rc;

use mini3d::Result;
use mini3d::bytemuck::cast_slice;
use mini3d::glam::Vec4;
use mini3d::glow::{self, ARRAY_BUFFER, HasContext, TEXTURE_2D, TRIANGLES, UNSIGNED_SHORT};

use crate::contender::Contender;
use crate::raw::{self, Mesh, Program};
use crate::raw_context::{GLSL_VERSION, RawContext};
use crate::scene::{BACKGROUND, Resources, SIZE, Scene, TEXTURE_SIDE, Uniforms};
use crate::timing::Timed;

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    DrawPerObject,
    /// One draw for all objects, which only suits a simple scene.
    Instanced,
}

pub struct RawLoop {
    context: RawContext,
    scene: Rc<Scene>,
    method: Method,
    programs: Vec<Program>,
    depth_program: Program,
    meshes: Vec<Mesh>,
    textures: Vec<glow::Texture>,
}

impl RawLoop {
    pub fn new(scene: Rc<Scene>, method: Method) -> Result<Self> {
        let context = RawContext::new()?;
        let gl = &context.gl;
        let mut programs = Vec::new();
        for index in 0..scene.recipe.shaders {
            let sources = match method {
                Method::DrawPerObject => scene.sources(GLSL_VERSION, index),
                Method::Instanced => scene.instanced_sources(GLSL_VERSION),
            };
            programs.push(Program::new(gl, sources)?);
        }
        let depth_program = Program::new(gl, scene.depth_sources(GLSL_VERSION))?;
        raw::prepare_for_scene(gl, &scene)?;
        let mut textures = Vec::new();
        for index in 0..scene.recipe.textures {
            let texels = scene.texels(index);
            textures.push(raw::upload_texture(gl, (TEXTURE_SIDE, TEXTURE_SIDE), Some(&texels))?);
        }
        let mut meshes = Vec::new();
        for shape in &scene.shapes {
            meshes.push(Mesh::new(gl, &shape.vertices, cast_slice(&shape.indices))?);
        }
        if method == Method::Instanced {
            add_instance_attributes(gl)?;
        }
        Ok(Self { context, scene, method, programs, depth_program, meshes, textures })
    }

    fn draw_instanced(&self) {
        let gl = &self.context.gl;
        let index_count = self.scene.shapes[0].indices.len() as i32;
        let instances = self.scene.uniforms.len() as i32;
        let instance_data = cast_slice(&self.scene.uniforms);
        unsafe {
            gl.use_program(Some(self.programs[0].handle));
            gl.buffer_data_u8_slice(ARRAY_BUFFER, instance_data, glow::STREAM_DRAW);
            gl.draw_elements_instanced(TRIANGLES, index_count, UNSIGNED_SHORT, 0, instances);
        }
    }

    fn draw_depth_pass(&self) {
        let gl = &self.context.gl;
        let program = &self.depth_program;
        let mut bound = Resources::NONE;
        unsafe {
            gl.use_program(Some(program.handle));
            // WebGL refuses a draw that leaves a selected attachment unwritten.
            gl.draw_buffers(&[glow::NONE]);
            for (uniforms, resources) in self.scene.objects() {
                if resources.shape != bound.shape {
                    self.bind_shape(resources.shape);
                }
                gl.uniform_matrix_4_f32_slice(program.mvp.as_ref(), false, uniforms.mvp.as_ref());
                self.draw_shape(resources.shape);
                bound = *resources;
            }
            gl.draw_buffers(&[glow::COLOR_ATTACHMENT0]);
        }
    }

    fn draw_color_pass(&self) {
        let gl = &self.context.gl;
        let mut bound = Resources::NONE;
        for (Uniforms { mvp, rotation, color }, resources) in self.scene.objects() {
            let program = &self.programs[usize::from(resources.shader)];
            unsafe {
                if resources.shader != bound.shader {
                    gl.use_program(Some(program.handle));
                }
                if resources.shape != bound.shape {
                    self.bind_shape(resources.shape);
                }
                if resources.texture != bound.texture && !self.textures.is_empty() {
                    gl.bind_texture(
                        TEXTURE_2D,
                        Some(self.textures[usize::from(resources.texture)]),
                    );
                }
                gl.uniform_matrix_4_f32_slice(program.mvp.as_ref(), false, mvp.as_ref());
                gl.uniform_matrix_4_f32_slice(program.rotation.as_ref(), false, rotation.as_ref());
                gl.uniform_4_f32_slice(program.color.as_ref(), color.as_ref());
            }
            self.draw_shape(resources.shape);
            bound = *resources;
        }
    }

    fn bind_shape(&self, shape: u16) {
        let vertex_array = self.meshes[usize::from(shape)].vertex_array;
        unsafe { self.context.gl.bind_vertex_array(Some(vertex_array)) };
    }

    fn draw_shape(&self, shape: u16) {
        let index_count = self.scene.shapes[usize::from(shape)].indices.len() as i32;
        unsafe { self.context.gl.draw_elements(TRIANGLES, index_count, UNSIGNED_SHORT, 0) };
    }
}

/// Binds a new buffer, from which the bound mesh is to read the `Uniforms` of each instance.
fn add_instance_attributes(gl: &glow::Context) -> Result<()> {
    // The position and the normal come first.
    const FIRST_LOCATION: u32 = 2;
    raw::upload_buffer(gl, ARRAY_BUFFER, &[])?;
    // Each column of a matrix is an attribute of its own, and so is the colour.
    let stride = size_of::<Uniforms>() as i32;
    let offsets = (0..stride).step_by(size_of::<Vec4>());
    for (location, offset) in (FIRST_LOCATION..).zip(offsets) {
        unsafe {
            gl.enable_vertex_attrib_array(location);
            gl.vertex_attrib_pointer_f32(location, 4, glow::FLOAT, false, stride, offset);
            gl.vertex_attrib_divisor(location, 1);
        }
    }
    Ok(())
}

impl Timed for RawLoop {
    fn make_current(&mut self) -> Result<()> {
        self.context.make_current()
    }

    fn work(&mut self) -> Result<()> {
        let gl = &self.context.gl;
        unsafe {
            gl.clear_color(BACKGROUND.x, BACKGROUND.y, BACKGROUND.z, BACKGROUND.w);
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT);
        }
        if self.scene.recipe.depth_pass {
            self.draw_depth_pass();
        }
        match self.method {
            Method::DrawPerObject => self.draw_color_pass(),
            Method::Instanced => self.draw_instanced(),
        }
        raw::wait(gl);
        Ok(())
    }
}

impl Contender for RawLoop {
    fn name(&self) -> &'static str {
        match self.method {
            Method::DrawPerObject => "raw glow",
            Method::Instanced => "instanced by hand",
        }
    }

    fn picture(&mut self) -> Result<Vec<u8>> {
        Ok(raw::read_pixels(&self.context.gl, SIZE))
    }
}
