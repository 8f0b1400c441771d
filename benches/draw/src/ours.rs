//! The plain loop in mini3d.

use std::rc::Rc;

use mini3d::prelude::*;

use crate::draws::Contender;
use crate::host::HEADER;
use crate::scene::{Alternate, BACKGROUND, SIZE, Scene, Shape, TEXELS};
use crate::timing::Timed;

pub struct Ours {
    gl: Context,
    scene: Rc<Scene>,
    shaders: [Shader; 2],
    meshes: [Mesh; 2],
    textures: [Texture; 2],
}

pub fn vertex_format() -> VertexFormat {
    VertexFormat::new()
        .with_attrib(VertexSemantic::Position, 3)
        .with_attrib(VertexSemantic::Normal, 3)
}

impl Ours {
    pub fn new(scene: Rc<Scene>, merging: bool) -> Result<Self> {
        let gl = Context::headless(SIZE.0, SIZE.1)?;
        gl.set_merging(merging);
        gl.set_state(RenderState {
            depth_test: Some(Compare::Less),
            cull: Some(Face::Back),
            ..Default::default()
        });
        let shader = |which| {
            let [vertex, fragment] = scene.sources(HEADER, which);
            Shader::new(&gl, &vertex, &fragment)
        };
        let mesh = |shape: &Shape| {
            let mut mesh = Mesh::new(&gl, vertex_format());
            mesh.set_vertices(&shape.vertices)?;
            mesh.set_triangles(&shape.indices.iter().map(|&it| it.into()).collect::<Vec<_>>())?;
            mesh.upload().map(|()| mesh)
        };
        let options = TextureOptions { mipmaps: Mipmaps::Off, ..Default::default() };
        let texture =
            |texel| Texture::from_pixels(&gl, (1, 1), TextureFormat::Rgba8, &[texel], options);
        Ok(Self {
            shaders: [shader(0)?, shader(1)?],
            meshes: [mesh(&scene.shapes[0])?, mesh(&scene.shapes[1])?],
            textures: [texture(TEXELS[0])?, texture(TEXELS[1])?],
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
        let scene = &*self.scene;
        self.gl.clear(BACKGROUND);
        for (index, object) in scene.objects.iter().enumerate() {
            let shader = &mut self.shaders[scene.pick(Alternate::Shaders, index)];
            if scene.alternate == Alternate::Textures {
                shader.set_uniform("u_map", &self.textures[index % 2])?;
            }
            shader.set_uniform("u_mvp", object.mvp)?;
            shader.set_uniform("u_rotation", object.rotation)?;
            shader.set_uniform("u_color", object.color)?;
            self.meshes[scene.pick(Alternate::Meshes, index)].render(shader)?;
        }
        self.gl.finish()
    }
}

impl Contender for Ours {
    fn picture(&mut self) -> Result<Vec<u8>> {
        self.gl.read_region(Rect::new(0, 0, SIZE.0, SIZE.1), 0)
    }
}
