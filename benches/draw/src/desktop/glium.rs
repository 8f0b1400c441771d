//! The plain loop in glium.

use std::ffi::c_void;
use std::rc::Rc;

use glium::backend::{Backend, Context};
use glium::debug::DebugCallbackBehavior;
use glium::framebuffer::{DepthRenderBuffer, SimpleFrameBuffer};
use glium::index::PrimitiveType;
use glium::texture::{DepthFormat, MipmapsOption, RawImage2d, UncompressedFloatFormat};
use glium::*;
use mini3d::{Error, Result};

use super::{HEADER, Plain};
use crate::draws::Contender;
use crate::scene::{BACKGROUND, SIZE, Scene};
use crate::timing::Timed;

#[derive(Clone, Copy)]
struct Vertex {
    a_position: [f32; 3],
    a_normal: [f32; 3],
}
implement_vertex!(Vertex, a_position, a_normal);

pub struct Glium {
    color: Texture2d,
    depth: DepthRenderBuffer,
    program: Program,
    vertices: VertexBuffer<Vertex>,
    indices: IndexBuffer<u16>,
    context: Rc<Context>,
    scene: Rc<Scene>,
    plain: Rc<Plain>,
}

unsafe impl Backend for Plain {
    fn swap_buffers(&self) -> Result<(), SwapBuffersError> {
        Err(SwapBuffersError::AlreadySwapped)
    }

    unsafe fn get_proc_address(&self, name: &str) -> *const c_void {
        self.function(name)
    }

    fn get_framebuffer_dimensions(&self) -> (u32, u32) {
        SIZE
    }

    fn resize(&self, _: (u32, u32)) {}

    fn is_current(&self) -> bool {
        glutin::prelude::PossiblyCurrentGlContext::is_current(&self.context)
    }

    unsafe fn make_current(&self) {
        Plain::make_current(self).expect("it has been current before");
    }
}

impl Glium {
    pub fn new(scene: Rc<Scene>) -> Result<Self> {
        let plain = Rc::new(Plain::new()?);
        // Its fastest settings: no check that the context is current, and no debug output.
        let context = unsafe { Context::new(plain.clone(), false, DebugCallbackBehavior::Ignore) };
        let context = context.map_err(Error::other)?;
        let [vertex, fragment] = scene.sources(HEADER, 0);
        let (shape, (width, height)) = (&scene.shapes[0], SIZE);
        let vertex_of =
            |&[a, b]: &[mini3d::glam::Vec3; 2]| Vertex { a_position: a.into(), a_normal: b.into() };
        let vertices: Vec<_> = shape.vertices.iter().map(vertex_of).collect();
        let (format, mipmaps) = (UncompressedFloatFormat::U8U8U8U8, MipmapsOption::NoMipmap);
        Ok(Self {
            color: Texture2d::empty_with_format(&context, format, mipmaps, width, height)
                .map_err(Error::other)?,
            depth: DepthRenderBuffer::new(&context, DepthFormat::I24, width, height)
                .map_err(Error::other)?,
            program: Program::from_source(&context, &vertex, &fragment, None)
                .map_err(Error::other)?,
            vertices: VertexBuffer::immutable(&context, &vertices).map_err(Error::other)?,
            indices: IndexBuffer::immutable(&context, PrimitiveType::TrianglesList, &shape.indices)
                .map_err(Error::other)?,
            context,
            scene,
            plain,
        })
    }
}

impl Timed for Glium {
    fn enter(&mut self) -> Result<()> {
        Plain::make_current(&self.plain)
    }

    fn work(&mut self) -> Result<()> {
        let target = SimpleFrameBuffer::with_depth_buffer(&self.context, &self.color, &self.depth);
        let mut target = target.map_err(Error::other)?;
        let parameters = DrawParameters {
            depth: Depth { test: DepthTest::IfLess, write: true, ..Default::default() },
            backface_culling: BackfaceCullingMode::CullClockwise,
            ..Default::default()
        };
        target.clear_color_and_depth(BACKGROUND.into(), 1.0);
        for object in &self.scene.objects {
            let uniforms = uniform! {
                u_mvp: object.mvp.to_cols_array_2d(),
                u_rotation: object.rotation.to_cols_array_2d(),
                u_color: object.color.to_array(),
            };
            target
                .draw(&self.vertices, &self.indices, &self.program, &uniforms, &parameters)
                .map_err(Error::other)?;
        }
        self.context.finish();
        Ok(())
    }
}

impl Contender for Glium {
    fn picture(&mut self) -> Result<Vec<u8>> {
        Ok(self.color.read::<RawImage2d<u8>>().data.into_owned())
    }
}
