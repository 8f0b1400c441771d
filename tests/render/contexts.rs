//! Contexts: their defaults, living side by side, raw access and dropping.

use mini3d::glow::{self, HasContext};
use mini3d::prelude::*;

use crate::support::{test, *};

#[test]
fn a_new_screen_is_clear_with_depth_at_the_far_plane() {
    let gl = context(3, 2);
    assert_eq!(pixels(&gl), [CLEAR; 6]);
    assert_eq!((gl.size(), gl.viewport()), ((3, 2), Rect::new(0, 0, 3, 2)));
    gl.set_state(RenderState { depth_test: Some(Compare::Less), ..Default::default() });
    fill_at(&gl, RED, 0.99);
    assert_eq!(pixels(&gl), [RED; 6]);
}

#[test]
fn read_pixels_starts_at_the_top_and_nothing_is_converted_to_srgb() {
    let gl = context(1, 3);
    fill(&gl, &painter(&gl, "", "vec4(uv.y, 0.2, 0.0, 0.6)"));
    let picture = gl.read_pixels().unwrap();
    for (row, red) in [(0, 212), (1, 128), (2, 43)] {
        assert_near(picture[(0, row)].0, [red, 51, 0, 153]);
    }
}

#[test]
fn two_contexts_take_turns_on_one_thread() {
    let (a, b) = (context(1, 1), context(1, 1));
    let (mut red, mut green) = (flat(&a), flat(&b));
    let (quad_a, quad_b) = (quad(&a), quad(&b));
    red.set_uniform("u_color", color(RED)).unwrap();
    green.set_uniform("u_color", color(GREEN)).unwrap();
    quad_a.render(&red).unwrap();
    quad_b.render(&green).unwrap();
    // The two contexts' objects have the same numbers, so a drop in the wrong one would show.
    drop((red, quad_a));
    assert_eq!((pixel(&a, 0, 0), pixel(&b, 0, 0)), (RED, GREEN));
    b.clear(Vec4::ZERO);
    quad_b.render(&green).unwrap();
    assert_eq!(pixel(&b, 0, 0), GREEN);
}

#[test]
fn resources_outlive_the_context_value_and_drop_in_any_order() {
    for seed in 0..12 {
        let gl = Context::headless(1, 1).unwrap();
        let target = rgba_target(&gl, 2, 2);
        let texture = texture_of(&gl, (1, 1), &[RED]);
        let mut shader = painter(&gl, "uniform sampler2D u_map;", "texture(u_map, uv)");
        shader.set_uniform("u_map", &texture).unwrap();
        let (mesh, buffer) = (quad(&gl), Buffer::new(&gl, &[7u32]).unwrap());
        gl.set_target(Some(&target)).unwrap();
        mesh.render(&shader).unwrap();

        let mut all: Vec<Box<dyn std::any::Any>> = vec![
            Box::new(gl),
            Box::new(target),
            Box::new(texture),
            Box::new(shader),
            Box::new(mesh),
        ];
        fastrand::Rng::with_seed(seed).shuffle(&mut all);
        drop(all);
        assert_eq!(buffer.read::<u32>().unwrap(), [7]);
    }
}

#[test]
fn raw_calls_see_queued_draws_and_cannot_spoil_later_ones() {
    let gl = context(3, 1);
    let (mut shader, quad) =
        (painter(&gl, "uniform sampler2D u_map;", "texture(u_map, uv)"), quad(&gl));
    let texture = texture_of(&gl, (1, 1), &[RED]);
    shader.set_uniform("u_map", &texture).unwrap();
    quad.render(&shader).unwrap();

    // SAFETY: `with_raw` makes the context current, and the slice holds one pixel.
    let seen = gl.with_raw(|raw| unsafe {
        let mut seen = CLEAR;
        let into = glow::PixelPackData::Slice(Some(&mut seen));
        raw.read_pixels(0, 0, 1, 1, glow::RGBA, glow::UNSIGNED_BYTE, into);
        raw.bind_texture(glow::TEXTURE_2D, None);
        raw.active_texture(glow::TEXTURE3);
        raw.bind_framebuffer(glow::FRAMEBUFFER, None);
        raw.viewport(0, 0, 1, 1);
        raw.color_mask(false, false, false, false);
        raw.enable(glow::RASTERIZER_DISCARD);
        raw.pixel_store_i32(glow::UNPACK_SKIP_PIXELS, 9);
        raw.pixel_store_i32(glow::PACK_ROW_LENGTH, 99);
        seen
    });
    assert_eq!(seen.unwrap(), RED);

    texture.write(Rect::new(0, 0, 1, 1), 0, &[BLUE]).unwrap();
    quad.render(&shader).unwrap();
    assert_eq!(pixels(&gl), [BLUE; 3]);
}

#[test]
fn dropping_a_resource_deletes_its_object_once_nothing_uses_it() {
    let gl = context(1, 1);
    let texture = texture_of(&gl, (1, 1), &[GREEN]);
    let object = texture.raw().unwrap();
    // SAFETY: `with_raw` makes the context current.
    let exists = || gl.with_raw(|raw| unsafe { raw.is_texture(object) }).unwrap();
    let mut shader = painter(&gl, "uniform sampler2D u_map;", "texture(u_map, uv)");
    shader.set_uniform("u_map", texture).unwrap();
    fill(&gl, &shader);
    assert!(exists());
    assert_eq!(pixel(&gl, 0, 0), GREEN);
    drop(shader);
    assert!(!exists());
}
