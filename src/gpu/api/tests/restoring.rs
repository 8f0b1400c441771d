//! A lost context, played by swapping it for an empty one.

use super::support::{VERTEX, pixel, quad};
use crate::prelude::*;

/// One of each kind of resource, all of which show in the picture.
struct Scene {
    gl: Context,
    shader: Shader,
    mesh: Mesh,
    target: RenderTarget,
}

const PICTURE: [u8; 4] = [10, 20, 30, 255];

impl Scene {
    fn new() -> Result<Self> {
        let gl = Context::headless(1, 1)?;
        gl.device().connection.can_be_lost = true;
        gl.set_eager_merging(true);
        let fragment = "#version 300 es
            uniform sampler2D u_map; uniform Block { vec4 tint; }; uniform float u_blue; out vec4 color;
            void main() { color = texture(u_map, vec2(1.25, 0)) + tint + vec4(0, 0, u_blue, 0); }";
        let mut shader = Shader::new(&gl, VERTEX, fragment)?;
        let texture =
            Texture::from_pixels(&gl, (2, 1), TextureFormat::R8, &[0u8, 0], Default::default())?;
        texture.write(Rect::new(1, 0, 1, 1), 0, &[10u8])?;
        let clamped = TextureOptions { wrap: [Wrap::Clamp; 3], ..Default::default() };
        shader.set_uniform("u_map", texture.sampled_with(clamped)?)?;
        shader.set_uniform("Block", Buffer::new(&gl, &[Vec4::Y * 20.0 / 255.0])?)?;
        let target = RenderTarget::new(&gl, (1, 1), TextureFormat::Rgba8, Default::default())?;
        Ok(Self { mesh: quad(&gl), gl, shader, target })
    }

    fn draw(&mut self) -> Result<[u8; 4]> {
        self.gl.set_target(Some(&self.target))?;
        for blue in 0..=30u8 {
            self.shader.set_uniform("u_blue", f32::from(blue) / 255.0)?;
            self.mesh.render(&self.shader)?;
        }
        self.gl.set_target(None)?;
        self.gl.blit(Some(&self.target), BlitOptions::default())?;
        Ok(pixel(&self.gl))
    }

    fn lose(&self, fail_after: Option<u32>) {
        let connection = &mut self.gl.device().connection;
        connection.simulate_loss();
        connection.fail_after.set(fail_after);
    }
}

#[test]
fn everything_comes_back() -> Result<()> {
    let mut scene = Scene::new()?;
    for _ in 0..3 {
        scene.gl.take_stats();
        assert_eq!(scene.draw()?, PICTURE);
        assert_eq!(scene.gl.take_stats().draws_issued, 1);
        // This draw is still queued when the context goes.
        scene.mesh.render(&scene.shader)?;
        scene.lose(None);
    }
    Ok(())
}

#[test]
fn whichever_object_fails_the_rest_come_back_and_it_is_tried_again() -> Result<()> {
    let mut scene = Scene::new()?;
    let mut failures = 0;
    loop {
        scene.lose(Some(failures));
        if scene.gl.finish().is_ok() {
            break;
        }
        assert_eq!(scene.draw()?, PICTURE, "after object {failures} failed");
        failures += 1;
    }
    assert!(failures >= 10, "only {failures} objects were made");
    Ok(())
}
