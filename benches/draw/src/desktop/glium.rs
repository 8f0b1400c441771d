//! The draw loop in glium.

use std::ffi::c_void;
use std::rc::Rc;

use glium::backend::{Backend, Context};
use glium::debug::DebugCallbackBehavior;
use glium::framebuffer::{DepthRenderBuffer, SimpleFrameBuffer};
use glium::index::PrimitiveType;
use glium::texture::{DepthFormat, MipmapsOption, RawImage2d, UncompressedFloatFormat};
use glium::*;
use mini3d::{Error, Result};

use crate::contender::Contender;
use crate::raw_context::{GLSL_VERSION, RawContext};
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
    raw: Rc<RawContext>,
}

unsafe impl Backend for RawContext {
    fn swap_buffers(&self) -> Result<(), SwapBuffersError> {
        Err(SwapBuffersError::AlreadySwapped)
    }

    unsafe fn get_proc_address(&self, name: &str) -> *const c_void {
        self.egl.proc_address(name)
    }

    fn get_framebuffer_dimensions(&self) -> (u32, u32) {
        SIZE
    }

    fn resize(&self, _: (u32, u32)) {}

    fn is_current(&self) -> bool {
        self.egl.is_current()
    }

    unsafe fn make_current(&self) {
        self.egl.make_current().expect("it has been current before");
    }
}

impl Glium {
    pub fn new(scene: Rc<Scene>) -> Result<Self> {
        let raw = Rc::new(RawContext::new()?);
        // glium is fastest with no check that the context is current, and no debug output.
        let context = unsafe { Context::new(raw.clone(), false, DebugCallbackBehavior::Ignore) };
        let context = context.map_err(Error::other)?;
        let [vertex, fragment] = scene.sources(GLSL_VERSION, 0);
        let program = Program::from_source(&context, &vertex, &fragment, None);

        let (width, height) = SIZE;
        let format = UncompressedFloatFormat::U8U8U8U8;
        let mipmaps = MipmapsOption::NoMipmap;
        let color = Texture2d::empty_with_format(&context, format, mipmaps, width, height);
        let depth = DepthRenderBuffer::new(&context, DepthFormat::I24, width, height);

        let shape = &scene.shapes[0];
        let vertices = Vec::from_iter(shape.vertices.iter().map(|vertex| Vertex {
            a_position: vertex.position.into(),
            a_normal: vertex.normal.into(),
        }));
        let vertices = VertexBuffer::immutable(&context, &vertices);
        let indices =
            IndexBuffer::immutable(&context, PrimitiveType::TrianglesList, &shape.indices);
        Ok(Self {
            color: color.map_err(Error::other)?,
            depth: depth.map_err(Error::other)?,
            program: program.map_err(Error::other)?,
            vertices: vertices.map_err(Error::other)?,
            indices: indices.map_err(Error::other)?,
            context,
            scene,
            raw,
        })
    }
}

impl Timed for Glium {
    fn make_current(&mut self) -> Result<()> {
        self.raw.egl.make_current()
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
        for object in &self.scene.uniforms {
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
    fn name(&self) -> &'static str {
        "glium"
    }

    fn picture(&mut self) -> Result<Vec<u8>> {
        Ok(self.color.read::<RawImage2d<u8>>().data.into_owned())
    }
}
