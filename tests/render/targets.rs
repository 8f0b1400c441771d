//! Render targets, multisampling, blits and reading back.

use mini3d::prelude::TextureFormat::*;
use mini3d::prelude::*;

use crate::support::{test, *};

const DEPTH_TEST: Option<Compare> = Some(Compare::Less);

fn multisampled<const N: usize>(gl: &Context, textures: [&Texture; N]) -> RenderTarget {
    RenderTarget::from_textures(gl, textures, TargetOptions { samples: 4, ..Default::default() })
        .unwrap()
}

fn with_outputs(gl: &Context, fragment: &str) -> Shader {
    let vertex = format!("#version 300 es\n{QUAD_VERTEX}");
    Shader::new(gl, &vertex, &format!("#version 300 es\nprecision highp float; {fragment}"))
        .unwrap()
}

#[test]
fn a_target_keeps_gls_orientation_and_has_its_own_depth_and_viewport() {
    let gl = context(1, 3);
    let target = rgba_target(&gl, 1, 3);
    gl.set_state(RenderState { depth_test: DEPTH_TEST, ..Default::default() });
    gl.set_target(Some(&target)).unwrap();
    gl.set_viewport(Some(Rect::new(0, 0, 1, 1)));
    fill_at(&gl, RED, -0.5);
    fill_at(&gl, GREEN, 0.5);
    gl.set_target(None).unwrap();
    show(&gl, target.texture());
    assert_eq!(pixels(&gl), [RED, CLEAR, CLEAR]);
    gl.set_target(Some(&target)).unwrap();
    assert_eq!(gl.viewport(), Rect::new(0, 0, 1, 1));
}

#[test]
fn a_target_starts_with_its_textures_contents_and_keeps_their_mipmaps_fresh() {
    let gl = context(1, 1);
    let texture = Texture::from_pixels(&gl, (4, 4), Rgba8, &[RED; 16], Default::default()).unwrap();
    show(&gl, &texture);
    gl.set_target(Some(&target_of(&gl, [&texture]))).unwrap();
    gl.set_viewport(Some(Rect::new(0, 0, 1, 4)));
    fill_at(&gl, BLUE, 0.0);
    gl.set_target(None).unwrap();
    show(&gl, &texture);
    assert_near(pixel(&gl, 0, 0), [191, 0, 64, 255]);
}

#[test]
fn outputs_go_to_their_textures_and_the_others_are_left_alone() {
    let gl = context(1, 1);
    let textures = [Rgba8, Rgba32F, Rgba32Ui, Rg16I].map(|format| empty(&gl, (1, 1), format));
    gl.set_target(Some(&target_of(&gl, textures.each_ref()))).unwrap();
    let all = Rect::new(0, 0, 1, 1);
    gl.clear(Vec4::splat(7.0));
    gl.clear_with(ClearOptions {
        color: Some(Vec4::splat(-3.0)),
        attachment: Some(3),
        ..Default::default()
    });
    fill(
        &gl,
        &with_outputs(
            &gl,
            "layout(location = 1) out vec4 f; layout(location = 2) out uvec4 u;
        void main() { f = vec4(-1.5, 1e9, 0, 2); u = uvec4(4000000000u, 1, 2, 3); }",
        ),
    );
    assert_eq!(pixel(&gl, 0, 0), WHITE);
    assert_eq!(gl.read_region::<Vec4>(all, 1).unwrap(), [Vec4::new(-1.5, 1e9, 0.0, 2.0)]);
    assert_eq!(gl.read_region::<u32>(all, 2).unwrap(), [4_000_000_000, 1, 2, 3]);
    assert_eq!(gl.read_region::<i32>(all, 3).unwrap()[..2], [-3, -3]);
}

#[test]
fn half_floats_accumulate_past_one_and_srgb_is_encoded() {
    let gl = context(1, 1);
    gl.set_target(Some(&target_of(&gl, [&empty(&gl, (1, 1), Srgba8)]))).unwrap();
    fill_at(&gl, [128, 0, 255, 128], 0.0);
    assert_near(pixel(&gl, 0, 0), [188, 0, 255, 128]);

    gl.set_target(Some(&target_of(&gl, [&empty(&gl, (1, 1), Rgba16F)]))).unwrap();
    gl.set_state(RenderState { blend: Some(Blend::ADD), ..Default::default() });
    (0..3).for_each(|_| fill_at(&gl, RED, 0.0));
    assert_eq!(gl.read_region::<f32>(Rect::new(0, 0, 1, 1), 0).unwrap(), [3.0, 0.0, 0.0, 3.0]);
}

#[test]
fn depth_textures_are_read_or_compared() {
    let gl = context(2, 1);
    for format in [Depth16, Depth24, Depth32F, Depth24Stencil8] {
        let depth = empty(&gl, (2, 1), format);
        gl.set_target(Some(&target_of(&gl, [&depth]))).unwrap();
        gl.set_state(RenderState { depth_test: DEPTH_TEST, ..Default::default() });
        gl.set_viewport(Some(Rect::new(0, 0, 1, 1)));
        fill_at(&gl, RED, -0.6);
        gl.set_target(None).unwrap();
        gl.set_state(RenderState::default());
        show(&gl, &depth);
        assert_eq!([0, 1].map(|x| pixel(&gl, x, 0)[0]), [51, 255], "{format:?}");

        depth
            .set_options(TextureOptions { compare: Some(Compare::LessEqual), ..Default::default() })
            .unwrap();
        let mut shadow =
            painter(&gl, "uniform highp sampler2DShadow t;", "vec4(texture(t, vec3(uv, 0.5)))");
        shadow.set_uniform("t", &depth).unwrap();
        fill(&gl, &shadow);
        assert_eq!(pixels(&gl), [CLEAR, WHITE], "{format:?}");
    }
}

#[test]
fn faces_layers_slices_and_levels_can_be_drawn_to() {
    let gl = context(1, 1);
    for (kind, sampler, hit, miss) in [
        (TextureKind::Cube { size: 2 }, "samplerCube", "-1, 0, 0", "1, 0, 0"),
        (TextureKind::Array { width: 2, height: 2, layers: 2 }, "sampler2DArray", "uv, 1", "uv, 0"),
        (TextureKind::D3 { width: 2, height: 2, depth: 4 }, "sampler3D", "uv, 0.75", "uv, 0.25"),
    ] {
        let texture = empty(&gl, kind, Rgba8);
        let part = Attachment { level: 1, ..texture.layer(1) };
        let target = RenderTarget::from_textures(&gl, [part], Default::default()).unwrap();
        assert_eq!(target.size(), (1, 1));
        gl.set_target(Some(&target)).unwrap();
        fill_at(&gl, GREEN, 0.0);
        gl.set_target(None).unwrap();
        for (at, lod, wanted) in [(hit, 1.0, GREEN), (miss, 1.0, CLEAR), (hit, 0.0, CLEAR)] {
            let expression = format!("textureLod(t, vec3({at}), {lod:?})");
            let mut shader = painter(&gl, &format!("uniform highp {sampler} t;"), &expression);
            shader.set_uniform("t", &texture).unwrap();
            fill(&gl, &shader);
            assert_eq!(pixel(&gl, 0, 0), wanted, "{sampler} {expression}");
        }
    }
}

#[test]
fn a_multisampled_target_resolves_every_texture() {
    let gl = context(1, 1);
    let textures = [Rgba8, Rgba8, Depth24].map(|format| empty(&gl, (1, 1), format));
    gl.set_target(Some(&multisampled(&gl, textures.each_ref()))).unwrap();
    gl.set_state(RenderState { depth_test: DEPTH_TEST, ..Default::default() });
    fill_at(&gl, CLEAR, 0.2);
    let both = with_outputs(
        &gl,
        "out vec4 c[2]; void main() { c[0] = vec4(1); c[1] = vec4(0, 1, 0, 1); }",
    );
    let left_half = mesh_of(
        &gl,
        VertexSemantic::Position,
        &[[0.0, -9.0, 0.2], [0.0, 9.0, 0.2], [-9.0, 0.0, 0.2]],
    );
    gl.set_state(RenderState::default());
    left_half.render(&both).unwrap();
    assert_near(pixel(&gl, 0, 0), [128; 4]);
    gl.set_target(None).unwrap();
    show(&gl, &textures[1]);
    assert_near(pixel(&gl, 0, 0), [0, 128, 0, 128]);
    show(&gl, &textures[2]);
    assert_eq!(pixel(&gl, 0, 0)[0], 153);
}

#[test]
fn alpha_can_choose_the_coverage() {
    let gl = context(1, 1);
    gl.set_target(Some(&multisampled(&gl, [&empty(&gl, (1, 1), Rgba8)]))).unwrap();
    gl.set_state(RenderState { alpha_to_coverage: true, ..Default::default() });
    fill_at(&gl, [255, 0, 0, 120], 0.0);
    assert!((60..200).contains(&pixel(&gl, 0, 0)[0]), "{:?}", pixel(&gl, 0, 0));
}

#[test]
fn a_blit_stretches_between_any_two_targets_within_the_scissor() {
    let gl = context(6, 1);
    let source = multisampled(&gl, [&empty(&gl, (3, 1), Rgba8)]);
    gl.set_target(Some(&source)).unwrap();
    show(&gl, &texture_of(&gl, (3, 1), &[BLUE, RED, GREEN]));
    let (from, to) = (Some(Rect::new(1, 0, 2, 1)), Some(Rect::new(1, 0, 4, 1)));
    let options = BlitOptions { from, to, filter: Filter::Nearest, ..Default::default() };
    let wanted = [WHITE, RED, RED, GREEN, WHITE, WHITE];

    for target in [None, Some(&multisampled(&gl, [&empty(&gl, (6, 1), Rgba8)]))] {
        gl.set_target(target).unwrap();
        gl.clear(Vec4::ONE);
        gl.set_state(RenderState { scissor: Some(Rect::new(0, 0, 4, 1)), ..Default::default() });
        gl.blit(Some(&source), options).unwrap();
        gl.set_state(RenderState::default());
        assert_eq!(pixels(&gl), wanted);
    }
    gl.set_target(Some(&rgba_target(&gl, 6, 1))).unwrap();
    gl.blit(None, BlitOptions::default()).unwrap();
    assert_eq!(pixels(&gl), wanted);
}

#[test]
fn a_blit_can_copy_depth_alone() {
    let gl = context(1, 1);
    let source = rgba_target(&gl, 1, 1);
    gl.set_state(RenderState { depth_test: DEPTH_TEST, ..Default::default() });
    gl.set_target(Some(&source)).unwrap();
    fill_at(&gl, RED, 0.0);
    gl.set_target(None).unwrap();
    gl.blit(Some(&source), BlitOptions { color: None, depth: true, ..Default::default() }).unwrap();
    fill_at(&gl, GREEN, 0.5);
    assert_eq!(pixel(&gl, 0, 0), CLEAR);
    fill_at(&gl, BLUE, -0.5);
    assert_eq!(pixel(&gl, 0, 0), BLUE);
}

#[test]
fn every_depth_format_of_a_multisampled_target_is_resolved() {
    use TextureFormat::{Depth16, Depth24, Depth24Stencil8, Depth32F};
    let gl = context(1, 1);
    for format in [Depth16, Depth24, Depth32F, Depth24Stencil8] {
        let depth = empty(&gl, (1, 1), format);
        let options = TargetOptions { samples: 4, ..Default::default() };
        gl.set_target(Some(&RenderTarget::from_textures(&gl, [&depth], options).unwrap())).unwrap();
        gl.set_state(RenderState { depth_test: Some(Compare::Less), ..Default::default() });
        fill_at(&gl, RED, -0.6);
        gl.set_target(None).unwrap();
        gl.set_state(RenderState::default());
        show(&gl, &depth);
        assert!(pixel(&gl, 0, 0)[0].abs_diff(51) <= 1, "{format:?}");
    }
}

#[test]
fn a_picture_for_saving_has_white_edges_on_a_white_shape() {
    let gl = context(1, 1);
    let options = TargetOptions { samples: 4, ..Default::default() };
    let target = RenderTarget::new(&gl, (1, 1), TextureFormat::Rgba8, options).unwrap();
    gl.set_target(Some(&target)).unwrap();
    assert_eq!(gl.target().unwrap().size(), (1, 1));
    let mut shader = flat(&gl);
    shader.set_uniform("u_matrix", Mat4::from_translation(Vec3::X)).unwrap();
    fill(&gl, &shader);
    assert_near(gl.read_pixels().unwrap()[(0, 0)].0, [128; 4]);
    assert_near(gl.read_picture().unwrap()[(0, 0)].0, [255, 255, 255, 128]);
}
