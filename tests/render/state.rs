//! Depth, culling, blending, stencil, masks, the scissor and the viewport.

use mini3d::prelude::*;

use crate::support::{test, *};

fn depth(compare: Compare) -> RenderState {
    RenderState { depth_test: Some(compare), ..Default::default() }
}

#[test]
fn each_depth_function_compares_as_it_says() {
    use Compare::*;
    let gl = context(1, 1);
    let table = [
        (Never, [false, false, false]),
        (Less, [true, false, false]),
        (Equal, [false, true, false]),
        (LessEqual, [true, true, false]),
        (Greater, [false, false, true]),
        (NotEqual, [true, false, true]),
        (GreaterEqual, [false, true, true]),
        (Always, [true, true, true]),
    ];
    for (compare, passes) in table {
        for (z, passes) in [-0.5, 0.0, 0.5].into_iter().zip(passes) {
            gl.set_state(depth(Always));
            fill_at(&gl, RED, 0.0);
            gl.set_state(depth(compare));
            fill_at(&gl, GREEN, z);
            assert_eq!(pixel(&gl, 0, 0), if passes { GREEN } else { RED }, "{compare:?} at {z}");
        }
    }
}

#[test]
fn depth_and_colour_writes_can_be_masked_but_not_for_clears() {
    let gl = context(1, 1);
    let masked = RenderState {
        depth_write: false,
        color_write: [true, false, true, false],
        ..depth(Compare::Less)
    };
    gl.set_state(masked);
    fill_at(&gl, WHITE, -0.5);
    assert_eq!(pixel(&gl, 0, 0), [255, 0, 255, 0]);
    gl.set_state(depth(Compare::Less));
    fill_at(&gl, RED, 0.0);
    assert_eq!(pixel(&gl, 0, 0), RED);

    gl.set_state(masked);
    gl.clear(color(GREEN));
    assert_eq!(pixel(&gl, 0, 0), GREEN);
    gl.set_state(depth(Compare::Less));
    fill_at(&gl, BLUE, 0.5);
    assert_eq!(pixel(&gl, 0, 0), BLUE);
}

#[test]
fn a_chosen_clear_leaves_the_other_buffers() {
    let gl = context(1, 1);
    gl.set_state(depth(Compare::Less));
    fill_at(&gl, RED, -0.5);
    gl.clear_with(ClearOptions { color: Some(color(GREEN)), ..Default::default() });
    fill_at(&gl, BLUE, 0.0);
    assert_eq!(pixel(&gl, 0, 0), GREEN);
    gl.clear_with(ClearOptions { depth: Some(0.6), ..Default::default() });
    fill_at(&gl, WHITE, 0.3);
    assert_eq!(pixel(&gl, 0, 0), GREEN);
    fill_at(&gl, BLUE, 0.1);
    assert_eq!(pixel(&gl, 0, 0), BLUE);
}

#[test]
fn culling_follows_the_face_and_the_winding() {
    let gl = context(1, 1);
    for (face, front_face, seen) in [
        (Face::Back, Winding::CounterClockwise, RED),
        (Face::Front, Winding::CounterClockwise, CLEAR),
        (Face::Back, Winding::Clockwise, CLEAR),
        (Face::Front, Winding::Clockwise, RED),
    ] {
        gl.set_state(RenderState { cull: Some(face), front_face, ..Default::default() });
        gl.clear(Vec4::ZERO);
        fill_at(&gl, RED, 0.0);
        assert_eq!(pixel(&gl, 0, 0), seen);
    }
}

#[test]
fn blending_computes_its_equation() {
    use BlendFactor::*;
    let gl = context(1, 1);
    for (blend, wanted) in [
        (Blend::ALPHA, [110, 85, 60, 255]),
        (Blend::PREMULTIPLIED, [255, 115, 60, 255]),
        (Blend::ADD, [255, 140, 80, 255]),
        (Blend::new(SrcAlpha, OneMinusSrcAlpha), [110, 85, 60, 207]),
        (Blend::ADD.with_op(BlendOp::ReverseSubtract), [0, 60, 80, 191]),
        (Blend::ADD.with_op(BlendOp::Min), [80, 40, 0, 64]),
        (Blend { constant: Vec4::splat(0.5), ..Blend::new(ConstantColor, Zero) }, [100, 20, 0, 32]),
    ] {
        gl.set_state(RenderState { blend: Some(blend), ..Default::default() });
        gl.clear(color([80, 100, 80, 255]));
        fill_at(&gl, [200, 40, 0, 64], 0.0);
        assert_near(pixel(&gl, 0, 0), wanted);
    }
}

#[test]
fn the_scissor_confines_draws_and_clears_and_the_viewport_maps_them() {
    let gl = context(4, 1);
    let scissor = |x| RenderState { scissor: Some(Rect::new(x, 0, 1, 1)), ..Default::default() };
    gl.set_state(scissor(0));
    gl.clear(color(RED));
    gl.set_state(scissor(1));
    fill_at(&gl, GREEN, 0.0);
    gl.set_state(RenderState::default());
    gl.set_viewport(Some(Rect::new(3, 0, 1, 1)));
    fill_at(&gl, BLUE, 0.0);
    assert_eq!(pixels(&gl), [RED, GREEN, CLEAR, BLUE]);
    gl.set_viewport(None);
    fill_at(&gl, WHITE, 0.0);
    assert_eq!(pixels(&gl), [WHITE; 4]);
}

#[test]
fn the_stencil_masks_a_later_draw_and_treats_back_faces_apart() {
    let gl = context(3, 1);
    let with = |stencil| RenderState { stencil: Some(stencil), ..Default::default() };
    let on_pass = |pass| StencilOps { pass, ..Default::default() };
    let mark = Stencil {
        reference: 0x35,
        write_mask: 0x0f,
        ops: on_pass(StencilOp::Replace),
        back_ops: Some(on_pass(StencilOp::Increment)),
        ..Default::default()
    };
    for (x, front_face) in [(0, Winding::CounterClockwise), (1, Winding::Clockwise)] {
        gl.set_state(RenderState {
            front_face,
            scissor: Some(Rect::new(x, 0, 1, 1)),
            ..with(mark)
        });
        fill_at(&gl, BLACK, 0.0);
    }
    let equal = |reference| {
        with(Stencil { compare: Compare::Equal, reference, write_mask: 0, ..Default::default() })
    };
    for (reference, rgba) in [(5, RED), (1, GREEN), (0, BLUE)] {
        gl.set_state(equal(reference));
        fill_at(&gl, rgba, 0.0);
    }
    assert_eq!(pixels(&gl), [RED, GREEN, BLUE]);

    gl.clear(Vec4::ZERO);
    fill_at(&gl, WHITE, 0.0);
    assert_eq!(pixels(&gl), [WHITE; 3], "the clear ignores the write mask");
}

#[test]
fn polygon_offset_decides_between_triangles_in_one_plane() {
    let gl = context(1, 1);
    gl.set_state(depth(Compare::Less));
    fill_at(&gl, RED, 0.0);
    for (units, seen) in [(4.0, RED), (-4.0, GREEN)] {
        let polygon_offset = Some(PolygonOffset { factor: 0.0, units });
        gl.set_state(RenderState { polygon_offset, ..depth(Compare::Less) });
        fill_at(&gl, GREEN, 0.0);
        assert_eq!(pixel(&gl, 0, 0), seen);
    }
}
