//! GL by hand, through glow: cached locations, and nothing bound twice.
//!
//! Every function here needs its context to be current, which `Timed::enter` sees to.

use std::rc::Rc;

use mini3d::bytemuck::cast_slice;
use mini3d::glow::{self, HasContext, PixelPackData, PixelUnpackData};
use mini3d::prelude::*;

use crate::draws::Contender;
use crate::host::{HEADER, Plain};
use crate::scene::{Alternate, BACKGROUND, Object, SIZE, Scene, TEXELS};
use crate::timing::Timed;

pub struct RawLoop {
    plain: Plain,
    scene: Rc<Scene>,
    programs: Vec<(glow::Program, [Option<glow::UniformLocation>; 3])>,
    vertex_arrays: Vec<glow::VertexArray>,
    textures: Vec<glow::Texture>,
    /// With this, all objects go in one instanced draw.
    instances: Option<glow::Buffer>,
}

impl RawLoop {
    pub fn new(scene: Rc<Scene>, instanced: bool) -> Result<Self> {
        let plain = Plain::new()?;
        let gl = &plain.gl;
        let (mut programs, mut vertex_arrays, mut textures) = (Vec::new(), Vec::new(), Vec::new());
        let mut instances = None;
        unsafe {
            bind_new_target(gl, SIZE)?;
            gl.enable(glow::DEPTH_TEST);
            gl.enable(glow::CULL_FACE);
            // Number 0 is made last, so that it stays bound.
            for which in [1, 0] {
                let sources = if instanced {
                    scene.instanced_sources(HEADER)
                } else {
                    scene.sources(HEADER, which)
                };
                let program = link(gl, &sources)?;
                let locations = ["u_mvp", "u_rotation", "u_color"]
                    .map(|name| gl.get_uniform_location(program, name));
                gl.use_program(Some(program));
                programs.insert(0, (program, locations));
                let shape = &scene.shapes[which];
                vertex_arrays.insert(
                    0,
                    upload_mesh(gl, cast_slice(&shape.vertices), cast_slice(&shape.indices))?.0,
                );
                textures.insert(0, upload_texture(gl, (1, 1), Some(&TEXELS[which]))?);
            }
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
        Ok(Self { plain, scene, programs, vertex_arrays, textures, instances })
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
                for (index, object) in scene.objects.iter().enumerate() {
                    let (program, [mvp, rotation, color]) =
                        &self.programs[scene.pick(Alternate::Shaders, index)];
                    match scene.alternate {
                        Alternate::Nothing => {}
                        Alternate::Meshes => {
                            gl.bind_vertex_array(Some(self.vertex_arrays[index % 2]))
                        }
                        Alternate::Shaders => gl.use_program(Some(*program)),
                        Alternate::Textures => {
                            gl.bind_texture(glow::TEXTURE_2D, Some(self.textures[index % 2]))
                        }
                    }
                    gl.uniform_matrix_4_f32_slice(mvp.as_ref(), false, object.mvp.as_ref());
                    gl.uniform_matrix_4_f32_slice(
                        rotation.as_ref(),
                        false,
                        object.rotation.as_ref(),
                    );
                    gl.uniform_4_f32_slice(color.as_ref(), object.color.as_ref());
                    gl.draw_elements(glow::TRIANGLES, count, ty, 0);
                }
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
