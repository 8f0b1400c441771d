//! The draw loop in three-d's `core`, its lowest layer.

use std::convert::Infallible;
use std::rc::Rc;
use std::sync::Arc;

use mini3d::{Error, Result};
use three_d::core::*;

use crate::contender::Contender;
use crate::raw_context::RawContext;
use crate::scene::{BACKGROUND, SIZE, Scene};
use crate::timing::Timed;

pub struct ThreeD {
    color: Texture2D,
    depth: DepthTexture2D,
    program: Program,
    positions: VertexBuffer<Vec3>,
    normals: VertexBuffer<Vec3>,
    indices: ElementBuffer<u16>,
    scene: Rc<Scene>,
    raw: RawContext,
}

impl ThreeD {
    pub fn new(scene: Rc<Scene>) -> Result<Self> {
        let raw = RawContext::new()?;
        let loader = |name: &str| raw.egl.proc_address(name);
        let gl = unsafe { three_d::context::Context::from_loader_function(loader) };
        let context = Context::from_gl_context(Arc::new(gl)).map_err(Error::other)?;
        // three-d writes the `#version` line itself.
        let [vertex, fragment] = scene.sources("", 0);
        let shape = &scene.shapes[0];
        let mut positions = Vec::new();
        let mut normals = Vec::new();
        for vertex in &shape.vertices {
            positions.push(Vec3::from(vertex.position.to_array()));
            normals.push(Vec3::from(vertex.normal.to_array()));
        }
        let (width, height) = SIZE;
        let filter = Interpolation::Nearest;
        let wrap = Wrapping::ClampToEdge;
        Ok(Self {
            color: Texture2D::new_empty::<[u8; 4]>(
                &context, width, height, filter, filter, None, wrap, wrap,
            ),
            depth: DepthTexture2D::new::<f24>(&context, width, height, wrap, wrap),
            program: Program::from_source(&context, &vertex, &fragment).map_err(Error::other)?,
            positions: VertexBuffer::new_with_data(&context, &positions),
            normals: VertexBuffer::new_with_data(&context, &normals),
            indices: ElementBuffer::new_with_data(&context, &shape.indices),
            scene,
            raw,
        })
    }

    fn target(&self) -> RenderTarget<'_> {
        RenderTarget::new(self.color.as_color_target(None), self.depth.as_depth_target())
    }
}

impl Timed for ThreeD {
    fn make_current(&mut self) -> Result<()> {
        self.raw.make_current()
    }

    fn work(&mut self) -> Result<()> {
        let program = &self.program;
        let [r, g, b, a] = BACKGROUND.to_array();
        let states = RenderStates { cull: Cull::Back, ..Default::default() };
        let target = self.target();
        target.clear(ClearState::color_and_depth(r, g, b, a, 1.0));
        let Ok(_) = target.write(|| {
            for object in &self.scene.uniforms {
                program.use_uniform("u_mvp", Mat4::from(object.mvp.to_cols_array_2d()));
                program.use_uniform("u_rotation", Mat4::from(object.rotation.to_cols_array_2d()));
                program.use_uniform("u_color", Vec4::from(object.color.to_array()));
                // Each draw disables the attributes again.
                program.use_vertex_attribute("a_position", &self.positions);
                program.use_vertex_attribute("a_normal", &self.normals);
                program.draw_elements(states, target.viewport(), &self.indices);
            }
            Ok::<(), Infallible>(())
        });
        crate::raw::wait(&self.raw.gl);
        Ok(())
    }
}

impl Contender for ThreeD {
    fn name(&self) -> &'static str {
        "three-d"
    }

    fn picture(&mut self) -> Result<Vec<u8>> {
        let pixels = self.target().read_color::<[u8; 4]>();
        let rows_from_the_bottom = pixels.rchunks(SIZE.0 as usize);
        Ok(rows_from_the_bottom.flat_map(|row| row.as_flattened()).copied().collect())
    }
}
