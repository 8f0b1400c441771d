//! Shaders that are pasted from Shadertoy.

use mini3d::Shadertoy;
use mini3d::prelude::*;

use crate::support::{test, *};
use crate::{VERTEX_100, painted};

/// A shader that is green where `condition` holds, with an alpha of 0.
fn checking(condition: &str) -> String {
    format!("void mainImage(out vec4 o, in vec2 p) {{ o = vec4(0, {condition}, 0, 0); }}")
}

#[test]
fn the_usual_uniforms_are_set() {
    let gl = context(8, 4);
    let source = checking(
        "iResolution == vec3(4, 2, 1) && p == vec2(0.5) && iTime == 0.5 && iTimeDelta == 0.25
        && iFrameRate == 4.0 && iFrame == 1 && iDate.x > 2000.0 && iSampleRate == 44100.0
        && iChannelTime[3] == iTime && iMouse == vec4(0) && texture(iChannel3, p) == vec4(0)",
    );
    let mut toy = Shadertoy::new(&gl, &source, &[]).unwrap();
    gl.set_viewport(Some(Rect::new(3, 1, 4, 2)));
    for _ in 0..2 {
        toy.update(&Input::default(), 0.25);
        toy.render().unwrap();
    }
    assert_eq!(pixel(&gl, 3, 1), GREEN);
}

#[test]
fn the_mouse_has_shadertoys_signs() {
    let gl = context(4, 4);
    let source = format!("uniform vec4 wanted; {}", checking("iMouse == wanted"));
    let mut toy = Shadertoy::new(&gl, &source, &[]).unwrap();
    let at =
        |x, y| Input { size: Vec2::splat(8.0), pointer: Some(vec2(x, y)), ..Default::default() };
    let left = || vec![Button::Left];
    for (input, wanted) in [
        (Input { buttons_down: left(), buttons_pressed: left(), ..at(2.0, 2.0) }, [1, 3, 1, 3]),
        (Input { buttons_down: left(), ..at(4.0, 6.0) }, [2, 1, 1, -3]),
        (at(0.0, 0.0), [2, 1, -1, -3]),
    ] {
        toy.shader_mut().set_uniform("wanted", wanted.map(|it| it as f32)).unwrap();
        toy.update(&input, 0.0);
        toy.render().unwrap();
        assert_eq!(pixel(&gl, 0, 0), GREEN, "{wanted:?}");
    }
}

#[test]
fn channels_take_the_kind_of_their_texture() {
    let gl = context(1, 1);
    let flat = empty(&gl, (4, 2), TextureFormat::Rgba8);
    let cube = empty(&gl, TextureKind::Cube { size: 8 }, TextureFormat::Rgba8);
    let volume =
        empty(&gl, TextureKind::D3 { width: 1, height: 2, depth: 3 }, TextureFormat::Rgba8);
    let source = checking(
        "texture(iChannel0, p) + texture(iChannel1, p.xyx) + texelFetch(iChannel2, ivec3(0), 0) == vec4(0)
        && iChannelResolution[0] == vec3(4, 2, 1) && iChannelResolution[2].z == 3.0",
    );
    let mut toy = Shadertoy::new(&gl, &(source + " // the end"), &[&flat, &cube, &volume]).unwrap();
    toy.render().unwrap();
    assert_eq!(pixel(&gl, 0, 0), GREEN);
    assert!(matches!(toy.set_channel(4, &flat), Err(Error::Limit(_))));
}

#[test]
fn a_buffer_feeds_on_its_last_frame() {
    let gl = context(1, 1);
    let source = "void mainImage(out vec4 o, vec2 p) { o = texture(iChannel0, p) + 0.2; }";
    let mut buffer = Shadertoy::new(&gl, source, &[]).unwrap();
    buffer.keep_alpha = true;
    let textures = [(); 2].map(|()| empty(&gl, (1, 1), TextureFormat::Rgba8));
    for frame in 0..3 {
        buffer.set_channel(0, &textures[frame % 2]).unwrap();
        gl.set_target(Some(&target_of(&gl, [&textures[1 - frame % 2]]))).unwrap();
        buffer.render().unwrap();
    }
    assert_eq!(pixel(&gl, 0, 0), [153; 4]);
}

#[test]
fn macros_and_own_declarations_work_as_on_the_site() {
    let gl = context(1, 1);
    for source in [
        "#define mainImage(O, U) O = vec4(0, U.x * 2., 0, 0)".into(),
        format!("#if __VERSION__ == 300 && HW_PERFORMANCE\n#define T 1\n#endif\n{}", checking("T")),
        format!("#define iTime 1.\nuniform highp vec3 iResolution;\n{}", checking("iTime")),
        format!(
            "float f(float iTime) {{ float main = iTime; return main; }}\n{}",
            checking("f(1.0)")
        ),
    ] {
        Shadertoy::new(&gl, &source, &[]).unwrap().render().unwrap();
        assert_eq!(pixel(&gl, 0, 0), GREEN, "{source}");
    }
}

#[test]
fn a_plain_shader_takes_main_image_too() {
    let gl = context(1, 1);
    let mut shader = Shader::new(&gl, VERTEX_100, &checking("p.x / iResolution.x")).unwrap();
    shader.set_uniform("iResolution", Vec3::splat(0.5)).unwrap();
    assert_eq!(painted(&gl, &shader), GREEN);
}

#[test]
fn errors_name_the_pasted_line() {
    let gl = context(1, 1);
    let error = |source: &str| Shadertoy::new(&gl, source, &[]).unwrap_err().to_string();
    let message = error(&format!("#define A\n{}", checking("iTimee")));
    assert!(message.starts_with("fragment shader:2: ") && message.contains("iTimee"), "{message}");
    assert!(error("void main() {}").contains("use `Shader::new`"));
    assert!(error("void mainImage(out vec4 o) {}").contains("mainImage"));
}
