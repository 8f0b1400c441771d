//! Uniform blocks, transform feedback and reading buffers back.

use mini3d::prelude::VertexSemantic::{Custom, Position};
use mini3d::prelude::*;

use crate::support::{test, *};

#[test]
fn a_buffer_reads_back_what_was_written() {
    let gl = context(1, 1);
    let buffer = Buffer::new(&gl, &[1u16, 2, 3, 4]).unwrap();
    buffer.write(2, &[9u16]).unwrap();
    assert_eq!((buffer.read::<u16>().unwrap(), buffer.byte_len()), (vec![1, 2, 9, 4], 8));
    assert!(Buffer::new::<u8>(&gl, &[]).unwrap().read::<u32>().unwrap().is_empty());
}

#[test]
fn uniform_blocks_are_shared_between_shaders_and_updated_between_draws() {
    let gl = context(3, 1);
    let light = "uniform Light { vec3 tint; float gain; };";
    let both = format!("{light} uniform Extra {{ float a[2]; }} extra;");
    let mut first = painter(&gl, &both, "vec4(tint * gain, extra.a[1])");
    let mut second = painter(&gl, light, "vec4(tint.bgr * gain, 1)");
    let light = Buffer::new(&gl, &[0.5f32, 0.0, 0.0, 2.0]).unwrap();
    first.set_uniform("Light", &light).unwrap();
    first.set_uniform("Extra", Buffer::new(&gl, &[Vec4::ZERO, Vec4::X]).unwrap()).unwrap();
    second.set_uniform("Light", &light).unwrap();

    let quad = quad(&gl);
    for (x, shader) in [(0, &first), (1, &second)] {
        gl.set_viewport(Some(Rect::new(x, 0, 1, 1)));
        quad.render(shader).unwrap();
    }
    light.write(0, &[Vec3::Y]).unwrap();
    gl.set_viewport(Some(Rect::new(2, 0, 1, 1)));
    quad.render(&first).unwrap();
    assert_eq!(pixels(&gl), [RED, BLUE, GREEN]);
}

#[test]
fn transform_feedback_steps_particles_that_then_draw() {
    let gl = context(4, 1);
    let vertex = "in vec2 a_position; in float a_speed; uniform float u_time;
        out float speed; out vec2 position;
        void main() { position = a_position + vec2(a_speed * u_time, 0); speed = a_speed; }";
    let mut step = shader(&gl, vertex, "void main() {}");
    step.set_uniform("u_time", 0.5).unwrap();
    step.capture_varyings(&["position", "speed"]).unwrap();
    let [mut now, mut next] = [(); 2].map(|()| {
        let mut mesh = Mesh::new(
            &gl,
            VertexFormat::new().with_attrib(Position, 2).with_attrib(Custom("a_speed"), 1),
        );
        mesh.set_vertices(&[-0.75f32, 0.0, 1.0, 0.25, 0.0, -1.0 / 3.0]).unwrap();
        mesh.set_primitive(Primitive::Points);
        mesh.upload().unwrap();
        mesh
    });

    let dots = flat(&gl);
    for _ in 0..3 {
        gl.set_state(RenderState { rasterizer_discard: true, ..Default::default() });
        gl.clear(color(BLUE));
        now.render_with(&step, DrawOptions { capture: Some(next.buffer()), ..Default::default() })
            .unwrap();
        std::mem::swap(&mut now, &mut next);
        gl.set_state(RenderState::default());
        now.render(&dots).unwrap();
    }
    assert_eq!(pixels(&gl), [BLUE, WHITE, BLUE, WHITE]);
    assert_eq!(now.buffer().read::<Vec3>().unwrap()[0], Vec3::new(0.75, 0.0, 1.0));
}

#[test]
fn a_captured_buffer_can_fill_a_uniform_block_turn_by_turn() {
    let gl = context(1, 1);
    let vertex = "uniform vec4 u_value; out vec4 value; void main() { value = u_value; }";
    let mut writer = shader(&gl, vertex, "void main() {}");
    writer.capture_varyings(&["value"]).unwrap();
    let mut reader = painter(&gl, "uniform Block { vec4 tint; };", "tint");
    let buffer = Buffer::new(&gl, &[Vec4::ZERO]).unwrap();
    reader.set_uniform("Block", &buffer).unwrap();

    let (point, quad) = (Mesh::without_attributes(&gl, 1), quad(&gl));
    for rgba in [RED, GREEN] {
        writer.set_uniform("u_value", color(rgba)).unwrap();
        let options = DrawOptions {
            capture: Some(&buffer),
            primitive: Some(Primitive::Points),
            ..Default::default()
        };
        point.render_with(&writer, options).unwrap();
        quad.render(&reader).unwrap();
        assert_eq!(pixel(&gl, 0, 0), rgba);
    }
}

#[test]
fn setting_one_attribute_keeps_what_was_just_captured_into_the_others() {
    let gl = context(1, 1);
    let vertex = "out vec2 value; void main() { value = vec2(5, 6); }";
    let mut writer = shader(&gl, vertex, "void main() {}");
    writer.capture_varyings(&["value"]).unwrap();
    let attributes = [(Position, 1, &[1.0][..]), (Custom("a_speed"), 1, &[2.0])];
    let mut mesh = Mesh::from_attributes(&gl, &attributes, None).unwrap();
    let mut source = Mesh::without_attributes(&gl, 1);
    source.set_primitive(Primitive::Points);
    // From its second upload on, a mesh keeps a copy of its vertices.
    for x in [7.0, 8.0, 9.0] {
        let options = DrawOptions { capture: Some(mesh.buffer()), ..Default::default() };
        source.render_with(&writer, options).unwrap();
        mesh.set_vertex_data(Position, &[x]).unwrap();
        mesh.upload().unwrap();
        assert_eq!(mesh.buffer().read::<f32>().unwrap(), [x, 6.0]);
        mesh.buffer().write(1, &[0.0f32]).unwrap();
        mesh.set_vertex_data(Position, &[0.0]).unwrap();
        mesh.upload().unwrap();
    }
}
