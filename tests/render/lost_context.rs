//! A lost WebGL context comes back by itself.

use mini3d::prelude::*;

use crate::context_loss::{lose, restore, wait, watch_next_context};
use crate::random_calls::Monkey;
use crate::support::{test, *};

/// One of each kind of resource, all of which show in the picture.
struct Scene {
    shader: Shader,
    mesh: Mesh,
    instances: Mesh,
    target: RenderTarget,
}

impl Scene {
    fn new(gl: &Context) -> Self {
        let vertex = "in vec2 a_position; in float a_shift; uniform float u_x; out float shift;
            void main() { shift = a_shift; gl_Position = vec4(a_position * vec2(0.125, 1) + vec2(u_x, 0), 0, 1); }";
        let fragment = "in float shift; uniform sampler2D u_map; uniform samplerCube u_sky;
            uniform Block { vec4 tint; }; uniform float u_list[2]; void main() {
                color = textureLod(u_map, vec2(0.75), u_list[1]) + texture(u_sky, vec3(0, -1, 0)) + tint * shift;
            }";
        let mut shader = shader(gl, vertex, fragment);
        let map = Texture::from_pixels(
            gl,
            (2, 2),
            TextureFormat::R16F,
            &[0.0; 4],
            TextureOptions { mipmaps: Mipmaps::Linear, ..Default::default() },
        )
        .unwrap();
        map.write(Rect::new(0, 1, 1, 1), 0, &[0.8]).unwrap();
        let sky = texture_of(gl, TextureKind::Cube { size: 1 }, &[RED, RED, RED, GREEN, RED, RED]);
        shader.set_uniform("u_map", map).unwrap();
        shader.set_uniform("u_sky", sky).unwrap();
        shader.set_uniform("u_list", [0.0, 1.0]).unwrap();
        shader.set_uniform("Block", Buffer::new(gl, &[Vec4::Z]).unwrap()).unwrap();
        shader.set_attribute("a_shift", 0.4).unwrap();
        let instances = mesh_of(gl, VertexSemantic::Custom("a_shift"), &[1.0]);
        Self { shader, mesh: quad(gl), instances, target: rgba_target(gl, 8, 1) }
    }

    fn draw(&mut self, gl: &Context) -> Vec<Rgba> {
        gl.set_target(Some(&self.target)).unwrap();
        gl.clear(Vec4::ZERO);
        for step in 0..64 {
            self.shader.set_uniform("u_x", (step % 8) as f32 * 0.25 - 0.875).unwrap();
            self.mesh.render(&self.shader).unwrap();
        }
        let options = DrawOptions { instances: Some(&self.instances), ..Default::default() };
        self.mesh.render_with(&self.shader, options).unwrap();
        gl.set_target(None).unwrap();
        gl.blit(Some(&self.target), BlitOptions::default()).unwrap();
        pixels(gl)
    }
}

#[test]
async fn the_picture_is_the_same_after_each_of_twenty_losses() {
    watch_next_context();
    let gl = context(8, 1);
    let mut wanted = vec![[51, 255, 102, 255]; 7];
    wanted.push([51, 255, 255, 255]);
    let mut scene = Scene::new(&gl);
    assert_eq!(scene.draw(&gl), wanted);
    let captured = Buffer::new(&gl, &[Vec4::ONE]).unwrap();
    let mut writer = shader(&gl, "void main() { gl_Position = vec4(2); }", "void main() {}");
    writer.capture_varyings(&["gl_Position"]).unwrap();

    for round in 0..20 {
        let options = DrawOptions {
            capture: Some(&captured),
            primitive: Some(Primitive::Points),
            ..Default::default()
        };
        Mesh::without_attributes(&gl, 1).render_with(&writer, options).unwrap();
        assert_eq!(captured.read::<f32>().unwrap(), [2.0; 4]);
        // One draw is still queued when the context goes.
        scene.mesh.render(&scene.shader).unwrap();
        let lost = lose();
        scene.draw(&gl);
        wait(lost).await;
        if round % 2 == 1 {
            scene = Scene::new(&gl);
        }
        scene.draw(&gl);
        wait(restore()).await;

        gl.set_target(Some(&scene.target)).unwrap();
        assert_eq!(pixels(&gl), [CLEAR; 8]);
        assert_eq!(captured.read::<f32>().unwrap(), [0.0; 4]);
        assert_eq!(scene.draw(&gl), wanted, "round {round}");
        assert_eq!(gl_error(&gl), 0);
    }
}

#[test]
async fn hostile_calls_are_harmless_before_during_and_after_a_loss() {
    watch_next_context();
    let gl = context(2, 2);
    let mut monkey = Monkey::new(&gl);
    let mut draws = 0;
    for _ in 0..4 {
        let lost = lose();
        monkey.run(200);
        wait(lost).await;
        monkey.run(200);
        wait(restore()).await;
        draws += monkey.run(1000)[4];
    }
    assert!(draws > 0, "nothing was drawn after a loss");
}

#[test]
async fn a_broken_shader_made_during_a_loss_is_reported_and_spoils_nothing() {
    watch_next_context();
    let gl = context(1, 1);
    wait(lose()).await;
    let broken = shader(&gl, QUAD_VERTEX, "void main() { color = 1; }");
    let sound = flat(&gl);
    wait(restore()).await;
    assert_error(gl.finish(), "color = 1;");
    assert_error(quad(&gl).render(&broken), "did not link");
    fill(&gl, &sound);
    assert_eq!(pixels(&gl), [WHITE]);
}
