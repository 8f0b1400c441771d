//! One of our own contexts plays the host, through raw calls.

use glam::Vec4;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::prelude::*;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

fn adopt(host: &Context, options: AdoptOptions) -> Context {
    let driver = host.device().connection.driver.clone();
    driver.make_current().unwrap();
    #[cfg(not(target_arch = "wasm32"))]
    let source = |name: &_| driver.proc_address(name);
    #[cfg(target_arch = "wasm32")]
    let source = driver.webgl().clone();
    // SAFETY: the host's context was just made current, and stays so through each test.
    unsafe { Context::adopt(source, options) }.unwrap()
}

/// Covers the screen with a texel, through enough draws to merge.
fn paint(gl: &Context, texel: [u8; 4]) -> Result<Texture> {
    let mut shader = Shader::new(
        gl,
        "attribute vec4 a_position; void main() { gl_Position = a_position; }",
        "precision highp float; uniform sampler2D t; uniform float u;
         void main() { gl_FragColor = texture2D(t, vec2(u)); }",
    )?;
    let texture =
        Texture::from_pixels(gl, (1, 1), TextureFormat::Rgba8, &texel, Default::default())?;
    shader.set_uniform("t", &texture)?;
    gl.set_eager_merging(true);
    let quad = Mesh::from_geometry(gl, &Geometry::screen_quad())?;
    gl.set_state(RenderState { depth_test: Some(Compare::LessEqual), ..Default::default() });
    for step in 0..40 {
        shader.set_uniform("u", step as f32)?;
        quad.render(&shader)?;
    }
    Ok(texture)
}

#[test]
fn a_guest_draws_in_the_hosts_viewport_and_neither_disturbs_the_other() {
    use glow::*;
    let host = crate::Context::headless(4, 1).unwrap();
    let guest = adopt(&host, AdoptOptions::default());
    host.clear(Vec4::ONE);
    host.set_viewport(Some(Rect::new(1, 0, 3, 1)));
    host.set_state(RenderState {
        scissor: Some(Rect::new(0, 0, 3, 1)),
        cull: Some(Face::Front),
        blend: Some(Blend::new(BlendFactor::Zero, BlendFactor::One)),
        stencil: Some(Stencil { compare: Compare::Never, reference: 3, ..Default::default() }),
        color_write: [false; 4],
        ..Default::default()
    });
    let names = [
        ACTIVE_TEXTURE,
        UNPACK_ALIGNMENT,
        UNPACK_SKIP_ROWS,
        CULL_FACE_MODE,
        BLEND_SRC_RGB,
        DEPTH_FUNC,
        STENCIL_FUNC,
        STENCIL_BACK_REF,
    ];
    // SAFETY: `with_raw` makes the context current.
    let checks = |raw: &glow::Context| unsafe {
        let (texture, buffer) = (raw.create_texture().ok(), raw.create_buffer().ok());
        raw.bind_texture(TEXTURE_2D, texture);
        raw.bind_buffer(PIXEL_UNPACK_BUFFER, buffer);
        raw.active_texture(TEXTURE5);
        raw.pixel_store_i32(UNPACK_SKIP_ROWS, 2);
        let snapshot = || {
            let switches = [BLEND, CULL_FACE, DEPTH_TEST, SCISSOR_TEST, STENCIL_TEST];
            let mask: [bool; 4] = raw.get_parameter_bool_array(COLOR_WRITEMASK);
            (names.map(|it| raw.get_parameter_i32(it)), switches.map(|it| raw.is_enabled(it)), mask)
        };
        let (before, framebuffer) =
            (snapshot(), raw.get_parameter_framebuffer(FRAMEBUFFER_BINDING));

        guest.scope(|| paint(&guest, [255, 0, 0, 9])).unwrap();
        assert_eq!(guest.size(), (3, 1));
        assert!(guest.scope(|| paint(&guest, [0; 4]).and(Err::<(), _>("failed".into()))).is_err());

        assert_eq!(snapshot(), before);
        assert_eq!(raw.get_parameter_framebuffer(FRAMEBUFFER_BINDING), framebuffer);
        assert_eq!(raw.get_parameter_buffer(PIXEL_UNPACK_BUFFER_BINDING), buffer);
        raw.active_texture(TEXTURE0);
        assert_eq!(raw.get_parameter_texture(TEXTURE_BINDING_2D), texture);
    };
    host.with_raw(checks).unwrap();
    let (white, red) = ([255; 4], [255, 0, 0, 255]);
    assert_eq!(*host.read_pixels().unwrap(), [white, red, red, white].concat());
    host.check_errors().unwrap();
}

#[test]
fn a_transparent_guest_blends_and_touches_gl_only_in_scopes() {
    let host = Context::headless(1, 1).unwrap();
    let guest = adopt(&host, AdoptOptions { transparent: true, samples: 1 });
    host.clear(Vec4::new(0.0, 0.0, 1.0, 1.0));
    let outside = paint(&guest, [0; 4]).unwrap_err().to_string();
    assert!(outside.contains("only inside `Context::scope`"), "{outside}");

    let texture =
        host.with_raw(|_| guest.scope(|| paint(&guest, [51, 0, 0, 51]))).unwrap().unwrap();
    assert_eq!(*host.read_pixels().unwrap(), [51, 0, 204, 255]);
    drop(texture);
    assert_eq!(guest.device().resources.textures.len(), 2, "the drop waits for a scope");
    host.with_raw(|_| guest.scope(|| Ok(()))).unwrap().unwrap();
    assert_eq!(guest.device().resources.textures.len(), 1);
    assert_eq!(
        *host.read_pixels().unwrap(),
        [51, 0, 204, 255],
        "a scope that draws nothing shows nothing"
    );

    host.with_raw(|_| guest.detach()).unwrap().unwrap();
    assert!(guest.scope(|| Ok(())).unwrap_err().to_string().contains("detached"));
    host.check_errors().unwrap();
}
