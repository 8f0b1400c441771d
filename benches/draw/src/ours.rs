//! The draw loop in mini3d.

use std::rc::Rc;

use mini3d::prelude::*;

use crate::contender::Contender;
use crate::raw_context::GLSL_VERSION;
use crate::scene::{BACKGROUND, SIZE, Scene, Shape, TEXTURE_SIDE};
use crate::timing::Timed;

/// Merging starts only where it saves this many draw calls, so a smaller scene must not wait.
const MIN_SAVED_CALLS: u64 = 32;

pub struct Ours {
    gl: Context,
    scene: Rc<Scene>,
    shaders: Vec<Shader>,
    depth_shader: Shader,
    meshes: Vec<Mesh>,
    textures: Vec<Texture>,
}

pub fn vertex_format() -> VertexFormat {
    VertexFormat::new()
        .with_attrib(VertexSemantic::Position, 3)
        .with_attrib(VertexSemantic::Normal, 3)
}

impl Ours {
    pub fn new(scene: Rc<Scene>) -> Result<Self> {
        let gl = Context::headless(SIZE.0, SIZE.1)?;
        let mut state = RenderState::default();
        if scene.recipe.blended {
            state.blend = Some(Blend::ALPHA);
        } else {
            state.depth_test = Some(Compare::Less);
            state.cull = Some(Face::Back);
        }
        gl.set_state(state);

        let compile = |[vertex, fragment]: [String; 2]| Shader::new(&gl, &vertex, &fragment);
        let shaders =
            (0..scene.recipe.shaders).map(|index| compile(scene.sources(GLSL_VERSION, index)));
        let meshes = scene.shapes.iter().map(|shape| upload_mesh(&gl, shape));
        let textures =
            (0..scene.recipe.textures).map(|index| upload_texture(&gl, &scene.texels(index)));
        Ok(Self {
            shaders: shaders.collect::<Result<_>>()?,
            depth_shader: compile(scene.depth_sources(GLSL_VERSION))?,
            meshes: meshes.collect::<Result<_>>()?,
            textures: textures.collect::<Result<_>>()?,
            scene,
            gl,
        })
    }
}

fn upload_mesh(gl: &Context, shape: &Shape) -> Result<Mesh> {
    let indices: Vec<u32> = shape.indices.iter().map(|&index| index.into()).collect();
    let mut mesh = Mesh::new(gl, vertex_format());
    mesh.set_vertices(&shape.vertices)?;
    mesh.set_triangles(&indices)?;
    mesh.upload()?;
    Ok(mesh)
}

fn upload_texture(gl: &Context, texels: &[u8]) -> Result<Texture> {
    let options = TextureOptions { mipmaps: Mipmaps::Off, ..Default::default() };
    Texture::from_pixels(gl, (TEXTURE_SIDE, TEXTURE_SIDE), TextureFormat::Rgba8, texels, options)
}

impl Timed for Ours {
    fn make_current(&mut self) -> Result<()> {
        // Any call that reaches GL makes the context current.
        self.gl.finish()
    }

    fn work(&mut self) -> Result<()> {
        self.gl.clear(BACKGROUND);
        if self.scene.recipe.depth_pass {
            for (uniforms, resources) in self.scene.objects() {
                self.depth_shader.set_uniform("u_mvp", uniforms.mvp)?;
                self.meshes[usize::from(resources.shape)].render(&self.depth_shader)?;
            }
        }
        for (uniforms, resources) in self.scene.objects() {
            let shader = &mut self.shaders[usize::from(resources.shader)];
            if let Some(texture) = self.textures.get(usize::from(resources.texture)) {
                shader.set_uniform("u_map", texture)?;
            }
            shader.set_uniform("u_mvp", uniforms.mvp)?;
            shader.set_uniform("u_rotation", uniforms.rotation)?;
            shader.set_uniform("u_color", uniforms.color)?;
            self.meshes[usize::from(resources.shape)].render(shader)?;
        }
        self.gl.finish()
    }

    fn is_warming_up(&mut self) -> bool {
        let stats = self.gl.take_stats();
        let mut breaks = stats.breaks();
        breaks.any(|(reason, count)| reason == MergeBreak::Pending && count >= MIN_SAVED_CALLS)
    }
}

impl Contender for Ours {
    fn name(&self) -> &'static str {
        "mini3d"
    }

    fn picture(&mut self) -> Result<Vec<u8>> {
        self.gl.read_region(Rect::new(0, 0, SIZE.0, SIZE.1), 0)
    }
}
