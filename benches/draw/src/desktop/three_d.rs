//! The plain loop in three-d's `core`, its lowest layer.

use std::convert::Infallible;
use std::rc::Rc;
use std::sync::Arc;

use mini3d::{Error, Result};
use three_d::core::*;

use super::Plain;
use crate::draws::Contender;
use crate::scene::{BACKGROUND, SIZE, Scene};
use crate::timing::Timed;

pub struct ThreeD {
    color: Texture2D,
    depth: DepthTexture2D,
    program: Program,
    attributes: [VertexBuffer<Vec3>; 2],
    indices: ElementBuffer<u16>,
    scene: Rc<Scene>,
    plain: Plain,
}

impl ThreeD {
    pub fn new(scene: Rc<Scene>) -> Result<Self> {
        let plain = Plain::new()?;
        let gl =
            unsafe { three_d::context::Context::from_loader_function(|it| plain.function(it)) };
        let context = Context::from_gl_context(Arc::new(gl)).map_err(Error::other)?;
        // It writes the `#version` line itself.
        let [vertex, fragment] = scene.sources("", 0);
        let (shape, (width, height)) = (&scene.shapes[0], SIZE);
        let (filter, wrap) = (Interpolation::Nearest, Wrapping::ClampToEdge);
        Ok(Self {
            color: Texture2D::new_empty::<[u8; 4]>(
                &context, width, height, filter, filter, None, wrap, wrap,
            ),
            depth: DepthTexture2D::new::<f24>(&context, width, height, wrap, wrap),
            program: Program::from_source(&context, &vertex, &fragment).map_err(Error::other)?,
            attributes: [0, 1].map(|which| {
                let values = shape.vertices.iter().map(|it| it[which].to_array().into());
                VertexBuffer::new_with_data(&context, &values.collect::<Vec<_>>())
            }),
            indices: ElementBuffer::new_with_data(&context, &shape.indices),
            scene,
            plain,
        })
    }

    fn target(&self) -> RenderTarget<'_> {
        RenderTarget::new(self.color.as_color_target(None), self.depth.as_depth_target())
    }
}

impl Timed for ThreeD {
    fn enter(&mut self) -> Result<()> {
        self.plain.make_current()
    }

    fn work(&mut self) -> Result<()> {
        let (program, [r, g, b, a]) = (&self.program, BACKGROUND.to_array());
        let states = RenderStates { cull: Cull::Back, ..Default::default() };
        let target = self.target();
        let Ok(_) = target.clear(ClearState::color_and_depth(r, g, b, a, 1.0)).write(|| {
            for object in &self.scene.objects {
                program.use_uniform("u_mvp", Mat4::from(object.mvp.to_cols_array_2d()));
                program.use_uniform("u_rotation", Mat4::from(object.rotation.to_cols_array_2d()));
                program.use_uniform("u_color", Vec4::from(object.color.to_array()));
                // Each draw disables the attributes again.
                program.use_vertex_attribute("a_position", &self.attributes[0]);
                program.use_vertex_attribute("a_normal", &self.attributes[1]);
                program.draw_elements(states, target.viewport(), &self.indices);
            }
            Ok::<(), Infallible>(())
        });
        crate::raw::wait(&self.plain.gl);
        Ok(())
    }
}

impl Contender for ThreeD {
    fn picture(&mut self) -> Result<Vec<u8>> {
        let top_first = self.target().read_color::<[u8; 4]>();
        Ok(top_first.rchunks(SIZE.0 as usize).flatten().flatten().copied().collect())
    }
}
