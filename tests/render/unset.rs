//! What WebGL lets a draw leave unset or oversized.

use mini3d::prelude::*;

use crate::support::{test, *};

#[test]
fn ping_pong_through_the_first_of_an_array_of_samplers_draws() {
    let gl = context(1, 1);
    for read in ["ch[0]", "ch[i]"] {
        let fragment = format!(
            "uniform sampler2D ch[2]; uniform int count; void main() {{
                gl_FragColor = vec4(0.2);
                for (int i = 0; i < 2; i++) if (i < count) gl_FragColor += texture2D({read}, vec2(0.5));
            }}"
        );
        let vertex = "attribute vec4 a_position; void main() { gl_Position = a_position; }";
        let mut shader = Shader::new(&gl, vertex, &fragment).unwrap();
        shader.set_uniform("count", 1).unwrap();
        let mut targets = [rgba_target(&gl, 1, 1), rgba_target(&gl, 1, 1)];
        for _ in 0..3 {
            shader.set_uniform("ch[0]", targets[0].texture()).unwrap();
            gl.set_target(Some(&targets[1])).unwrap();
            fill(&gl, &shader);
            targets.reverse();
        }
        assert_near(pixel(&gl, 0, 0), [153; 4]);
    }
}

#[test]
fn a_sampler_that_was_never_set_reads_black_and_not_its_neighbour() {
    let gl = context(1, 1);
    let declarations = "struct L { sampler2D map; mat4 m; }; uniform L l[2];";
    let both =
        "l[0].m * texture(l[0].map, uv) * 0.2 + vec4(texture(l[1].map, uv).rgb, l[1].m[0].x)";
    let mut shader = painter(&gl, declarations, both);
    shader.set_uniform("l[0].map", texture_of(&gl, (1, 1), &[WHITE])).unwrap();
    shader.set_uniform("l[0].m", Mat4::IDENTITY).unwrap();
    fill(&gl, &shader);
    assert_near(pixel(&gl, 0, 0), [51; 4]);
}

#[test]
fn a_matrix_or_sampler_may_stay_unset_only_if_a_branch_can_skip_it() {
    let gl = context(1, 1);
    let declarations =
        "uniform bool on; uniform mat4 m; uniform sampler2D map; uniform samplerCube sky;
        vec4 moved() { return m[0]; }
        vec4 guarded() { if (!on) return vec4(1); return m[0]; }";
    let with_body = |body: &str| {
        let fragment =
            format!("in vec2 uv; {declarations} void main() {{ color = vec4(1); {body} }}");
        let mut shader = shader(&gl, QUAD_VERTEX, &fragment);
        shader.set_uniform("on", false).unwrap();
        gl.clear(Vec4::ZERO);
        quad(&gl).render(&shader).map(|()| pixel(&gl, 0, 0))
    };
    let skipped = [
        "if (on) color = texture(map, uv) + texture(sky, uv.xyx);",
        "if (!on) { color.r = 1.0; } else { color = moved(); }",
        "color = on ? m * color : color;",
        "for (int i = 0; i < int(on); i++) { color = m * color; }",
        "color = guarded();",
    ];
    for body in skipped {
        assert_eq!(with_body(body).unwrap(), WHITE, "{body}");
    }
    let always = [
        "color = moved();",
        "if (on) { color.r = 0.0; } color *= texture(map, uv);",
        "if (texture(map, uv).a < 0.5) discard;",
    ];
    for body in always {
        assert!(matches!(with_body(body), Err(Error::UnsetUniform(_))), "{body}");
    }
}

#[test]
fn a_block_reads_the_start_of_a_longer_buffer_or_a_range_of_it() {
    let gl = context(3, 1);
    let mut shader = painter(&gl, "uniform Block { vec4 tint; };", "tint");
    let mut tints = [color(RED); 33];
    (tints[16], tints[32]) = (color(GREEN), color(BLUE));
    let buffer = Buffer::new(&gl, &tints).unwrap();
    shader.set_uniform("Block", &buffer).unwrap();
    fill(&gl, &shader);
    for (x, start) in [(1, 256), (2, 512)] {
        shader.set_uniform("Block", buffer.range(start..start + 16).unwrap()).unwrap();
        gl.set_viewport(Some(Rect::new(x, 0, 1, 1)));
        fill(&gl, &shader);
    }
    assert_eq!(pixels(&gl), [RED, GREEN, BLUE]);
    assert_error(shader.set_uniform("Block", buffer.range(256..260).unwrap()), "takes 16 bytes");
    assert_error(buffer.range(1..17), "starts at a multiple of");
    assert_error(buffer.range(512..544), "outside the buffer");
}
