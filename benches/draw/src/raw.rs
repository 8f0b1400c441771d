//! GL by hand, through glow: cached locations, and nothing bound twice.
//!
//! Every function here needs its context to be current, which `Timed::enter` sees to.

use std::rc::Rc;

use mini3d::bytemuck::cast_slice;
use mini3d::glow::{self, HasContext, PixelPackData, PixelUnpackData};
use mini3d::prelude::*;

use crate::draws::Contender;
use crate::host::{HEADER, Plain};
use crate::scene::{BACKGROUND, Choice, Object, SIZE, Scene, TEXTURE_SIDE};
use crate::timing::Timed;

pub struct RawLoop {
    plain: Plain,
    scene: Rc<Scene>,
    programs: Vec<Program>,
    depth_program: Program,
    vertex_arrays: Vec<glow::VertexArray>,
    textures: Vec<glow::Texture>,
    /// With this, all objects go in one instanced draw.
    instances: Option<glow::Buffer>,
}

struct Program {
    object: glow::Program,
    mvp: Option<glow::UniformLocation>,
    rotation: Option<glow::UniformLocation>,
    color: Option<glow::UniformLocation>,
}

impl Program {
    fn new(gl: &glow::Context, sources: [String; 2]) -> Result<Self> {
        let object = link(gl, &sources)?;
        let [mvp, rotation, color] = ["u_mvp", "u_rotation", "u_color"]
            .map(|name| unsafe { gl.get_uniform_location(object, name) });
        Ok(Self { object, mvp, rotation, color })
    }
}

impl RawLoop {
    pub fn new(scene: Rc<Scene>, instanced: bool) -> Result<Self> {
        let plain = Plain::new()?;
        let gl = &plain.gl;
        let sources = |index| match instanced {
            true => scene.instanced_sources(HEADER),
            false => scene.sources(HEADER, index),
        };
        let programs = (0..scene.recipe.shaders).map(|index| Program::new(gl, sources(index)));
        let programs = programs.collect::<Result<_>>()?;
        let depth_program = Program::new(gl, scene.depth_sources(HEADER))?;
        prepare_target(gl, &scene)?;
        let size = (TEXTURE_SIDE, TEXTURE_SIDE);
        let textures = (0..scene.recipe.textures)
            .map(|index| upload_texture(gl, size, Some(&scene.texels(index))));
        let textures = textures.collect::<Result<_>>()?;
        let mut vertex_arrays = Vec::new();
        for shape in &scene.shapes {
            vertex_arrays
                .push(upload_mesh(gl, cast_slice(&shape.vertices), cast_slice(&shape.indices))?.0);
        }
        let mut instances = None;
        unsafe {
            if instanced {
                instances = Some(upload_buffer(gl, glow::ARRAY_BUFFER, &[])?);
                for column in 0..9 {
                    let (stride, offset) = (size_of::<Object>() as i32, 16 * column as i32);
                    gl.enable_vertex_attrib_array(2 + column);
                    gl.vertex_attrib_pointer_f32(2 + column, 4, glow::FLOAT, false, stride, offset);
                    gl.vertex_attrib_divisor(2 + column, 1);
                }
            }
        }
        Ok(Self { plain, scene, programs, depth_program, vertex_arrays, textures, instances })
    }

    /// Draws every object, with its own program or for its depth alone.
    fn draw_each(&self, depth_only: bool) {
        let gl = &self.plain.gl;
        let mut bound = Choice { shape: u16::MAX, texture: u16::MAX, shader: u16::MAX };
        for (object, &choice) in self.scene.objects.iter().zip(&self.scene.choices) {
            let choice = if depth_only { Choice { shader: 0, ..choice } } else { choice };
            let shape = usize::from(choice.shape);
            let program = match depth_only {
                true => &self.depth_program,
                false => &self.programs[usize::from(choice.shader)],
            };
            unsafe {
                if choice.shader != bound.shader {
                    gl.use_program(Some(program.object));
                    // WebGL refuses a draw that leaves a selected attachment unwritten.
                    if self.scene.recipe.depth_pass {
                        gl.draw_buffers(&[if depth_only {
                            glow::NONE
                        } else {
                            glow::COLOR_ATTACHMENT0
                        }]);
                    }
                }
                if choice.shape != bound.shape {
                    gl.bind_vertex_array(Some(self.vertex_arrays[shape]));
                }
                gl.uniform_matrix_4_f32_slice(program.mvp.as_ref(), false, object.mvp.as_ref());
                if !depth_only {
                    if choice.texture != bound.texture && !self.textures.is_empty() {
                        gl.bind_texture(
                            glow::TEXTURE_2D,
                            Some(self.textures[usize::from(choice.texture)]),
                        );
                    }
                    gl.uniform_matrix_4_f32_slice(
                        program.rotation.as_ref(),
                        false,
                        object.rotation.as_ref(),
                    );
                    gl.uniform_4_f32_slice(program.color.as_ref(), object.color.as_ref());
                }
                let count = self.scene.shapes[shape].indices.len() as i32;
                gl.draw_elements(glow::TRIANGLES, count, glow::UNSIGNED_SHORT, 0);
            }
            bound = choice;
        }
    }
}

impl Timed for RawLoop {
    fn enter(&mut self) -> Result<()> {
        self.plain.make_current()
    }

    fn work(&mut self) -> Result<()> {
        let (gl, scene) = (&self.plain.gl, &*self.scene);
        let (count, ty) = (scene.shapes[0].indices.len() as i32, glow::UNSIGNED_SHORT);
        unsafe {
            gl.clear_color(BACKGROUND.x, BACKGROUND.y, BACKGROUND.z, BACKGROUND.w);
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT);
            if self.instances.is_some() {
                gl.use_program(Some(self.programs[0].object));
                gl.buffer_data_u8_slice(
                    glow::ARRAY_BUFFER,
                    cast_slice(&scene.objects),
                    glow::STREAM_DRAW,
                );
                gl.draw_elements_instanced(
                    glow::TRIANGLES,
                    count,
                    ty,
                    0,
                    scene.objects.len() as i32,
                );
            } else {
                if scene.recipe.depth_pass {
                    self.draw_each(true);
                }
                self.draw_each(false);
            }
        }
        wait(gl);
        Ok(())
    }
}

impl Contender for RawLoop {
    fn picture(&mut self) -> Result<Vec<u8>> {
        Ok(read(&self.plain.gl, SIZE))
    }
}

/// Returns once the GPU is done. A browser's `finish` returns at once, but a read cannot.
pub fn wait(gl: &glow::Context) {
    unsafe { gl.finish() };
    if cfg!(target_arch = "wasm32") {
        read(gl, (1, 1));
    }
}

pub fn read(gl: &glow::Context, (width, height): (u32, u32)) -> Vec<u8> {
    let mut pixels = vec![0; (4 * width * height) as usize];
    let into = PixelPackData::Slice(Some(&mut pixels));
    unsafe {
        gl.read_pixels(0, 0, width as i32, height as i32, glow::RGBA, glow::UNSIGNED_BYTE, into)
    };
    pixels
}

/// Binds a new target, and sets the scene's state.
pub fn prepare_target(gl: &glow::Context, scene: &Scene) -> Result<()> {
    bind_new_target(gl, SIZE)?;
    unsafe {
        if scene.recipe.blended {
            let rest = glow::ONE_MINUS_SRC_ALPHA;
            gl.enable(glow::BLEND);
            gl.blend_func_separate(glow::SRC_ALPHA, rest, glow::ONE, rest);
        } else {
            gl.enable(glow::DEPTH_TEST);
            gl.enable(glow::CULL_FACE);
        }
    }
    Ok(())
}

/// The same buffers as `Context::headless` has.
pub fn bind_new_target(gl: &glow::Context, size: (u32, u32)) -> Result<()> {
    let (framebuffer, renderbuffer) = (glow::FRAMEBUFFER, glow::RENDERBUFFER);
    let (width, height) = (size.0 as i32, size.1 as i32);
    unsafe {
        let (color, depth) =
            (Some(upload_texture(gl, size, None)?), Some(gl.create_renderbuffer()?));
        gl.bind_renderbuffer(renderbuffer, depth);
        gl.renderbuffer_storage(renderbuffer, glow::DEPTH24_STENCIL8, width, height);
        gl.bind_framebuffer(framebuffer, Some(gl.create_framebuffer()?));
        gl.framebuffer_texture_2d(framebuffer, glow::COLOR_ATTACHMENT0, glow::TEXTURE_2D, color, 0);
        gl.framebuffer_renderbuffer(
            framebuffer,
            glow::DEPTH_STENCIL_ATTACHMENT,
            renderbuffer,
            depth,
        );
        gl.viewport(0, 0, width, height);
    }
    Ok(())
}

pub fn link(gl: &glow::Context, sources: &[String; 2]) -> Result<glow::Program> {
    unsafe {
        let program = gl.create_program()?;
        for (kind, source) in [glow::VERTEX_SHADER, glow::FRAGMENT_SHADER].into_iter().zip(sources)
        {
            let shader = gl.create_shader(kind)?;
            gl.shader_source(shader, source);
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
            gl.delete_shader(shader);
        }
        gl.link_program(program);
        match gl.get_program_link_status(program) {
            true => Ok(program),
            false => Err(gl.get_program_info_log(program).into()),
        }
    }
}

pub fn upload_buffer(gl: &glow::Context, target: u32, bytes: &[u8]) -> Result<glow::Buffer> {
    unsafe {
        let buffer = gl.create_buffer()?;
        gl.bind_buffer(target, Some(buffer));
        gl.buffer_data_u8_slice(target, bytes, glow::STATIC_DRAW);
        Ok(buffer)
    }
}

/// Vertices are a position and a normal. Everything is left bound.
pub fn upload_mesh(
    gl: &glow::Context,
    vertices: &[u8],
    indices: &[u8],
) -> Result<(glow::VertexArray, [glow::Buffer; 2])> {
    unsafe {
        let vertex_array = gl.create_vertex_array()?;
        gl.bind_vertex_array(Some(vertex_array));
        let vertices = upload_buffer(gl, glow::ARRAY_BUFFER, vertices)?;
        let indices = upload_buffer(gl, glow::ELEMENT_ARRAY_BUFFER, indices)?;
        for location in 0..2 {
            gl.enable_vertex_attrib_array(location);
            gl.vertex_attrib_pointer_f32(location, 3, glow::FLOAT, false, 24, 12 * location as i32);
        }
        Ok((vertex_array, [vertices, indices]))
    }
}

/// RGBA8, filtered, without mipmaps, and left bound.
pub fn upload_texture(
    gl: &glow::Context,
    (width, height): (u32, u32),
    pixels: Option<&[u8]>,
) -> Result<glow::Texture> {
    let (target, internal, ty) = (glow::TEXTURE_2D, glow::RGBA8 as i32, glow::UNSIGNED_BYTE);
    let (width, height, pixels) = (width as i32, height as i32, PixelUnpackData::Slice(pixels));
    unsafe {
        let texture = gl.create_texture()?;
        gl.bind_texture(target, Some(texture));
        gl.tex_parameter_i32(target, glow::TEXTURE_MIN_FILTER, glow::LINEAR as i32);
        gl.tex_image_2d(target, 0, internal, width, height, 0, glow::RGBA, ty, pixels);
        Ok(texture)
    }
}
