//! Helpers for calling GL directly, through glow. Each needs its context to be current.

use std::mem::offset_of;

use mini3d::Result;
use mini3d::bytemuck::cast_slice;
use mini3d::glow::{
    self, ARRAY_BUFFER, COLOR_ATTACHMENT0, DEPTH_STENCIL_ATTACHMENT, FLOAT, FRAMEBUFFER,
    HasContext, PixelPackData, PixelUnpackData, RENDERBUFFER, RGBA, TEXTURE_2D, UNSIGNED_BYTE,
};

use crate::scene::{SIZE, Scene, Vertex};

/// A linked program, and the locations of its uniforms.
pub struct Program {
    pub handle: glow::Program,
    pub mvp: Option<glow::UniformLocation>,
    pub rotation: Option<glow::UniformLocation>,
    pub color: Option<glow::UniformLocation>,
}

impl Program {
    pub fn new(gl: &glow::Context, [vertex, fragment]: [String; 2]) -> Result<Self> {
        unsafe {
            let handle = gl.create_program()?;
            for (stage, source) in
                [(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, fragment)]
            {
                let shader = gl.create_shader(stage)?;
                gl.shader_source(shader, &source);
                gl.compile_shader(shader);
                gl.attach_shader(handle, shader);
                gl.delete_shader(shader);
            }
            gl.link_program(handle);
            if !gl.get_program_link_status(handle) {
                return Err(gl.get_program_info_log(handle).into());
            }
            Ok(Self {
                handle,
                mvp: gl.get_uniform_location(handle, "u_mvp"),
                rotation: gl.get_uniform_location(handle, "u_rotation"),
                color: gl.get_uniform_location(handle, "u_color"),
            })
        }
    }
}

pub struct Mesh {
    pub vertex_array: glow::VertexArray,
    vertices: glow::Buffer,
    indices: glow::Buffer,
}

impl Mesh {
    /// Uploads a mesh, and leaves it bound.
    pub fn new(gl: &glow::Context, vertices: &[Vertex], indices: &[u8]) -> Result<Self> {
        let stride = size_of::<Vertex>() as i32;
        let offsets = [offset_of!(Vertex, position), offset_of!(Vertex, normal)];
        unsafe {
            let vertex_array = gl.create_vertex_array()?;
            gl.bind_vertex_array(Some(vertex_array));
            let vertices = upload_buffer(gl, ARRAY_BUFFER, cast_slice(vertices))?;
            let indices = upload_buffer(gl, glow::ELEMENT_ARRAY_BUFFER, indices)?;
            for (location, offset) in (0..).zip(offsets) {
                gl.enable_vertex_attrib_array(location);
                gl.vertex_attrib_pointer_f32(location, 3, FLOAT, false, stride, offset as i32);
            }
            Ok(Self { vertex_array, vertices, indices })
        }
    }

    pub fn delete(self, gl: &glow::Context) {
        unsafe {
            gl.delete_vertex_array(self.vertex_array);
            gl.delete_buffer(self.vertices);
            gl.delete_buffer(self.indices);
        }
    }
}

/// Uploads a buffer, and leaves it bound to `target`.
pub fn upload_buffer(gl: &glow::Context, target: u32, bytes: &[u8]) -> Result<glow::Buffer> {
    unsafe {
        let buffer = gl.create_buffer()?;
        gl.bind_buffer(target, Some(buffer));
        gl.buffer_data_u8_slice(target, bytes, glow::STATIC_DRAW);
        Ok(buffer)
    }
}

/// Uploads an RGBA8 texture with linear filtering and no mipmaps, and leaves it bound.
pub fn upload_texture(
    gl: &glow::Context,
    (width, height): (u32, u32),
    pixels: Option<&[u8]>,
) -> Result<glow::Texture> {
    let (width, height) = (width as i32, height as i32);
    let format = glow::RGBA8 as i32;
    let pixels = PixelUnpackData::Slice(pixels);
    unsafe {
        let texture = gl.create_texture()?;
        gl.bind_texture(TEXTURE_2D, Some(texture));
        gl.tex_parameter_i32(TEXTURE_2D, glow::TEXTURE_MIN_FILTER, glow::LINEAR as i32);
        gl.tex_image_2d(TEXTURE_2D, 0, format, width, height, 0, RGBA, UNSIGNED_BYTE, pixels);
        Ok(texture)
    }
}

/// Writes a square of texels into the corner of the bound texture.
pub fn write_texture(gl: &glow::Context, side: u32, pixels: &[u8]) {
    let side = side as i32;
    let pixels = PixelUnpackData::Slice(Some(pixels));
    unsafe { gl.tex_sub_image_2d(TEXTURE_2D, 0, 0, 0, side, side, RGBA, UNSIGNED_BYTE, pixels) };
}

/// Binds a new framebuffer with the same attachments as `Context::headless` has.
pub fn bind_new_framebuffer(gl: &glow::Context, size: (u32, u32)) -> Result<()> {
    let (width, height) = (size.0 as i32, size.1 as i32);
    let color = Some(upload_texture(gl, size, None)?);
    unsafe {
        let depth = Some(gl.create_renderbuffer()?);
        gl.bind_renderbuffer(RENDERBUFFER, depth);
        gl.renderbuffer_storage(RENDERBUFFER, glow::DEPTH24_STENCIL8, width, height);
        gl.bind_framebuffer(FRAMEBUFFER, Some(gl.create_framebuffer()?));
        gl.framebuffer_texture_2d(FRAMEBUFFER, COLOR_ATTACHMENT0, TEXTURE_2D, color, 0);
        gl.framebuffer_renderbuffer(FRAMEBUFFER, DEPTH_STENCIL_ATTACHMENT, RENDERBUFFER, depth);
        gl.viewport(0, 0, width, height);
    }
    Ok(())
}

/// Binds a new framebuffer, and sets the render state that the scene needs.
pub fn prepare_for_scene(gl: &glow::Context, scene: &Scene) -> Result<()> {
    bind_new_framebuffer(gl, SIZE)?;
    unsafe {
        if scene.recipe.blended {
            let destination = glow::ONE_MINUS_SRC_ALPHA;
            gl.enable(glow::BLEND);
            gl.blend_func_separate(glow::SRC_ALPHA, destination, glow::ONE, destination);
        } else {
            gl.enable(glow::DEPTH_TEST);
            gl.enable(glow::CULL_FACE);
        }
    }
    Ok(())
}

/// Returns once the GPU is done.
pub fn wait(gl: &glow::Context) {
    unsafe { gl.finish() };
    // A browser's `finish` returns at once, but reading a pixel cannot.
    if cfg!(target_arch = "wasm32") {
        read_pixels(gl, (1, 1));
    }
}

pub fn read_pixels(gl: &glow::Context, (width, height): (u32, u32)) -> Vec<u8> {
    let mut pixels = vec![0; (4 * width * height) as usize];
    let destination = PixelPackData::Slice(Some(&mut pixels));
    unsafe { gl.read_pixels(0, 0, width as i32, height as i32, RGBA, UNSIGNED_BYTE, destination) };
    pixels
}
