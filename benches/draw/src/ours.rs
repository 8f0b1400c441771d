//! The plain loop in mini3d.

use std::rc::Rc;

use mini3d::prelude::*;

use crate::draws::Contender;
use crate::host::HEADER;
use crate::scene::{BACKGROUND, SIZE, Scene, Shape, TEXTURE_SIDE};
use crate::timing::Timed;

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
        gl.set_state(match scene.recipe.blended {
            true => RenderState { blend: Some(Blend::ALPHA), ..Default::default() },
            false => RenderState {
                depth_test: Some(Compare::Less),
                cull: Some(Face::Back),
                ..Default::default()
            },
        });
        let shader = |[vertex, fragment]: [String; 2]| Shader::new(&gl, &vertex, &fragment);
        let mesh = |shape: &Shape| {
            let mut mesh = Mesh::new(&gl, vertex_format());
            mesh.set_vertices(&shape.vertices)?;
            mesh.set_triangles(&shape.indices.iter().map(|&it| it.into()).collect::<Vec<_>>())?;
            mesh.upload().map(|()| mesh)
        };
        let texture = |index| {
            let options = TextureOptions { mipmaps: Mipmaps::Off, ..Default::default() };
            let size = (TEXTURE_SIDE, TEXTURE_SIDE);
            Texture::from_pixels(&gl, size, TextureFormat::Rgba8, &scene.texels(index), options)
        };
        let sources = (0..scene.recipe.shaders).map(|index| scene.sources(HEADER, index));
        Ok(Self {
            shaders: sources.map(shader).collect::<Result<_>>()?,
            depth_shader: shader(scene.depth_sources(HEADER))?,
            meshes: scene.shapes.iter().map(mesh).collect::<Result<_>>()?,
            textures: (0..scene.recipe.textures).map(texture).collect::<Result<_>>()?,
            scene,
            gl,
        })
    }
}

impl Timed for Ours {
    fn enter(&mut self) -> Result<()> {
        self.gl.finish()
    }

    fn work(&mut self) -> Result<()> {
        let draws = self.scene.objects.iter().zip(&self.scene.choices);
        self.gl.clear(BACKGROUND);
        if self.scene.recipe.depth_pass {
            for (object, choice) in draws.clone() {
                self.depth_shader.set_uniform("u_mvp", object.mvp)?;
                self.meshes[usize::from(choice.shape)].render(&self.depth_shader)?;
            }
        }
        for (object, choice) in draws {
            let shader = &mut self.shaders[usize::from(choice.shader)];
            if let Some(texture) = self.textures.get(usize::from(choice.texture)) {
                shader.set_uniform("u_map", texture)?;
            }
            shader.set_uniform("u_mvp", object.mvp)?;
            shader.set_uniform("u_rotation", object.rotation)?;
            shader.set_uniform("u_color", object.color)?;
            self.meshes[usize::from(choice.shape)].render(shader)?;
        }
        self.gl.finish()
    }

    fn is_warming_up(&mut self) -> bool {
        // A scene of a few draws never merges.
        self.gl.take_stats().breaks().any(|(why, count)| why == MergeBreak::Pending && count >= 32)
    }
}

impl Contender for Ours {
    fn picture(&mut self) -> Result<Vec<u8>> {
        self.gl.read_region(Rect::new(0, 0, SIZE.0, SIZE.1), 0)
    }
}
