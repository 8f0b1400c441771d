//! The plain loop in miniquad.

use std::rc::Rc;

use mini3d::{Error, Result};
use miniquad::*;

use super::{HEADER, Plain};
use crate::draws::Contender;
use crate::scene::{BACKGROUND, SIZE, Scene};
use crate::timing::Timed;

pub struct Miniquad {
    context: GlContext,
    pass: RenderPass,
    pipeline: Pipeline,
    bindings: Bindings,
    scene: Rc<Scene>,
    plain: Plain,
}

impl Miniquad {
    pub fn new(scene: Rc<Scene>) -> Result<Self> {
        let plain = Plain::new()?;
        gl::load_gl_funcs(|name| unsafe { std::mem::transmute(plain.function(name)) });
        let mut context = GlContext::new();

        let [color, depth] = [TextureFormat::RGBA8, TextureFormat::Depth32].map(|format| {
            let (width, height) = SIZE;
            context.new_render_texture(TextureParams {
                width,
                height,
                format,
                ..Default::default()
            })
        });
        let pass = context.new_render_pass(color, Some(depth));

        let [vertex, fragment] = &scene.sources(HEADER, 0);
        let uniforms = vec![
            UniformDesc::new("u_mvp", UniformType::Mat4),
            UniformDesc::new("u_rotation", UniformType::Mat4),
            UniformDesc::new("u_color", UniformType::Float4),
        ];
        let meta = ShaderMeta { images: Vec::new(), uniforms: UniformBlockLayout { uniforms } };
        let shader = context.new_shader(ShaderSource::Glsl { vertex, fragment }, meta);
        let pipeline = context.new_pipeline(
            &[BufferLayout::default()],
            &["a_position", "a_normal"]
                .map(|name| VertexAttribute::new(name, VertexFormat::Float3)),
            shader.map_err(Error::other)?,
            PipelineParams {
                depth_test: Comparison::Less,
                depth_write: true,
                cull_face: CullFace::Back,
                ..Default::default()
            },
        );

        let mut buffer = |kind, data| context.new_buffer(kind, BufferUsage::Immutable, data);
        let shape = &scene.shapes[0];
        let bindings = Bindings {
            vertex_buffers: vec![buffer(
                BufferType::VertexBuffer,
                BufferSource::slice(&shape.vertices),
            )],
            index_buffer: buffer(BufferType::IndexBuffer, BufferSource::slice(&shape.indices)),
            images: Vec::new(),
        };
        Ok(Self { context, pass, pipeline, bindings, scene, plain })
    }
}

impl Timed for Miniquad {
    fn enter(&mut self) -> Result<()> {
        self.plain.make_current()
    }

    fn work(&mut self) -> Result<()> {
        let (context, [r, g, b, a]) = (&mut self.context, BACKGROUND.to_array());
        context.begin_pass(Some(self.pass), PassAction::clear_color(r, g, b, a));
        context.apply_pipeline(&self.pipeline);
        context.apply_bindings(&self.bindings);
        for object in &self.scene.objects {
            context.apply_uniforms(UniformsSource::table(object));
            context.draw(0, self.scene.shapes[0].indices.len() as i32, 1);
        }
        context.end_render_pass();
        context.commit_frame();
        crate::raw::wait(&self.plain.gl);
        Ok(())
    }
}

impl Contender for Miniquad {
    fn picture(&mut self) -> Result<Vec<u8>> {
        let mut pixels = vec![0; (4 * SIZE.0 * SIZE.1) as usize];
        self.context.texture_read_pixels(self.context.render_pass_texture(self.pass), &mut pixels);
        Ok(pixels)
    }
}
