//! The draw loop in miniquad.

use std::rc::Rc;

use mini3d::{Error, Result};
use miniquad::*;

use crate::contender::Contender;
use crate::raw_context::{GLSL_VERSION, RawContext};
use crate::scene::{BACKGROUND, SIZE, Scene};
use crate::timing::Timed;

pub struct Miniquad {
    context: GlContext,
    pass: RenderPass,
    pipeline: Pipeline,
    bindings: Bindings,
    scene: Rc<Scene>,
    raw: RawContext,
}

impl Miniquad {
    pub fn new(scene: Rc<Scene>) -> Result<Self> {
        let raw = RawContext::new()?;
        gl::load_gl_funcs(|name| unsafe { std::mem::transmute(raw.egl.proc_address(name)) });
        let mut context = GlContext::new();
        let pass = new_pass(&mut context);
        let pipeline = new_pipeline(&mut context, &scene)?;

        let mut buffer = |kind, data| context.new_buffer(kind, BufferUsage::Immutable, data);
        let shape = &scene.shapes[0];
        let vertices = buffer(BufferType::VertexBuffer, BufferSource::slice(&shape.vertices));
        let index_buffer = buffer(BufferType::IndexBuffer, BufferSource::slice(&shape.indices));
        let bindings =
            Bindings { vertex_buffers: vec![vertices], index_buffer, images: Vec::new() };
        Ok(Self { context, pass, pipeline, bindings, scene, raw })
    }
}

fn new_pass(context: &mut GlContext) -> RenderPass {
    let (width, height) = SIZE;
    let parameters = |format| TextureParams { width, height, format, ..Default::default() };
    let color = context.new_render_texture(parameters(TextureFormat::RGBA8));
    let depth = context.new_render_texture(parameters(TextureFormat::Depth32));
    context.new_render_pass(color, Some(depth))
}

fn new_pipeline(context: &mut GlContext, scene: &Scene) -> Result<Pipeline> {
    let [vertex, fragment] = &scene.sources(GLSL_VERSION, 0);
    let uniforms = vec![
        UniformDesc::new("u_mvp", UniformType::Mat4),
        UniformDesc::new("u_rotation", UniformType::Mat4),
        UniformDesc::new("u_color", UniformType::Float4),
    ];
    let meta = ShaderMeta { images: Vec::new(), uniforms: UniformBlockLayout { uniforms } };
    let source = ShaderSource::Glsl { vertex, fragment };
    let shader = context.new_shader(source, meta).map_err(Error::other)?;
    let attributes = [
        VertexAttribute::new("a_position", VertexFormat::Float3),
        VertexAttribute::new("a_normal", VertexFormat::Float3),
    ];
    let parameters = PipelineParams {
        depth_test: Comparison::Less,
        depth_write: true,
        cull_face: CullFace::Back,
        ..Default::default()
    };
    Ok(context.new_pipeline(&[BufferLayout::default()], &attributes, shader, parameters))
}

impl Timed for Miniquad {
    fn make_current(&mut self) -> Result<()> {
        self.raw.make_current()
    }

    fn work(&mut self) -> Result<()> {
        let context = &mut self.context;
        let [r, g, b, a] = BACKGROUND.to_array();
        context.begin_pass(Some(self.pass), PassAction::clear_color(r, g, b, a));
        context.apply_pipeline(&self.pipeline);
        context.apply_bindings(&self.bindings);
        for object in &self.scene.uniforms {
            context.apply_uniforms(UniformsSource::table(object));
            context.draw(0, self.scene.shapes[0].indices.len() as i32, 1);
        }
        context.end_render_pass();
        context.commit_frame();
        crate::raw::wait(&self.raw.gl);
        Ok(())
    }
}

impl Contender for Miniquad {
    fn name(&self) -> &'static str {
        "miniquad"
    }

    fn picture(&mut self) -> Result<Vec<u8>> {
        let mut pixels = vec![0; (4 * SIZE.0 * SIZE.1) as usize];
        self.context.texture_read_pixels(self.context.render_pass_texture(self.pass), &mut pixels);
        Ok(pixels)
    }
}
