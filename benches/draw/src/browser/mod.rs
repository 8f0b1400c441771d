//! The other library in a browser: twgl, whose loop is in `twgl.js`.

use std::rc::Rc;

use mini3d::Result;
use mini3d::bytemuck::cast_slice;
use wasm_bindgen::prelude::*;
use web_sys::WebGl2RenderingContext;

use crate::contender::Contender;
use crate::raw;
use crate::raw_context::{GLSL_VERSION, RawContext};
use crate::scene::{SIZE, Scene, TEXTURE_SIDE};
use crate::timing::Timed;

#[wasm_bindgen(module = "/src/browser/twgl.js")]
extern "C" {
    pub async fn load_twgl();

    type DrawLoop;
    fn new_loop(gl: &WebGl2RenderingContext, uniforms: Vec<f32>, resources: Vec<u16>) -> DrawLoop;
    #[wasm_bindgen(method)]
    fn add_shader(this: &DrawLoop, sources: Vec<String>);
    #[wasm_bindgen(method)]
    fn add_mesh(this: &DrawLoop, vertices: Vec<f32>, indices: Vec<u16>);
    #[wasm_bindgen(method)]
    fn add_texture(this: &DrawLoop, side: u32, texels: Vec<u8>);
    #[wasm_bindgen(method)]
    fn frame(this: &DrawLoop);
}

/// The libraries that can draw `scene`.
pub fn for_scene(scene: &Rc<Scene>) -> Result<Vec<Box<dyn Contender>>> {
    if scene.recipe.depth_pass {
        return Ok(Vec::new());
    }
    Ok(vec![Box::new(Twgl::new(scene)?)])
}

struct Twgl {
    draw_loop: DrawLoop,
    context: RawContext,
}

impl Twgl {
    fn new(scene: &Scene) -> Result<Self> {
        let context = RawContext::new()?;
        raw::prepare_for_scene(&context.gl, scene)?;
        let uniforms = cast_slice(&scene.uniforms).into();
        let resources = cast_slice(&scene.resources).into();
        let draw_loop = new_loop(&context.webgl, uniforms, resources);
        for shader in 0..scene.recipe.shaders {
            draw_loop.add_shader(scene.sources(GLSL_VERSION, shader).into());
        }
        for shape in &scene.shapes {
            draw_loop.add_mesh(cast_slice(&shape.vertices).into(), shape.indices.clone());
        }
        for texture in 0..scene.recipe.textures {
            draw_loop.add_texture(TEXTURE_SIDE, scene.texels(texture));
        }
        Ok(Self { draw_loop, context })
    }
}

impl Timed for Twgl {
    fn work(&mut self) -> Result<()> {
        self.draw_loop.frame();
        raw::wait(&self.context.gl);
        Ok(())
    }
}

impl Contender for Twgl {
    fn name(&self) -> &'static str {
        "twgl"
    }

    fn picture(&mut self) -> Result<Vec<u8>> {
        Ok(raw::read_pixels(&self.context.gl, SIZE))
    }
}
